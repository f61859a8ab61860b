"""Options that no command line could give, and files whose names are not words."""

import os
from pathlib import Path

import pytest

from tests.harness.commands import require, trax
from tests.harness.programs import load_image, run_image
from tests.harness.syntax import checked, expanded
from toolchain.frontend.compile import compile_c
from toolchain.frontend.options import Options, Standard
from toolchain.support.diagnostics import ToolError
from toolchain.support.reporter import Reporter
from toolchain.target.features import Features

WRONG = {
    "standard": ["c99", Standard(2020)],
    "macro_flags": ["-DA", ("A=1",), ("",)],
    "include_paths": ["folder", (1,), ("a\0",)],
    "features": ["soft-float", Features(registers=3), Features(hard_float="no")],
    "level": ["O2", 2, "fast"],
    "debug": ["no"],
}
NAMES = ["a\rb", "a\nb", 'a"b', "a\\n", "a??-", "\033[2J", "é\u2028", os.fsdecode(b"\xe9"), "@a"]


@pytest.mark.parametrize("field", Options._fields)
def test_every_option_is_checked(field):
    for value in (object(), *WRONG.get(field, ())):
        with pytest.raises(ToolError, match=f"Options.{field} must be"):
            compile_c("", "a.c", Options(**{field: value}), Reporter())


def test_lists_and_path_objects_will_do(tmp_path):
    (tmp_path / "a.h").write_text("int a;")
    options = Options(include_paths=[tmp_path], forced_includes=[Path("a.h")])
    assert list(compile_c("", "a.c", options, Reporter()).symbols) == ["a"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("ending", "flag"), [("c", "-std=c11"), ("cc", "-O2")])
def test_any_name_reaches_the_program(name, ending, flag, tmp_path):
    if ending == "cc":
        require("clang")
    (tmp_path / name).mkdir()
    (tmp_path / name / "first.h").write_text("#include <stdio.h>")
    built = source = f"./{name}/a.{ending}"
    (tmp_path / source).write_text("int main(void) { fputs(__FILE__, stdout); }")
    flags = ["-include", f"./{name}/first.h"] if ending == "c" else [f"-I{name}", "-include", "first.h"]
    if ending == "c":
        trax("cc", flag, *flags, "-g", "-c", source, cwd=tmp_path).check()
        trax("cc", flag, *flags, "-E", source, "-o", "a.i", cwd=tmp_path).check()
        flags, built = [], "a.i"
    trax("cc", flag, *flags, built, cwd=tmp_path).check()
    expected = source if ending == "c" else source.replace("\r", "\n")  # clang's own habit
    assert run_image(load_image(tmp_path / "a.out")).stdout == expected


@pytest.mark.parametrize("name", ['3.5" disk', "back\\slash", "é\u2028"])
def test_cxx_names_headers_to_make_as_c_does(name, tmp_path):
    require("clang")
    (tmp_path / name).mkdir()
    (tmp_path / name / "a.h").touch()
    (tmp_path / "a.c").write_text('#include "a.h"')
    rules = [trax("cc", "-MM", f"-I{name}", "-x", each, "a.c", cwd=tmp_path).check() for each in ("c", "c++")]
    assert rules[0] == rules[1] and name.replace(" ", "\\ ") in rules[0].stdout


def test_line_takes_a_string_literal():
    assert expanded('#line 1 "a\\x41\\\\"\n__FILE__') == r'"aA\\"'


def test_a_value_on_the_command_line_ends_with_its_line():
    assert expanded("A", macro_flags=("-DA=1\r",)) == "1"


def test_defined_is_a_number():
    assert (
        expanded("#if -defined(A) == 0 && ~defined A == -1 && ~!0 == -2 && -(1 < 2) < 0\nyes\n#endif")
        == "yes"
    )


def test_no_encoding_is_guessed_for_a_wide_literal():
    assert checked('char *a = "\udc80";') == []
    assert "not UTF-8" in checked('int *a = L"\udc80";')[0].message


def test_a_wide_shuffle_grows_with_its_lanes(tmp_path):
    def run(lanes):
        (tmp_path / "a.c").write_text(f"""typedef int v __attribute__((vector_size({4 * lanes}))); v a, b, m;
            __attribute__((noinline)) void shuffle(void) {{ a = __builtin_shuffle(a, b, m); }}
            int main(void) {{
                for (int i = 0; i < {lanes}; i++) a[i] = i, b[i] = -i, m[i] = 3 * i;
                shuffle();
                for (int i = 0; i < {lanes}; i++)
                    if (a[i] != 3 * i % {lanes} * (3 * i & {lanes} ? -1 : 1)) return 1;
            }}""")
        trax("cc", "-O1", "a.c", cwd=tmp_path).check()
        outcome = run_image(load_image(tmp_path / "a.out"))
        assert outcome.status == 0
        return outcome.instructions

    assert run(64) < 3 * run(32)
