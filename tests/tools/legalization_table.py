"""Writes the table in docs/legalization.md from the rules that the passes follow."""

import re

from tests.harness.commands import ROOT
from toolchain.ir import ops
from toolchain.legalize import lane_table, table

PAGE = ROOT / "docs" / "legalization.md"
_FLAGS = {"barrel_shift": "`-mno-barrel-shift`", "hard_float": "`-msoft-float`"}
_GROUPS = {"integer comparisons": "int-compare", "float comparisons": "float-compare"}


def operations(rule):
    if rule.operations in (table.ANY, ()):
        return "any other"
    names = [op.name for op in rule.operations]
    groups = []
    for title, shape in _GROUPS.items():
        members = {op.name for op in ops.BY_NAME.values() if op.shape == shape}
        if members <= set(names):
            names = [name for name in names if name not in members]
            groups.append(title)
    return ", ".join([f"`{' '.join(names)}`", *groups])


def render():
    lines = ["| Pass | Operations | Types | Only with | Action | Becomes |", "| --- " * 6 + "|"]
    for rule in table.RULES:
        only = filter(None, [_FLAGS.get(rule.without), rule.condition and rule.condition.text])
        cells = [
            rule.owner,
            operations(rule),
            ", ".join(rule.kinds),
            ", ".join(only),
            rule.action,
            rule.result,
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def render_lanes():
    lines = ["| Operations | Lanes | Only with | Action | Becomes |", "| --- " * 5 + "|"]
    for rule in (*lane_table.ROWS, lane_table.UNROLL):
        only = rule.condition.text if rule.condition else ""
        cells = [operations(rule), ", ".join(rule.kinds), only, rule.action, rule.result]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def with_current_table(page):
    page = re.sub(
        r"^\| Operations \| Lanes .*\n(\|.*\n)*", lambda _: render_lanes(), page, flags=re.MULTILINE
    )
    return re.sub(r"^\| Pass \| Operations .*\n(\|.*\n)*", lambda _: render(), page, flags=re.MULTILINE)


if __name__ == "__main__":
    PAGE.write_text(with_current_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
