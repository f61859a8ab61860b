"""Compares generated C with `gcc -m32`, or random IR with the evaluator, and keeps those that differ.

A seed decides both the program and its flags, so `--seed N --count 1` repeats a failure.
"""

import argparse
import collections
import itertools
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.harness import random_loops
from tests.harness.clang import llvm_text
from tests.harness.host import run_on_host
from tests.harness.programs import load_image, run_image
from tests.harness.random_ir import printed_by_evaluator, printed_in, random_module
from tests.tools.conformance import Case, TookTooLong, build, first_error
from toolchain.ir.module import Options
from toolchain.ir.printer import print_module

LEVELS = ("-O0", "-O1", "-O2", "-O2", "-O3", "-Os", "-O2 -flto")
OPTIMISED = ("-O2", "-O3", "-Os", "-O2 -flto")
FEATURES = ("-mno-barrel-shift", "-msoft-float", "-mnum-regs=36")
SMALL_PROGRAMS = "--max-funcs 4 --max-block-depth 3 --max-array-dim 2 --max-array-len-per-dim 5"
# Each of these is given to some programs, since leaving a feature out makes the others denser.
VARIATIONS = ("--no-volatiles", "--no-pointers", "--no-structs --no-unions", "--inline-function")
NATIVE_SECONDS = 0.05  # Csmith does not promise that a program ends
MAX_INSTRUCTIONS = 2_000_000_000
SKIPPED = "skipped"


class Trial(NamedTuple):
    seed: int
    flags: str
    settings: argparse.Namespace


def choose_flags(seed, levels):
    rng = random.Random(seed)
    return " ".join([levels[seed % len(levels)], *(flag for flag in FEATURES if rng.random() < 0.25)])


def execute(command, folder, **options):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)


def csmith_program(trial, folder):
    """The file to compile and what it should print, or None if it runs too long natively."""
    rng = random.Random(f"csmith {trial.seed}")
    options = " ".join([trial.settings.csmith_options, *(each for each in VARIATIONS if rng.random() < 0.25)])
    generate = ["csmith", "--seed", str(trial.seed), "--no-argc", "--no-hash-value-printf", *options.split()]
    source, headers = folder / "program.c", f"-I{trial.settings.headers}"
    source.write_text(execute(generate, folder, check=True).stdout)
    gcc = ["gcc", "-m32", "-malign-double", "-w", "-fwrapv", headers, source.name, "-o", "native"]
    execute(gcc, folder, check=True)
    native = execute(
        ["./native"], folder, preexec_fn=lambda: signal.setitimer(signal.ITIMER_VIRTUAL, NATIVE_SECONDS)
    )
    if native.returncode:
        return None
    if not trial.settings.clang:
        return source, native.stdout
    text = llvm_text(trial.settings.clang, source, folder / "program.ll", trial.flags.split()[0], headers)
    return text, native.stdout


def loop_program(trial, folder):
    source = folder / "program.c"
    source.write_text(text := random_loops.random_program(trial.seed))
    if clang := trial.settings.clang:
        source = llvm_text(clang, source, folder / "program.ll", trial.flags.split()[0], "-fwrapv")
    return source, run_on_host("gcc", text)


def ir_program(trial, folder):
    module = random_module(trial.seed, Options())
    (folder / "program.tir").write_text(print_module(module))
    return folder / "program.tir", printed_by_evaluator(module)


def generator_for(trial):
    if trial.settings.ir:
        return ir_program
    takes_loops = trial.settings.only == "loops" or (not trial.settings.only and trial.seed % 5 == 0)
    return loop_program if takes_loops else csmith_program


def failure(trial, source, expected):
    """Why the program fails, or None."""
    image = source.with_name("image")
    try:
        built = build(Case(source, f"{trial.flags} -I{trial.settings.headers}", MAX_INSTRUCTIONS), image)
        if built.status:
            return f"not compiled: {first_error(built.stderr)}"
        run = run_image(load_image(image), max_instructions=MAX_INSTRUCTIONS)
    except (Exception, TookTooLong) as error:
        return f"crashed: {error!r}"[:200]
    if run.status:
        return f"status {run.status}: {first_error(run.stderr)}"
    return (
        None if (printed_in(run.stdout) if trial.settings.ir else run.stdout) == expected else "wrong output"
    )


def judge(trial):
    with tempfile.TemporaryDirectory() as scratch:
        program = generator_for(trial)(trial, Path(scratch))
        if program is None:
            return trial, SKIPPED
        source, expected = program
        reason = failure(trial, source, expected)
        if reason:
            kept = trial.settings.keep / str(trial.seed)
            kept.mkdir(parents=True, exist_ok=True)
            for path in source.parent.glob("program.*"):
                shutil.copy(path, kept)
            (kept / "report.txt").write_text(f"flags: {trial.flags}\n{reason}\nexpected: {expected}\n")
        return trial, reason


def outcomes(settings):
    """In the order of the seeds, with only a few trials started ahead."""
    levels = OPTIMISED if settings.optimised else LEVELS
    seeds = itertools.count(settings.seed)
    trials = (Trial(seed, settings.flags or choose_flags(seed, levels), settings) for seed in seeds)
    with multiprocessing.Pool(settings.jobs) as pool:
        running = collections.deque()
        for trial in trials:
            running.append(pool.apply_async(judge, [trial]))
            if len(running) >= 2 * settings.jobs - 1:
                yield running.popleft().get()


def parse_arguments():
    parser = argparse.ArgumentParser(prog="make fuzz ARGS=", description=__doc__)
    parser.add_argument("--count", type=int, help="stop after this many programs (default: 500)")
    parser.add_argument("--minutes", type=float, help="stop after this long")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--flags", help="as --flags='-O2 -flto', for every program (default: a spread)")
    parser.add_argument("--optimised", action="store_true", help=f"spread over {', '.join(OPTIMISED)} alone")
    route = parser.add_mutually_exclusive_group()
    route.add_argument(
        "--clang", nargs="?", const="clang", help="compile through this clang and the LLVM reader"
    )
    route.add_argument("--ir", action="store_true", help="try random IR instead of C")
    parser.add_argument(
        "--only", choices=("csmith", "loops"), help="default: every fifth C program is of loops over arrays"
    )
    parser.add_argument("--csmith-options", default=SMALL_PROGRAMS, help="default: %(default)s")
    parser.add_argument("--headers", type=Path, default="/usr/include/csmith", help="where csmith.h is")
    parser.add_argument("--keep", type=Path, default="build/fuzz", help="the folder for what fails")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    settings = parser.parse_args()
    settings.headers = settings.headers.resolve()
    settings.count = settings.count or (sys.maxsize if settings.minutes else 500)
    needs_csmith = not settings.ir and settings.only != "loops"
    for program in (needs_csmith and "csmith", not settings.ir and "gcc", settings.clang):
        if program and not shutil.which(program):
            parser.error(f"needs {program}")
    if needs_csmith and not (settings.headers / "csmith.h").exists():
        parser.error(f"{settings.headers} does not hold csmith.h")
    return settings


def main():
    settings = parse_arguments()
    deadline = time.monotonic() + 60 * (settings.minutes or float("inf"))
    agreed = failed = skipped = 0
    try:
        for trial, reason in outcomes(settings):
            if reason == SKIPPED:
                skipped += 1
            elif reason:
                failed += 1
                print(f"{settings.keep / str(trial.seed)} {trial.flags}: {reason}", flush=True)
            elif (agreed := agreed + 1) % 50 == 0:
                print(f"{agreed} agree, up to seed {trial.seed}", flush=True)
            if agreed + failed >= settings.count or time.monotonic() > deadline:
                break
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {' '.join(error.cmd)} failed:\n{error.stderr}")
    except KeyboardInterrupt:
        pass
    print(f"{agreed} of {agreed + failed} agree; {skipped} more did not end natively")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
