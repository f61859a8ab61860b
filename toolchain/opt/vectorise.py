"""Runs four trips of a `#pragma omp simd` loop at once, one in each lane. The loop stays for the last few.

The parts are in `simd/`: `legality` says whether it can be done, `divergence` which values and branches
differ between lanes, `costs` whether it pays, and `widening` writes the new loop.
"""

from toolchain.analysis.calls import CallGraph, calls_in, calls_returns_twice, has_must_tail, matches
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import callee_of
from toolchain.edit.rewiring import erase_dead_code, erase_with_operands, reachable_flow
from toolchain.edit.splicing import Splicer
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.remarks import Remark
from toolchain.ir.simd import starts_life, stays_scalar
from toolchain.opt import cfg, forward_loads, gvn, if_convert, promote, simplify, sroa
from toolchain.opt.simd import costs, preparation
from toolchain.opt.simd.divergence import Divergence
from toolchain.opt.simd.legality import MOST_INSTRUCTIONS, Obstacle, analyse
from toolchain.opt.simd.widening import widen
from toolchain.opt.unrolling import DONE


def run(function: Function) -> bool:
    """Inner loops go first. One that has become vectors then keeps those around it scalar."""
    if not _marked_loops(function):
        return _forget_marks(function)
    if function.machine.keeps_vectors and not _owns_frame(function):
        _inline_calls(function)
    while marked := _marked_loops(function):
        test = marked[0][1]
        position, may_reorder = test.position, test.hints.simd == "reduction"
        test.hints = test.hints._replace(simd=None)
        try:
            _vectorise(function, test, may_reorder)
            remark = Remark("vec", position, True, f"a loop in '{function.name}' runs four trips at once")
        except Obstacle as obstacle:
            remark = stays_scalar(position, str(obstacle))
        function.module.remarks.append(remark)
    _forget_marks(function)
    return True


def _marked_loops(function: Function) -> list[tuple[Loop, Inst]]:
    ends = (
        (loop, block.terminator)
        for loop in reachable_flow(function).loops.inner_first
        for block in loop.own_blocks
    )
    return [(loop, end) for loop, end in ends if end.hints.simd]


def _forget_marks(function: Function) -> bool:
    """Those of lifetimes, and those of loops that have proved to be none."""
    marked = [block.terminator for block in function.blocks if block.terminator.hints.simd]
    for end in marked:
        end.hints = end.hints._replace(simd=None)
    starts = list(filter(starts_life, function.instructions()))
    for start in starts:
        erase_with_operands(start)
    return bool(marked or starts)


def _inline_calls(function: Function) -> None:
    """A call would run for one lane at a time."""
    recursive, room = CallGraph(function.module).recursive, MOST_INSTRUCTIONS
    while room > 0:
        blocks = {block for loop, _ in _marked_loops(function) for block in loop.blocks}
        calls = [call for call in calls_in(function) if call.block in blocks]
        sites = [(call, callee) for call in calls if (callee := _inlinable(call)) and callee not in recursive]
        for call, callee in reversed(sites):
            room -= len(callee.instructions())
            if room > 0:
                reachable_flow(callee)
                Splicer(function).splice(call, callee)
        for tidy in (cfg, sroa, simplify, gvn, forward_loads, gvn, cfg, if_convert, cfg):
            tidy.run(function)
        if not sites:
            break
    erase_dead_code(function)


def _inlinable(call: Inst) -> Function | None:
    callee = callee_of(call)
    if not (callee and callee.is_final and matches(call, callee)) or "noinline" in callee.attributes:
        return None
    return None if callee.signature.variadic or _owns_frame(callee) else callee


def _owns_frame(function: Function) -> bool:
    calls = calls_in(function)
    return calls_returns_twice(calls) or has_must_tail(calls)


def _vectorise(function: Function, test: Inst, may_reorder: bool) -> None:
    if not function.machine.keeps_vectors:
        raise Obstacle("this machine keeps no vectors in registers")
    if _owns_frame(function):
        raise Obstacle("a function that has 'setjmp' or 'musttail' is not optimised")
    preparation.drop_impossible_cases(reachable_flow(function).loops.innermost[test.block])
    preparation.select_extremes(reachable_flow(function).loops.innermost[test.block])
    loop = preparation.with_plain_latches(function, test.block)
    preparation.repeat_escaping_tests(reachable_flow(function).loops, loop)
    shape = analyse(function, loop, test, may_reorder or function.module.options.fast_math)
    leftovers = [block.terminator for block in loop.blocks if block.terminator.op is ops.BRANCH]
    copies = preparation.copy_escaping_values(reachable_flow(function).loops, loop)
    try:
        divergence = Divergence(reachable_flow(function), shape, copies)
        costs.check(divergence)
        widen(function, divergence)
    finally:
        for copy in copies:
            copy.replace_with(copy.args[0])
    for each in leftovers:  # they run for three trips at most
        each.hints = each.hints._replace(unroll=DONE)
    promote.run(function)
    erase_dead_code(function)
