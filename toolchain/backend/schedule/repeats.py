"""Drops an instruction that repeats one which scheduling has moved up into a dominating block."""

from toolchain.backend.mir.code import FIRST_VIRTUAL, MBlock, MFunction, MInst
from toolchain.backend.mir.effects import PURE

_FARTHEST = 24  # dominators


class Repeats:
    def __init__(self) -> None:
        self._hoisted: dict[object, tuple[MBlock, int]] = {}
        self._originals: dict[int, int] = {}

    def note_hoisted(self, inst: MInst, block: MBlock) -> None:
        if len(inst.defs) == 1:
            self._hoisted[self._key(inst)] = block, inst.defs[0]

    def original_of(self, inst: MInst, block: MBlock) -> int | None:
        """The register that will stand in for its result, if one can."""
        if not self._hoisted or inst.effect != PURE or not (found := self._hoisted.get(self._key(inst))):
            return None
        above: MBlock | None = block
        for _ in range(_FARTHEST):
            if above is found[0] and inst.defs[0] >= FIRST_VIRTUAL:
                return self._originals.setdefault(inst.defs[0], found[1])
            above = above and above.idom
        return None

    def rename(self, function: MFunction) -> None:
        originals = self._originals
        if not originals:
            return
        for block in function.blocks:
            for phi in block.phis:
                phi.sources.update({pred: originals.get(each, each) for pred, each in phi.sources.items()})
            for inst in (*block.insts, block.end):
                inst.uses = [originals.get(use, use) for use in inst.uses]

    def _key(self, inst: MInst) -> object:
        return inst.op, inst.imm, *[self._originals.get(use, use) for use in inst.uses]
