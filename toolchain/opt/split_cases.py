"""Where a small array's index is chosen among constants, copies the code from the choice to the accesses.

Each copy then has constant indices, so that `sroa` can keep the array in registers.
"""

from toolchain.analysis.addresses import uses_through
from toolchain.analysis.costs import code_size
from toolchain.analysis.flow import Flow
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import reachable_flow
from toolchain.edit.selects import branch_for
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I1
from toolchain.ir.values import Const, Value, const

_LARGEST_ARRAY = 64  # bytes
_MOST_CASES = 16
_DEPTH = 8
_MOST_BLOCKS = 8
_GROWTH = 200  # for each choice


def run(function: Function) -> bool:
    choices = _choices(function)
    if not choices:
        return False
    unbranched = [choice for choice in choices if choice.op is not ops.PHI]
    for choice in unbranched:
        if choice.is_placed:
            branch_for(function, _as_select(choice))
    if unbranched:
        choices = _choices(function)
    flow = reachable_flow(function)
    taken: set[Block] = set()
    plans = []
    for phi in sorted(choices, key=lambda each: flow.dominators.number[each.block]):
        region = _region(phi, choices[phi], flow) if phi.op is ops.PHI else []
        if region and taken.isdisjoint(region):
            taken.update(region)
            plans.append((phi, region))
    for phi, region in plans:
        _trim(function, region, choices[phi])
    duplicator = Duplicator(function)
    for phi, region in plans:
        for value in list(dict.fromkeys(phi.args))[1:] if can_copy(region) else ():
            duplicator.copy_for(region, [pred for pred in phi.blocks if phi.incoming(pred) is value])
    return duplicator.finish() or bool(unbranched or plans)


def _choices(function: Function) -> dict[Inst, list[Inst]]:
    """The last choice on which each index depends, with its accesses. Only for arrays with no other index."""
    found: dict[Inst, list[Inst]] = {}
    slots = [inst for inst in function.entry.insts if inst.op is ops.ALLOCA]
    if slots:
        flow = reachable_flow(function)
        for slot in slots:
            for choice, access in _chosen_accesses(slot, flow):
                found.setdefault(choice, []).append(access)
    return found


def _chosen_accesses(slot: Inst, flow: Flow) -> list[tuple[Inst, Inst]]:
    if slot.allocation.size > _LARGEST_ARRAY:
        return []
    uses = list(uses_through(slot))
    for user, pointer, _ in uses:
        is_stored = user.op in ops.STORES and user.args[1] is pointer
        if user.op not in ops.MEMORY_ACCESSES or user.is_volatile or is_stored:
            return []
    accesses = []
    for user, pointer, offset in uses:
        if offset is None:
            choice = _origin(pointer, slot)
            if not isinstance(choice, Inst) or _cases(choice, flow) > _MOST_CASES:
                return []
            accesses.append((choice, user))
    return accesses


def _origin(value: Value, slot: Inst | None = None) -> Value:
    """The one value from which arithmetic with constants makes this one, or this address in the slot."""
    for _ in range(2 * _DEPTH):
        if not isinstance(value, Inst) or not value.op.is_pure or _is_choice(value):
            break
        unknown = [arg for arg in value.args if not isinstance(arg, Const) and arg is not slot]
        if len(unknown) != 1:
            break
        value = unknown[0]
    return value


def _is_choice(inst: Inst) -> bool:
    return inst.op in (ops.PHI, ops.SELECT) or (inst.op in (ops.ZEXT, ops.SEXT) and inst.args[0].type is I1)


def _cases(value: Value, flow: Flow, depth: int = _DEPTH) -> int:
    """How many constants it is chosen among, or more than are allowed."""
    value = _origin(value)
    if isinstance(value, Const):
        return 1
    if not (depth and isinstance(value, Inst) and _is_choice(value)):
        return _MOST_CASES + 1
    if value.op is ops.PHI and flow.is_cycle_entry(value.block):
        return _MOST_CASES + 1
    if value.op is ops.ZEXT or value.op is ops.SEXT:
        return 2
    count = 0
    for arg in dict.fromkeys(value.args if value.op is ops.PHI else value.args[1:]):
        count += _cases(arg, flow, depth - 1)
        if count > _MOST_CASES:
            break
    return count


def _as_select(choice: Inst) -> Inst:
    if choice.op is ops.SELECT:
        return choice
    arms = const(choice.type, 1 if choice.op is ops.ZEXT else -1), const(choice.type, 0)
    select = Builder.before(choice).emit(ops.SELECT, choice.type, (choice.args[0], *arms))
    choice.replace_with(select)
    return select


def _region(phi: Inst, accesses: list[Inst], flow: Flow) -> list[Block]:
    """The blocks on the ways from the phi to the accesses, in order, unless they are too much to copy."""
    blocks = list(dict.fromkeys([phi.block, *(access.block for access in accesses)]))
    for block in blocks:
        if len(blocks) > _MOST_BLOCKS:
            return []
        if block is not phi.block:
            blocks += [pred for pred in block.preds if pred not in blocks]
    copies = len(set(phi.args)) - 1
    return (
        sorted(blocks, key=flow.dominators.number.__getitem__)
        if code_size(blocks) * copies <= _GROWTH
        else []
    )


def _trim(function: Function, region: list[Block], accesses: list[Inst]) -> None:
    """Leave out what follows the last accesses."""
    for block in region:
        if not any(succ in region for succ in block.succs):
            following = next(inst for inst in reversed(block.insts) if inst in accesses).next
            assert following
            rest = split_before(function, following)
            Builder(block, position=following.position).jump(rest)
