import re
from pathlib import Path

from tests.harness.ir_text_tests import check_case, each_case
from toolchain.ir.passes import broken_rules
from toolchain.opt import schedule
from toolchain.opt.passes import PASSES

CASES = Path(__file__).parent / "cases"


@each_case(CASES)
def test_case(path):
    check_case(path)


def test_every_pass_has_a_case():
    lines = (re.search(r"^; passes: (.*)", path.read_text(), re.MULTILINE)[1] for path in CASES.glob("*.tir"))
    tested = {name for line in lines for name in line.split(", ")}
    assert tested | {"bind-instructions", "vectorise"} == set(PASSES)  # these have tests of their own


def test_the_schedule_keeps_its_rules():
    order = list(schedule.passes_in([schedule.BUILD_SSA, schedule.SPLIT_AGGREGATES, schedule.OPTIMISE]))
    assert list(broken_rules(order)) == []
    assert {name for row in order for name in row.after} <= {row.name for row in order}


def test_the_manual_lists_every_pass():
    manual = (Path(__file__).parents[2] / "docs" / "optimiser.md").read_text()
    assert set(re.findall(r"^\| `([a-z][a-z-]*)` \|", manual, re.MULTILINE)) == set(PASSES)
