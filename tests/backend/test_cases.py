from pathlib import Path

from tests.harness.backend_text_tests import check_case, pass_of
from tests.harness.ir_text_tests import each_case
from toolchain.driver.pipelines import backend_passes
from toolchain.ir.passes import broken_rules

CASES = Path(__file__).with_name("cases")


@each_case(CASES)
def test_case(path):
    check_case(path)


def test_every_pass_has_a_case():
    tested = {pass_of(path.read_text()) for path in CASES.glob("*.tir")}
    tested.add("find-instructions")  # which needs a machine file
    tested |= {"find-marks", "name-values", "track-values"}  # which change no code; see tests/debug
    assert tested == backend_passes().keys()


def test_the_order_keeps_its_rules():
    rows = backend_passes()
    assert {name for row in rows.values() for name in row.after} <= rows.keys()
    assert list(broken_rules(rows.values())) == []
    assert "'rewrite' must come after 'allocate'" in broken_rules(reversed(rows.values()))
