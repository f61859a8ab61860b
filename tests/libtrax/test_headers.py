import re

import pytest

from tests.harness.commands import ROOT, trax
from tests.harness.programs import build, run_c, run_image

INCLUDE = ROOT / "libtrax" / "include"
HEADERS = sorted(
    path.relative_to(INCLUDE).as_posix() for pattern in ("*.h", "sys/*.h") for path in INCLUDE.glob(pattern)
)


@pytest.mark.parametrize("standard", ["c89", "c11", "gnu17"])
def test_headers_combine_without_a_warning(standard, tmp_path):
    (tmp_path / "a.c").write_text("".join(f"#include <{name}>\n" for name in HEADERS[::-1] + HEADERS))
    flags = [f"-std={standard}", "-Wall", "-pedantic-errors"]
    assert trax("cc", *flags, "-c", "a.c", cwd=tmp_path).check().stderr == ""


def test_every_declared_function_is_defined(tmp_path):
    includes = "#define _GNU_SOURCE\n" + "".join(
        f"#include <{name}>\n" for name in HEADERS if name != "trax.h"
    )
    (tmp_path / "a.c").write_text(includes)
    text = trax("cc", "-E", "a.c", cwd=tmp_path).check().stdout
    names = sorted(set(re.findall(r"\b([a-z]\w*)\(", text)))
    assert len(names) > 250
    table = f"void *all[] = {{{', '.join(names)}}};"
    source = includes + table + "int main(int argc, char **argv) { return !all[argc]; }"
    assert run_c(source, "-Wl,--local-size=32768").status == 0


def test_default_arguments_in_c():
    source = """
    #include <trax.h>
    int main(void)
    {
        int at = loadi(TRAX_END_MEMORY);
        storei(40, at), storef(2, at + 1), storei(5, at, 2);
        atomicinc(4);
        int sum = barrier() + barrier(3) + loadi(at) + loadf(at, 1);
        return sum + loadi(at + loadi(at, 2) - 3) * global_reg_read(4);
    }
    """
    assert run_c(source).status == 47


@pytest.mark.parametrize(
    ("headers", "size"), [(["trax.h"], 4), (["trax.h", "math.h"], 8), (["math.h", "trax.h"], 8)]
)
def test_square_root_of_a_float_is_single_only_without_math_h(headers, size):
    includes = "".join(f"#include <{name}>\n" for name in headers)
    assert (
        run_c(includes + "int main(void) { return sizeof sqrt(2.0f) + 10 * sqrt(4.0f); }").status == size + 20
    )


def test_two_files_share_the_inline_functions_of_ctype():
    files = {
        "a.c": "#include <ctype.h>\nint (*test)(int) = isdigit; int up(int c) { return toupper(c); }",
        "b.c": "#include <ctype.h>\nextern int (*test)(int), up(int);"
        "int main(void) { return test('7') && test == isdigit ? tolower(up('a')) : 0; }",
    }
    assert run_image(build(files, "-O2")).status == ord("a")
