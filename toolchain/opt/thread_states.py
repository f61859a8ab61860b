"""In a loop round a `switch` on a state, jumps from where the next state is set straight to its case.

The end of the trip and the top of the next are copied for each state. The result need not be a natural loop,
so this comes after the loop passes.
"""

from toolchain.analysis.costs import size_of
from toolchain.analysis.evaluation import target_for
from toolchain.analysis.patterns import made_by
from toolchain.analysis.ranges import Ranges
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import keep_only_edge, reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const, const

_LARGEST_BLOCK = 12
_MOST_STATES = 32
_MOST_MACHINES = 4  # in a function


def run(function: Function) -> bool:
    loops = reachable_flow(function).loops.inner_first
    states = [state for loop in loops if (state := _state_of(loop.header))]
    changes = [_thread(function, state) for state in states[:_MOST_MACHINES] if state.is_placed]
    return any(changes)


def _state_of(header: Block) -> Inst | None:
    switch = header.terminator
    if switch.op is not ops.SWITCH or len(switch.cases) > _MOST_STATES or not _is_small(header):
        return None
    state = made_by(switch.args[0], ops.PHI)
    return state if state and state.block is header else None


def _is_small(block: Block) -> bool:
    return sum(map(size_of, block.insts[:-1])) <= _LARGEST_BLOCK and can_copy((block,))


def _thread(function: Function, state: Inst) -> bool:
    header = state.block
    joins = [
        phi
        for pred, arg in zip(state.blocks, state.args, strict=True)
        if (phi := made_by(arg, ops.PHI)) and phi.block is pred and pred is not header and _is_small(pred)
    ]
    ranges = Ranges(reachable_flow(function))
    changes = [_name_constants(phi, ranges) for phi in (*joins, state)]
    duplicator = Duplicator(function)
    for phi in joins:
        for preds in _preds_by_constant(phi).values():
            duplicator.copy_for((phi.block,), preds)
    changes.append(duplicator.finish())
    # Going past the first dispatch alone would gain nothing, and leave the loop with two entries.
    groups = _preds_by_constant(state) if state.is_placed else {}
    if len(groups) < 2:
        return any(changes)
    duplicator = Duplicator(function)
    for value, preds in groups.items():
        keep_only_edge(duplicator.copy_for((header,), preds)[header], target_for(header.terminator, value))
    return duplicator.finish()


def _name_constants(phi: Inst, ranges: Ranges) -> bool:
    """A case that leaves the state as it is knows which that is."""
    changed = False
    for index, (pred, arg) in enumerate(zip(phi.blocks, phi.args, strict=True)):
        low, high = ranges.of(arg, ranges.facts.on_edge(pred, phi.block))
        if low == high and not isinstance(arg, Const):
            phi.set_arg(index, const(phi.type, low))
            changed = True
    return changed


def _preds_by_constant(phi: Inst) -> dict[Const, list[Block]]:
    groups: dict[Const, list[Block]] = {}
    for pred, arg in zip(phi.blocks, phi.args, strict=True):
        if isinstance(arg, Const) and pred is not phi.block:
            groups.setdefault(arg, []).append(pred)
    return groups if len(groups) <= _MOST_STATES else {}
