"""Checks that -g changes no code, and that with it the stages one by one give the driver's bytes."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.bench.suite import benchmarks, corpus
from tests.harness.commands import ROOT
from tests.harness.debugger import differences_made_by_g
from tests.tools.debugger import CSMITH_FLAGS, write_csmith_program


def main():
    parser = argparse.ArgumentParser(prog="make check-same-code ARGS=", description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="of Csmith's programs")
    parser.add_argument("--first", type=int, default=1, help="the first seed; the other programs come with 1")
    parser.add_argument("--flags", default="-O2", help="as in --flags='-O3 -march=trax2016'")
    settings = parser.parse_args()
    sources = [each.source for each in (*benchmarks(), *corpus())] + sorted(ROOT.glob("examples/*/*.c*"))
    sources = [each for each in sources if each.suffix in (".c", ".cc") and settings.first == 1]
    failures = 0
    for program in [*sources, *range(settings.first, settings.first + settings.count)]:
        with tempfile.TemporaryDirectory() as scratch:
            is_seed = isinstance(program, int)
            source = write_csmith_program(program, Path(scratch)) if is_seed else program
            flags = [*settings.flags.split(), *CSMITH_FLAGS]
            for difference in differences_made_by_g(source, flags, Path(scratch)):
                failures += 1
                print(program, difference, flush=True)
    print(f"{len(sources) + settings.count} files, {failures} differences")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
