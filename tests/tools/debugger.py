"""Holds trax-dbg to gdb: at random lines of the examples and of Csmith's programs, every scalar in scope."""

import argparse
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.bench.suite import ROOM_FLAGS, example_sources
from tests.harness.commands import ROOT, trax
from tests.harness.debugger import KINDS, ask_gdb, compare
from tests.harness.programs import load_image
from tests.tools.fuzz import SMALL_PROGRAMS
from toolchain.scene.layout import load_dump
from toolchain.sim.settings import Settings

EXAMPLES = {  # with the host's compiler
    "raytracer": "clang",
    "pathtracer": "gcc",
    "machine": "gcc",
    "cpp": "clang++",
    "marbles": "clang++",
}
VISITS, MOST_VISITS = 2, 200  # to a line
CSMITH_FLAGS = ("-w", "-I/usr/include/csmith")
NATIVE_SECONDS = 0.2
# A line with one whole statement, so that both compilers agree on when it starts.
STATEMENT = re.compile(r"\s+(?![-+?:&| ]|for|while|else|static|goto|continue|break)[^{}]*(;|if \(.*\))\s*")


class Trial(NamedTuple):
    arguments: list
    places: list
    ask: Callable
    memory: object = None


def places_in(sources, seed, count):
    places = []
    for source in sources:
        lines = source.read_text().splitlines()
        starts = [n for n in range(1, len(lines)) if re.search(r"(^|[;{}/)])\s*$", lines[n - 1])]
        places += [f"{source.name}:{n + 1}" for n in starts if STATEMENT.fullmatch(lines[n])]
    return random.Random(seed).sample(places, min(count, len(places)))


def write_csmith_program(seed, folder):
    generate = ["csmith", "--seed", str(seed), "--no-argc", "--no-checksum", *SMALL_PROGRAMS.split()]
    source = folder / "program.c"
    source.write_bytes(subprocess.run(generate, cwd=folder, capture_output=True, check=True).stdout)
    return source


def csmith_trial(seed, folder, count):
    source, flags = write_csmith_program(seed, folder), CSMITH_FLAGS
    # gcc evaluates arguments from the right, and so is in another state halfway through a statement.
    clang = ["clang", "-gdwarf-4", "-m32", "-malign-double", "-fwrapv", *flags, source.name, "-o", "native"]
    subprocess.run(clang, cwd=folder, check=True)
    try:
        subprocess.run([folder / "native"], capture_output=True, timeout=NATIVE_SECONDS)
    except subprocess.TimeoutExpired:
        return None
    return Trial([source.name, *flags], places_in([source], seed, count), partial(ask_gdb, folder / "native"))


def example_trial(name, folder, count):
    sources = example_sources(name)
    size = ("--width", 2, "--height", 2, "--ray-depth", 3)
    trax("sim", *ROOM_FLAGS, *size, "--write-mem-file", "--mem-file", "room.mem", cwd=folder).check()
    host = shlex.split(trax("cc", "--print-host-flags").check().stdout)
    subprocess.run(
        [EXAMPLES[name], "-gdwarf-4", *sources, *host, "-O0", "-o", "native"], cwd=folder, check=True
    )
    ask = partial(ask_gdb, folder / "native", TRAX_MEMORY="room.mem")
    memory = load_dump(str(folder / "room.mem"), Settings().parameters)
    return Trial(
        sources, places_in([*sources, *(ROOT / "examples" / name).glob("*.h")], 0, 4 * count), ask, memory
    )


def try_level(trial, expected, level, folder):
    """Where optimised code differs, gdb is asked about more visits, since ours may be a later one."""
    trax("cc", "-g", level, *trial.arguments, "-o", "program", cwd=folder).check()
    image = load_image(folder / "program")
    counts, differences = compare(image, expected, trial.memory, VISITS)
    if differences and level != "-O0":
        expected = expected | trial.ask(list(differences), MOST_VISITS)
        counts, differences = compare(image, expected, trial.memory, VISITS)
    return counts, differences


def trials(settings):
    """Each with its kind, its name and its folder. Csmith's count only if they soon end on the host."""
    for name in settings.examples:
        with tempfile.TemporaryDirectory() as scratch:
            kind = "C++" if "++" in EXAMPLES[name] else "examples"
            yield kind, name, example_trial(name, Path(scratch), settings.lines), Path(scratch)
    seed, left = settings.first, settings.count
    while left:
        with tempfile.TemporaryDirectory() as scratch:
            if trial := csmith_trial(seed, Path(scratch), settings.lines):
                yield "Csmith", seed, trial, Path(scratch)
                left -= 1
        seed += 1


def main():
    parser = argparse.ArgumentParser(prog="make check-debugger ARGS=", description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="of Csmith's programs")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument(
        "--examples", nargs="*", choices=EXAMPLES, default=list(EXAMPLES), help="by default, all"
    )
    parser.add_argument("--lines", type=int, default=40, help="to try in each program")
    parser.add_argument("--levels", nargs="+", default=["0", "2"], help="of optimisation")
    settings = parser.parse_args()
    totals = defaultdict(Counter)
    for kind, name, trial, folder in trials(settings):
        expected = trial.ask(trial.places, VISITS)
        for level in (f"-O{each}" for each in settings.levels):
            counts, differences = try_level(trial, expected, level, folder)
            totals[kind, level] += counts + Counter(programs=1, differ=len(differences))
            for place, lines in differences.items():
                print(name, level, place, *lines[:3], sep="; ", flush=True)
    for (kind, level), counts in totals.items():
        shown, missing = ([counts[each, outcome] for each in KINDS] for outcome in ("equal", "missing"))
        shares = (f"{each}s {a} of {a + b}" for each, a, b in zip(KINDS, shown, missing, strict=True))
        others = (f"{key} {count}" for key, count in counts.items() if isinstance(key, str))
        share = sum(shown[:-1]) / (sum(shown[:-1] + missing[:-1]) or 1)  # without the callers'
        print(f"{kind} {level}: {share:.1%}", *shares, *others, sep="; ")
    return any(counts["differ"] for counts in totals.values())


if __name__ == "__main__":
    sys.exit(main())
