"""The text form reads back unchanged, and wrong text is refused with its cause."""

import random
import re
from pathlib import Path

import pytest

from toolchain.ir.printer import print_module
from toolchain.ir.reader import read_module
from toolchain.support.diagnostics import ToolError

# Format version 1. Every later release must read this file as it is.
SAMPLE = Path(__file__).with_name("sample.tir").read_text()


def test_every_construct_reads_back_unchanged():
    assert print_module(read_module(SAMPLE, "sample.tir")) == SAMPLE.replace("trax-ir 1", "trax-ir 2")


def test_names_and_comments_are_free():
    text = "trax-ir 1\nfunction @f(i32 %x) -> i32 { ; twice\ntop:\n %y = shl i32 %x, 0x1\n return %y\n}"
    assert "b0:\n  %1 = shl i32 %0, 1\n  return %1\n" in print_module(read_module(text, "a.tir"))


def test_constant_expressions_nest_to_any_depth():
    nest = "i32 add(" * 5000 + "i32 ptrtoint(@f)" + ", i32 1)" * 5000
    text = f"trax-ir 1\nfunction @f() -> i32 {{\nb0:\n  return {nest}\n}}\n"
    assert nest in print_module(read_module(text, "a.tir"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trax-ir 1", "trax-ir 3", "version 3 is not known"),
        ("trax-ir 1", "hello", "not IR text"),
        ("add i32 %8, 1", "add i32 %8, %88", "%88 is never defined"),
        ("add i32 %8, 1", "add i32 %8, 4294967296", "does not fit in i32"),
        ("add i32 %8, 1", "add i99999 %8, 1", "limit of 4096 bits"),
        ("add i32 %8, 1", "add i32 %8, %4", r"cannot take \(i32, f32\) and give i32"),
        ("add i32 %8, 1", "add i32 %8, %11", "does not dominate"),
        ("add i32 %8, 1", "add i32 %9, 1", "does not dominate"),
        ("b0: 0, b1: %9", "b0: 0", "one value for each predecessor"),
        ("%10, b1, b2", "%10, b0, b2", "entry block a predecessor"),
        ("  unreachable\n", "", "must have one terminator"),
        ("  unreachable\n", "  return\n", "does not match the function's results"),
        ("%3 [1]", "%3 [3]", "cannot take"),
        ("store %0, %5", "store %0, i8 1", r"cannot take \(gptr, i8\)"),
        ("size 32 align 8", "size 31 align 8", "take 32 bytes"),
        ("= @main weak", "= @start weak", "must lead to a definition"),
        ("(@table, i32 4)", "(@nothing, i32 4)", "@nothing is not declared"),
    ],
)
def test_refusals(old, new, message):
    assert old in SAMPLE
    with pytest.raises(ToolError, match=message):
        read_module(SAMPLE.replace(old, new), "a.tir")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("function @f(i32 %x) {|entry:|>  %wide = add i64 %x, 1|  return|}", "this 'add' cannot take"),
        ("function @f() {|entry:|  jump last|>last:|  %x = add i32 1, 1|}", "this block must have one"),
        ("function @f() {|entry:|>  jump entry|}", "entry block"),
        ("function @f() -> i32 {|entry:|>  return i32 add(i32 1, i8 1)|}", "a constant 'add'"),
        ("variable @v size 8 align 4 {|  0: i32 1|>  2: i32 1|}", "overlaps"),
        ("function @g()|>function @f() internal", "a declaration cannot be"),
        (">function @f(ptr byval(1048577))", "limit of 1048576 bytes"),
        (
            "function @f(ptr %p) {|entry:|>  call %p(ptr byval(1048577) %p)|  return|}",
            "limit of 1048576 bytes",
        ),
    ],
)
def test_the_verifier_shows_the_line(lines, message):
    lines = ["trax-ir 1", *lines.split("|")]
    ((number, marked),) = ((number, line) for number, line in enumerate(lines, 1) if line[0] == ">")
    with pytest.raises(ToolError, match=message) as refusal:
        read_module("\n".join(line.removeprefix(">") for line in lines), "a.tir")
    (fault,) = refusal.value.diagnostics
    assert fault.position.line == number and marked[1:] in fault.render("trax-opt")


def test_mutated_text_is_refused_or_reads_back():
    rng = random.Random(1)
    words = re.findall(r"[\w%@.-]+|\s+|.", SAMPLE)
    accepted = 0
    for _ in range(1000):
        mutant = list(words)
        at = rng.randrange(len(mutant))
        mutant[at : at + rng.choice([0, 1, 1, 2, 5, 999])] = rng.choices(words, k=rng.randrange(3))
        try:
            printed = print_module(read_module("".join(mutant), "a.tir"))
        except ToolError:
            continue
        accepted += 1
        assert print_module(read_module(printed, "a.tir")) == printed
    assert 0 < accepted < 1000


@pytest.mark.parametrize("line", ["switch %x", "%y = intrinsic f32 sqrt(f32 2.0)\nreturn"])
def test_the_verifier_refuses(line):
    with pytest.raises(ToolError):
        read_module(
            f'trax-ir 1\nsource "a"\noptions O0\nfunction @f(i32 %x) {{\nentry:\n{line}\n}}\n', "a.tir"
        )
