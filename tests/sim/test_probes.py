"""The probes' values and cycles were recorded from both real simulators."""

import json
from pathlib import Path

import pytest

from tests.harness.commands import trax
from tests.harness.machine_code import values
from tests.harness.simtrax import CONFIGS
from toolchain.driver.load_assembly import load_assembly
from toolchain.scene.layout import lay_out
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings

PROBES = Path(__file__).parent / "probes"
EXPECTED = json.loads((PROBES / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_values_and_cycles(name, tmp_path):
    expected = EXPECTED[name]
    done = trax(
        *("sim", "--load-assembly", PROBES / f"{name}.s", "--width", 4, "--height", 4, "--no-scene"),
        *("--config-file", CONFIGS / "single.config", "--num-thread-procs", expected["threads"]),
        *("--cycles", "--stats-json", "stats.json"),
        cwd=tmp_path,
    ).check()
    assert values(done.stdout) == expected["printed"]
    if "cycles_2016" in expected:
        assert json.loads((tmp_path / "stats.json").read_text())["cycles"] == expected["cycles_2016"]


@pytest.mark.parametrize("name", [name for name, expected in EXPECTED.items() if "cycles_2014" in expected])
def test_the_scoreboard_that_finds_the_traps_of_2014_keeps_its_time(name):
    settings = Settings(width=4, height=4, lenient=True)
    image = load_assembly((PROBES / f"{name}.s").read_text(), name)
    simulation = Simulation(image, settings, lay_out(settings.parameters), Channels(id, id, id))
    simulation.run()
    assert simulation.fault is None
    assert simulation.chip.threads[0].clock.scoreboard_2014.now == EXPECTED[name]["cycles_2014"]
