"""Random constants, layouts and calls give what gcc gives, and calls to and from clang's code agree."""

import os
import subprocess

import pytest

from tests.frontend.sema import random_c
from tests.harness.commands import require
from tests.harness.host import run_on_host
from tests.harness.programs import build, run_image

each_seed = pytest.mark.parametrize("seed", range(int(os.environ.get("TRAX_SEEDS", "1"))))


def printed(files, *flags):
    run = run_image(build(files, "-w", "-Wl,--local-size=262144", *flags))
    assert (run.status, run.stderr) == (0, "")
    return run.stdout.splitlines()


@each_seed
@pytest.mark.parametrize(("count", "is_constant"), [(400, True), (50, False)])
def test_expressions(seed, count, is_constant):
    source = random_c.expressions(seed, count, is_constant)
    assert printed({"a.c": source}) == run_on_host("gcc", source).splitlines()


@each_seed
def test_layouts(seed):
    source = random_c.layouts(seed, 60)
    assert printed({"a.c": source}) == run_on_host("gcc", source).splitlines()


@each_seed
def test_calls(seed):
    header, callees, caller = random_c.calls(seed, 10)
    files = {"a.c": f"{header}\n{callees}", "b.c": f"{header}\n{caller}"}
    assert printed(files, "-O2") == run_on_host("gcc", f"{header}\n{callees}\n{caller}").splitlines()


@each_seed
@pytest.mark.parametrize("clang_has_main", [False, True])
def test_calls_to_and_from_clang(seed, clang_has_main):
    header, *parts = random_c.calls(seed + 1000, 8)
    theirs, ours = parts[::-1] if clang_has_main else parts
    command = [require("clang"), "--target=mipsel", "-w", "-O1", "-S", "-emit-llvm", "-xc", "-", "-o", "-"]
    text = subprocess.check_output(command, input=f"{header}\n{theirs}", text=True)
    expected = run_on_host("gcc", "\n".join([header, *parts])).splitlines()
    assert printed({"a.ll": text, "b.c": f"{header}\n{ours}"}) == expected
