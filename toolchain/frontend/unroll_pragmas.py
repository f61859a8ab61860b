"""`#pragma GCC unroll N`, and clang's `#pragma unroll` and `#pragma nounroll`.

They are hints, so one that cannot be read gets a warning and no more.
"""

from toolchain.frontend.preprocess.condition import evaluate
from toolchain.frontend.preprocess.pragmas import words_of
from toolchain.ir.code import LONGEST_UNROLL
from toolchain.support.reporter import CompileError, Reporter
from toolchain.support.tokens import Token


def unroll_counts(tokens: list[Token], reporter: Reporter) -> dict[Token, int]:
    """By the keyword that starts each loop."""
    counts: dict[Token, int] = {}
    for index, pragma in enumerate(tokens):
        if pragma.kind == "pragma" and (count := _count(pragma, reporter)):
            following = (tokens[at] for at in range(index, len(tokens)) if tokens[at].kind != "pragma")
            keyword = next(following, pragma)
            if keyword.text in ("for", "while", "do"):
                counts[keyword] = count
            else:
                reporter.warning(pragma, "pragmas", f"ignoring '{pragma.text}', which no loop follows")
    return counts


def _count(pragma: Token, reporter: Reporter) -> int | None:
    words = words_of(pragma)
    match [word.text for word in words]:
        case ["nounroll"]:
            return 1
        case ["unroll"]:
            return LONGEST_UNROLL
        case ["unroll", *_]:
            count = _number(pragma, words[1:])
        case ["GCC", "unroll", *_]:
            count = _number(pragma, words[2:])
        case _:
            return None
    if count is not None and 0 <= count <= LONGEST_UNROLL:
        return max(count, 1)
    reporter.warning(pragma, "pragmas", f"ignoring '{pragma.text}': it takes a number up to {LONGEST_UNROLL}")
    return None


def _number(pragma: Token, words: list[Token]) -> int | None:
    if any(word.kind == "identifier" for word in words):
        return None
    try:
        return evaluate(pragma, words, (), Reporter(), is_c23=False)
    except CompileError:
        return None
