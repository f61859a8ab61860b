"""What the commands that run passes share: choosing them and watching them."""

import sys
from collections.abc import Sequence
from time import process_time

from toolchain.driver.pass_runner import Runner
from toolchain.support.diagnostics import ToolError
from toolchain.support.spelling import did_you_mean


def pass_names(lists: Sequence[str], also: Sequence[str] = ()) -> list[str]:
    """The names in some comma-separated lists, each of which must be a pass's or one of `also`."""
    names = [name for each in lists for name in each.split(",") if name]
    if names:
        from toolchain.driver.pipelines import all_passes

        known = [*all_passes(), *also]
        for name in names:
            if name not in known:
                raise ToolError(
                    f"unknown pass '{name}' (see 'trax-opt --list-passes'){did_you_mean(name, known)}"
                )
    return names


def make_runner(verify_each: bool, print_after: Sequence[str]) -> Runner:
    return Runner(verify_each, pass_names(print_after, also=["all"]), sys.stderr.write)


def print_time_report(runner: Runner) -> None:
    total = process_time()
    rows = {**runner.seconds, "(start-up and the rest)": total - sum(runner.seconds.values()), "total": total}
    print(f"{'step':28} {'seconds':>8} {'share':>6}", file=sys.stderr)
    for name, seconds in rows.items():
        print(f"{name:28} {seconds:8.3f} {seconds / total:6.1%}", file=sys.stderr)
