"""What trax-sim and trax-dbg both do before a run, and after it."""

import argparse
import sys
from typing import NamedTuple

from toolchain.cli.common import note, report
from toolchain.cli.simulator import flags, outputs, summary
from toolchain.cli.simulator.memory import MemoryLoader
from toolchain.cli.simulator.terminal import Terminal
from toolchain.objects.image import Image
from toolchain.objects.image_file import read_image
from toolchain.scene import layout
from toolchain.scene.memory import MainMemory
from toolchain.sim.run import Outcome, Simulation
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import Diagnostic
from toolchain.support.files import protect, read_bytes, read_text


class Job(NamedTuple):
    image: Image | None  # None with --write-mem-file
    settings: Settings
    memory: MainMemory


def prepare(command: str, options: argparse.Namespace) -> Job:
    """Read the inputs, and refuse outputs that could not be written."""
    image = read_image(read_bytes(options.image), options.image) if options.image else None
    settings = flags.settings(options, image.machine.units if image else ())
    if ignored := ", ".join(dict.fromkeys((*options.ignored, *settings.config.unmodelled))):
        note(command, f"ignoring {ignored}: that part of simtrax is not modelled")
    if options.mem_file and not (options.load_mem_file or options.write_mem_file):
        note(command, f"ignoring {options.mem_file}: there is no --load-mem-file or --write-mem-file")
    protect(flags.named_inputs(options))
    settings = settings.for_image(image) if image else settings
    memory = MemoryLoader(command).load(options, settings)
    if options.write_mem_file:
        return Job(None, settings, memory)
    image = image or _load_assembly(options.load_assembly, memory)
    protect({line.position.file for line in image.lines if line.position})  # a fault quotes them
    outputs.check(options, memory)
    return Job(image, settings, memory)


def _load_assembly(path: str, memory: MainMemory) -> Image:
    from toolchain.driver.load_assembly import load_assembly

    return load_assembly(read_text(path), path, layout.reserved_names(memory))


def report_end(
    command: str,
    options: argparse.Namespace,
    terminal: Terminal,
    simulation: Simulation,
    outcome: Outcome,
    writer: outputs.Writer,
) -> None:
    messages = [outcome.fault] if outcome.fault else []
    messages += [
        *summary.bad_pixels(simulation.chip),
        *summary.stray_stores(simulation),
        *summary.unwritten_pixels(simulation),
        *summary.wrong_stride(simulation),
        *summary.cut_off(simulation, outcome),
        *writer.messages,
    ]
    if not (outcome.fault or simulation.has_ended):
        kept = f"; what there is so far is in {', '.join(writer.written)}" if writer.written else ""
        if kept or not terminal.failure:
            messages.append(Diagnostic("note", f"interrupted{kept}"))
    measurements = summary.measurements(command, options, simulation, outcome)
    if messages or measurements:
        terminal.make_way()
        report(command, messages)
        print(measurements, end="", file=sys.stderr, flush=True)
