"""Runs one image on the Python engine and under --native, and holds the two to each other."""

import shutil

import pytest

from toolchain.scene.layout import lay_out
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings
from toolchain.sim.translate.native import planner
from toolchain.sim.translate.native.clock import NativeClock

needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="--native needs a C compiler")


def compile_eagerly(monkeypatch):
    """Every piece is compiled as soon as it is reached. Returns a list that gets each."""
    pieces = []

    class Recorded(planner.Piece):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            pieces.append(self)

    monkeypatch.setattr(planner, "_REVIEW_INTERVAL", 0)
    monkeypatch.setattr(planner, "_WARM_RUNS", 0)
    monkeypatch.setattr(planner, "Piece", Recorded)
    return pieces


def observed(image, scene=None, **choices):
    """All that a user could see of a run."""
    settings = Settings(**{"width": 4, "height": 4, "max_instructions": 20_000_000, **choices})
    output = []
    channels = Channels(*(lambda data, stream=stream: output.append((stream, data)) for stream in range(3)))
    simulation = Simulation(image, settings, lay_out(settings.parameters, scene), channels, output.append)
    simulation.run()
    simulation.chip.console.drain()
    outcome, chip = simulation.outcome(), simulation.chip
    seen = {
        "output": output,
        "status": outcome.status,
        "fault": outcome.fault and outcome.fault.render("trax-sim"),
        "instructions": [thread.executed for thread in chip.threads],
        "framebuffer": outcome.framebuffer,
        "bad pixel": chip.pixels.first_bad,
    }
    if settings.counts_cycles:
        seen["cycles"] = [thread.clock.now for thread in chip.threads]
        seen["cycles on 2014"] = not outcome.fault and [_now_on_2014(thread.clock) for thread in chip.threads]
        seen["chip's cycles"], seen["statistics"] = outcome.cycles, outcome.statistics
        seen["heat map"], seen["stopwatches"] = chip.pixels.costs, chip.thread_unit.stopwatches
    if outcome.profile:
        seen["costs"], seen["calls"] = outcome.profile.costs, outcome.profile.calls
    return seen


def _now_on_2014(clock):
    """Users see it only through that generation's traps."""
    return clock.record.of_2014.now if isinstance(clock, NativeClock) else clock.scoreboard_2014.now


def agreed(image, scene=None, **choices):
    expected, native = observed(image, scene, **choices), observed(image, scene, native=True, **choices)
    for key in expected:
        assert native[key] == expected[key], f"{key}: {native[key]!r:.600} is not {expected[key]!r:.600}"
    return native
