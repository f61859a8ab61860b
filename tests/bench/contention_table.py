"""The speed of trax-sim --native --cycles on many threads, in processor time."""

import json
import math
import tempfile

from tests.bench.measure import cost, ours, print_table
from tests.bench.suite import ROOM_FLAGS
from tests.harness.commands import trax
from tests.harness.simtrax import MACHINES, find_simtrax, simtrax_command

INSTRUCTIONS = 150 * 10**6  # which take simtrax about half a minute
CORES = (8, 80)


def contention_table(chosen, flags, folder):
    rows = [_row(benchmark, flags, folder) for benchmark in chosen]
    heading = ["program", "seconds", "simtrax 2016", "times as fast", "2,560 threads / 256", "their MB"]
    print_table("trax-sim --native --cycles on 32 threads, with an empty cache", heading, rows)


def _row(benchmark, flags, folder):
    program = benchmark.build(folder / "program", *flags)
    scene = ROOM_FLAGS if benchmark.reference["scene"] else ()

    def command(width, height, *more):
        machine = ("--num-thread-procs", 32, *MACHINES[32], "--width", width, "--height", height)
        return ours("sim", program, "--native", "--cycles", "--no-png", *machine, *scene, *more)

    cost(command(32, 32, "--stats-json", "stats"), folder)
    per_pixel = json.loads((folder / "stats").read_text())["instructions"] / 32**2
    side = min(round(math.sqrt(INSTRUCTIONS / per_pixel)), 440)  # the most that main memory holds
    with tempfile.TemporaryDirectory() as cache:
        seconds = cost(["env", f"TRAX_CACHE={cache}", *command(side, side)], folder).seconds
    small_side = round(side / math.sqrt(10))
    small = cost(command(small_side, small_side, "--num-TMs", CORES[0]), folder)
    large = cost(command(side, side, "--num-TMs", CORES[1]), folder)
    scaling = [large.seconds / small.seconds, round(large.megabytes)]
    if not (binary := find_simtrax("2016")):
        return [benchmark.name, seconds, None, None, *scaling]
    trax("objcopy", "-O", "simtrax-2016", program, folder / "program.s").check()
    theirs = cost(simtrax_command(binary, (*scene, "--no-png"), side, side, threads=32), folder).seconds
    return [benchmark.name, seconds, theirs, theirs / seconds, *scaling]
