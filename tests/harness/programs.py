"""Builds programs as trax-cc does, with the verifier after every pass, and runs them on our simulator."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.harness.commands import trax
from toolchain.objects.image_file import read_image
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings
from toolchain.target.trax import ROWS

MAX_INSTRUCTIONS = 200_000_000


class Run(NamedTuple):
    status: int
    stdout: str
    stderr: str  # ends with the simulator's report, after a fault
    framebuffer: bytes
    instructions: int
    cycles: int | None


def build(files, *flags, verify=True):
    """Compile and link `{name: text}` to an Image. Headers may be among the files."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        sources = [name for name in files if not name.endswith((".h", ".hpp"))]
        flags += ("--verify-each",) if verify else ()
        trax("cc", *sources, *flags, "-o", "program", cwd=folder).check()
        return load_image(Path(folder, "program"))


def load_image(path):
    return read_image(Path(path).read_bytes(), str(path))


def missing_instructions(path, *flags):
    """Those in an image's disassembly that a machine with these `-m` flags lacks."""
    lacked = {{"-mno-barrel-shift": "barrel_shift", "-msoft-float": "hard_float"}[flag] for flag in flags}
    words = trax("objdump", "-d", path).check().stdout.split()
    return {row.name for row in ROWS if row.needs in lacked}.intersection(words)


def run_image(image, memory=None, **settings):
    """`settings` are the simulator's, such as `threads=32` or `cycles=True`."""
    outcome = simulate(image, Settings(**{"max_instructions": MAX_INSTRUCTIONS, **settings}), memory)
    fault = outcome.fault.render("trax-sim") if outcome.fault else ""
    stdout, stderr = (text.decode(errors="surrogateescape") for text in (outcome.stdout, outcome.stderr))
    return Run(
        outcome.status, stdout, stderr + fault, outcome.framebuffer, outcome.instructions, outcome.cycles
    )


def run_c(source, *flags, **settings):
    return run_image(build({"test.c": source}, *flags), **settings)


def run_ir(text, *flags, **settings):
    return run_image(build({"test.tir": text}, *flags), **settings)
