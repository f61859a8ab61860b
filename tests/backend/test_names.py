"""Any name that C or a label gives reaches the linker."""

import pytest

from tests.harness.programs import build, run_image


@pytest.mark.parametrize("label", ["$x", ".Lx", "r5", "two words", "é"])
def test_a_name_links_across_files(label):
    files = {
        "a.c": f'extern int x asm("{label}"); int main(void) {{ return x; }}',
        "b.c": f'int x asm("{label}") = 42;',
    }
    assert run_image(build(files)).status == 42
