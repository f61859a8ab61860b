"""The loop passes, from C: generated programs against gcc, and the ways to control and watch unrolling."""

import pytest

from tests.harness.host import run_on_host
from tests.harness.programs import run_c
from tests.harness.random_loops import random_program


@pytest.mark.parametrize(("seed", "level"), list(enumerate(["-O2", "-O2", "-O3", "-O1"])))
def test_generated_programs_agree_with_gcc(seed, level):
    source = random_program(seed)
    assert run_c(source, level, "-w").stdout == run_on_host("gcc", source)
