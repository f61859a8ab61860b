"""Drives trax-dbg, and holds the values that it shows to those of gdb on a host build."""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path

from tests.harness.commands import require, trax
from toolchain.debug.commands.places import sites_of
from toolchain.debug.commands.table import execute
from toolchain.debug.session import Host, Session
from toolchain.debug.values import OptimisedOut
from toolchain.scene.layout import lay_out
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError


def debug(program, *commands, flags=()):
    """A batch session in the program's folder."""
    script = [word for command in commands for word in ("-ex", command)]
    return trax("dbg", program.name, "--no-png", "-batch", *flags, *script, cwd=program.parent)


def ask_gdb(program, places, **variables):
    """For each place that is reached: each scalar's expression, with its kind of variable and its value."""
    script = Path(__file__).with_name("gdb_script.py")
    environment = os.environ | variables | {"PLACES": json.dumps(places)}
    command = [require("gdb"), "-nx", "-batch", "-x", script, program]
    done = subprocess.run(command, cwd=program.parent, env=environment, capture_output=True, timeout=120)
    assert (program.parent / "stops.json").exists(), done.stderr.decode()
    return json.loads((program.parent / "stops.json").read_text())


def compare(image, expected, memory=None):
    """Counts of `(kind, "equal")` and `(kind, "missing")`, and a line for each value that differs."""
    memory = memory or lay_out(Settings().parameters)
    counts, differences = Counter(), []

    def ignore(output):
        pass

    def simulate(is_heard, make_engine):
        channels = Channels(ignore, ignore, ignore)
        return Simulation(image, Settings(), memory.as_loaded(), channels, make_engine=make_engine)

    session = Session(image, Settings(), Host(simulate, memory, ignore, ignore, ignore))
    waiting = {}
    for place in filter(lambda place: _has_code(session, place), expected):
        execute(session, f"tbreak {place}")
        waiting[session.breakpoints_made] = place
    session.control.start()
    while waiting and not session.control.running.has_ended:
        for hit in session.control.forward().hits:
            place = waiting.pop(hit.breakpoint.number)
            del session.control.breakpoints[hit.breakpoint.number]
            session.hidden = {0: hit.hidden}
            counts["stops"] += 1
            for expression, (kind, number) in expected[place].items():
                try:
                    ours = session.storage().number(session.evaluate(expression))
                except OptimisedOut:
                    counts[kind, "missing"] += 1
                    continue
                if ours == number or (ours != ours and number != number):
                    counts[kind, "equal"] += 1
                else:
                    differences.append(f"{place}: {expression} is {ours}, and in gdb {number}")
    counts["never reached"] += len(expected) - counts["stops"]
    session.control.kill()
    return counts, differences


def _has_code(session, place):
    """A line that has none would stand for a later one."""
    try:
        sites = sites_of(session, place)
    except ToolError:
        return False
    frames = [session.executable.places.frames(address)[hidden] for address, hidden in sites.items()]
    return ":" not in place or any(place.endswith(f":{frame.position.line}") for frame in frames)
