"""Finds double arithmetic that the user may not have meant, for `-Wdouble-promotion`.

That is where a float meets a double, or where only a literal or a function of `math.h` makes one, and the
result is not kept as one. The compiler may yet narrow it, so these are only suspects: `driver/doubles.py`
reports those for which a call remains.
"""

from collections.abc import Sequence

from toolchain.frontend.sema.typed import Constant, Expr, FloatConstant, Primitive
from toolchain.frontend.sema.types import DOUBLE, FLOAT, FloatType, Type
from toolchain.ir import ops
from toolchain.support.records import record
from toolchain.support.reporter import Reporter, Suspicion
from toolchain.support.tokens import Token

_NAME = "double-promotion"


@record
class _Suspect:
    site: Token  # the operator, or the function's name
    routine: str | None  # the library function that it calls
    cause: Token  # what made it a double
    advice: str
    has_float: bool
    user: "_Suspect | None" = None
    is_kept: bool = False  # as a double, which shows that one was wanted


class Doubles:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._suspects: dict[Expr, _Suspect] = {}

    def note_operation(
        self, result: Expr, operands: Sequence[Expr], at: Token, routine: str | None = None
    ) -> None:
        """An operator or a library call that works on doubles. The operands are not converted yet."""
        is_folded = isinstance(result, Constant) or result in self._suspects
        if is_folded or not self._reporter.policy_at(at).severity(_NAME, False):
            return
        doubles = [each for each in operands if is_double(each.type)]
        parts = [suspect for each in doubles if (suspect := self._suspect_of(each))]
        literals = [each for each in doubles if isinstance(each, FloatConstant) and each.type is DOUBLE]
        has_float = any(each.type is FLOAT for each in operands)
        if len(parts) + len(literals) < len(doubles) and not has_float:
            for each in doubles:
                self.note_kept(each)
            return
        if routine:
            cause, advice = at, f"; use '{routine}f' for a 'float'"
        elif parts:
            cause, advice = parts[0].cause, parts[0].advice
        else:
            cause, advice = doubles[0].at, _advice_on(doubles[0])
        has_float = has_float or any(part.has_float for part in parts)
        self._suspects[result] = suspect = _Suspect(at, routine, cause, advice, has_float)
        for part in parts:
            part.user = suspect

    def note_kept(self, value: Expr) -> None:
        """It is assigned, passed or returned as a double."""
        if suspect := self._suspect_of(value):
            suspect.is_kept = True

    def finish(self) -> None:
        for suspect in reversed(self._suspects.values()):
            if suspect.user:
                suspect.is_kept = suspect.user.is_kept
        for suspect in self._suspects.values():
            if suspect.has_float or not suspect.is_kept:
                self._reporter.suspicions.append(_suspicion(suspect))

    def _suspect_of(self, value: Expr) -> _Suspect | None:
        while isinstance(value, Primitive) and value.op is ops.FNEG:
            value = value.operands[0]
        return self._suspects.get(value)


def is_double(ctype: Type) -> bool:
    return isinstance(ctype, FloatType) and ctype is not FLOAT


def _advice_on(double: Expr) -> str:
    at = double.at
    is_literal = isinstance(double, FloatConstant) and double.type is DOUBLE and at.kind == "number"
    return f"; write '{at.text}f'" if is_literal and not (at.source.is_system or at.text.isdecimal()) else ""


def _suspicion(suspect: _Suspect) -> Suspicion:
    """It points at the cause, unless that is on another line than the call that it leads to."""
    site, cause = suspect.site.position, suspect.cause.position
    at = suspect.cause if (site.file, site.line) == (cause.file, cause.line) else suspect.site
    message = f"this makes arithmetic on 'double', which this machine does in software{suspect.advice}"
    return Suspicion(site, suspect.routine, at.outermost, _NAME, message)
