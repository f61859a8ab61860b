"""Gives constants registers: outside the loops that use them, and once for the uses that one dominates."""

from toolchain.backend.machine import CALL, RETURN, TAIL_CALL, MBlock, MFunction, MInst

_MOVES = frozenset({CALL, TAIL_CALL, RETURN})  # these make their own constants
_FARTHEST = 12  # dominators up which to look for a register that has the value already


def place_constants(function: MFunction, share: bool) -> None:
    """Without `share`, each block makes its own."""
    placer = _Placer(function, share)
    loose = function.loose
    for block in function.blocks:
        insts: list[MInst] = []
        pending, block.insts = [*block.insts, block.end], insts
        for inst in pending:
            if inst.op not in _MOVES and not loose.keys().isdisjoint(inst.uses):
                inst.uses = [placer.register(use, block, inst) if use in loose else use for use in inst.uses]
            insts.append(inst)
            if inst.op == CALL and placer.homes[block] is block:
                placer.forget(block)
        insts.pop()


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

    def register(self, loose: int, block: MBlock, user: MInst) -> int:
        home = self.homes[block]
        above: MBlock | None = home
        for _ in range(self._reach):
            if above is None:
                break
            if found := self._made[above].get(loose):
                return found
            above = None if above in self._calls else above.idom
        function = self._function
        dest = self._made[home][loose] = function.new_register()
        function.constants[dest] = value = function.loose[loose]
        home.insts.append(
            function.materialize(dest, value, user.position if home is block else home.end.position)
        )
        return dest
