"""The tables about the libraries. Each takes the benchmarks, the compiler's flags and a scratch folder."""

from tests.bench.measure import print_table
from tests.harness.programs import missing_instructions
from tests.harness.routines import Routines
from tests.libtrax.accuracy import ORDINARY, c_name, ordinary_rows, signature, worst_error

SAMPLES = {"f": 500, "d": 100}
FEATURES = ("-mno-barrel-shift", "-msoft-float")


def maths_table(chosen, flags, folder):
    routines = Routines({c_name(name, kind): signature(name, kind) for name in ORDINARY for kind in "fd"})
    rows = []
    for name, (low, high) in ORDINARY.items():
        rows.append([name, f"{low} to {high}"])
        for kind, count in SAMPLES.items():
            cycles = routines.cycles(c_name(name, kind), ordinary_rows(name, kind, 40))
            rows[-1] += [f"{worst_error(routines, name, kind, count)[0]:.2f}", round(cycles)]
    heading = ["function", "timed on", "float ulp", "float cycles", "double ulp", "double cycles"]
    print_table("Maths functions: the worst error in a sample, and mean cycles", heading, rows)


def features_table(chosen, flags, folder):
    """A wrong picture, or an instruction that the machine would lack, stops the run."""
    rows = []
    for benchmark in chosen:
        usual = benchmark.render(benchmark.build(folder / "program", *flags))
        rows.append([benchmark.name])
        for feature in FEATURES:
            program = benchmark.build(folder / "program", *flags, feature)
            rendering = benchmark.render(program)
            assert benchmark.is_exact(rendering), f"{benchmark.name} {feature}: wrong frame buffer"
            assert not missing_instructions(program, feature), f"{benchmark.name} {feature}"
            rows[-1].append(rendering.instructions / usual.instructions)
    print_table("Instructions run, as a multiple of the whole machine's", ["program", *FEATURES], rows)
