"""Runs generated programs of several threads at every level, and reports any result that is not allowed."""

import argparse
import sys

from tests.harness.machine_code import values
from tests.harness.programs import build, run_image
from tests.harness.random_threads import random_program
from tests.harness.simtrax import run_simtrax

LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os", "-O2 -flto")
MAX_INSTRUCTIONS = 20_000_000


def fault_in(program, level, on_simtrax=False):
    """What went wrong, if anything. A wait that never ends meets the limit on instructions."""
    image = build(program.files, *level.split(), verify=False)
    run = run_image(image, threads=program.threads, max_instructions=MAX_INSTRUCTIONS)
    if run.status:
        return run.stderr.strip()
    counts = values(run.stdout)
    if on_simtrax and not any(counts):
        counts = run_simtrax("2016", image, threads=program.threads).values
    return None if counts == [0] * program.threads else f"the threads counted {counts} forbidden results"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--level", action="append", help="as in --level=-O2; by default, all")
    parser.add_argument("--c++", dest="cxx", action="store_true", help="through clang")
    parser.add_argument("--simtrax", action="store_true", help="also on the simtrax that SIMTRAX_2016 names")
    settings = parser.parse_args()
    failures = 0
    for seed in range(settings.seed, settings.seed + settings.count):
        program = random_program(seed, settings.cxx)
        for level in settings.level or LEVELS:
            if fault := fault_in(program, level, settings.simtrax):
                print(f"seed {seed} at {level}: {fault}", flush=True)
                failures += 1
    print(f"{settings.count} programs, {failures} failed runs")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
