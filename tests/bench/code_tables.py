"""The tables about generated code. Each takes the benchmarks, the compiler's flags and a scratch folder."""

import random
import statistics

from tests.bench.chart import ratio_chart
from tests.bench.measure import cost, ours, print_table
from tests.bench.suite import benchmarks, corpus, recorded_cycles
from tests.harness.commands import trax
from tests.harness.programs import load_image, run_c
from tests.harness.simtrax import CONFIGS, find_simtrax

OPERAND_PAIRS = 400


def counter():
    return "simtrax 2016" if find_simtrax("2016") else "trax-sim --cycles (SIMTRAX_2016 is not set)"


def one_thread(benchmark, program, *simtrax_flags, exact=True):
    """The cycles, on simtrax if it is there, and our own rendering. A wrong picture stops the run."""
    rendering = benchmark.render(program, cycles=True)
    assert not exact or benchmark.is_exact(rendering), f"{benchmark.name}: wrong frame buffer"
    if not find_simtrax("2016"):
        return rendering.cycles, rendering
    run = benchmark.on_simtrax("2016", program, *simtrax_flags)
    assert run.pixels == benchmark.pixels(rendering), f"{benchmark.name}: wrong picture on simtrax"
    return run.cycles, rendering


def against_peers(benchmark, cycles, *keys):
    if keys[0] not in benchmark.reference:
        return [None for _ in keys]
    return [cycles / peer if (peer := benchmark.peer(key)) else "not comparable" for key in keys]


def summarised(rows):
    """The rows, then the geometric mean and the worst of each column of ratios."""
    columns = [[value for value in column if isinstance(value, float)] for column in zip(*rows, strict=True)][
        1:
    ]
    summaries = {"geometric mean": statistics.geometric_mean, "worst": max}
    return [
        *rows,
        *([name, *(of(column) if column else "" for column in columns)] for name, of in summaries.items()),
    ]


def cycles_table(chosen, flags, folder):
    rows = []
    recorded = recorded_cycles()
    for benchmark in chosen:
        spent = cost(ours("cc", *flags, "-c", benchmark.source, "-o", "program.o"), folder)
        trax("ld", "program.o", "-o", "program", cwd=folder).check()
        cycles, rendering = one_thread(benchmark, folder / "program")
        # The record is from our own BVH, so it does not compare with a run on simtrax's.
        record = None if benchmark.dumps and benchmark.reference["scene"] else recorded.get(benchmark.name)
        rows.append(
            [
                *(benchmark.name, cycles, rendering.instructions),
                *against_peers(benchmark, cycles, "stock_cycles_1", "tuned_cycles_1"),
                *(record and rendering.cycles / record, rendering.cycles / cycles),
                *(f"{spent.seconds:.2f}", round(spent.megabytes)),
            ]
        )
    heading = ["program", "cycles", "instructions", "/ stock", "/ tuned", "/ recorded", "model / cycles"]
    print_table(f"One thread, on {counter()}", [*heading, "compile s", "peak MB"], summarised(rows))


def threads_table(chosen, flags, folder):
    if not find_simtrax("2016"):
        return print("\n32 threads: not measured, as SIMTRAX_2016 is not set")
    rows = []
    for benchmark in chosen:
        program = benchmark.build(folder / "program", *flags)
        rendering = benchmark.render(program)
        run = benchmark.on_simtrax("2016", program, threads=32)
        assert benchmark.is_exact(rendering) and run.pixels == benchmark.pixels(rendering), benchmark.name
        ratios = against_peers(benchmark, run.cycles, "stock_cycles_32", "tuned_cycles_32")
        rows.append([benchmark.name, run.cycles, *ratios])
    print_table("32 threads, on simtrax 2016", ["program", "cycles", "/ stock", "/ tuned"], summarised(rows))


def uneven_table(chosen, flags, folder):
    names = [benchmark.name for benchmark in chosen]
    rows = []
    for benchmark in (each for each in benchmarks(chosen[0].dumps, "uneven") if each.name in names):
        program = benchmark.build(folder / "program", *flags)
        cycles, rendering = one_thread(benchmark, program)
        size = f"{benchmark.reference['width']} by {benchmark.reference['height']}"
        rows.append([benchmark.name, size, cycles, *against_peers(benchmark, cycles, "tuned_cycles_1")])
        if find_simtrax("2016"):
            run = benchmark.on_simtrax("2016", program, threads=32)
            assert run.pixels == benchmark.pixels(rendering), benchmark.name
            rows[-1] += [run.cycles, *against_peers(benchmark, run.cycles, "tuned_cycles_32")]
        else:
            rows[-1] += [None, None]
    heading = ["program", "size", "one thread", "/ tuned", "32 threads", "/ tuned"]
    print_table(f"Sizes that are not powers of two, on {counter()}", heading, summarised(rows))


def corpus_table(chosen, flags, folder, held_out=False):
    rows = []
    for benchmark in (each for each in corpus() if each.reference["held_out"] == held_out):
        cycles, _ = one_thread(benchmark, benchmark.build(folder / "program", *flags))
        ratios = against_peers(benchmark, cycles, "stock_cycles_1", "tuned_cycles_1")
        rows.append([benchmark.name, cycles, *ratios])
    title = f"Programs that were {'not ' * held_out}tuned on, one thread, on {counter()}"
    print_table(title, ["program", "cycles", "/ stock", "/ tuned"], summarised(rows))


def tuning_table(chosen, flags, folder):
    if not find_simtrax("2016"):
        return print("\nTuning: not measured, as SIMTRAX_2016 is not set")
    rows = [[benchmark.name] for benchmark in chosen]
    for benchmark, row in zip(chosen, rows, strict=True):
        for config, threads in ((CONFIGS / "slow.config", 1), (CONFIGS / "tm32.config", 32)):
            plain = benchmark.build(folder / "plain", *flags)
            tuned = benchmark.build(folder / "tuned", *flags, f"-mtune={config}", f"-mtune-threads={threads}")
            before, after = (
                benchmark.on_simtrax("2016", each, "--config-file", config, threads=threads)
                for each in (plain, tuned)
            )
            assert before.pixels == after.pixels, f"{benchmark.name}: tuning changed the picture"
            row.append(after.cycles / before.cycles)
    heading = ["program", "slow.config", "tm32.config, 32 threads"]
    print_table("Tuned over untuned cycles, on simtrax 2016", heading, summarised(rows))


def chart(chosen, folder):
    rows = []
    for benchmark in (each for each in chosen if each.peer("tuned_cycles_1")):
        program = benchmark.build(folder / "program", "-O2")
        runs = {threads: benchmark.on_simtrax("2016", program, threads=threads) for threads in (1, 32)}
        rows.append(
            [benchmark.name, *(run.cycles / benchmark.peer(f"tuned_cycles_{n}") for n, run in runs.items())]
        )
    title = "Cycles on simtrax 2016, over tuned clang's (shorter is faster)"
    return ratio_chart(title, ("one thread", "32 threads"), summarised(rows)[:-1])


def registers_table(chosen, flags, folder):
    rows = [[benchmark.name] for benchmark in chosen]
    for benchmark, row in zip(chosen, rows, strict=True):
        for count in (36, 68):
            program = benchmark.build(folder / "program", *flags, f"-mnum-regs={count}")
            cycles, _ = one_thread(benchmark, program, "--num-regs", count)
            row += [cycles, *against_peers(benchmark, cycles, "tuned_cycles_1")]
    heading = ["program", "-mnum-regs=36", "/ tuned", "-mnum-regs=68", "/ tuned"]
    print_table(f"Fewer registers, on {counter()}", heading, summarised(rows))


def fast_math_table(chosen, flags, folder):
    rows = []
    for benchmark in chosen:
        strict, expected = one_thread(benchmark, benchmark.build(folder / "program", *flags))
        fast, got = one_thread(
            benchmark, benchmark.build(folder / "program", *flags, "-ffast-math"), exact=False
        )
        pairs = list(zip(benchmark.pixels(expected), benchmark.pixels(got), strict=True))
        changed = f"{sum(abs(a - b) > 1 for a, b in pairs) / len(pairs):.2%}"
        rows.append(
            [benchmark.name, fast, fast / strict, *against_peers(benchmark, fast, "tuned_cycles_1"), changed]
        )
    heading = ["program", "cycles", "/ strict", "/ tuned", "levels off by over 1"]
    print_table(f"-ffast-math, on {counter()}", heading, summarised(rows))


def size_table(chosen, flags, folder):
    rows = []
    for benchmark in chosen:
        programs = [
            benchmark.build(folder / "usual", *flags),
            benchmark.build(folder / "small", *flags, "-Os"),
        ]
        usual, small = (len(load_image(program).code) for program in programs)
        usual_cycles, small_cycles = (one_thread(benchmark, program)[0] for program in programs)
        rows.append([benchmark.name, usual, small, small / usual, small_cycles / usual_cycles])
    heading = ["program", " ".join(flags), "-Os", "size ratio", "cycles ratio"]
    print_table("Size in instructions", heading, summarised(rows))


def soft_float_table(chosen, flags, folder):
    rng = random.Random(1)
    operands = [
        rng.choice((-1, 1)) * rng.uniform(1, 2) * 2.0 ** rng.randint(-8, 8) for _ in range(2 * OPERAND_PAIRS)
    ]
    source = f"""
        #include <math.h>
        static volatile const double operands[] = {{ {", ".join(map(float.hex, operands))} }};
        static volatile double result;
        int main(void) {{
            for (int i = 0; i < {len(operands)}; i += 2) {{
                double a = operands[i], b = operands[i + 1];
                result = OPERATION;
            }}
        }}"""
    operations = {
        "none": "a",
        "add": "a + b",
        "multiply": "a * b",
        "divide": "a / b",
        "square root": "sqrt(fabs(a))",
    }
    cycles = {
        name: run_c(source, "-O2", "-w", f"-DOPERATION={text}", cycles=True).cycles
        for name, text in operations.items()
    }
    loop = cycles.pop("none")
    rows = [[name, round((total - loop) / OPERAND_PAIRS)] for name, total in cycles.items()]
    print_table(
        "Doubles from 1/256 to 512, of either sign, with the call", ["operation", "mean cycles"], rows
    )
