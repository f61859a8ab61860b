"""The manual's page shows what the passes really do."""

import re

import pytest

from tests.harness.ir_text_tests import definitions, transform
from tests.tools.legalization_table import PAGE, with_current_table
from toolchain.legalize.pipeline import PASSES

# What the page leaves out around each of a pass's examples.
HEADS = {
    "resolve-initialisers": ["variable @v size 4 align 4"],
    "expand-constant-exprs": ["function @f() -> i32"],
    "legalize-vectors": [
        "function @f(<2 x f32> %0, <2 x f32> %1) -> <2 x f32>",
        "function @f(<4 x i8> %0) -> <4 x i8>",
    ],
    "soft-float": ["function @f(f32 %0) -> f32"] * 2,
    "lower-memory": ["function @f(ptr %0, ptr %1)"],
    "expand-shifts": ["function @f(i64 %0, i64 %1) -> i64"],
    "drop-freezes": ["function @f(i32 %0) -> i32"],
    "legalize-integers": ["function @f(i64 %0, i64 %1) -> i64"],
}


def test_the_table_is_current():
    page = PAGE.read_text(encoding="utf-8")
    assert page == with_current_table(page), "run python -m tests.tools.legalization_table"


@pytest.mark.parametrize(
    "name", [row.name for row in PASSES if row.name not in ("choose-lanes", "check-legal")]
)
def test_examples(name):
    listing = re.search(rf"### `{name}`.*?```\n(.*?)\n```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
    for head, example in zip(HEADS[name], listing.split("\n\n"), strict=True):
        before, after = zip(*(line.split("|") for line in example.splitlines()), strict=True)
        label = ["b0:"] if head.startswith("function") else []
        text = "\n".join(
            [
                *["options Os"] * (name == "soft-float"),
                head + " {",
                *label,
                *before,
                "}",
                "variable @table size 16 align 4",
            ]
        )
        found = definitions(transform(text, [name])).splitlines()[1 + len(label) : -1]
        assert [line.strip() for line in found] == [line.strip() for line in after if line.strip()]
