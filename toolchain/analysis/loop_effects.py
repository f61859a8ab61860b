"""What a loop may write, and what it is sure to run."""

from toolchain.analysis.aliases import Clobber, clobber_of
from toolchain.analysis.flow import Flow
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import call_effect
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst

_MOST_CLOBBERS = 64
_TALLEST_NEST = 12


class LoopEffects:
    """Holds while no write is added to a loop."""

    def __init__(self) -> None:
        self._known: dict[Loop, list[Clobber] | None] = {}

    def clobbers(self, loop: Loop) -> list[Clobber] | None:
        """None if there are too many to be worth checking one by one."""
        if loop not in self._known:
            self._known[loop] = self._collect(loop) if loop.height <= _TALLEST_NEST else None
        return self._known[loop]

    def _collect(self, loop: Loop) -> list[Clobber] | None:
        found: dict[Clobber, None] = {}
        for child in loop.children:
            inner = self.clobbers(child)
            if inner is None:
                return None
            found.update(dict.fromkeys(inner))
        for block in loop.own_blocks:
            for inst in block.insts:
                if not inst.op.is_pure and (clobber := clobber_of(inst)):
                    found[clobber] = None
        return list(found) if len(found) <= _MOST_CLOBBERS else None


def last_of_every_trip(loop: Loop, flow: Flow) -> Block:
    dominators, (block, *others) = flow.dominators, loop.latches
    for latch in others:
        while not dominators.dominates(block, latch):
            block = dominators.parent[block]
    return block


def sure_blocks(loop: Loop, flow: Flow) -> set[Block]:
    """Those on every trip that come before any exit, and before anything that might never come back."""
    last, sure = last_of_every_trip(loop, flow), set()
    for block in loop.blocks:
        if block is not loop.header and flow.is_cycle_entry(block):
            break
        if any(inst.op.effect == "opaque" and _may_not_return(inst) for inst in block.insts):
            break
        if flow.dominators.dominates(block, last):
            sure.add(block)
        if any(succ not in loop for succ in block.succs):
            break
    return sure


def _may_not_return(inst: Inst) -> bool:
    return inst.op is ops.ASM or (inst.op is ops.CALL and call_effect(inst) == "opaque")
