"""The front end's steps, joined: C text to IR."""

from toolchain.frontend.irgen.module import generate
from toolchain.frontend.options import Options, check_options
from toolchain.frontend.parse.parser import parse
from toolchain.frontend.preprocess.preprocessor import Preprocessed, preprocess
from toolchain.frontend.sema.checker import check, supports
from toolchain.ir.code import BranchHints
from toolchain.ir.module import Module
from toolchain.support.diagnostics import ToolError
from toolchain.support.recursion import deep_recursion
from toolchain.support.reporter import Reporter
from toolchain.support.tokens import Token

# No tree is deeper than it has tokens, and each level takes a few calls.
_FRAMES_PER_TOKEN = 12


def compile_c(text: str, name: str, options: Options, reporter: Reporter) -> Module:
    """Warnings are left in the reporter. Errors raise its refusal."""
    return compile_tokens(preprocess_c(text, name, options, reporter).tokens, name, options, reporter)


def preprocess_c(text: str, name: str, options: Options, reporter: Reporter) -> Preprocessed:
    check_options(options)
    if not (isinstance(text, str) and isinstance(name, str)):
        raise ToolError("the text of a source and its name must be strings")
    return preprocess(text, name, options, reporter, supports)


def compile_tokens(tokens: list[Token], name: str, options: Options, reporter: Reporter) -> Module:
    with deep_recursion(_FRAMES_PER_TOKEN * len(tokens)):
        pragmas = [token for token in tokens if token.kind == "pragma"]
        hints, private = _loop_pragmas(tokens, options, reporter) if pragmas else ({}, {})
        unit = check(parse(tokens, options, reporter), pragmas, hints, private, options, reporter)
        module = generate(unit, name, options, reporter)
    reporter.stop_if_errors()
    return module


def _loop_pragmas(
    tokens: list[Token], options: Options, reporter: Reporter
) -> tuple[dict[Token, BranchHints], dict[Token, list[str]]]:
    """By the keyword that starts each loop: what pragmas ask for, and the names that they make private."""
    from toolchain.frontend.simd_pragmas import simd_loops
    from toolchain.frontend.unroll_pragmas import unroll_counts

    hints = {keyword: BranchHints(unroll=count) for keyword, count in unroll_counts(tokens, reporter).items()}
    private = {}
    for keyword, (simd, names) in simd_loops(tokens, options, reporter).items():
        hints[keyword] = hints.get(keyword, BranchHints())._replace(simd=simd)
        private[keyword] = names
    return hints, private
