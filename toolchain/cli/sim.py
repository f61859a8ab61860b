"""trax-sim: runs a program on the simulator."""

import argparse
import sys

from toolchain.cli.common import INTERRUPTED, note, report, run
from toolchain.cli.simulator import flags, outputs, signals, summary
from toolchain.cli.simulator.memory import MemoryLoader
from toolchain.cli.simulator.terminal import Terminal
from toolchain.objects.image import Image
from toolchain.objects.image_file import read_image
from toolchain.scene import layout
from toolchain.scene.memory import MainMemory
from toolchain.sim.run import Outcome, Simulation
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import Diagnostic
from toolchain.support.files import backdate, protect, read_bytes, read_text, write_bytes

COMMAND = "trax-sim"


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _body, argv)


def _body(arguments: list[str]) -> int:
    options = flags.parse(COMMAND, arguments)
    image = read_image(read_bytes(options.image), options.image) if options.image else None
    settings = flags.settings(options, image.machine.units if image else ())
    if options.ignored:
        ignored = ", ".join(dict.fromkeys(options.ignored))
        note(COMMAND, f"ignoring {ignored}: that part of simtrax is not modelled")
    if options.mem_file and not (options.load_mem_file or options.write_mem_file):
        note(COMMAND, f"ignoring {options.mem_file}: there is no --load-mem-file or --write-mem-file")
    protect(flags.named_inputs(options))
    settings = settings.for_image(image) if image else settings
    memory = MemoryLoader(COMMAND).load(options, settings)
    if options.write_mem_file:
        write_bytes(options.mem_file, bytes(memory.initial))
        return 0
    image = image or _load_assembly(options.load_assembly, memory)
    protect({line.position.file for line in image.lines if line.position})  # a fault quotes them
    outputs.check(options, memory)
    return _simulate(options, settings, image, memory)


def _load_assembly(path: str, memory: MainMemory) -> Image:
    from toolchain.driver.load_assembly import load_assembly

    return load_assembly(read_text(path), path, layout.reserved_names(memory))


def _simulate(options: argparse.Namespace, settings: Settings, image: Image, memory: MainMemory) -> int:
    terminal = Terminal(COMMAND, settings)
    simulation = Simulation(image, settings, memory, terminal.channels(), terminal.trace)
    with signals.deferred() as received:

        def goes_on() -> bool:
            terminal.refresh(simulation)
            return not (received or terminal.failure)

        try:
            simulation.run(goes_on)
            simulation.chip.console.drain()
            terminal.finish()
        finally:
            outcome = simulation.outcome()
            writer = outputs.Writer(options, simulation, outcome)
            writer.write_all()
            if outcome.fault or not simulation.has_ended:
                for path in writer.written:
                    backdate(path)
        _report(options, terminal, simulation, outcome, writer)
    if terminal.failure:
        raise terminal.failure
    return INTERRUPTED if received else outcome.status or int(writer.has_failed)


def _report(
    options: argparse.Namespace,
    terminal: Terminal,
    simulation: Simulation,
    outcome: Outcome,
    writer: outputs.Writer,
) -> None:
    messages = [outcome.fault] if outcome.fault else []
    messages += [
        *summary.bad_pixels(simulation.chip),
        *summary.cut_off(simulation, outcome),
        *writer.messages,
    ]
    if not (outcome.fault or simulation.has_ended):
        kept = f"; what there is so far is in {', '.join(writer.written)}" if writer.written else ""
        if kept or not terminal.failure:
            messages.append(Diagnostic("note", f"interrupted{kept}"))
    measurements = summary.measurements(COMMAND, options, simulation, outcome)
    if messages or measurements:
        terminal.make_way()
        report(COMMAND, messages)
        print(measurements, end="", file=sys.stderr, flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
