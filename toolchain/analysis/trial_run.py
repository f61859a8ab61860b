"""Running a loop at compile time on its constants alone, to see how much of each trip would fold away."""

from toolchain.analysis.addresses import split_offset
from toolchain.analysis.costs import size_of
from toolchain.analysis.evaluation import evaluate_with, target_for
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import made_by
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.values import Const, Constant, Value
from toolchain.support.records import record

Known = dict[Value, Value]

_MOST_INNER_TRIPS = 16


@record
class Trip:
    size: int  # of what is left
    saved: int
    decides_exit: bool  # whether some test that can leave the loop has a known result
    following: Known | None  # the header's constants for the next trip, if there can be one


@record
class Estimate:
    """Of all the trips together."""

    trips: int
    size: int
    saved: int


def starting_constants(loop: Loop) -> Known:
    return _agreed_inputs(loop.header, loop.entries, {})


def run_to_end(loop: Loop, known: Known, most_trips: int, budget: int) -> Estimate | None:
    """None if the constants do not end the loop, and those in it, within so many trips and instructions."""
    phis = set(loop.header.phis)
    outside = {value: constant for value, constant in known.items() if value not in phis}
    size = saved = 0
    for count in range(1, most_trips + 1):
        trip = trial_run(loop, outside | known, budget - size - saved)
        if trip is None or (size := size + trip.size) + (saved := saved + trip.saved) > budget:
            break
        if trip.following is None:
            return Estimate(count, size, saved)
        if not trip.decides_exit:
            break
        known = trip.following
    return None


def trial_run(loop: Loop, start: Known, budget: int = 0) -> Trip | None:
    """One trip, from these values of the header's phis. None unless any inner loops `run_to_end`."""
    known = dict(start)
    size = saved = 0
    reached_from: dict[Block, list[Block]] = {}
    decides_exit = False
    inner_loops = {inner.header: inner for inner in loop.children}
    for block in loop.blocks:
        if block is not loop.header:
            if block not in reached_from:
                continue
            entering = _agreed_inputs(block, reached_from[block], known)
            if inner := inner_loops.get(block):
                whole = run_to_end(inner, known | entering, _MOST_INNER_TRIPS, budget - size - saved)
                if whole is None:
                    return None
                size, saved = size + whole.size, saved + whole.saved
                for source, target in inner.exits:
                    reached_from.setdefault(target, []).append(source)
                continue
            known |= entering
        for inst in block.insts:
            if _folds(inst, known):
                saved += max(size_of(inst), 1)
            else:
                size += size_of(inst)
        targets = _possible_targets(block.terminator, known)
        decides_exit |= len(targets) < len(block.succs) and any(each not in loop for each in block.succs)
        for target in targets:
            reached_from.setdefault(target, []).append(block)
    latches = reached_from.get(loop.header)
    return Trip(size, saved, decides_exit, _agreed_inputs(loop.header, latches, known) if latches else None)


def _agreed_inputs(block: Block, preds: list[Block], known: Known) -> Known:
    """The phis that get one constant from all these predecessors."""
    agreed: Known = {}
    for phi in block.phis:
        inputs = {known.get(arg, arg) for arg in map(phi.incoming, preds)}
        if len(inputs) == 1 and isinstance(value := inputs.pop(), Constant):
            agreed[phi] = value
    return agreed


def _folds(inst: Inst, known: Known) -> bool:
    """Whether the instruction will disappear. A slot that is no longer indexed becomes registers."""
    op = inst.op
    if op is ops.PHI:
        return False
    if op is ops.BRANCH or op is ops.SWITCH:
        return inst.args[0] in known
    if op is ops.PTRADD and inst.args[1] in known:
        base = split_offset(known.get(inst.args[0], inst.args[0]))[0]
        if made_by(base, ops.ALLOCA):
            known[inst] = base
            return True
    if (op is ops.LOAD or op is ops.STORE) and made_by(known.get(inst.args[0], inst), ops.ALLOCA):
        return True
    if value := evaluate_with(inst, known):
        known[inst] = value
    return value is not None


def _possible_targets(terminator: Inst, known: Known) -> list[Block]:
    value = known.get(terminator.args[0]) if terminator.args else None
    return [target_for(terminator, value)] if isinstance(value, Const) else terminator.blocks
