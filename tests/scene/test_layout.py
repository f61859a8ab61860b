"""Main memory starts as simtrax's does."""

import subprocess

import pytest
from attrs import evolve

from tests.harness.programs import build, run_image
from tests.harness.simtrax import GENERATIONS, find_simtrax, run_simtrax, simtrax_command
from toolchain.scene.layout import lay_out
from toolchain.sim.settings import Settings

FREE_WORDS = """
#include <trax.h>
int main(void)
{
    int first = loadi(TRAX_END_MEMORY);
    printf("%d %d %d\\n", loadi(first) - first, loadi(first, 1) - first, loadi(first, 2));
}
"""


def test_the_free_words_start_with_an_empty_queue():
    assert run_image(build({"test.c": FREE_WORDS})).stdout == "2 2 0\n"


@pytest.mark.parametrize("generation", GENERATIONS)
def test_simtrax_has_that_queue(generation):
    assert run_simtrax(generation, build({"test.c": FREE_WORDS})).printed == ["2 2 0"]


def test_without_a_scene_every_word_of_a_dump_is_simtrax_s(tmp_path):
    binary = find_simtrax("2016") or pytest.skip("SIMTRAX_2016 does not name a simtrax")
    command = simtrax_command(binary, ("--write-mem-file", "--mem-file", "dump"), width=3, height=5)
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, timeout=60)
    real = list(memoryview((tmp_path / "dump").read_bytes()).cast("I"))
    parameters = Settings(width=3, height=5).parameters
    ours = lay_out(evolve(parameters, memory_words=real[15] + 1)).initial
    assert list(memoryview(ours).cast("I")) == real
