"""The benchmark programs, and how to build one and run it on each simulator.

reference.json gives each program's size and the SHA-256 of the frame buffer that gcc's build of it makes. For
eight of them it also has the cycles of clang 14 for MIPS on simtrax 2016, with stock and with tuned options.
uneven.json has the same for those eight at sizes that are not powers of two, and corpus.json for programs of
many kinds, of which some draw nothing and check their own results. Nobody tunes on those that are `held_out`.
"""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.harness.commands import ROOT, trax
from tests.harness.pictures import framebuffer_pixels
from tests.harness.programs import load_image
from tests.harness.simtrax import CONFIGS, run_simtrax

FOLDER = Path(__file__).parent
RECORDED_CYCLES = FOLDER / "recorded_cycles.json"
ROOM = ROOT / "examples" / "scenes" / "room"
ROOM_FLAGS = ("--model", f"{ROOM}.obj", "--view-file", f"{ROOM}.view", "--light-file", f"{ROOM}.light")


class Rendering(NamedTuple):
    framebuffer: bytes
    instructions: int
    cycles: int | None


class Benchmark(NamedTuple):
    name: str
    reference: dict
    dumps: Path | None = None  # simtrax's own memory, without which a BVH is not the one that the peer walked

    @property
    def source(self):
        return FOLDER / self.reference.get("source", f"programs/{self.name}.c")

    @property
    def memory_flags(self):
        if self.dumps and "memory" in self.reference:
            return ("--load-mem-file", "--mem-file", self.dumps / self.reference["memory"])
        return ROOM_FLAGS if self.reference["scene"] else ()

    def peer(self, key):
        """One of clang's figures, if there is one to compare with."""
        return self.reference.get(key) if self.dumps or not self.reference["scene"] else None

    def build(self, program, *flags):
        trax("cc", *flags, self.source, "-o", program).check()
        return program

    def render(self, program, threads=1, cycles=False):
        with tempfile.TemporaryDirectory() as folder:
            trax(
                *("sim", program, *self.memory_flags, "--config-file", CONFIGS / "single.config"),
                *("--width", self.reference["width"], "--height", self.reference["height"]),
                *("--num-thread-procs", threads, *(["--cycles"] if cycles else [])),
                *("--dump-framebuffer", "frame", "--stats-json", "stats", "--max-instructions", 10**9),
                cwd=folder,
            ).check()
            stats = json.loads(Path(folder, "stats").read_text())
            return Rendering(Path(folder, "frame").read_bytes(), stats["instructions"], stats.get("cycles"))

    def is_exact(self, rendering):
        return hashlib.sha256(rendering.framebuffer).hexdigest() == self.reference["sha256"]

    def on_simtrax(self, generation, program, *flags, **machine):
        size = {key: self.reference[key] for key in ("width", "height")}
        return run_simtrax(generation, load_image(program), *self.memory_flags, *flags, **size, **machine)

    def pixels(self, rendering):
        return framebuffer_pixels(rendering.framebuffer, self.reference["width"])


def benchmarks(dumps=None, listing="reference"):
    references = json.loads((FOLDER / f"{listing}.json").read_text())
    return [Benchmark(name, reference, dumps) for name, reference in references.items()]


def simd_loops():
    size = {"width": 32, "height": 32, "scene": False}
    return [Benchmark(name, size) for name in ("simd_mandelbrot", "simd_spheres")]


def corpus():
    return benchmarks(listing="corpus")


def recorded_cycles():
    """Modelled cycles at -O2 on one thread, in the memory that trax-sim lays out."""
    return json.loads(RECORDED_CYCLES.read_text())


def example_sources(name):
    return sorted(each for each in (ROOT / "examples" / name).iterdir() if each.suffix in (".c", ".cc"))
