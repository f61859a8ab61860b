"""Tracks which values are still to be read, to tell whether issuing an instruction now would cost a copy."""

from toolchain.backend.mir.code import FIRST_VIRTUAL, MBlock, MFunction, MInst


class Usage:
    """Blocks are visited in reverse postorder, so a value with reads to come is taken to be live."""

    def __init__(self, function: MFunction) -> None:
        self._reads = reads = [0] * function.register_count
        self._step = function.machine.roles.add_immediate
        self._made = [False] * function.register_count
        # The values that would best share a register with each value, through a phi.
        self._affinities: dict[int, list[int]] = {}
        self._phi_reads: dict[MBlock, list[int]] = {}
        for block in function.blocks:
            for inst in (*block.insts, block.end):
                for use in inst.uses:
                    reads[use] += 1
            for phi in block.phis:
                web = [phi.dest, *list(phi.sources.values())[:8]]
                for pred, source in phi.sources.items():
                    reads[source] += 1
                    self._phi_reads.setdefault(pred, []).append(source)
                    if source >= FIRST_VIRTUAL:
                        self._affinities.setdefault(source, []).extend(each for each in web if each != source)

    def enter(self, block: MBlock) -> None:
        for phi in block.phis:
            self._made[phi.dest] = True

    def leave(self, block: MBlock) -> None:
        for source in self._phi_reads.get(block, ()):
            self._reads[source] -= 1

    def issue(self, inst: MInst) -> None:
        for use in inst.uses:
            self._reads[use] -= 1
        for dest in inst.defs:
            self._made[dest] = True

    def forces_a_copy(self, inst: MInst) -> bool:
        """Whether its result would be live beside a value whose register it should take over."""
        partners = self._affinities.get(inst.defs[0]) if inst.defs else None
        if partners is not None and inst.op is self._step:  # whose operand is likely the same variable
            partners = [*partners, *inst.uses]
        return partners is not None and any(
            self._made[partner] and self._reads[partner] > inst.uses.count(partner) for partner in partners
        )
