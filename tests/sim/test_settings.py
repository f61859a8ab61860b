"""A run from Python has the command's limits."""

import pytest

from tests.harness.commands import trax
from tests.harness.programs import load_image
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError


@pytest.fixture
def program(tmp_path):
    (tmp_path / "a.c").write_text("int main(void) { return 0; }")
    trax("cc", "a.c", "-o", "a", cwd=tmp_path).check()
    return str(tmp_path / "a")


def test_settings_that_cannot_be(program):
    for settings, reason in [
        (Settings(threads=8193), "limit"),
        (Settings(cores=0), "at least 1"),
        (Settings(width="8"), "width must be a whole number"),
        (Settings(icaches=2.5), "icaches must be a whole number"),
        (Settings(background=(1, 1)), "three numbers"),
        (Settings(epsilon=None), "finite numbers"),
        (Settings(config="tm32.config"), "config cannot be a str"),
        (Settings(threads=2, traced_thread=2), "no thread 2"),
    ]:
        with pytest.raises(ToolError, match=reason):
            simulate(load_image(program), settings)


def test_a_dump_that_is_not_loaded_gets_a_note(program):
    assert "ignoring room.mem" in trax("sim", program, "--mem-file", "room.mem").check().stderr
