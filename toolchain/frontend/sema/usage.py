"""Warnings about names that are never used, and about variables that are read before anything sets them.

Reads and writes are seen in the order of the text. A read before every write is certainly a fault unless a
loop or a label leads back to it; then it is one if every write first needs the value, as `sum += x` does.
"""

from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.symbols import Function, Scope, Symbol, Variable
from toolchain.frontend.sema.typed import Assign, Expr, Place, Reference, whole_object
from toolchain.frontend.sema.types import CONST, INVALID, VOLATILE
from toolchain.support.reporter import note
from toolchain.support.tokens import Token


def variable_of(place: Place) -> Variable | None:
    whole = whole_object(place)
    return whole.symbol if isinstance(whole, Reference) and isinstance(whole.symbol, Variable) else None


def note_read(cx: Context, place: Place) -> None:
    variable = variable_of(place)
    if variable is None or variable.is_written or variable.early_read or cx.unevaluated or cx.value_ignored:
        return
    variable.early_read = place.at
    if not cx.jumps.may_come_back:
        _report_uninitialized(cx, variable, place.at)
        variable.is_written = True


def note_assignment(variable: Variable, read_before: Token | None) -> None:
    """`read_before` is what `early_read` was before the assigned value was checked."""
    variable.is_written |= variable.early_read is read_before


def note_discarded(value: Expr) -> None:
    """An assignment whose own value is dropped is no use of its target."""
    if isinstance(value, Assign) and (variable := variable_of(value.target)):
        variable.assignments += 1


def check_scope(cx: Context, scope: Scope, parameters: int = 0) -> None:
    """At the end of a block, whose first names may be parameters."""
    for index, entry in enumerate(scope.names.values()):
        if not isinstance(entry, Variable) or not _is_suspect(entry):
            continue
        if entry.early_read and not entry.is_written:
            _report_uninitialized(cx, entry, entry.early_read)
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


def _report_uninitialized(cx: Context, variable: Variable, at: Token) -> None:
    declared = note(variable.at, f"'{variable.name}' was declared here")
    cx.warning(at, "uninitialized", f"'{variable.name}' is used uninitialized", declared)
