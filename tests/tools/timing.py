"""Holds trax-sim --stats, on both engines, to the closing report of the simtrax that SIMTRAX_2016 names."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from tests.bench.suite import benchmarks, simd_loops
from tests.harness.closing_report import case_flags, differences, our_figures, price_flags, report_of_simtrax
from tests.harness.commands import ROOT, trax
from tests.harness.random_chips import random_case
from tests.harness.simtrax import CONFIGS, find_simtrax

RECORDED = ROOT / "tests" / "sim" / "random_chips.json"
RECORDED_SEEDS = 16
_NEED_TABLES = ("area_mm2.l1", "area_mm2.l2", "area_mm2.icaches", "area_mm2.total", "energy_nj", "watts")
_CONFIGS = [CONFIGS / f"{name}.config" for name in ("tm32", "single", "slow")]
_NARROW = ROOT / "tests" / "sim" / "probes_many" / "narrow.config"  # it has bandwidth for two L2s


def machine_shapes(count):
    """The first is the largest."""
    rng = random.Random(0)
    for number in range(count):
        choices = {
            "--num-l2s": (4, 2, 1, 1, 1),
            "--num-TMs": (8, 4, 3, 2, 1, 1),
            "--num-thread-procs": (32, 16, 8, 5, 2, 1),
            "--num-icaches": (2, 1, 4),
            "--num-icache-banks": (16, 1, 4),
        }
        shape = {flag: rng.choice(each) if number else each[0] for flag, each in choices.items()}
        configs = [*_CONFIGS, _NARROW] if shape["--num-l2s"] <= 2 else _CONFIGS
        shape["--config-file"] = configs[number % len(configs)]
        yield [word for pair in shape.items() for word in pair]


def programs():
    """Each benchmark, and its machine."""
    yield from ((each, "trax") for each in benchmarks())
    yield from ((each, "trax2016") for each in (*benchmarks(listing="vectors"), *simd_loops()))


class Checker:
    def __init__(self, binary, engines, folder):
        self.runs = self.failures = 0
        self._binary, self._engines, self._folder = binary, engines, folder

    def random_program(self, seed):
        flags = case_flags(random_case(seed), self._folder)
        self._compare(f"seed {seed}", flags, flags)

    def benchmark(self, benchmark, machine, shapes, side):
        folder = self._folder
        benchmark.build(folder / "program", "-O2", f"-march={machine}")
        trax("objcopy", "-O", "simtrax-2016", "program", "program.s", cwd=folder).check()
        size = ("--width", side, "--height", side)
        for shape in machine_shapes(shapes):
            trax("sim", *benchmark.memory_flags, *size, *shape, "--write-mem-file", cwd=folder).check()
            flags = ("--load-mem-file", "--mem-file", "memory.mem", *size, *shape)
            name = " ".join(map(str, (benchmark.name, *shape)))
            self._compare(name, ("--load-assembly", "program.s", *flags), ("program", *flags))

    def _compare(self, name, their_flags, our_flags):
        report = report_of_simtrax(self._binary, their_flags, self._folder)
        for engine in self._engines:
            flags = (*our_flags, *price_flags(self._binary), *(["--native"] if engine == "native" else []))
            figures = our_figures(flags, self._folder)
            found = differences(report, figures)
            is_alone = figures["instructions"] - figures["issued"] == 1
            if is_alone:  # then --cycles takes a shorter way
                found |= differences(
                    {"cycles": report["cycles"]}, our_figures(flags, self._folder, "--cycles")
                )
            self.runs += 1
            self.failures += bool(found)
            if found:
                print(f"{name}, {engine}: {found}", flush=True)


def record(binary, folder):
    lines = []
    for seed in range(RECORDED_SEEDS):
        report = report_of_simtrax(binary, case_flags(random_case(seed), folder), folder)
        kept = {path: value for path, value in report.items() if not path.startswith(_NEED_TABLES)}
        lines.append(json.dumps(kept))
    RECORDED.write_text("[\n" + ",\n".join(lines) + "\n]\n")


def main():
    parser = argparse.ArgumentParser(prog="make check-timing ARGS=", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=300, help="of random programs (default 300)")
    parser.add_argument("--shapes", type=int, default=30, help="for each benchmark (default 30)")
    parser.add_argument("--side", type=int, default=8, help="of the benchmarks' pictures (default 8)")
    parser.add_argument("--only", nargs="+", metavar="BENCHMARK")
    parser.add_argument("--engines", nargs="+", choices=("python", "native"), default=("python", "native"))
    parser.add_argument("--record", action="store_true", help="write simtrax's answers for the test suite")
    arguments = parser.parse_args()
    binary = find_simtrax("2016") or parser.error("SIMTRAX_2016 does not name a simtrax")
    with tempfile.TemporaryDirectory() as folder:
        if arguments.record:
            return record(binary, Path(folder))
        checker = Checker(binary, arguments.engines, Path(folder))
        for seed in range(arguments.first, arguments.first + arguments.count):
            checker.random_program(seed)
        for benchmark, machine in programs() if arguments.shapes else ():
            if not arguments.only or benchmark.name in arguments.only:
                checker.benchmark(benchmark, machine, arguments.shapes, arguments.side)
    print(f"{checker.runs - checker.failures} of {checker.runs} runs agree with simtrax")
    return int(checker.failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
