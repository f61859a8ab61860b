"""The C++ examples, under their own Makefiles and under the one that the page on porting gives."""

import re
import shutil

import pytest

from tests.harness.clang import with_libcxx
from tests.harness.commands import ROOT, require, shell
from tests.harness.pictures import png_pixels
from tests.harness.programs import load_image
from tests.harness.simtrax import GENERATIONS, run_simtrax

pytestmark = pytest.mark.usefixtures("installed")


@pytest.fixture(scope="module")
def example(tmp_path_factory, launchers):
    """The example's folder, after `make shapes` and a small run."""
    require("clang"), require("make")
    folder = tmp_path_factory.mktemp("example")
    shutil.copytree(ROOT / "examples" / "cpp", folder, dirs_exist_ok=True)
    run = "trax-sim shapes --width 12 --height 9 -o small.png --dump-framebuffer machine.f32"
    built = shell(f'PATH="{launchers}:$PATH"; make -B shapes; {run}', folder).check()
    assert "warning" not in built.stderr
    return folder


def test_it_draws_what_its_host_build_does(example):
    require("g++")
    script = """
        trax-sim shapes --width 12 --height 9 --write-mem-file --mem-file memory.mem
        g++ *.cc $(trax-cc --print-host-flags) -o host
        TRAX_MEMORY=memory.mem TRAX_FRAMEBUFFER=host.f32 ./host
    """
    shell(script, example).check()
    assert (example / "host.f32").read_bytes() == (example / "machine.f32").read_bytes()


@pytest.mark.parametrize("generation", GENERATIONS)
def test_it_draws_the_same_on_simtrax(example, generation):
    run = run_simtrax(generation, load_image(example / "shapes"), width=12, height=9)
    assert run.pixels == png_pixels((example / "small.png").read_bytes())


def test_the_ported_makefile_builds_the_same_program(example):
    *_, after = re.findall(r"(?ms)^```make\n(.*?)^```", (ROOT / "docs" / "porting.md").read_text())
    shell("make -f -", example, stdin=after).check()
    assert (example / "prog").read_bytes() == (example / "shapes").read_bytes()
    assert "HALT" in (example / "rt-llvm.s").read_text()


@pytest.fixture(scope="module")
def marbles(tmp_path_factory, launchers):
    """The folder of the example that uses libc++, after `make marbles` and a small run."""
    require("make")
    variables = " ".join(f"{name}='{value}'" for name, value in with_libcxx(19).items())
    folder = tmp_path_factory.mktemp("marbles")
    shutil.copytree(ROOT / "examples" / "marbles", folder, dirs_exist_ok=True)
    run = "trax-sim marbles --width 12 --height 8 -o small.png --dump-framebuffer ours.f32"
    built = shell(f'PATH="{launchers}:$PATH"; {variables} make -B marbles; {run}', folder).check()
    assert "warning" not in built.stderr
    return folder


def test_the_marbles_are_those_of_the_host_build(marbles):
    require("g++")
    script = """
        trax-sim marbles --width 12 --height 8 --write-mem-file --mem-file memory.mem
        g++ *.cc $(trax-cc --print-host-flags) -o host
        TRAX_MEMORY=memory.mem TRAX_FRAMEBUFFER=host.f32 ./host
    """
    shell(script, marbles).check()
    assert (marbles / "host.f32").read_bytes() == (marbles / "ours.f32").read_bytes()


@pytest.mark.parametrize("generation", GENERATIONS)
def test_the_marbles_are_the_same_on_simtrax(marbles, generation):
    run = run_simtrax(generation, load_image(marbles / "marbles"), width=12, height=8)
    assert run.pixels == png_pixels((marbles / "small.png").read_bytes())
