"""Measures the generated code and the tools, and prints the tables of the manual's performance page."""

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

from tests.bench import (
    code_tables,
    debugging_tables,
    library_tables,
    machine_table,
    native_table,
    simulator_tables,
    speed_tables,
    vector_tables,
)
from tests.bench.suite import RECORDED_CYCLES, benchmarks, corpus
from tests.harness.simtrax import find_simtrax

TABLES = {
    "cycles": code_tables.cycles_table,
    "threads": code_tables.threads_table,
    "uneven": code_tables.uneven_table,
    "corpus": code_tables.corpus_table,
    "held-out": partial(code_tables.corpus_table, held_out=True),
    "tuning": code_tables.tuning_table,
    "trax2016": vector_tables.trax2016_tables,
    "registers": code_tables.registers_table,
    "fast-math": code_tables.fast_math_table,
    "size": code_tables.size_table,
    "soft-float": code_tables.soft_float_table,
    "features": library_tables.features_table,
    "maths": library_tables.maths_table,
    "compile": speed_tables.compile_table,
    "scaling": speed_tables.scaling_table,
    "large": speed_tables.large_table,
    "link": speed_tables.link_table,
    "simulator": simulator_tables.simulator_table,
    "native": native_table.native_table,
    "contention": simulator_tables.contention_table,
    "checks": debugging_tables.checks_table,
    "debugger": debugging_tables.debugger_table,
    "machines": machine_table.machine_table,
    "scene": speed_tables.scene_table,
}


def record(folder):
    cycles = {}
    for benchmark in benchmarks() + corpus():
        rendering = benchmark.render(benchmark.build(folder / "program", "-O2"), cycles=True)
        assert benchmark.is_exact(rendering), f"{benchmark.name}: wrong frame buffer"
        cycles[benchmark.name] = rendering.cycles
    RECORDED_CYCLES.write_text(json.dumps(cycles, indent=2) + "\n")


def main():
    programs = [benchmark.name for benchmark in benchmarks()]
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument(
        "names", nargs="*", help=f"tables ({', '.join(TABLES)}) and programs ({', '.join(programs)})"
    )
    parser.add_argument(
        "--dumps", type=Path, help="a folder of simtrax's memory dumps, named as in reference.json"
    )
    parser.add_argument(
        "--flags", default="-O2", help="the compiler's, as --flags='-O3 -flto' (default: -O2)"
    )
    parser.add_argument(
        "--record", action="store_true", help="record the cycles that the tests hold programs to"
    )
    parser.add_argument("--chart", type=Path, help="draw the cycles in this SVG file; needs SIMTRAX_2016")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.names if name not in (*TABLES, *programs)]:
        parser.error(f"no table or program is called '{unknown[0]}'")

    if arguments.chart and not find_simtrax("2016"):
        parser.error("--chart needs SIMTRAX_2016")

    everything = benchmarks(arguments.dumps and arguments.dumps.resolve())
    chosen = [each for each in everything if each.name in arguments.names] or everything
    with tempfile.TemporaryDirectory() as folder:
        if arguments.record:
            return record(Path(folder))
        if arguments.chart:
            return arguments.chart.write_text(code_tables.chart(chosen, Path(folder)))
        for name in [name for name in arguments.names if name in TABLES] or TABLES:
            TABLES[name](chosen, arguments.flags.split(), Path(folder))


if __name__ == "__main__":
    main()
