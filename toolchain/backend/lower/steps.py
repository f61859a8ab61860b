"""Lets a stepped variable keep one register: `p + c` is made late, and later offsets start from it."""

from collections.abc import Iterator

from toolchain.analysis.flow import Flow
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import use_blocks
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_edge
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const, Value, i32
from toolchain.support.records import record

_FARTHEST = 64  # from the top of the block, which keeps the time linear


def run(function: Function) -> bool:
    phis = [phi for block in function.blocks for phi in block.phis]
    changed = sum(_delay_step(phi) | _rebase_on_step(phi) for phi in phis) > 0
    flow = reachable_flow(function)
    uses = [use for loop in flow.loops.inner_first if loop.height == 1 for use in _uses_after(loop, flow)]
    for use in uses:
        _step_back(function, use)
    return changed or bool(uses)


@record
class _LateUse:
    """A use of a variable, after its loop was left with the step already taken."""

    user: Inst
    position: int  # among its operands
    step: Inst
    distance: int


def _uses_after(loop: Loop, flow: Flow) -> Iterator[_LateUse]:
    for phi in loop.header.phis:
        step = phi.incoming(loop.latches[0])
        if not isinstance(step, Inst) or (distance := _offset(step, phi)) is None:
            continue
        for user in (user for user in phi.users if flow.loops.depth(user.block) < loop.depth):
            for position, arg in enumerate(user.args):
                place = user.blocks[position] if user.op is ops.PHI else user.block
                if arg is phi and flow.dominators.dominates(step.block, place):
                    yield _LateUse(user, position, step, distance)


def _step_back(function: Function, use: _LateUse) -> None:
    """Work the variable out from its step, so that the loop keeps only one of them."""
    anchor = user = use.user
    if user.op is ops.PHI:
        source = user.blocks[use.position]
        anchor = (split_edge(function, source, user.block) if len(source.succs) > 1 else source).terminator
    user.set_arg(use.position, Builder.before(anchor).binary(use.step.op, use.step, i32(-use.distance)))


def _delay_step(phi: Inst) -> bool:
    """Move the step below the other uses of the variable, as far as its own uses allow."""
    for step in phi.args:
        if not isinstance(step, Inst) or _offset(step, phi) is None:
            continue
        start = step.prev, step.block
        latch = phi.blocks[phi.args.index(step)]
        if latch is not step.block and all(use_blocks(user, step) == [latch] for user in step.users):
            step.move_before(latch.first_non_phi)
        inst = step.next
        for _ in range(_FARTHEST):
            if inst is None or inst.next is None or step in inst.args:
                break
            if phi in inst.args:
                step.move_before(inst.next)
            inst = inst.next if inst.next is not step else step.next
        return start != (step.prev, step.block)
    return False


def _rebase_on_step(phi: Inst) -> bool:
    step = next((user for user in phi.users if _is_step(user, phi)), None)
    if step is None:
        return False
    distance = _offset(step, phi) or 0
    before: set[Inst] = set()
    earlier = step.prev
    while earlier and len(before) < _FARTHEST:
        before.add(earlier)
        earlier = earlier.prev
    if earlier:
        return False
    users = list(phi.users)
    for user in users:
        if user is step or user in before:
            continue
        if (offset := _offset(user, phi)) is not None:
            user.set_args((step, i32(offset - distance)))
        elif (user.op in ops.LOADS or user.op in ops.STORES) and user.args[0] is phi:
            user.set_arg(0, Builder.before(user).ptradd(step, -distance))
    return users != list(phi.users)


def _is_step(inst: Inst, phi: Inst) -> bool:
    """In the phi's own block, so that it comes before all its uses elsewhere."""
    is_offset = inst.block is phi.block and _offset(inst, phi) is not None
    return is_offset and any(user.op is ops.PHI for user in inst.users)


def _offset(inst: Inst, base: Value) -> int | None:
    is_sum = (inst.op is ops.ADD or inst.op is ops.PTRADD) and inst.args[0] is base
    return amount.signed if is_sum and isinstance(amount := inst.args[1], Const) else None
