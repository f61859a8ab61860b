"""Runs a folder of self-checking C programs, and prints each failure and the scores.

A program passes if it exits with 0 and, where NAME.c.expected lies beside it, prints just that.
"""

import argparse
import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.harness.commands import trax
from tests.harness.programs import load_image, run_image

LOCAL_SIZE = 1 << 24
COMPILE_SECONDS = 300


class Case(NamedTuple):
    path: Path
    flags: str
    max_instructions: int


def find_programs(folder, patterns):
    """A name that matches nothing is kept, so that it counts as a failure."""
    paths = []
    for pattern in patterns or ["*"]:
        name = pattern.removesuffix(".c") + ".c"
        paths += sorted(folder.glob(name)) or [folder / name]
    return list(dict.fromkeys(paths))


def first_error(text):
    return next((line for line in text.splitlines() if "error" in line), text.strip())[-200:]


class TookTooLong(BaseException):
    """Not an Exception, which the command would report as its own."""


def give_up(*_):
    raise TookTooLong


def build(case, output):
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, COMPILE_SECONDS)
    try:
        flags = ["-w", *case.flags.split(), f"-Wl,--local-size={LOCAL_SIZE}"]
        return trax("cc", *flags, case.path.name, "-o", output, cwd=case.path.parent)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def failure(case):
    """Why a test fails, or None."""
    with tempfile.TemporaryDirectory() as scratch:
        built = build(case, Path(scratch, "test"))
        if built.status:
            return f"{'refused' if built.status == 1 else 'CRASHED'}: {first_error(built.stderr)}"
        run = run_image(load_image(Path(scratch, "test")), max_instructions=case.max_instructions)
    if run.instructions >= case.max_instructions:
        return f"UNFINISHED after {case.max_instructions} instructions"
    if run.status:
        return f"WRONG: status {run.status} {first_error(run.stderr)}"
    expected = Path(f"{case.path}.expected")
    if expected.exists() and run.stdout + run.stderr != expected.read_text():
        return "WRONG: the output differs"
    return None


def judge(case):
    try:
        return case, failure(case)
    except TookTooLong:
        return case, f"UNFINISHED after compiling for {COMPILE_SECONDS} s"
    except Exception as error:
        return case, f"CRASHED: {error!r}"[:200]


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="make conformance FOLDER=folder ARGS=", description=__doc__, fromfile_prefix_chars="@"
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="run only these: names, patterns, or @FILE with one a line")
    parser.add_argument(
        "--flags", action="append", help="as --flags='-O2 -flto'; may repeat (default: -O0, -O2)"
    )
    parser.add_argument("--failures", type=Path, help="write the names of the tests that fail to this file")
    parser.add_argument("--max-instructions", type=int, default=3_000_000_000)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_intermixed_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    return arguments


def main():
    arguments = parse_arguments()
    cases = [
        Case(path, flags, arguments.max_instructions)
        for path in find_programs(arguments.folder.resolve(), arguments.names)
        for flags in arguments.flags or ("-O0", "-O2")
    ]
    scores, failed = {}, {}
    with multiprocessing.Pool(arguments.jobs) as pool:
        for case, reason in pool.imap_unordered(judge, cases):
            scores.setdefault(case.flags, []).append(reason is None)
            if reason:
                failed[case.path.stem] = None
                print(f"{case.path.name} {case.flags}: {reason}", flush=True)
    for name, results in sorted(scores.items()):
        print(f"{name}: {sum(results)} of {len(results)}")
    if arguments.failures:
        arguments.failures.write_text("".join(f"{name}\n" for name in sorted(failed)))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
