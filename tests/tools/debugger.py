"""Holds trax-dbg to gdb: at random lines of the examples and of Csmith's programs, every scalar in scope."""

import argparse
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.bench.suite import ROOM_FLAGS
from tests.harness.commands import ROOT, trax
from tests.harness.debugger import ask_gdb, compare
from tests.harness.programs import load_image
from tests.tools.fuzz import SMALL_PROGRAMS
from toolchain.scene.layout import load_dump
from toolchain.sim.settings import Settings

EXAMPLES = {"raytracer": "clang", "pathtracer": "gcc", "machine": "gcc"}  # with the host's compiler
LEVELS = ("-O0", "-O2")
NATIVE_SECONDS = 0.2
# A line with one whole statement, so that both compilers agree on when it starts.
STATEMENT = re.compile(r"\s+(?![-+?:&| ]|for|while|else|static|goto|continue|break)[^{}]*(;|if \(.*\))\s*")


def places_in(sources, seed, count):
    places = []
    for source in sources:
        lines = source.read_text().splitlines()
        starts = [n for n in range(1, len(lines)) if re.search(r"(^|[;{}/)])\s*$", lines[n - 1])]
        places += [f"{source.name}:{n + 1}" for n in starts if STATEMENT.fullmatch(lines[n])]
    return random.Random(seed).sample(places, min(count, len(places)))


def csmith_trial(seed, folder, count):
    generate = ["csmith", "--seed", str(seed), "--no-argc", "--no-checksum", *SMALL_PROGRAMS.split()]
    source, flags = folder / "program.c", ["-w", "-I/usr/include/csmith"]
    source.write_bytes(subprocess.run(generate, cwd=folder, capture_output=True, check=True).stdout)
    # gcc evaluates arguments from the right, and so is in another state halfway through a statement.
    clang = ["clang", "-gdwarf-4", "-m32", "-malign-double", "-fwrapv", *flags, source.name, "-o", "native"]
    subprocess.run(clang, cwd=folder, check=True)
    try:
        subprocess.run([folder / "native"], capture_output=True, timeout=NATIVE_SECONDS)
    except subprocess.TimeoutExpired:
        return None
    return [source.name, *flags], ask_gdb(folder / "native", places_in([source], seed, count)), None


def example_trial(name, folder, count):
    sources = sorted((ROOT / "examples" / name).glob("*.c"))
    size = ("--width", 2, "--height", 2, "--ray-depth", 3)
    trax("sim", *ROOM_FLAGS, *size, "--write-mem-file", "--mem-file", "room.mem", cwd=folder).check()
    host = shlex.split(trax("cc", "--print-host-flags").check().stdout)
    subprocess.run(
        [EXAMPLES[name], "-gdwarf-4", *sources, *host, "-O0", "-o", "native"], cwd=folder, check=True
    )
    expected = ask_gdb(folder / "native", places_in(sources, 0, 4 * count), TRAX_MEMORY="room.mem")
    return sources, expected, load_dump(str(folder / "room.mem"), Settings().parameters)


def main():
    parser = argparse.ArgumentParser(prog="make check-debugger ARGS=", description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="of Csmith's programs")
    parser.add_argument("--first", type=int, default=1, help="the first seed; the examples come with 1")
    parser.add_argument("--lines", type=int, default=40, help="to try in each program")
    settings = parser.parse_args()
    trials = [(example_trial, name) for name in EXAMPLES if settings.first == 1]
    trials += [(csmith_trial, seed) for seed in range(settings.first, settings.first + settings.count)]
    totals = {(make.__name__, level): Counter() for make, _ in trials for level in LEVELS}
    for make, name in trials:
        with tempfile.TemporaryDirectory() as scratch:
            if not (trial := make(name, Path(scratch), settings.lines)):
                continue
            arguments, expected, memory = trial
            for level in LEVELS:
                trax("cc", "-g", level, *arguments, "-o", "program", cwd=scratch).check()
                counts, differences = compare(load_image(Path(scratch, "program")), expected, memory)
                totals[make.__name__, level] += counts + Counter(programs=1, differ=len(differences))
                for line in differences[:5]:
                    print(name, level, line, flush=True)
    for (kind, level), counts in totals.items():
        print(kind, level, *(f"{key}: {counts[key]};" for key in sorted(counts, key=str)))
    return any(counts["differ"] for counts in totals.values())


if __name__ == "__main__":
    sys.exit(main())
