"""The examples in docs/ir.md do what the page says."""

import re

import pytest

from tests.harness.commands import ROOT, trax
from tests.harness.evaluator import Machine
from tests.harness.programs import build, run_image
from toolchain.evaluate.arithmetic import encode
from toolchain.ir import ops
from toolchain.ir.reader import read_module

PAGE = (ROOT / "docs" / "ir.md").read_text(encoding="utf-8")
LISTINGS = dict(re.findall(r"^ *```(\w*)\n(.*?)^ *```", PAGE, re.MULTILINE | re.DOTALL))
CALLER = """#include <trax.h>
float blend(__global float *, int);
int main(void) {
    int at = loadi(TRAX_END_MEMORY) + 16;
    storef(4, at), storef(8, at, 1);
    return blend(TRAX_GLOBAL(float, at), 2);
}"""


def test_the_module_runs():
    machine = Machine(read_module(LISTINGS[""], "dot.tir"))
    machine.main_memory |= {50: encode(4.0, 32), 51: encode(8.0, 32)}
    assert machine.run("blend", 50, 2) == encode(9.0, 32)
    assert run_image(build({"dot.tir": LISTINGS[""], "main.c": CALLER})).status == 9


def test_the_module_prints_and_reads_back(tmp_path):
    (tmp_path / "dot.tir").write_text(LISTINGS[""])
    trax("opt", "dot.tir", "--passes=dce", "-o", "once.tir", cwd=tmp_path).check()
    again = trax("opt", "once.tir", "--passes=dce", "-o", "-", cwd=tmp_path).check().stdout
    assert again == (tmp_path / "once.tir").read_text()


@pytest.mark.parametrize(
    ("example", "line"),
    [
        *((each, f"%y = freeze {type_} {each}") for each, type_ in [
            ("i32 -5", "i32"), ("f32 0.1", "f32"), ("f32 0x7fc00000", "f32"), ("i8 undef", "i8"),
            ("<2 x i32> [1, 2]", "<2 x i32>"), ("i32 lshr(i32 ptrtoint(@table), i32 2)", "i32"),
        ]),
        *((each, f"%y = {each}") for each in [
            "shuffle <2 x f32> %a, %b [0, 3]", "call i32 @f(i32 %x, ptr byval(64) %s)",
            "intrinsic i32 atominc(0)", "math f64 floor(%d)",
        ]),
    ],
)  # fmt: skip
def test_examples_in_the_text_are_valid(example, line):
    assert f"`{example}`" in PAGE
    head = "trax-ir 1\nvariable @table size 4 align 4\nfunction @f(i32, ptr byval(64)) -> i32\n"
    head += "function @g(<2 x f32> %a, <2 x f32> %b, i32 %x, ptr %s, f64 %d) {\nentry:\n"
    assert len(read_module(f"{head}{line}\nreturn\n}}", "a.tir").symbols["g"].entry.insts) == 2


def test_every_operation_is_listed():
    table = PAGE[PAGE.index("| Kind | Operations |") :]
    assert set(ops.BY_NAME) <= set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", table))))
