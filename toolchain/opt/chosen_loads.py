"""A load through a choice of stack slots becomes a choice of loads, so that `sroa` can split those slots.

This is what `*(a < b ? &a : &b)` and C++'s `std::min` leave behind.
"""

from toolchain.analysis.addresses import is_dereferenceable, split_offset, uses_through
from toolchain.analysis.aliases import clobber_of
from toolchain.analysis.patterns import made_by
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value
from toolchain.opt.editing import reachable_flow, replace_and_tidy

_MOST_CHOICES = 8
_FURTHEST_LOAD = 64  # instructions after the choice


def run(function: Function) -> bool:
    if not any(inst.op is ops.ALLOCA for inst in function.entry.insts):
        return False
    changed = False
    for block in reachable_flow(function).dominators.order:
        for inst in block.insts:
            is_choice = inst.op is ops.PHI or inst.op is ops.SELECT
            if is_choice and inst.is_placed and _is_among_slots(inst):
                for load, offset in _loads_through(inst, function):
                    replace_and_tidy(load, _choose_loads(inst, load, offset))
                    changed = True
    return changed


def _options(choice: Inst) -> list[Value]:
    return choice.args if choice.op is ops.PHI else choice.args[1:]


def _is_among_slots(choice: Inst) -> bool:
    options = _options(choice)
    return len(options) <= _MOST_CHOICES and any(made_by(split_offset(x)[0], ops.ALLOCA) for x in options)


def _loads_through(choice: Inst, function: Function) -> list[tuple[Inst, int]]:
    """All its uses, with their offsets, if they are loads that could as well come just before it."""
    loads = []
    for user, _, offset in uses_through(choice):
        if user.op is not ops.LOAD or user.attr or offset is None or offset < 0:
            return []
        loads.append((user, offset))
    extent = max((offset + load.access_size for load, offset in loads), default=0)
    if not all(is_dereferenceable(option, extent, function) for option in _options(choice)):
        return []
    waiting = {load for load, _ in loads}
    inst = choice.next
    for _ in range(_FURTHEST_LOAD):
        if inst is None or clobber_of(inst):
            break
        waiting.discard(inst)
        inst = inst.next
    return [] if waiting else loads


def _choose_loads(choice: Inst, load: Inst, offset: int) -> Value:
    def loaded(address: Value, before: Inst) -> Value:
        build = Builder(before.block, before, load.position)
        return build.load(load.type, build.ptradd(address, offset))

    build = Builder.before(choice)
    if choice.op is ops.SELECT:
        return build.select(choice.args[0], *(loaded(option, choice) for option in _options(choice)))
    inputs = zip(choice.blocks, choice.args, strict=True)
    return build.phi(load.type, [(pred, loaded(option, pred.terminator)) for pred, option in inputs])
