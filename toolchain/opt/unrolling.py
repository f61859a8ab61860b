"""What the three unrolling passes share: the user's wishes, and the remarks for -fopt-info.

A loop's count from `#pragma GCC unroll` is kept on the branches that leave it.
"""

from toolchain.analysis.loops import Loop
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.remarks import Remark

DONE = 0  # the count of a loop that has been unrolled
MOST_ASKED_FOR = 20_000  # instructions that pragmas may have one pass copy in one function


def asked_count(loop: Loop) -> int | None:
    counts = (branch.hints.unroll for branch in _exit_branches(loop))
    return next((count for count in counts if count is not None), None)


def set_count(loop: Loop, count: int | None) -> None:
    for branch in _exit_branches(loop):
        branch.hints = branch.hints._replace(unroll=count)


def keep_odds(loop: Loop) -> None:
    """A trip is likely to stay in its loop. Once that is gone, only a hint can tell the backend so."""
    for branch in _exit_branches(loop):
        if branch.likely is None:
            branch.hints = branch.hints._replace(likely=branch.blocks[0] in loop)


def _exit_branches(loop: Loop) -> list[Inst]:
    ends = (block.terminator for block in loop.own_blocks)
    return [end for end in ends if end.op is ops.BRANCH and not all(each in loop for each in end.blocks)]


def is_hot(loop: Loop, function: Function) -> bool:
    """Whether it is entered again and again."""
    return loop.parent is not None or "hot" in function.attributes


def remark_done(function: Function, loop: Loop, how: str) -> None:
    _remark(function, loop, True, f"unrolled a loop in '{function.name}' {how}")


def remark_missed(function: Function, loop: Loop, why: str) -> None:
    _remark(function, loop, False, f"did not unroll a loop in '{function.name}': {why}")


def _remark(function: Function, loop: Loop, is_done: bool, text: str) -> None:
    function.module.remarks.append(Remark("loop", loop.latches[0].terminator.position, is_done, text))
