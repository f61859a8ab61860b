"""What only the end of the file shows: tentative definitions, aliases, and what was never defined."""

from toolchain.frontend.sema import linkage
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.declarations import apply_attributes, check_storage
from toolchain.frontend.sema.symbols import Function, Symbol, Variable
from toolchain.frontend.sema.typed import StartupValue
from toolchain.frontend.sema.types import (
    ArrayType,
    Qualified,
)
from toolchain.support.reporter import CompileError, note
from toolchain.support.tokens import Token


def finish(cx: Context) -> None:
    for name, target in cx.weak_pragmas:
        with cx.recovering:
            _make_weak(cx, name, target)
    by_link_name = {symbol.link_name: symbol for symbol in cx.linked.values() if symbol.is_emitted}
    for symbol in cx.linked.values():
        with cx.recovering:
            _finish(cx, symbol, by_link_name)
    for function, at, fault in cx.inline_restrictions:
        if function.is_inline_only and not function.has_old_inline:
            cx.violation(at, "", f"{fault} in inline function '{function.name}', which is not static")


def _make_weak(cx: Context, at: Token, target: str | None) -> None:
    """`#pragma weak name` or `#pragma weak name = target`, before or after the declaration."""
    name = at.text
    if name not in cx.linked and target:
        if target not in cx.linked:
            raise CompileError(at, f"'{name}' is an alias of '{target}', which this file does not define")
        linkage.declare(cx, at, Qualified(cx.linked[target].type, cx.linked[target].quals), "extern")
    if name in cx.linked:
        apply_attributes(cx.linked[name], frozenset({"weak"}), target, at)


def _finish(cx: Context, symbol: Symbol, defined: dict[str, Symbol]) -> None:
    at, name = symbol.at, symbol.name
    if symbol.is_emitted and (other := defined[symbol.link_name]) is not symbol:
        raise CompileError(
            other.at, f"redefinition of symbol '{symbol.link_name}'", note(at, "it was first defined here")
        )
    if isinstance(symbol, Variable) and "weak" in symbol.attributes:
        for piece in symbol.contents or ():
            if isinstance(piece.value, StartupValue):  # it would be stored over another file's definition
                raise CompileError(piece.value.at, f"a maths call cannot initialize weak variable '{name}'")
    if symbol.alias:
        _check_alias(symbol, defined)
    elif isinstance(symbol, Variable) and symbol.is_tentative and not symbol.is_defined:
        if isinstance(symbol.type, ArrayType) and not symbol.type.is_complete:
            cx.warning(at, "", f"array '{name}' is assumed to have one element")
            symbol.type = ArrayType(symbol.type.element, 1)
        check_storage(symbol)
    elif isinstance(symbol, Function) and not (symbol.is_defined or symbol.intrinsic):
        if symbol.linkage == "internal" and symbol.first_mention:
            cx.violation(at, "", f"static function '{name}' is used but never defined")
        elif symbol.is_inline and symbol.linkage == "external" and not symbol.has_old_inline:
            cx.violation(at, "", f"inline function '{name}' is declared but never defined")


def _check_alias(alias: Symbol, defined: dict[str, Symbol]) -> None:
    seen, target = set(), alias
    while target.alias:
        seen.add(target)
        if target.alias not in defined:
            raise CompileError(
                alias.at, f"'{alias.name}' is an alias of '{target.alias}', which this file does not define"
            )
        target = defined[target.alias]
        if target in seen:
            raise CompileError(alias.at, f"alias '{alias.name}' is part of a cycle")
    if type(target) is not type(alias):
        raise CompileError(alias.at, f"'{alias.name}' cannot be an alias between a function and a variable")
    target.mentions += 1
