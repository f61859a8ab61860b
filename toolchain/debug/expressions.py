"""Checks a C expression with the compiler's own front end, in which the names are the stopped program's."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from toolchain.debug.frames import Frame
from toolchain.debug.names import Binding, Meaning, Names
from toolchain.debug.types import NOWHERE
from toolchain.frontend.options import Options, Standard
from toolchain.frontend.parse import syntax
from toolchain.frontend.parse.parser import parse
from toolchain.frontend.preprocess.lexer import lex_text
from toolchain.frontend.sema.checker import Checker
from toolchain.frontend.sema.conversions import condition
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.symbols import Symbol, Typedef, Variable
from toolchain.frontend.sema.typed import Expr
from toolchain.frontend.sema.types import Qualified
from toolchain.support.diagnostics import ToolError
from toolchain.support.reporter import Reporter
from toolchain.support.tokens import Source, Token
from toolchain.support.warnings import WarningPolicy

_OPTIONS = Options(standard=Standard(2023))
# C has no `::`, so a qualified name is checked as one identifier. Literals are matched to be left alone.
_SCOPES = r"""("(?:\\.|[^"])*"|'(?:\\.|[^'])*')|(\(anonymous namespace\)::)|::"""
_SCOPE_SPELLING = "$_$"


class Expression(NamedTuple):
    tree: Expr
    bindings: dict[Symbol, Binding]


def check(
    text: str,
    names: Names,
    frame: Frame | None,
    convenience: Callable[[str], Binding | None],
    is_condition: bool = False,
) -> Expression:
    """`convenience` gives the meaning of a name that starts with `$`."""
    reporter = Reporter(WarningPolicy(["-w"]))
    cx = Checker(_OPTIONS, reporter)
    text = re.sub(_SCOPES, lambda found: found[1] or ("" if found[2] else _SCOPE_SPELLING), text)
    words = _tokens(text)
    bindings: dict[Symbol, Binding] = {}
    for name in dict.fromkeys(word.text for word in words if word.kind == "identifier"):
        spelt = name.replace(_SCOPE_SPELLING, "::")
        meaning: Meaning | None = convenience(name) if spelt.startswith("$") else names.meaning(spelt, frame)
        if isinstance(meaning, Binding):
            cx.scope.names[name] = variable = Variable(name, NOWHERE, Qualified(meaning.type))
            bindings[variable] = meaning
        elif meaning:
            cx.scope.names[name] = meaning
        if tagged := names.tagged(name, frame):
            cx.scope.tags[name] = tagged
    try:
        typedefs = tuple(name for name, meaning in cx.scope.names.items() if isinstance(meaning, Typedef))
        tree = cx.expression(_parse(text, typedefs))
        reporter.stop_if_errors()
        return Expression(condition(cx, tree) if is_condition else tree, bindings)
    except ToolError as error:
        raise ToolError(_reworded(error, words, cx).replace(_SCOPE_SPELLING, "::")) from None
    except Cascade:
        raise ToolError("Invalid expression.") from None


def _tokens(text: str) -> list[Token]:
    return lex_text(text, Source("", text))


@lru_cache(maxsize=1024)
def _parse(text: str, typedefs: tuple[str, ...]) -> syntax.Expression:
    """The parser takes only whole files, and must see which names are types."""
    words, reporter = _tokens(text), Reporter(WarningPolicy(["-w"]))
    if not words:
        raise ToolError("Argument required (expression to compute).")
    heading = "".join(f"typedef int {name};" for name in typedefs) + "void __debugger(void) { ("
    ending = [*_tokens("); }"), NOWHERE.with_text("end", "")]
    declarations = parse([*_tokens(heading), *words, *ending], _OPTIONS, reporter)
    match declarations[len(typedefs) :]:
        case [syntax.FunctionDefinition(body=syntax.Block(items=[syntax.ExpressionStatement(value=node)]))]:
            if node and not reporter.errors:
                return node
    raise ToolError("A syntax error in expression.")


def _reworded(error: ToolError, words: list[Token], cx: Checker) -> str:
    message = next(each.message for each in error.diagnostics if each.severity == "error")
    for word in words:
        if "declar" in message and f"'{word.text}'" in message and word.text not in cx.file_scope.tags:
            return f'No symbol "{word.text}" in current context.'
    return message
