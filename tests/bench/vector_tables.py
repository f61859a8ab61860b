"""What -march=trax2016 gains, on simtrax 2016: for vectors, for `#pragma omp simd` and for scalar code."""

from tests.bench.code_tables import summarised
from tests.bench.measure import print_table
from tests.bench.suite import benchmarks, simd_loops
from tests.harness.simtrax import find_simtrax

THREADS = (1, 32)
MARCH = "-march=trax2016"


def cycles_of(benchmark, program, expected):
    """With each count of threads. A frame buffer other than the expected one stops the run."""
    rendering = benchmark.render(program)
    assert rendering.framebuffer == expected.framebuffer, f"{benchmark.name}: wrong frame buffer"
    runs = [benchmark.on_simtrax("2016", program, threads=count) for count in THREADS]
    assert all(run.pixels == benchmark.pixels(expected) for run in runs), f"{benchmark.name}: wrong picture"
    return [run.cycles for run in runs]


def row_of(benchmark, folder, flags, plain_flags):
    """Cycles with `flags` over cycles with `plain_flags`, or over those on record."""
    plain = benchmark.build(folder / "plain", *plain_flags)
    expected = benchmark.render(plain)
    assert "sha256" not in benchmark.reference or benchmark.is_exact(expected), benchmark.name
    recorded = [benchmark.reference.get(f"scalar_cycles_{count}") for count in THREADS]
    before = recorded if all(recorded) else cycles_of(benchmark, plain, expected)
    after = cycles_of(benchmark, benchmark.build(folder / "program", *flags), expected)
    return [benchmark.name, *(new / old for new, old in zip(after, before, strict=True))]


def trax2016_tables(chosen, flags, folder):
    if not find_simtrax("2016"):
        return print(f"\n{MARCH}: not measured, as SIMTRAX_2016 is not set")
    for title, programs, plain_flags in (
        ("Vector programs, over their recorded scalar cycles", benchmarks(listing="vectors"), flags),
        ("Loops, over their cycles without the pragma", simd_loops(), [*flags, MARCH, "-DSCALAR"]),
        ("Scalar programs, over the default machine's cycles", chosen, flags),
    ):
        rows = [row_of(each, folder, [*flags, MARCH], plain_flags) for each in programs]
        print_table(f"{MARCH}: {title}", ["program", "one thread", "32 threads"], summarised(rows))
