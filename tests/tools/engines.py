"""Holds trax-sim --native to the Python engine, on the benchmarks, the examples and random machine code."""

import argparse
import tempfile
from pathlib import Path

import pytest

from tests.bench.suite import ROOM, benchmarks
from tests.harness.commands import ROOT, trax
from tests.harness.engines import agreed, compile_eagerly
from tests.harness.programs import load_image
from tests.harness.random_code import random_image
from toolchain.scene.load import load_scene


def check(image, scene, thread_counts, **settings):
    for threads in thread_counts:
        agreed(image, scene, threads=threads, **settings)
        agreed(image, scene, threads=threads, profile=True, heat_map=True, **settings)


def check_programs(folder):
    programs = {benchmark.name: [benchmark.source] for benchmark in benchmarks()}
    for example in sorted((ROOT / "examples").iterdir()):
        if (example / "Makefile").exists():
            programs[example.name] = sorted([*example.glob("*.c"), *example.glob("*.cc")])
    scene = load_scene(f"{ROOM}.obj", f"{ROOM}.view", f"{ROOM}.light", print)
    for name, sources in programs.items():
        command = "c++" if sources[0].suffix == ".cc" else "cc"
        trax(command, "-O2", "-g", *sources, "-o", folder / name).check()
        check(load_image(folder / name), scene, (1, 32), width=8, height=8)
        print(f"{name} agrees", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="make check-engines ARGS=", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="of random programs (default 1000)")
    parser.add_argument("--only-random", action="store_true", help="leave out the benchmarks and examples")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as monkeypatch:
        compile_eagerly(monkeypatch)
        if not arguments.only_random:
            check_programs(Path(folder))
        monkeypatch.setenv("TRAX_CACHE", folder)
        for seed in range(arguments.first, arguments.first + arguments.count):
            try:
                check(random_image(seed, trips=12), None, [1 + seed % 2])
            except AssertionError as error:
                raise SystemExit(f"seed {seed}: {error}") from None
    print(f"{arguments.count} random programs agree")


if __name__ == "__main__":
    main()
