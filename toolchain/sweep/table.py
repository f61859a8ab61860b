"""A sweep's results as rows, the best designs among them, and their CSV."""

import csv
import io
import math
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from toolchain.support.diagnostics import printable
from toolchain.sweep.job import Result
from toolchain.sweep.plan import Combination, Value, spelling

_LEADING = ("cycles", "instructions", "area_mm2.total", "energy_nj.total")
_LEFT_OUT = ("opcodes", "each_core", "each_l2")
_FORMULA_STARTS = ("=", "+", "-", "@")
_DIGITS = 6


@frozen(eq=False)
class Row:
    combination: Combination
    figures: dict[str, Any]  # by the dotted keys of --stats-json; none if the run has failed
    error: str

    @classmethod
    def of(cls, combination: Combination, result: Result) -> "Row":
        return cls(combination, dict(_flattened(result.statistics or {})), result.error)

    @property
    def cycles(self) -> int:
        return int(self.figures["cycles"])

    @property
    def area(self) -> float:
        return float(self.figures["area_mm2.total"])

    @property
    def label(self) -> str:
        return printable(", ".join(f"{key} {spelling(value)}" for key, value in self.combination.items()))


def best_rows(rows: list[Row]) -> list[Row]:
    """The Pareto front, from the smallest design up: each is faster than all that are no larger."""
    best: list[Row] = []
    for row in sorted((row for row in rows if row.figures), key=lambda row: (row.area, row.cycles)):
        if not best or row.cycles < best[-1].cycles:
            best.append(row)
    return best


def csv_text(rows: list[Row]) -> str:
    best = set(best_rows(rows))
    names = dict.fromkeys(name for row in rows for name in row.figures)
    others = [name for name in names if name not in _LEADING]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, (*rows[0].combination, *_LEADING, "best", "error", *others)))
    for row in rows:
        leading, rest = map(row.figures.get, _LEADING), map(row.figures.get, others)
        writer.writerow(map(_cell, (*row.combination.values(), *leading, row in best, row.error, *rest)))
    return text.getvalue()


def _flattened(figures: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in figures.items():
        if key in _LEFT_OUT:
            continue
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, round(value, _DIGITS) if isinstance(value, float) else value


def _cell(value: Value | None) -> str:
    """An apostrophe keeps a spreadsheet from taking text, such as `-O2`, for a formula."""
    text = "" if value is None else printable(spelling(value))
    is_number = isinstance(value, int | float) and math.isfinite(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) and not is_number else text
