"""Reads back what `mark_printer.py` writes."""

from collections.abc import Callable, Mapping
from typing import cast, get_args

from toolchain.ir.mark_printer import GONE
from toolchain.ir.marks import AT, JOIN, REPEATABLE, Formula, Kind, Mark, Term, VariableKey
from toolchain.ir.scanner import Scanner
from toolchain.ir.values import Value
from toolchain.support.source import Position

_DEEPEST_FORMULA = 100


class MarkReader:
    def __init__(
        self, operand: Callable[[Scanner], Value], position: Callable[[Scanner], Position | None]
    ) -> None:
        self._operand = operand
        self._position = position
        self._last: Mapping[VariableKey, Term] = {}

    def read(self, line: Scanner) -> Mark:
        line.expect("mark")
        if line.next not in get_args(Kind):
            line.expected("'line', 'again' or 'within'")
        kind, values = cast(Kind, line.take()), dict(self._last)

        def change() -> None:
            key = line.number(), line.labelled(":")
            if line.accept(GONE):
                values.pop(key, None)
            else:
                values[key] = self._term(line, 0)

        line.enclosed("(", change, ")")
        self._last = values
        stale = line.enclosed("(", lambda: self._operand(line), ")") if line.accept("stale") else []
        return Mark(kind, self._position(line) or line.expected("a position"), values, tuple(stale))

    def _term(self, line: Scanner, depth: int) -> Term:
        if not line.accept("["):
            return self._operand(line)
        if depth == _DEEPEST_FORMULA:
            line.fail(f"formulas may nest {_DEEPEST_FORMULA} deep", back=1)
        if line.next not in (AT, JOIN, *REPEATABLE):
            line.expected("a formula's operation")
        op, type_ = line.take(), line.type()
        args = line.separated(lambda: self._term(line, depth + 1))
        if op != JOIN and len(args) != REPEATABLE.get(op, 1):
            line.fail(f"'{op}' cannot have {len(args)} operands")
        line.expect("]")
        return Formula(op, type_, tuple(args))
