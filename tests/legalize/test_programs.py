"""C programs that need legalization, from source to simulator."""

import subprocess
from pathlib import Path

import pytest

from tests.bench.suite import benchmarks
from tests.harness.commands import require, trax
from tests.harness.programs import build, missing_instructions, run_c, run_image
from tests.harness.random_ir import printed_in
from tests.harness.simtrax import GENERATIONS, run_simtrax

PROGRAMS = Path(__file__).parent / "programs"
MIXED = (PROGRAMS / "mixed.c").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def printed_natively(tmp_path_factory):
    program = tmp_path_factory.mktemp("native") / "mixed"
    subprocess.run([require("gcc"), "-ffp-contract=off", PROGRAMS / "mixed.c", "-o", program], check=True)
    return [int(word) for word in subprocess.run([program], capture_output=True, check=True).stdout.split()]


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -mno-barrel-shift -msoft-float"])
def test_doubles_shifts_and_vectors_match_gcc(flags, printed_natively):
    run = run_c(MIXED, *flags.split())
    assert (run.status, printed_in(run.stdout)) == (0, printed_natively)


@pytest.mark.parametrize("generation", GENERATIONS)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_doubles_shifts_and_vectors_on_simtrax(generation, level):
    image = build({"mixed.c": MIXED}, level)
    values = [value % 2**32 for value in run_simtrax(generation, image).values]
    assert values and values == printed_in(run_image(image).stdout)


def test_an_image_holds_no_missing_instruction(tmp_path):
    features = ("-mno-barrel-shift", "-msoft-float")
    trax("cc", "-O2", PROGRAMS / "mixed.c", "-o", tmp_path / "whole").check()
    assert all(missing_instructions(tmp_path / "whole", feature) for feature in features)
    trax("cc", "-O2", *features, PROGRAMS / "mixed.c", "-o", tmp_path / "lacking").check()
    assert not missing_instructions(tmp_path / "lacking", *features)


@pytest.mark.parametrize(("name", "feature"), [("noise", "-mno-barrel-shift"), ("raster", "-msoft-float")])
def test_benchmark_stays_exact(name, feature, tmp_path):
    """`make bench ARGS=features` tries them all."""
    (benchmark,) = (each for each in benchmarks() if each.name == name)
    assert benchmark.is_exact(benchmark.render(benchmark.build(tmp_path / name, "-O2", feature)))


def test_float3_is_as_fast_as_a_struct():
    source = (PROGRAMS / "float3.c").read_text(encoding="utf-8")
    vectors, structs = (run_c(source, "-O2", f"-DVECTORS={choice}", cycles=True) for choice in (1, 0))
    assert vectors.stdout == structs.stdout and len(printed_in(vectors.stdout)) == 3
    assert vectors.cycles <= structs.cycles
