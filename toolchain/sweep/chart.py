"""A sweep's chart in SVG: cycles against area, with the best designs joined, numbered and listed."""

import math
import re
import textwrap
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from toolchain.support.diagnostics import printable
from toolchain.sweep.table import Row, best_rows

_WIDTH = 820
_LEFT, _RIGHT, _TOP, _BOTTOM = 100, 790, 50, 430  # of the plot
_LINE_HEIGHT = 18
_LINE_LENGTH = 100  # in characters
_MOST_LISTED = 30
_TICKS = 6
_INK, _FAINT, _GRID, _ACCENT = "#222222", "#8a93a0", "#e4e7eb", "#c2410c"


class _Axis:
    """From one round number to another, around the values."""

    def __init__(self, values: Sequence[float], start: int, end: int) -> None:
        low, high = min(values, default=0), max(values, default=1)
        margin = (high - low) / 30 or high / 10 or 1
        low, high = max(low - margin, 0), high + margin
        rough = (high - low) / _TICKS
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        self.ticks = [step * each for each in range(math.floor(low / step), math.ceil(high / step) + 1)]
        self._decimals = max(0, -math.floor(math.log10(step)))
        self._start, self._end = start, end

    def place(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self._start + share * (self._end - self._start), 1)

    def label(self, tick: float) -> str:
        return f"{tick:,.{self._decimals}f}"


def chart(title: str, rows: list[Row]) -> str:
    shown, best = [row for row in rows if row.figures], best_rows(rows)
    across = _Axis([row.area for row in shown], _LEFT, _RIGHT)
    up = _Axis([row.cycles for row in shown], _BOTTOM, _TOP)
    legend = _legend(rows, best)
    height = _BOTTOM + 80 + _LINE_HEIGHT * len(legend)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=str(_WIDTH), height=str(height), fill=_INK)
    svg.attrib |= {"viewBox": f"0 0 {_WIDTH} {height}", "font-family": "sans-serif", "font-size": "12"}
    _add(svg, "rect", width=_WIDTH, height=height, fill="white")
    _add(svg, "text", f"{printable(title)}: cycles against area", x=_LEFT, y=28, font_size=16)
    lacks_prices = any(value is None for row in shown for value in row.figures.values())
    _draw_axes(svg, across, up, "area in mm²" + ", without the caches that have no price" * lacks_prices)

    points = {row: (across.place(row.area), up.place(row.cycles)) for row in shown}
    front = " ".join(f"{x},{y}" for x, y in map(points.__getitem__, best))
    _add(svg, "polyline", points=front, fill="none", stroke=_ACCENT, stroke_width=1.5)
    for row in sorted(shown, key=best.__contains__):
        x, y = points[row]
        dot = _add(
            svg, "circle", cx=x, cy=y, r=5 if row in best else 3.5, fill=_ACCENT if row in best else _FAINT
        )
        _add(dot, "title", _description(row))
    for number, row in enumerate(best[:_MOST_LISTED], 1):
        x, y = points[row]
        side = 1 if number % 2 else -1  # of the line, so that neighbours' numbers stay apart
        x, y = x + 10 * side, y + 4 - 11 * side
        _add(svg, "text", str(number), x=x, y=y, text_anchor="middle", fill=_ACCENT, font_weight="bold")
    for index, line in enumerate(legend):
        _add(svg, "text", line, x=_LEFT, y=_BOTTOM + 75 + _LINE_HEIGHT * index)
    indent(svg)
    return re.sub("[\ufffe\uffff]", "?", tostring(svg, "unicode")) + "\n"  # XML cannot hold those two


def _draw_axes(svg: Element, across: _Axis, up: _Axis, area_title: str) -> None:
    for tick in across.ticks:
        x = across.place(tick)
        _add(svg, "line", x1=x, x2=x, y1=_TOP, y2=_BOTTOM, stroke=_GRID)
        _add(svg, "text", across.label(tick), x=x, y=_BOTTOM + 18, text_anchor="middle")
    for tick in up.ticks:
        y = up.place(tick)
        _add(svg, "line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, stroke=_GRID)
        _add(svg, "text", up.label(tick), x=_LEFT - 8, y=y + 4, text_anchor="end")
    _add(svg, "text", area_title, x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 40, text_anchor="middle")
    turned = f"translate(16 {(_TOP + _BOTTOM) / 2}) rotate(-90)"
    _add(svg, "text", "cycles", transform=turned, text_anchor="middle")


def _legend(rows: list[Row], best: list[Row]) -> list[str]:
    lines = ["The best designs, each faster than all that are no larger:"] if best else []
    for number, row in enumerate(best[:_MOST_LISTED], 1):
        lines += textwrap.wrap(f"{number}. {_description(row)}", _LINE_LENGTH)
    if len(best) > _MOST_LISTED:
        lines.append(f"The table has {len(best) - _MOST_LISTED} more.")
    if failed := sum(not row.figures for row in rows):
        lines.append(f"Not shown: {failed} of {len(rows)} runs, which failed.")
    return lines


def _description(row: Row) -> str:
    return f"{row.label or 'the only design'}: {row.cycles:,} cycles, {row.area:.3f} mm²"


def _add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    element = SubElement(
        parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    )
    element.text = text
    return element
