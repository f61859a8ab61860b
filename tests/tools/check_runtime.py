"""Runs each runtime routine on the simulator, on every pair of edge cases and on many seeded operands."""

import argparse
import sys

from tests.harness.routines import Routines
from tests.runtime.oracle import SIGNATURES, mistakes


def main():
    parser = argparse.ArgumentParser(prog="make check-runtime ARGS=", description=__doc__)
    parser.add_argument("--count", type=int, default=100_000, help="random operands for each routine")
    parser.add_argument("--flags", default="", help="the compiler's, as --flags=-msoft-float")
    arguments = parser.parse_args()
    routines = Routines(SIGNATURES, *arguments.flags.split())
    total = 0
    for name in SIGNATURES:
        found = mistakes(routines, name, arguments.count)
        print(f"{name}: {len(found)} wrong", *found[:5], sep="\n  ", flush=True)
        total += len(found)
    print(f"{len(SIGNATURES)} routines, {total} wrong results")
    return total != 0


if __name__ == "__main__":
    sys.exit(main())
