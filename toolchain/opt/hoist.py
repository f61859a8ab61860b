"""Loop-invariant code motion: what gives the same value on every trip is computed before the loop."""

from functools import cached_property

from toolchain.analysis.addresses import is_dereferenceable, is_read_only
from toolchain.analysis.aliases import Aliases, location_of
from toolchain.analysis.costs import becomes_a_call, size_of, takes_long
from toolchain.analysis.flow import Flow
from toolchain.analysis.loop_effects import LoopEffects, last_of_every_trip, sure_blocks
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import call_effect, is_single_use, is_speculatable
from toolchain.analysis.threads import is_observable
from toolchain.edit.rewiring import flow_with_preheaders
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function

_TALLEST_NEST = 8
_WORKING_REGISTERS = 20  # half of the rest may hold hoisted values


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    aliases, effects = Aliases(function), LoopEffects()
    loops = [loop for loop in flow.loops.inner_first if loop.height <= _TALLEST_NEST]
    moved = sum(_Hoister(loop, flow, aliases, effects).run() for loop in loops)
    return moved > 0 or len(function.blocks) != block_count


class _Hoister:
    def __init__(self, loop: Loop, flow: Flow, aliases: Aliases, effects: LoopEffects) -> None:
        self._loop = loop
        self._flow = flow
        self._machine = flow.function.machine
        self._aliases = aliases
        self._effects = effects

    def run(self) -> bool:
        anchor = self._flow.dominators.parent[self._loop.header].terminator
        spare = (self._machine.features.registers - _WORKING_REGISTERS) // 2
        changed = False
        for block in self._loop.own_blocks:
            for inst in filter(self._has_invariant_operands, block.insts[:-1]):
                needs_register = size_of(inst) > 0 and not any(map(is_single_use, inst.args))
                is_slow = takes_long(inst.op, self._machine) or becomes_a_call(inst, self._machine)
                if (spare > 0 or not needs_register or is_slow) and self._may_move(inst):
                    inst.move_before(anchor)
                    spare -= needs_register
                    changed = True
        return changed

    def _has_invariant_operands(self, inst: Inst) -> bool:
        inside = self._loop.blocks
        return not any(isinstance(arg, Inst) and arg.block in inside for arg in inst.args)

    def _may_move(self, inst: Inst) -> bool:
        block = inst.block
        if inst.op is ops.EXTRACT:
            return True
        if is_speculatable(inst):
            is_cheap = not becomes_a_call(inst, self._machine)
            return is_cheap or self._loop.depth == 1 or self._runs_on_every_trip(block)
        if inst.op in ops.LOADS:
            return not is_observable(inst) and self._may_move_load(inst)
        is_trapping = inst.op.shape == "int-binary" or (inst.op is ops.CALL and call_effect(inst) == "traps")
        return is_trapping and self._is_sure_to_run(block)

    def _may_move_load(self, load: Inst) -> bool:
        address = load.args[0]
        if not is_read_only(address):
            clobbers, place = self._effects.clobbers(self._loop), location_of(load)
            if clobbers is None or any(self._aliases.may_change(each, place) for each in clobbers):
                return False
        exists = is_dereferenceable(address, load.access_size, self._flow.function)
        return exists or self._is_sure_to_run(load.block)

    def _runs_on_every_trip(self, block: Block) -> bool:
        return self._flow.dominators.dominates(block, self._last_of_every_trip)

    def _is_sure_to_run(self, block: Block) -> bool:
        """Whether entering the loop means reaching this block, so that a trap in it was coming anyway."""
        return block in self._sure_blocks

    @cached_property
    def _last_of_every_trip(self) -> Block:
        return last_of_every_trip(self._loop, self._flow)

    @cached_property
    def _sure_blocks(self) -> set[Block]:
        return sure_blocks(self._loop, self._flow)
