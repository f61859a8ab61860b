from pathlib import Path

from tests.harness.ir_text_tests import check_case, each_case


@each_case(Path(__file__).parent / "cases")
def test_case(path):
    check_case(path)
