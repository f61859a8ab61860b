"""Threads that talk through main memory get only the results that docs/language.md allows."""

import re

import pytest

from tests.harness.commands import require, trax
from tests.harness.random_threads import random_program
from tests.tools.threads import LEVELS, fault_in


@pytest.mark.parametrize("seed", range(18))
def test_generated_programs(seed):
    assert fault_in(random_program(seed), LEVELS[seed % len(LEVELS)]) is None


@pytest.mark.parametrize("seed", range(2))
def test_generated_programs_in_cxx(seed):
    require("clang")
    assert fault_in(random_program(seed, cxx=True), "-O2") is None


def test_a_generated_program_on_simtrax():
    assert fault_in(random_program(0), "-O2", on_simtrax=True) is None


@pytest.mark.parametrize("level", ["-O1", "-O2", "-O3", "-Os"])
@pytest.mark.parametrize(
    ("body", "accesses"),
    [
        ("return loadi(p, 1) + loadi(p, 1);", "LOAD 1, LOAD 1"),
        ("storei(q, p, 1); storei(p, p, 1); return loadi(p, 1);", "STORE 1, STORE 1, LOAD 1"),
        ("int a = loadi(p / q, 1), b = loadi(p, 2); return a + b * b * b;", "LOAD 1, LOAD 2"),
        ("int a = loadi(p, 1); return loadi(p, 2) ? a : q;", "LOAD 1, LOAD 2"),
        ("int unset; storei(unset, p, 1); return 0;", "STORE 1"),
        ("__global struct { int a; } *s = (__global void *)p; s[1] = s[1]; return 0;", "LOAD 1, STORE 1"),
        ("loadi(p, 1); return loadi(p, 2);", "LOAD 2"),
    ],
)
def test_accesses_are_those_of_the_source(tmp_path, level, body, accesses):
    (tmp_path / "f.c").write_text(f"#include <trax.h>\nint f(int p, int q) {{ {body} }}\n")
    assembly = trax("cc", level, "-S", "f.c", "-o", "-", cwd=tmp_path).check().stdout
    found = re.findall(r"^\s*(LOAD|STORE)\s.*, (\d+)", assembly, re.MULTILINE)
    assert ", ".join(map(" ".join, found)) == accesses
