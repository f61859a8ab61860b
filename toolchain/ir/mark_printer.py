"""Marks as IR text. A line gives only the variables that differ from the function's last mark."""

from collections.abc import Callable

from toolchain.ir.marks import Formula, Mark, Term, VariableKey
from toolchain.ir.values import Value
from toolchain.support.source import Position

GONE = "-"


class MarkPrinter:
    def __init__(self, operand: Callable[[Value], str], position: Callable[[Position], str]) -> None:
        self._operand = operand
        self._position = position
        self._last: dict[VariableKey, str] = {}
        self._texts: dict[Term, str] = {}

    def line(self, mark: Mark) -> str:
        texts = {key: self._term(term) for key, term in mark.values.items()}
        now = dict.fromkeys(self._last, GONE) | texts
        changed = sorted(key for key, text in now.items() if text != self._last.get(key))
        self._last = texts
        values = ", ".join(f"{depth}:{number} {now[depth, number]}" for depth, number in changed)
        stale = f" stale({', '.join(map(self._operand, mark.stale))})" if mark.stale else ""
        return f"  mark {mark.kind} ({values}){stale}{self._position(mark.position)}"

    def _term(self, term: Term) -> str:
        if term not in self._texts:
            if isinstance(term, Formula):
                self._texts[term] = f"[{term.op} {term.type} {', '.join(map(self._term, term.args))}]"
            else:
                self._texts[term] = self._operand(term)
        return self._texts[term]
