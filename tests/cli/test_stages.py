"""Running the stages one by one gives the same bytes as the driver does."""

import pytest

from tests.harness.commands import ROOT, shell, trax
from tests.harness.simtrax import CONFIGS

PROGRAMS = ROOT / "tests" / "bench" / "programs"


@pytest.mark.parametrize(
    ("program", "flags"),
    [
        ("gradient", "-O0 -g"),
        ("gradient", "-O3 -flto -g"),
        ("mandelbrot", "-O1 -g -msoft-float -mno-barrel-shift"),
        ("raster", "-Os -g -mnum-regs=36"),
        ("bvh_direct", "-O2 -g"),
        ("spheres", f"-O2 -mtune={CONFIGS}/slow.config"),
        ("raster", f"-O2 -flto -mtune={CONFIGS}/tm32.config -mtune-threads=32"),
        ("whitted", "-O2 -ffast-math"),
    ],
)
def test_stage_by_stage(tmp_path, monkeypatch, program, flags):
    monkeypatch.chdir(tmp_path)
    source, flags = PROGRAMS / f"{program}.c", flags.split()
    trax("cc", *flags, "-c", source, "-o", "driver.o").check()
    trax("cc", *flags, source, "-o", "driver").check()

    trax("cc", *flags, "--emit-ir", source, "-o", "a.tir").check()
    trax("opt", "a.tir", "-o", "b.tir").check()
    trax("llc", "b.tir", "-o", "b.s").check()
    trax("as", "b.s", "-o", "stages.o").check()
    trax("ld", "stages.o", "-o", "stages").check()
    for ending in (".o", ""):
        assert (tmp_path / f"stages{ending}").read_bytes() == (tmp_path / f"driver{ending}").read_bytes()


def test_pipes_and_other_processes_give_the_same_bytes(tmp_path, installed):
    source = PROGRAMS / "spheres.c"
    trax("cc", "-O2", "-c", source, "-o", tmp_path / "driver.o").check()
    pipeline = f"trax-cc -O2 --emit-ir '{source}' -o - | trax-opt | trax-llc | trax-as -o stages.o"
    shell(pipeline, tmp_path, PYTHONHASHSEED="12345").check()
    assert (tmp_path / "stages.o").read_bytes() == (tmp_path / "driver.o").read_bytes()


def test_flags_override_what_the_ir_records(tmp_path):
    (tmp_path / "a.c").write_text("float twice(float x) { float y = x; return y + x; }")
    trax("cc", "--emit-ir", "a.c", cwd=tmp_path).check()
    assert "alloca" in trax("opt", "a.tir", cwd=tmp_path).stdout
    assert "alloca" not in trax("opt", "-O2", "a.tir", cwd=tmp_path).check().stdout
    assert "FPADD" in trax("llc", "a.tir", cwd=tmp_path).stdout
    assert "__addsf3" in trax("llc", "-msoft-float", "a.tir", cwd=tmp_path).stdout
    assert "__addsf3" in trax("cc", "-msoft-float", "-S", "a.tir", "-o", "-", cwd=tmp_path).stdout


def test_passes_are_listed_and_misspelt_ones_refused():
    assert "soft-float" in trax("opt", "--list-passes").stdout
    assert "did you mean 'soft-float'?" in trax("opt", "--passes=soft-flaot", "a.tir").refusal()


def test_the_backend_can_be_watched():
    source = PROGRAMS / "gradient.c"
    flags = ("-O2", "--verify-each", "--print-after=schedule", "-ftime-report")
    shown = trax("cc", *flags, "-S", source, "-o", "-").check().stderr
    assert "; after schedule\ncode @main {" in shown and "\ndelay-slots " in shown
    assert "use 'trax-llc --stop-after=layout'" in trax("opt", "--passes=layout", "a.tir").refusal()
