"""The processor time and peak memory of a command, and printing tables."""

import subprocess
import sys
from typing import NamedTuple

from tests.harness.commands import ROOT, entry_points

# A child's peak memory starts at its parent's size, so a small process stands between.
STOPWATCH = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command, cwd, repeats=1):
    """The least of some runs."""
    costs = []
    for _ in range(repeats):
        stopwatch = [sys.executable, "-S", "-c", STOPWATCH, *map(str, command)]
        done = subprocess.run(stopwatch, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, f"{command} failed:\n{done.stderr}"
        costs.append(Cost(*map(float, done.stdout.split())))
    return min(costs)


def ours(name, *arguments):
    """The command line that runs this checkout's `trax-NAME`."""
    module = entry_points()[f"trax-{name}"]
    script = f"import sys; sys.path.insert(0, {str(ROOT)!r}); from {module} import main; sys.exit(main())"
    return [sys.executable, "-c", script, *arguments]


def print_table(title, heading, rows):
    """In Markdown. A float has three decimals, and None is a dash."""
    lines = [heading, *([_cell(value) for value in row] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print(f"\n{title}\n")
    for first, *rest in lines:
        print(f"| {first:{widths[0]}} | {' | '.join(map(str.rjust, rest, widths[1:]))} |", flush=True)


def _cell(value):
    match value:
        case None:
            return "-"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3f}"
    return value
