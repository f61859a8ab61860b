"""Macro definitions: reading them (C11 6.10.3), and the table of those in force."""

from collections.abc import Callable
from typing import NamedTuple

from toolchain.frontend.preprocess.lexer import lex_text, spell
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Source, Token

VARIADIC_NAME = "__VA_ARGS__"


class Macro(NamedTuple):
    name: Token
    parameters: dict[str, int] | None  # each one's place; None for an object-like macro
    variadic: bool
    body: list[Token]
    has_operators: bool  # `#`, `##` or `__VA_OPT__`

    def spelling(self) -> str:
        """The definition as it would follow `#define`. Two are the same if they are spelt the same."""
        if self.parameters is None:
            return f"{self.name.text} {spell(self.body)}"
        names = ",".join(self.parameters)
        if self.variadic:
            names = names.removesuffix(VARIADIC_NAME) + "..."
        return f"{self.name.text}({names}) {spell(self.body)}"


class Builtin(NamedTuple):
    """A macro that is computed from its name's token and, if it takes one, its unexpanded operand."""

    compute: Callable[[Token, list[Token]], list[Token]]
    takes_operand: bool = False


class MacroTable(dict[str, Macro | Builtin | str]):
    """A string is the rest of a predefined macro's definition: few of the hundreds are ever read."""

    def lookup(self, name: str) -> Macro | Builtin:
        entry = self[name]
        if isinstance(entry, str):
            source = Source("<built-in>", name + entry, is_system=True)
            entry = self[name] = read_definition(lex_text(source.text, source))
        return entry


def read_definition(tokens: list[Token]) -> Macro:
    """Read what follows `#define`, which starts with an identifier."""
    name, *body = tokens
    parameters, variadic = None, False
    if body and body[0].kind == "(" and not body[0].spaced:
        close = next((index for index, token in enumerate(body) if token.kind == ")"), None)
        if close is None:
            raise CompileError(body[-1], "missing ')' in macro parameter list")
        parameters, variadic = _read_parameters(body[1 : close + 1])
        body = body[close + 1 :]
    operators = {"##"} if parameters is None else {"#", "##"}
    has_operators = any(
        token.kind in operators or (variadic and token.text == "__VA_OPT__") for token in body
    )
    macro = Macro(name, parameters, variadic, body, has_operators)
    if has_operators:
        _check_operators(macro, body)
    return macro


def _read_parameters(tokens: list[Token]) -> tuple[dict[str, int], bool]:
    """`tokens` ends with the closing parenthesis."""
    parameters: dict[str, int] = {}
    if len(tokens) == 1:
        return parameters, False
    rest = iter(tokens)
    while True:
        token = next(rest)
        if token.kind == "...":
            parameters[VARIADIC_NAME] = len(parameters)
        elif token.kind != "identifier" or token.text == VARIADIC_NAME:
            raise CompileError(token, f"expected a parameter name, found '{token.text}'")
        elif token.text in parameters:
            raise CompileError(token, f"duplicate macro parameter '{token.text}'")
        else:
            parameters[token.text] = len(parameters)
            token = next(rest)
        if token.kind == "...":
            if (token := next(rest)).kind != ")":
                raise CompileError(token, "expected ')' after '...'")
            return parameters, True
        if token.kind == ")":
            return parameters, False
        if token.kind != ",":
            raise CompileError(token, f"expected ',' or ')', found '{token.text}'")


def _check_operators(macro: Macro, body: list[Token]) -> None:
    for token in body[:1] + body[-1:]:
        if token.kind == "##":
            raise CompileError(token, "'##' cannot appear at either end of a macro expansion")
    if macro.parameters is None:
        return
    for index, token in enumerate(body):
        following = body[index + 1].text if index + 1 < len(body) else ""
        if token.kind == "#":
            if following not in macro.parameters and not (macro.variadic and following == "__VA_OPT__"):
                raise CompileError(token, "'#' is not followed by a macro parameter")
        elif macro.variadic and token.text == "__VA_OPT__":
            _check_operators(macro, body[index + 2 : end_of_option(body, index)])


def end_of_option(body: list[Token], start: int) -> int:
    """The index of the parenthesis that closes the `__VA_OPT__` at `start`."""
    depth = 0
    for index in range(start + 1, len(body)):
        token = body[index]
        if token.text == "__VA_OPT__":
            raise CompileError(token, "'__VA_OPT__' may not appear in a '__VA_OPT__'")
        depth += (token.kind == "(") - (token.kind == ")")
        if depth <= 0:
            if index == start + 1:
                break
            return index
    raise CompileError(body[start], "'__VA_OPT__' must be followed by text in parentheses")
