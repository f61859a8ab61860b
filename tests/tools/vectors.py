"""Compares random vector programs under -march=trax2016 with gcc, on trax-sim and on simtrax 2016.

`simd` tries loops under `#pragma omp simd`, and widens even those that do not pay.
"""

import argparse
import sys

from tests.harness import random_simd, random_vectors
from tests.harness.machine_code import values
from tests.harness.programs import build, run_image
from tests.harness.random_vectors import printed_with_gcc
from tests.harness.simtrax import find_simtrax, run_simtrax
from toolchain.opt.simd import costs

_GENERATORS = {"vectors": random_vectors, "simd": random_simd}
_IN_A_FILE = 5
_FLAGS = ("-O2", "-O2 -mnum-regs=36", "-O1", "-O2", "-O0", "-Os -mnum-regs=64", "-O3")


def disagreements(numbers, flags, verify=False, kind="vectors"):
    source = _GENERATORS[kind].source_of(numbers)
    expected = printed_with_gcc(source)
    image = build(
        {"test.c": source}, "-march=trax2016", "-Wl,--local-size=32768", *flags.split(), verify=verify
    )
    results = {"trax-sim": values(run_image(image).stdout)}
    if find_simtrax("2016"):
        results["simtrax"] = run_simtrax("2016", image).values
    return [
        f"{number} with {flags} on {simulator}"
        for simulator, printed in results.items()
        for index, number in enumerate(numbers)
        if printed[index : index + 1] != [expected[index]]
    ]


def main():
    parser = argparse.ArgumentParser(prog="make check-vectors ARGS=", description=__doc__)
    parser.add_argument("kind", nargs="?", choices=_GENERATORS, default="vectors")
    parser.add_argument("first", nargs="?", type=int, default=0, help="the first seed")
    parser.add_argument("count", nargs="?", type=int, default=1000)
    settings = parser.parse_args()
    kind, first, count = settings.kind, settings.first, settings.count
    costs.check = lambda divergence: None
    failures = 0
    for start in range(first, first + count, _IN_A_FILE):
        flags = _FLAGS[start // _IN_A_FILE % len(_FLAGS)]
        try:
            wrong = disagreements(range(start, start + _IN_A_FILE), flags, kind=kind)
        except AssertionError as error:
            wrong = [f"{start} and on, with {flags}: {str(error)[-400:]}"]
        failures += len(wrong)
        print(*wrong, sep="\n", end="\n" * bool(wrong), flush=True)
    print(f"{count} programs, {failures} failures")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
