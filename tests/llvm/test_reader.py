"""The reader on LLVM text alone. Nothing here needs clang."""

import random
import re
from pathlib import Path

import pytest

from tests.harness.ir_text_tests import check_runs
from tests.harness.programs import build, run_image
from toolchain.driver import pipelines
from toolchain.driver.pass_runner import Runner
from toolchain.driver.stages import to_assembly
from toolchain.ir.printer import print_module
from toolchain.ir.reader import read_module
from toolchain.llvm.reader import read_llvm
from toolchain.support.diagnostics import ToolError
from toolchain.support.source import Position

CASES = sorted(Path(__file__).with_name("cases").glob("*.ll"))
each_case = pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)


@each_case
def test_case(path):
    """Its `; run:` lines hold as it is read, and after it has been through text and the optimiser."""
    module = read_llvm(path.read_text(), path.name)
    optimised = read_module(print_module(module), path.name)
    optimised.options = optimised.options._replace(opt_level="2")
    pipelines.optimise(optimised, Runner(verify_each=True))
    check_runs(path.read_text(), module, optimised)
    assert "rtsd" in to_assembly(optimised, Runner(verify_each=True))


SHARED = """
$count = comdat any
@count = linkonce_odr global i32 0, comdat
define linkonce_odr void @record(i32 %digit) noinline {
  %old = load i32, ptr @count
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr @count
  ret void
}
define internal void @start() {
  call void @record(i32 DIGIT)
  ret void
}
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 RANK, ptr @start, ptr null }]
"""
MAIN = "define i32 @main() {\n %count = load i32, ptr @count\n ret i32 %count\n}\n"


@pytest.mark.parametrize("flags", ["-O0", "-O2 -flto"])
def test_constructors_run_by_priority_and_share_one_copy(flags):
    late, early = (
        SHARED.replace("DIGIT", digit).replace("RANK", rank) for digit, rank in (("2", "65535"), ("4", "101"))
    )
    assert run_image(build({"late.ll": late + MAIN, "early.ll": early}, *flags.split())).status == 42


WITH_POSITIONS = """
define void @f() !dbg !2 {
  BODY, !dbg !4
}
!1 = !DIFile(filename: "shade.cc", directory: ".")
!2 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 3)
!3 = distinct !DILexicalBlock(scope: !2, file: !1, line: 4, column: 1)
!4 = !DILocation(line: 7, column: 12, scope: !3)
"""


def test_instructions_have_their_sources_positions():
    (function,) = read_llvm(WITH_POSITIONS.replace("BODY", "ret void"), "a.ll").functions
    assert function.position[:2] == ("shade.cc", 3)
    assert function.blocks[-1].terminator.position == Position("shade.cc", 7, 12)


def refusal(text):
    with pytest.raises(ToolError) as caught:
        read_llvm(text, "a.ll")
    return caught.value.diagnostics[0]


def test_a_refusal_gives_the_line_of_the_text_and_of_the_source():
    fault = refusal(WITH_POSITIONS.replace("BODY", 'callbr void asm "", ""()'))
    assert (fault.position[:2], fault.notes[0].position[:2]) == (("a.ll", 3), ("shade.cc", 7))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("invoke void @f() to label %a unwind label %b", "-fno-exceptions"),
        ('call void asm "nop", "r"()', "do not match its operands"),
        ("call void @llvm.mips.fadd.w()", "'llvm.mips.fadd.w'"),
        ("%x = fadd half 0xH0, 0xH0", "'half'"),
        ("%x = load i32, ptr addrspace(1) null", "addrspace(1)"),
        ("%x = alloca <vscale x 4 x i32>", "vscale"),
        ("%x = add i5000 0, 0", "limit"),
        ("%x = load [9999 x i8], ptr null", "limit"),
        ("%x = add float 1.0, 1.0", "'add' cannot take (f32, f32)"),
        ("%x = call i32 @llvm.smax.i32(i32 1)", "wrong types"),
        ("call void @missing()", "'@missing' is not defined"),
        ("ret i32 0", "the function's type"),
    ],
)
def test_an_instruction_is_refused_by_name_at_its_line(line, words):
    fault = refusal(f"define void @f() {{\n  {line}\n  ret void\n}}\n")
    assert words in fault.message and fault.position[:2] == ("a.ll", 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('target triple = "x86_64-pc-linux-gnu"', "--target=mipsel-unknown-elf"),
        ('target datalayout = "e-m:e-p270:32:32-i64:64-n8:16:32:64-S128"', "--target=mipsel-unknown-elf"),
        ('target datalayout = "E-m:m-p:32:32-i64:64"', "--target=mipsel-unknown-elf"),
        ('target datalayout = "e-m:e-p:32:32-f64:32:64"', "--target=mipsel-unknown-elf"),
        ("@f = ifunc void (), ptr @g", "ifunc"),
        ("%t = type { %t }\n@x = global %t zeroinitializer", "part of itself"),
        ("@x = global [99999999999 x i32] zeroinitializer", "limit"),
        pytest.param("@x = global " + "[1 x " * 30_000 + "i8" + "]" * 30_000 + " undef", "limit", id="deep"),
        ("define i32 @f() {\n  ret i32 %x\n}", "'%x' is used"),
        ("BC\udcc0\udcde", "-S -emit-llvm"),
        ("int main(void) { }", "expected a definition"),
    ],
)
def test_a_module_is_refused(text, words):
    assert words in refusal(text).message


@each_case
def test_damaged_text_is_read_or_refused(path):
    words = re.findall(r"\s+|[\w.%@!#]+|.", re.sub(r"(?m)^;.*", "", path.read_text()))
    generator = random.Random(path.name)
    refused = 0
    for _ in range(100):
        at, other = generator.randrange(len(words)), generator.choice(words)
        rest = generator.choice(([], words[at + 1 :], [other, *words[at + 1 :]], [other, *words[at:]]))
        try:
            read_llvm("".join(words[:at] + rest), path.name)
        except ToolError:
            refused += 1
    assert refused > 20
