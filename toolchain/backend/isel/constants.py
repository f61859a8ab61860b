"""Gives constants registers: outside the loops that use them, and once for the uses that one dominates."""

from toolchain.backend.convention import STANDARD
from toolchain.backend.mir.code import MBlock, MFunction, MInst
from toolchain.backend.mir.pseudo import CALL, TRANSFERS

_FARTHEST = 12  # dominators up which to look for a register that has the value already
_FEWEST_SPARED = 16


def run(function: MFunction) -> bool:
    """At -O0, each block makes its own. A transfer always does."""
    placer = _Placer(function, share=function.source.module.options.opt_level != "0")
    literals = function.literals
    for block in function.blocks:
        insts: list[MInst] = []
        pending, block.insts = [*block.insts, block.end], insts
        for inst in pending:
            if inst.op not in TRANSFERS and not literals.keys().isdisjoint(inst.uses):
                inst.uses = [
                    placer.register(use, block, inst) if use in literals else use for use in inst.uses
                ]
            insts.append(inst)
            if inst.op is CALL and placer.homes[block] is block and _spares_few(inst, function):
                placer.forget(block)
        insts.pop()
    return bool(function.constants)


def _spares_few(call: MInst, function: MFunction) -> bool:
    """Whether to keep a value across it may take a register that someone must save."""
    spared = function.allocatable & ~call.clobbers & ~STANDARD.preserved
    return spared.bit_count() < _FEWEST_SPARED


class _Placer:
    def __init__(self, function: MFunction, share: bool) -> None:
        self._function = function
        self._reach = _FARTHEST if share else 1
        self._made: dict[MBlock, dict[int, int]] = {block: {} for block in function.blocks}
        self._calls: set[MBlock] = set()
        # The least frequent of a block and the entries of the loops around it.
        self.homes: dict[MBlock, MBlock] = {}
        for block in function.blocks:
            outside = block.loop.header.idom if share and block.loop else None
            home = self.homes[outside] if outside else block
            self.homes[block] = home if home.frequency < block.frequency else block

    def forget(self, block: MBlock) -> None:
        """Making a constant again is cheaper than keeping it across a call."""
        self._made[block] = {}
        self._calls.add(block)

    def register(self, literal: int, block: MBlock, user: MInst) -> int:
        home = self.homes[block]
        above: MBlock | None = home
        for _ in range(self._reach):
            if above is None:
                break
            if found := self._made[above].get(literal):
                return found
            above = None if above in self._calls else above.idom
        function = self._function
        dest = self._made[home][literal] = function.new_register()
        function.constants[dest] = value = function.literals[literal]
        if literal in function.vectors:
            function.vectors.add(dest)
        home.insts.append(
            function.materialize(dest, value, user.position if home is block else home.end.position)
        )
        return dest
