"""The programs in `programs/` check themselves. Another compiler confirms what they expect."""

import re
from pathlib import Path

import pytest

from tests.harness.commands import trax
from tests.harness.host import run_on_host
from tests.harness.programs import run_c

FOLDER = Path(__file__).with_name("programs")
ORACLES = {
    "declarations": "gcc", "expressions": "gcc", "initialisers": "gcc", "statements": "gcc", "vectors": "gcc",
    "swizzles": "clang",
}  # fmt: skip


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.c")))
def test_on_the_simulator(name, level):
    run = run_c((FOLDER / f"{name}.c").read_text(encoding="utf-8"), level, "-w", f"-I{FOLDER}")
    assert (run.status, run.stdout, run.stderr) == (0, "", "")


@pytest.mark.parametrize("name", ORACLES)
def test_on_the_host(name):
    assert run_on_host(ORACLES[name], (FOLDER / f"{name}.c").read_text(encoding="utf-8"), f"-I{FOLDER}") == ""


def test_a_memory_clobber_keeps_accesses_on_both_sides(tmp_path):
    (tmp_path / "a.c").write_text('int a; int f(void) { a = 1; asm("" ::: "memory"); return a++; }')
    code = trax("cc", "-O2", "-S", "a.c", "-o", "-", cwd=tmp_path).check().stdout
    assert re.findall(r"(SWI|LWI)\s.*\ba$", code, re.MULTILINE) == ["SWI", "LWI", "SWI"]
