"""Warnings about names that are never used."""

from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.symbols import Function, Scope, Symbol, Variable, variable_of
from toolchain.frontend.sema.typed import Assign, Expr
from toolchain.frontend.sema.types import CONST, INVALID, VOLATILE


def note_discarded(value: Expr) -> None:
    """An assignment whose own value is dropped is no use of its target."""
    if isinstance(value, Assign) and (variable := variable_of(value.target)):
        variable.assignments += 1


def check_scope(cx: Context, scope: Scope, parameters: int = 0) -> None:
    """At the end of a block, whose first names may be parameters."""
    for index, entry in enumerate(scope.names.values()):
        if not isinstance(entry, Variable) or not _is_suspect(entry):
            continue
        if not entry.mentions:
            kind = "parameter" if index < parameters else "variable"
            cx.warning(entry.at, f"unused-{kind}", f"unused {kind} '{entry.name}'")
        elif entry.mentions == entry.assignments and index >= parameters:
            cx.warning(entry.at, "unused-but-set-variable", f"variable '{entry.name}' set but not used")


def check_file(cx: Context) -> None:
    for symbol in cx.linked.values():
        if symbol.linkage != "internal" or symbol.mentions or not _is_suspect(symbol):
            continue
        if not isinstance(symbol, Function):
            if not (symbol.quals & CONST and symbol.at.source.included_at):
                cx.warning(symbol.at, "unused-variable", f"'{symbol.name}' defined but not used")
        elif not (symbol.is_inline or symbol.hooks):
            fault = "defined but not used" if symbol.is_defined else "declared 'static' but never defined"
            cx.warning(symbol.at, "unused-function", f"'{symbol.name}' {fault}")


def _is_suspect(symbol: Symbol) -> bool:
    is_excused = "unused" in symbol.attributes or "used" in symbol.attributes
    return not (is_excused or symbol.type is INVALID or (symbol.quals & VOLATILE and symbol.mentions))
