"""Checks a translation unit, and gives its variables and functions with their typed trees."""

from collections.abc import Sequence

from toolchain.frontend.options import Options
from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import (
    attributes,
    declarations,
    declarators,
    file_end,
    functions,
    library,
    pragmas,
    tags,
    usage,
)
from toolchain.frontend.sema.calls import ATOMIC_PREFIXES
from toolchain.frontend.sema.constants import static_assertion
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.expressions import expression
from toolchain.frontend.sema.literals import plain_string
from toolchain.frontend.sema.symbols import Typedef, Unit
from toolchain.frontend.sema.types import VA_LIST, Qualified
from toolchain.ir.code import BranchHints
from toolchain.support.reporter import Reporter
from toolchain.support.tokens import Token

_STANDARD_ATTRIBUTES = {
    "deprecated": 201904, "fallthrough": 201904, "maybe_unused": 201904, "nodiscard": 202003,
    "noreturn": 202202, "Noreturn": 202202, "reproducible": 202207, "unsequenced": 202207,
}  # fmt: skip
_KEYWORD_BUILTINS = ("va_arg", "offsetof", "types_compatible_p", "convertvector")


class Checker(Context):
    expression = expression
    type_name = declarators.type_name
    tagged_type = tags.tagged_type


def check(
    unit: Sequence[syntax.ExternalDeclaration],
    pragma_lines: list[Token],
    loop_hints: dict[Token, BranchHints],
    simd_loops: dict[Token, list[str]],
    options: Options,
    reporter: Reporter,
) -> Unit:
    """Raises the reporter's refusal if there are errors."""
    cx = Checker(options, reporter)
    cx.loop_hints, cx.simd_loops = loop_hints, simd_loops
    is_whole = not reporter.errors  # after a syntax error, parts are missing
    for line in pragma_lines:
        with cx.recovering:
            pragmas.obey(cx, line)
    if unit:
        cx.scope.names["__builtin_va_list"] = Typedef(unit[0].token, Qualified(VA_LIST))
    assembly = []
    for node in unit:
        with cx.recovering:
            if isinstance(node, syntax.FunctionDefinition):
                functions.definition(cx, node)
            elif isinstance(node, syntax.Declaration):
                declarations.declaration(cx, node)
            elif isinstance(node, syntax.StaticAssert):
                static_assertion(cx, node)
            else:
                assembly.append(plain_string(cx, node.template, "the text of an 'asm'"))
    if is_whole:
        file_end.finish(cx)
        usage.check_file(cx)
        cx.doubles.finish()
    reporter.stop_if_errors()
    return Unit(cx.statics, assembly, cx.file_scope)


def supports(sort: str, name: str) -> int:
    """The answer to `__has_attribute`, `__has_c_attribute` and `__has_builtin`."""
    if sort == "c_attribute":
        return _STANDARD_ATTRIBUTES.get(name.strip("_"), 0)
    if sort == "attribute":
        return name.strip("_") in attributes.SUPPORTED
    return sort == "builtin" and _is_builtin(name)


def _is_builtin(name: str) -> bool:
    from toolchain.frontend.sema import atomics, builtins

    if name.startswith(ATOMIC_PREFIXES):
        return atomics.knows(name)
    plain = name.removeprefix(library.BUILTIN)
    return plain in library.known_functions() or plain in _KEYWORD_BUILTINS or builtins.is_special(name)
