"""Checks that -g changes no code, and that with it the stages one by one give the driver's bytes."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.bench.suite import benchmarks, corpus, example_sources
from tests.harness.commands import ROOT
from tests.harness.debugger import differences_made_by_g
from tests.tools.debugger import CSMITH_FLAGS, write_csmith_program


def main():
    parser = argparse.ArgumentParser(prog="make check-same-code ARGS=", description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="of Csmith's programs")
    parser.add_argument("--first", type=int, default=1, help="the first seed; the other programs come with 1")
    parser.add_argument("--flags", default="-O2", help="as in --flags='-O3 -march=trax2016'")
    settings = parser.parse_args()
    flags, seeds = (
        [*settings.flags.split(), *CSMITH_FLAGS],
        range(settings.first, settings.first + settings.count),
    )
    vectors = benchmarks(listing="vectors") if "-march=trax2016" in flags else []
    programs = [[each.source] for each in (*benchmarks(), *vectors, *corpus())]
    programs += filter(None, (example_sources(each.name) for each in sorted(ROOT.glob("examples/*/"))))
    programs = [*programs * (settings.first == 1), *seeds]
    failures = 0
    for program in programs:
        with tempfile.TemporaryDirectory() as scratch:
            sources = [write_csmith_program(program, Path(scratch))] if program in seeds else program
            for difference in differences_made_by_g(sources, flags, Path(scratch)):
                failures += 1
                print(program, difference, flush=True)
    print(f"{len(programs)} programs, {failures} differences")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
