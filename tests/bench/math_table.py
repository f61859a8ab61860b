"""The maths functions' errors and cycles, on the simulator."""

from tests.bench.measure import print_table
from tests.harness.routines import Routines
from tests.libtrax.accuracy import ORDINARY, c_name, ordinary_rows, signature, worst_error

SAMPLES = {"f": 500, "d": 100}


def math_table(chosen, flags, folder):
    routines = Routines({c_name(name, kind): signature(name, kind) for name in ORDINARY for kind in "fd"})
    rows = []
    for name, (low, high) in ORDINARY.items():
        rows.append([name, f"{low} to {high}"])
        for kind, count in SAMPLES.items():
            cycles = routines.cycles(c_name(name, kind), ordinary_rows(name, kind, 40))
            rows[-1] += [f"{worst_error(routines, name, kind, count)[0]:.2f}", round(cycles)]
    heading = ["function", "timed on", "float ulp", "float cycles", "double ulp", "double cycles"]
    print_table("Maths functions: the worst error in a sample, and mean cycles", heading, rows)
