"""Running a loop at compile time on its constants alone, to see how much of each trip would fold away."""

from typing import NamedTuple

from toolchain.analysis.addresses import split_offset
from toolchain.analysis.costs import size_of
from toolchain.analysis.evaluation import evaluate_with, target_for
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import made_by
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.values import Const, Constant, Value

Known = dict[Value, Value]


class Trip(NamedTuple):
    size: int  # of what is left
    saved: int
    decides_exit: bool  # whether some test that can leave the loop has a known result
    following: Known | None  # the header's constants for the next trip, if there can be one


def starting_constants(loop: Loop) -> Known:
    return _agreed_inputs(loop.header, loop.entries, {})


def trial_run(loop: Loop, start: Known) -> Trip:
    """One trip of an innermost loop, from these values of its header's phis."""
    known = dict(start)
    size = saved = 0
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
