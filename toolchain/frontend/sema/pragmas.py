"""The pragmas that hold for the whole file: `weak`, `redefine_extname`, and those that are refused."""

from toolchain.frontend import refusals
from toolchain.frontend.preprocess.pragmas import words_of
from toolchain.frontend.sema.context import Context
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


def obey(cx: Context, pragma: Token) -> None:
    """Before any declaration is checked."""
    tokens = words_of(pragma)
    words = [token.text for token in tokens]
    if words[:1] == ["weak"]:
        cx.weak_pragmas.append(_weak_name_and_target(cx, pragma, tokens[1:]))
    elif words[:1] == ["redefine_extname"]:
        _rename(cx, pragma, tokens[1:])
    elif message := refusals.of_pragma(pragma.text, words, cx.options.fast_math):
        raise CompileError(pragma, message)


def _weak_name_and_target(cx: Context, pragma: Token, operands: list[Token]) -> tuple[Token, str | None]:
    target: str | None
    match [token.kind for token in operands]:
        case ["identifier", "=", "identifier", *rest]:
            target = operands[2].text
        case ["identifier", *rest] if "=" not in rest:
            target = None
        case _:
            raise CompileError(pragma, "'#pragma weak' takes NAME or NAME = TARGET")
    if rest:
        cx.warning(pragma, "pragmas", "extra tokens at the end of '#pragma weak'")
    return operands[0], target


def _rename(cx: Context, pragma: Token, operands: list[Token]) -> None:
    if [token.kind for token in operands[:2]] != ["identifier", "identifier"]:
        raise CompileError(pragma, "'#pragma redefine_extname' takes an old name and a new one")
    old, new, *rest = (token.text for token in operands)
    if cx.external_names.setdefault(old, new) != new:
        earlier = cx.external_names[old]
        raise CompileError(pragma, f"'#pragma redefine_extname' has already renamed '{old}' to '{earlier}'")
    if rest:
        cx.warning(pragma, "pragmas", "extra tokens at the end of '#pragma redefine_extname'")
