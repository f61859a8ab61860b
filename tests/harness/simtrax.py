"""Runs programs on the real simulators, which SIMTRAX_2014 and SIMTRAX_2016 name."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.harness.commands import ROOT, trax
from tests.harness.machine_code import values
from tests.harness.pictures import png_pixels
from toolchain.objects.image_file import write_image

GENERATIONS = ("2014", "2016")
CONFIGS = ROOT / "tests" / "bench" / "configs"
MACHINES = {
    1: ("--config-file", CONFIGS / "single.config"),
    32: ("--config-file", CONFIGS / "tm32.config", "--num-icaches", 2, "--num-icache-banks", 16),
}


class SimtraxRun(NamedTuple):
    log: str  # all that simtrax wrote
    printed: list[str]  # the first line of each PRINT and PRINTF, without the thread
    values: list[int]  # of each PRINT, as signed integers
    cycles: int
    pixels: bytes


def find_simtrax(generation):
    path = os.environ.get(f"SIMTRAX_{generation}")
    return Path(path).resolve() if path else None


def simtrax_command(binary, flags, width=4, height=4, threads=1, dram=False):
    """The command that runs program.s, with no scene unless `flags` give one."""
    configs = binary.parents[1] / "samples" / "configs"
    command = [
        *(binary, "--load-assembly", "program.s", "--width", width, "--height", height),
        *("--num-thread-procs", threads, *MACHINES[1 if threads == 1 else 32]),
        *("--dcacheparams", configs / "dcacheparams.txt", "--icacheparams", configs / "icacheparams.txt"),
        *(() if dram else ("--disable-usimm",)),
        *(() if "--model" in flags or "--load-mem-file" in flags else ("--no-scene",)),
        *flags,
    ]
    return [str(word) for word in command]


def run_simtrax(generation, image, *flags, **machine):
    """Export an Image and run it. Without that simtrax, the test is skipped."""
    binary = find_simtrax(generation) or pytest.skip(f"SIMTRAX_{generation} does not name a simtrax")
    with tempfile.TemporaryDirectory() as scratch:
        # The DRAM model looks for ../samples.
        Path(scratch, "samples").symlink_to(binary.parents[1] / "samples")
        folder = Path(scratch, "run")
        folder.mkdir()
        (folder / "program").write_bytes(write_image(image))
        trax("objcopy", "-O", f"simtrax-{generation}", "program", "program.s", cwd=folder).check()
        flags += ("--use-png-ext",) * (generation == "2016")
        done = subprocess.run(
            simtrax_command(binary, flags, **machine), cwd=folder, capture_output=True, timeout=600
        )
        log = (done.stdout + done.stderr).decode(errors="replace")
        cycles = re.search(r"Total clock cycles:\s*(\d+)", log)
        assert done.returncode == 0 and cycles, log[-3000:]
        (picture,) = (path for path in folder.iterdir() if path.name.startswith("out"))
        printed = re.findall(r"^<Thread: \w+> (.*)", log, re.MULTILINE)
        return SimtraxRun(log, printed, values(log), int(cycles[1]), png_pixels(picture.read_bytes()))
