"""Runs every example and benchmark under the three checks at once, on 32 threads. All must be silent."""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.bench.suite import ROOM_FLAGS, benchmarks, corpus, example_sources, simd_loops
from tests.harness.commands import ROOT, trax
from tests.harness.programs import load_image
from toolchain.scene.layout import load_dump
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings
from toolchain.sim.translate.python.engine import PythonEngine

THREADS = 32
# The smallest pictures that have a share of the work for each thread: mostly a pixel.
USUAL_SIZE = (8, 4)
SIZES = {
    "raytracer": (497, 1), "maze": (32, 2), "sobel": (2, 32), "mandelbrot4": (16, 8), "packets4": (16, 8),
    "simd_mandelbrot": (16, 16), "simd_spheres": (16, 16),
}  # fmt: skip
SHALLOW = ("--ray-depth", 2)


class Program(NamedTuple):
    name: str
    build: list
    inputs: tuple


def programs():
    for folder in sorted(ROOT.glob("examples/*")):
        if sources := example_sources(folder.name):
            text = ("--data", ROOT / "docs" / "debugging.md")
            yield Program(
                folder.name, sources, text if folder.name == "wordcount" else (*ROOM_FLAGS, *SHALLOW)
            )
    vectors = [*benchmarks(listing="vectors"), *simd_loops()]
    for each in (*benchmarks(), *vectors, *corpus()):
        yield Program(each.name, [each.source, *["-march=trax2016"] * (each in vectors)], each.memory_flags)


def run(program, flags, folder):
    """Returns the finished simulation, and how many threads have stored in main memory."""
    width, height = SIZES.get(program.name, USUAL_SIZE)
    size = ("--width", width, "--height", height, "--num-thread-procs", THREADS)
    trax("sim", *program.inputs, *size, "--write-mem-file", "--mem-file", "dump", cwd=folder).check()
    trax("cc", "-g", *flags, *program.build, "-o", "program", cwd=folder).check()
    workers = set()

    def watching(chip, settings, watchers):
        checked = chip.step

        def step(thread):
            if (op := checked(thread)).row.writes == "main":
                workers.add(thread.number)
            return op

        return PythonEngine(chip, False, dict.fromkeys(watchers, step))

    settings = Settings(threads=THREADS, check_uninitialised=True, check_races=True, check_memory=True)
    memory = load_dump(str(folder / "dump"), settings.parameters)
    image = load_image(folder / "program")
    simulation = Simulation(image, settings, memory, Channels(len, len, print), make_engine=watching)
    simulation.run()
    return simulation, len(workers)


def main():
    parser = argparse.ArgumentParser(prog="make check-silence ARGS=", description=__doc__)
    parser.add_argument("names", nargs="*", help="of the programs; by default, all")
    parser.add_argument("--levels", nargs="+", default=["0", "2"], help="of optimisation")
    parser.add_argument("--flags", default="", help="more for the compiler, as in --flags=-march=trax2016")
    settings = parser.parse_args()
    failures = 0
    for program in programs():
        for level in settings.levels if program.name in (settings.names or [program.name]) else ():
            with tempfile.TemporaryDirectory() as scratch:
                simulation, workers = run(program, [f"-O{level}", *settings.flags.split()], Path(scratch))
            failures += bool(simulation.fault)
            outcome = simulation.fault.render("trax-sim") if simulation.fault else "silent"
            counts = f"{simulation.executed} instructions, {workers} threads stored"
            print(f"{program.name} -O{level}: {counts}: {outcome}", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
