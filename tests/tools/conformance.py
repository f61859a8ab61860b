"""Runs c-testsuite and GCC's torture tests, and prints each failure and the scores."""

import argparse
import fnmatch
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
FOLDERS = {
    "c-testsuite": "tests/single-exec",
    "torture": "SingleSource/Regression/C/gcc-c-torture/execute",
}


class Case(NamedTuple):
    suite: str
    path: Path
    flags: str
    max_instructions: int


def find_tests(suites, suite):
    """A suite's checkout may be the folder itself, or any folder in it."""
    folders = [top / FOLDERS[suite] for top in (suites, *sorted(suites.iterdir()))]
    folder = next(filter(Path.is_dir, folders), None)
    if folder is None:
        print(f"{suite}: not found; no folder in {suites} holds {FOLDERS[suite]}")
        return []
    if suite == "c-testsuite":
        return sorted(folder.glob("*.c"))
    return [folder / name for name in Path(__file__).with_name("gcc-torture.txt").read_text().split()]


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
    if case.suite == "c-testsuite" and run.stdout + run.stderr != Path(f"{case.path}.expected").read_text():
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
    parser = argparse.ArgumentParser(prog="make conformance SUITES=folder ARGS=", description=__doc__)
    parser.add_argument("suites", type=Path, help="the folder that holds c-testsuite and llvm-test-suite")
    parser.add_argument("names", nargs="*", help="run only these tests, or patterns such as '2000*'")
    parser.add_argument("--suite", choices=FOLDERS, help="run one suite")
    parser.add_argument(
        "--flags", action="append", help="as --flags='-O2 -flto'; may repeat (default: -O0, -O2)"
    )
    parser.add_argument("--failures", type=Path, help="write the names of the tests that fail to this file")
    parser.add_argument("--max-instructions", type=int, default=3_000_000_000)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_intermixed_args()
    if not arguments.suites.is_dir():
        parser.error(f"{arguments.suites} is not a folder")
    return arguments


def main():
    arguments = parse_arguments()
    patterns = [name.removesuffix(".c") for name in arguments.names] or ["*"]
    cases = [
        Case(suite, path, flags, arguments.max_instructions)
        for suite in ([arguments.suite] if arguments.suite else FOLDERS)
        for path in find_tests(arguments.suites.resolve(), suite)
        for flags in arguments.flags or ("-O0", "-O2")
        if any(fnmatch.fnmatchcase(path.stem, pattern) for pattern in patterns)
    ]
    scores, failed = {}, {}
    with multiprocessing.Pool(arguments.jobs) as pool:
        for case, reason in pool.imap_unordered(judge, cases):
            scores.setdefault(f"{case.suite} {case.flags}", []).append(reason is None)
            if reason:
                failed[case.path.stem] = None
                print(f"{case.suite} {case.path.name} {case.flags}: {reason}", flush=True)
    for name, results in sorted(scores.items()):
        print(f"{name}: {sum(results)} of {len(results)}")
    if arguments.failures:
        arguments.failures.write_text("".join(f"{name}\n" for name in sorted(failed)))
    return 0 if cases else 1


if __name__ == "__main__":
    sys.exit(main())
