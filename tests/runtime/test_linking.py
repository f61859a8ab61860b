import re

from tests.harness.commands import trax
from tests.harness.programs import load_image, run_c, run_image

MIXED = """
int main(void)
{
    float x = 1;
    for (int n = 0; n < 4; n++)
        x *= 3.0f;
    int base = 20;
    return base + (x + 2.0f) / 1.6;
}
"""


def test_a_program_gets_only_the_routines_that_it_uses(tmp_path):
    (tmp_path / "a.c").write_text(MIXED)
    trax("cc", "-O0", "-c", "a.c", cwd=tmp_path).check()
    reasons = trax("ld", "a.o", "libfp.a", "-o", "prog", "--why-extract=-", cwd=tmp_path).check().stdout
    members = set(re.findall(r"libfp\.a\((\w+)\.o\)", reasons))
    assert members == {"floatsidf", "extendsfdf2", "divdf3", "adddf3", "fixdfsi", "pack_double"}
    assert run_image(load_image(tmp_path / "prog")).status == 71


def test_a_program_may_define_a_function_that_the_library_has():
    source = """
    #include <string.h>
    size_t strnlen(const char *s, size_t limit) { return 40; }
    int main(void) { return strnlen("", 0) + strlen("ab"); }
    """
    assert run_c(source, "-fno-builtin").status == 42
