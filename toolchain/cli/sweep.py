"""trax-sweep: builds a program, and runs it on every combination of some designs."""

import argparse
import contextlib
import os
import sys
import time

from toolchain.cli.arguments import Parser
from toolchain.cli.common import note, run, warn
from toolchain.cli.simulator.designs import Designs
from toolchain.cli.simulator.flags import whole_number
from toolchain.support import files
from toolchain.support.diagnostics import ToolError
from toolchain.sweep.chart import chart
from toolchain.sweep.journal import Journal
from toolchain.sweep.plan import read_plan
from toolchain.sweep.run import Sweep
from toolchain.sweep.table import Row, csv_text
from toolchain.sweep.workers import Workers, dask_workers, local_workers

COMMAND = "trax-sweep"
_MAX_PROCESSES = 1024
_LOG_SECONDS = 5
_EXAMPLE = """\
trax-sweep designs.toml -o results
trax-sweep designs.toml -o results --dask tcp://127.0.0.1:8786"""


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _body, argv)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        COMMAND, "Run a program on many designs, and chart its cycles against their area.", _EXAMPLE
    )
    parser.add_argument("plan", metavar="FILE.toml", help="the program, and what to vary")
    parser.add_argument("-o", dest="folder", required=True, help="for results.csv and results.svg")
    where = parser.add_mutually_exclusive_group().add_argument
    where(
        "-j", type=whole_number(1, _MAX_PROCESSES), metavar="N", help="runs at a time (default: one a core)"
    )
    where("--dask", metavar="ADDRESS", help="run on the workers of this Dask scheduler")
    return parser.parse(arguments)


def _body(arguments: list[str]) -> int:
    options = _parse(arguments)
    plan = read_plan(options.plan)
    folder = os.path.abspath(options.folder)
    table_path, chart_path = (os.path.join(folder, name) for name in ("results.csv", "results.svg"))
    combinations = plan.combinations()
    with contextlib.chdir(os.path.dirname(options.plan) or "."):
        designs = Designs(COMMAND, plan)
        journal = Journal(os.path.join(folder, "runs"))
        for path in (table_path, chart_path):
            files.refuse_overwrite(path)
            files.check_writable(path)
        progress = _Progress(len(combinations))
        sweep = Sweep(journal, _workers(options, len(combinations)), progress.show)
        try:
            results = sweep.run(designs.jobs())
        finally:
            progress.clear()
    rows = list(map(Row.of, combinations, results))
    files.write_text(table_path, csv_text(rows))
    files.write_text(chart_path, chart(os.path.basename(options.plan), rows))
    failed = [row for row in rows if row.error]
    if failed:
        warn(
            COMMAND,
            f"{len(failed)} of {len(rows)} runs failed; the first ({failed[0].label}): {failed[0].error}",
        )
    kept = f", of which {sweep.reused} were kept from before" if sweep.reused else ""
    note(COMMAND, f"{os.path.join(options.folder, 'results.csv')} has {len(rows)} rows{kept}")
    if not all(result.is_repeatable for result in results):
        raise ToolError("some runs could not be made; the same command tries those again")
    return 0


def _workers(options: argparse.Namespace, runs: int) -> Workers:
    if options.dask is None:
        return local_workers(min(options.j or os.cpu_count() or 1, runs))
    if not options.dask:
        raise ToolError("--dask needs a scheduler's address")
    note(COMMAND, f"waiting for the workers of {options.dask}")
    return dask_workers(options.dask)


class _Progress:
    """One line on a terminal, and elsewhere a line now and then."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._started = time.monotonic()
        self._logged = self._started - _LOG_SECONDS
        self._is_terminal = sys.stderr.isatty()
        if self._is_terminal:
            self.show(0)

    def show(self, done: int) -> None:
        now = time.monotonic()
        line = f"{COMMAND}: {done} of {self._total} runs done in {now - self._started:.0f} s"
        if self._is_terminal:
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
        elif now - self._logged >= _LOG_SECONDS:
            self._logged = now
            print(line, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
