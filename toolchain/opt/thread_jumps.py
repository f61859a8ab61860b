"""Jump threading: a predecessor that decides a block's branch gets a copy of the block without the branch."""

from itertools import islice

from toolchain.analysis.addresses import split_offset, uses_through
from toolchain.analysis.costs import code_size
from toolchain.analysis.evaluation import evaluate_with, target_for
from toolchain.analysis.facts import GREATER, LESS, RELATIONS, Fact
from toolchain.analysis.flow import Flow
from toolchain.analysis.ranges import Ranges
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import keep_only_edge, reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst, Local
from toolchain.ir.module import Function
from toolchain.ir.types import I1, PTR
from toolchain.ir.values import Const, Value, const

_LARGEST_BLOCK = {"s": 3, "1": 4, "2": 10, "3": 20}  # counting the comparison and the branch
_LONGEST_BLOCK = 48
_MOST_PREDS = 128
_MOST_BLOCKS = 200  # threading a chain of tests makes a ladder, whose dominance frontiers are quadratic
_MOST_USES = 32
_NULL = const(PTR, 0)


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    largest = _LARGEST_BLOCK.get(function.module.options.opt_level, _LARGEST_BLOCK["2"])
    joins = [block for block in flow.dominators.order if _is_candidate(block, flow, largest)]
    if not joins:
        return False
    ranges = Ranges(flow)
    plans = [(block, ways) for block in joins if (ways := _decided_preds(block, ranges, flow))][:_MOST_BLOCKS]
    duplicator = Duplicator(function)
    # In this order a block is copied before its successors are, so its targets are still those planned for.
    for block, preds_by_target in plans:
        for target, preds in preds_by_target.items():
            keep_only_edge(duplicator.copy_for((block,), preds)[block], target)
    return duplicator.finish()


def _is_candidate(block: Block, flow: Flow, largest: int) -> bool:
    """Going round a loop's header would give the loop a second entry."""
    return (
        1 < len(block.preds) <= _MOST_PREDS
        and 1 < len(block.succs) <= _MOST_PREDS
        and len(block.insts) <= _LONGEST_BLOCK
        and not flow.is_cycle_entry(block)
        and (block.terminator.op is ops.SWITCH or code_size((block,)) <= largest)
        and can_copy((block,))
    )


def _decided_preds(block: Block, ranges: Ranges, flow: Flow) -> dict[Block, list[Block]]:
    terminator = block.terminator
    needed = _feeding(terminator)
    groups: dict[Block, list[Block]] = {}
    for pred in block.preds:
        value = _operand_from(pred, terminator, needed, ranges, flow)
        if isinstance(value, Const):
            groups.setdefault(target_for(terminator, value), []).append(pred)
    return groups


def _feeding(terminator: Inst) -> list[Inst]:
    """The instructions of its block that it depends on, in order."""
    wanted = set(terminator.args)
    found = []
    for inst in reversed(terminator.block.insts):
        if inst in wanted:
            found.append(inst)
            if inst.op is not ops.PHI:
                wanted.update(inst.args)
    return found[::-1]


def _operand_from(pred: Block, terminator: Inst, needed: list[Inst], ranges: Ranges, flow: Flow) -> Value:
    """The terminator's operand, as well as it is known for control that comes from `pred`."""
    known = ranges.facts.on_edge(pred, terminator.block)
    values: dict[Value, Value] = {}
    for inst in needed:
        if inst.op is ops.PHI:
            values[inst] = inst.incoming(pred)
        elif folded := evaluate_with(inst, values):
            values[inst] = folded
        elif inst.type is I1 and inst.op in RELATIONS:
            left, right = (values.get(arg, arg) for arg in inst.args)
            facts = known
            if right is _NULL and _is_accessed_before(left, pred, flow):
                facts = (Fact(left, right, "", LESS | GREATER), *known)
            if (truth := ranges.decide(inst.op, left, right, facts)) is not None:
                values[inst] = const(I1, truth)
    operand = values.get(terminator.args[0], terminator.args[0])
    if operand.type is I1 and isinstance(operand, Inst) and operand.block is not terminator.block:
        truth = ranges.truth_of(operand, known)
        return operand if truth is None else const(I1, truth)
    return operand


def _is_accessed_before(pointer: Value, block: Block, flow: Flow) -> bool:
    """Whether every way to the block's end reads or writes the record that it points to, or into."""
    base, offset = split_offset(pointer)
    if not isinstance(base, Local) or offset < 0:
        return False
    return any(
        user.op in (ops.LOAD, ops.STORE)
        and user.args[0] is address
        and distance is not None
        and not user.is_volatile
        and flow.dominators.dominates(user.block, block)
        for user, address, distance in islice(uses_through(base), _MOST_USES)
    )
