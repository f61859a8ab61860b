"""The speed of trax-sim --native against simtrax's, in processor time."""

import json
import math
import tempfile
from statistics import geometric_mean

from tests.bench.measure import cost, ours, print_table
from tests.bench.suite import ROOM_FLAGS
from tests.harness.commands import trax
from tests.harness.simtrax import find_simtrax, simtrax_command

LONG_RUN = 10**9
SIMTRAX_RUN = 5 * 10**6  # it would take minutes over a long one, so its rate comes from this many
LONGEST_SIDE = 4096


def native_table(chosen, flags, folder):
    rows = [_row(benchmark, flags, folder) for benchmark in chosen]
    ratios = list(zip(*rows, strict=True))[-3:]
    rows.append(
        [
            "geometric mean",
            None,
            None,
            None,
            *(geometric_mean(each) if all(each) else None for each in ratios),
        ]
    )
    heading = ["program", "M instructions", "seconds", "simtrax M/s", "times as fast", "with --cycles"]
    print_table("trax-sim --native with an empty cache", [*heading, "32 threads / 1"], rows)


def _row(benchmark, flags, folder):
    program = benchmark.build(folder / "program", *flags)
    scene = ROOM_FLAGS if benchmark.reference["scene"] else ()

    def command(side, *more):
        return ours("sim", program, "--native", "--no-png", "--width", side, "--height", side, *scene, *more)

    def count(side):
        cost(command(side, "--stats-json", "stats"), folder)
        return json.loads((folder / "stats").read_text())["instructions"]

    def seconds(side, *more):
        with tempfile.TemporaryDirectory() as cache:
            return cost(["env", f"TRAX_CACHE={cache}", *command(side, *more)], folder).seconds

    per_pixel = count(64) / 64**2
    side = min(round(math.sqrt(LONG_RUN / per_pixel)), LONGEST_SIDE)
    plain = seconds(side, "--stats-json", "stats")
    instructions = json.loads((folder / "stats").read_text())["instructions"]
    shared = seconds(side, "--num-thread-procs", 32)
    start = [benchmark.name, instructions // 10**6, plain]
    if not (binary := find_simtrax("2016")):
        return [*start, None, None, None, shared / plain]

    trax("objcopy", "-O", "simtrax-2016", program, folder / "program.s").check()
    small = round(math.sqrt(SIMTRAX_RUN / per_pixel))
    idle, busy = (
        cost(simtrax_command(binary, (*scene, "--no-png"), width=each, height=each), folder).seconds
        for each in (1, small)
    )
    rate = (count(small) - count(1)) / (busy - idle)
    # A quarter of the pixels is long enough here, and the compiler's time only weighs the more.
    timed_rate = count(side // 2) / seconds(side // 2, "--cycles")
    return [*start, rate / 1e6, instructions / plain / rate, timed_rate / rate, shared / plain]
