"""Drives trax-dbg, and holds the values that it shows to those of gdb on a host build."""

import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

from tests.harness.commands import require, trax
from tests.harness.programs import load_image
from toolchain.debug.commands.places import sites_of
from toolchain.debug.commands.table import execute
from toolchain.debug.session import Host, Session
from toolchain.debug.values import OptimisedOut
from toolchain.scene.layout import lay_out
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError

KINDS = ("argument", "local", "global", "caller")


def debug(program, *commands, flags=()):
    """A batch session in the program's folder."""
    script = [word for command in commands for word in ("-ex", command)]
    return trax("dbg", program.name, "--no-png", "-batch", *flags, *script, cwd=program.parent)


def values(done):
    return re.findall(r"\$\d+ = (.*)", done.stdout)


def differences_made_by_g(sources, flags, folder):
    """What is wrong with the program that -g gives, from the driver and from the stages."""
    for number, source in enumerate(sources):
        for name, *words in (
            ("cc", *flags, "-g", "-S", source, "-o", f"{number}.s"),
            ("cc", *flags, "-g", "--emit-ir", source, "-o", "first.tir"),
            ("opt", "first.tir", "-o", "optimised.tir"),
            ("llc", "optimised.tir", "-o", "staged.s"),
        ):
            trax(name, *words, cwd=folder).check()
        if (folder / "staged.s").read_bytes() != (folder / f"{number}.s").read_bytes():
            yield f"the stages differ from the driver for {source.name}"
    trax("cc", *flags, *sources, "-o", "plain", cwd=folder).check()
    trax("cc", *flags, "-g", *(f"{n}.s" for n in range(len(sources))), "-o", "described", cwd=folder).check()
    plain, described = load_image(folder / "plain"), load_image(folder / "described")
    if (plain.code, plain.data) != (described.code, described.data):
        yield "the code differs"


def ask_gdb(program, places, visits=1, **variables):
    """For each place, its first visits: each scalar's expression, kind of variable and value."""
    script = Path(__file__).with_name("gdb_script.py")
    environment = os.environ | variables | {"PLACES": json.dumps(places), "VISITS": str(visits)}
    command = [require("gdb"), "-nx", "-batch", "-x", script, program]
    done = subprocess.run(command, cwd=program.parent, env=environment, capture_output=True, timeout=120)
    assert (program.parent / "stops.json").exists(), done.stderr.decode()
    return json.loads((program.parent / "stops.json").read_text())


def compare(image, expected, memory=None, visits=1):
    """Counts of `(kind, "equal")` and `(kind, "missing")`, and for each place the values that differ.

    Optimised code may have no stop for some visit to a line, as when a trip of a loop has been folded away.
    So each of our first `visits` is held to gdb's next one that it agrees with in every value.
    """
    memory = memory or lay_out(Settings().parameters)
    counts, differences = Counter(), {}

    def ignore(output):
        pass

    def simulate(is_heard, make_engine):
        channels = Channels(ignore, ignore, ignore)
        return Simulation(image, Settings(), memory.as_loaded(), channels, make_engine=make_engine)

    session = Session(image, Settings(), Host(simulate, memory, ignore, ignore, ignore))
    waiting = {}
    for place in filter(lambda place: _has_code(session, place), expected):
        execute(session, f"break {place}")
        waiting[session.breakpoints_made] = place, list(expected[place])
    counts["lines"], counts["lines with no stop"] = len(expected), len(expected) - len(waiting)
    session.control.start()
    while waiting and not session.control.running.has_ended:
        for hit in session.control.forward().hits:
            place, theirs = waiting[hit.breakpoint.number]
            session.hidden = {0: hit.hidden}
            ours = {each: _value(session, each) for each in {each for visit in theirs for each in visit}}
            agreeing = next((n for n, visit in enumerate(theirs) if not _differing(ours, visit)), None)
            if agreeing is None:
                differences[place] = _differing(ours, theirs[0])
            else:
                counts.update({"stops": 1, "visits skipped": agreeing})
                kinds = {expression: kind for expression, (kind, _) in theirs[agreeing].items()}
                counts.update((kinds[each], "missing" if ours[each] is None else "equal") for each in kinds)
                del theirs[: agreeing + 1]
            if agreeing is None or not theirs or hit.breakpoint.hits == visits:
                del waiting[hit.breakpoint.number], session.control.breakpoints[hit.breakpoint.number]
    counts["lines never reached"] = sum(not each.hits for each in session.control.breakpoints.values())
    session.control.kill()
    return +counts, differences


def _value(session, name):
    caller, _, expression = name.rpartition(" ")
    session.level = int(bool(caller))
    if caller and session.frame.name != caller:  # its call has become a jump, or this visit is another
        return None
    try:
        return session.storage().number(session.evaluate(expression))
    except OptimisedOut:
        return None
    except ToolError as error:
        return f"refused: {error}"


def _differing(ours, visit):
    return [
        f"{expression} is {value}, and in gdb {number}"
        for expression, (_, number) in visit.items()
        if (value := ours.get(expression)) is not None
        and value != number
        and (value == value or number == number)
    ]


def _has_code(session, place):
    """A line that has none would stand for a later one."""
    try:
        sites = sites_of(session, place)
    except ToolError:
        return False
    frames = [session.executable.places.frames(address)[hidden] for address, hidden in sites.items()]
    return ":" not in place or any(place.endswith(f":{frame.position.line}") for frame in frames)
