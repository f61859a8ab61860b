"""What the commands that run passes share: choosing them and watching them."""

import sys
from collections.abc import Sequence
from time import process_time

from toolchain.driver.pass_runner import Runner
from toolchain.support.diagnostics import ToolError
from toolchain.support.spelling import did_you_mean


def pass_names(lists: Sequence[str], to_watch: bool = False) -> list[str]:
    """The names in some comma-separated lists. The backend's passes, and "all", can only be watched."""
    names = [name for each in lists for name in each.split(",") if name]
    if names:
        from toolchain.driver.pipelines import all_passes, backend_passes

        runnable = all_passes()
        known = [*runnable, *backend_passes(), *["all"] * to_watch]
        for name in names:
            if name not in known:
                hint = did_you_mean(name, known)
                raise ToolError(f"unknown pass '{name}' (see 'trax-opt --list-passes'){hint}")
            if name not in runnable and not to_watch:
                raise ToolError(f"'{name}' is a pass of the backend; use 'trax-llc --print-after={name}'")
    return names


def make_runner(verify_each: bool, print_after: Sequence[str]) -> Runner:
    return Runner(verify_each, pass_names(print_after, to_watch=True), sys.stderr.write)


def print_time_report(runner: Runner) -> None:
    total = process_time()
    rows = {**runner.seconds, "(start-up and the rest)": total - sum(runner.seconds.values()), "total": total}
    print(f"{'step':28} {'seconds':>8} {'share':>6}", file=sys.stderr)
    for name, seconds in rows.items():
        print(f"{name:28} {seconds:8.3f} {seconds / total:6.1%}", file=sys.stderr)
