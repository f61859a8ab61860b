"""Full unrolling of innermost loops whose trips can be counted at compile time.

The loop is first run on its constants alone, which gives the count and the size of what would be left. All
but the last trip are then peeled off. That is right whatever the count; `sccp` then finds the loop dead.
"""

from typing import NamedTuple

from toolchain.analysis.addresses import split_offset
from toolchain.analysis.costs import code_size, size_of
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import made_by
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const, Constant, Value
from toolchain.opt.cloning import Duplicator, can_copy
from toolchain.opt.editing import reachable_flow, target_for
from toolchain.opt.evaluation import evaluate_with

# The largest result when only the loop's own counting is saved, and when a good share of its work folds too.
_LIMITS = {"2": (160, 1600), "3": (400, 4000)}
_COUNTING = 3  # instructions a trip
_GOOD_SHARE = 0.1
_MOST_TRIPS = 64
_MOST_COPIED = 6000  # instructions for one function, counted before they fold


class _Estimate(NamedTuple):
    trips: int
    size: int
    saved: int


def run(function: Function) -> bool:
    level = function.module.options.opt_level
    plans = []
    budget = _MOST_COPIED
    for loop in reachable_flow(function).loops.inner_first:
        if loop.height > 1 or not (start := _agreed_inputs(loop.header, loop.entries, {})):
            continue
        rolled = code_size(loop.blocks)
        estimate = _simulate(loop, start, min(_MOST_TRIPS, budget // rolled + 1))
        if estimate and estimate.size <= _limit(level, estimate, rolled) and can_copy(loop.blocks):
            plans.append((loop, estimate.trips - 1))
            budget -= rolled * (estimate.trips - 1)
    duplicator = Duplicator(function)
    for loop, count in plans:
        for _ in range(count):
            duplicator.copy_for(loop.blocks, loop.entries)
    return duplicator.finish() or bool(plans)


def _limit(level: str, estimate: _Estimate, rolled: int) -> int:
    if level in ("s", "1"):
        return rolled
    folds_well = estimate.saved - _COUNTING * estimate.trips >= _GOOD_SHARE * (estimate.size + estimate.saved)
    return _LIMITS.get(level, _LIMITS["2"])[folds_well]


def _simulate(loop: Loop, known: dict[Value, Value], most_trips: int) -> _Estimate | None:
    size = saved = 0
    for trip in range(1, most_trips + 1):
        reached_from: dict[Block, list[Block]] = {}
        decides_exit = False
        for block in loop.blocks:
            if block is not loop.header:
                if block not in reached_from:
                    continue
                known |= _agreed_inputs(block, reached_from[block], known)
            for inst in block.insts:
                if _folds(inst, known):
                    saved += max(size_of(inst), 1)
                else:
                    size += size_of(inst)
            targets = _possible_targets(block.terminator, known)
            decides_exit |= len(targets) < len(block.succs) and any(each not in loop for each in block.succs)
            for target in targets:
                reached_from.setdefault(target, []).append(block)
        if loop.header not in reached_from:
            return _Estimate(trip, size, saved)
        if not decides_exit:
            return None
        known = _agreed_inputs(loop.header, reached_from[loop.header], known)
    return None


def _agreed_inputs(block: Block, preds: list[Block], known: dict[Value, Value]) -> dict[Value, Value]:
    """The phis that get one constant from all these predecessors."""
    agreed: dict[Value, Value] = {}
    for phi in block.phis:
        inputs = {known.get(arg, arg) for arg in map(phi.incoming, preds)}
        if len(inputs) == 1 and isinstance(value := inputs.pop(), Constant):
            agreed[phi] = value
    return agreed


def _folds(inst: Inst, known: dict[Value, Value]) -> bool:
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


def _possible_targets(terminator: Inst, known: dict[Value, Value]) -> list[Block]:
    value = known.get(terminator.args[0]) if terminator.args else None
    return [target_for(terminator, value)] if isinstance(value, Const) else terminator.blocks
