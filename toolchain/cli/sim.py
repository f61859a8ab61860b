"""trax-sim: runs a program on the simulator."""

import argparse
import sys

from toolchain.cli.common import INTERRUPTED, note, report, run
from toolchain.cli.simulator import flags, outputs, signals, summary
from toolchain.cli.simulator.terminal import Terminal
from toolchain.objects.image import Image
from toolchain.objects.image_file import read_image
from toolchain.scene import layout
from toolchain.scene.memory import Header, MainMemory
from toolchain.sim.run import Outcome, Simulation
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.files import backdate, protect, read_bytes, read_text, write_bytes

COMMAND = "trax-sim"


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _body, argv)


def _body(arguments: list[str]) -> int:
    options = flags.parse(COMMAND, arguments)
    settings = flags.settings(options)
    if options.ignored:
        ignored = ", ".join(dict.fromkeys(options.ignored))
        note(COMMAND, f"ignoring {ignored}: that part of simtrax is not modelled")
    if options.mem_file and not (options.load_mem_file or options.write_mem_file):
        note(COMMAND, f"ignoring {options.mem_file}: there is no --load-mem-file or --write-mem-file")
    protect(flags.named_inputs(options))
    image = read_image(read_bytes(options.image), options.image) if options.image else None
    settings = settings.for_image(image) if image else settings
    data = [read_bytes(path) for path in options.data]
    memory = (_load_dump if options.load_mem_file else _lay_out)(options, settings, data)
    if options.write_mem_file:
        write_bytes(options.mem_file, bytes(memory.initial))
        return 0
    image = image or _load_assembly(options.load_assembly, memory)
    protect({line.position.file for line in image.lines if line.position})  # a fault quotes them
    outputs.check(options, memory)
    return _simulate(options, settings, image, memory)


def _load_dump(options: argparse.Namespace, settings: Settings, data: list[bytes]) -> MainMemory:
    memory = layout.load_dump(options.mem_file, settings.parameters, data)
    if (options.width or memory.width, options.height or memory.height) != (memory.width, memory.height):
        size = f"{memory.width} by {memory.height}"
        raise ToolError(
            f"--width and --height cannot change the picture in {options.mem_file}, which is {size}"
        )
    if options.no_scene and memory.words[Header.BVH]:
        raise ToolError(f"--no-scene cannot take the scene out of {options.mem_file}")
    if options.num_samples is not None:
        memory.words[Header.SAMPLES] = settings.samples
    if options.ray_depth is not None:
        memory.words[Header.RAY_DEPTH] = settings.ray_depth
    if options.epsilon is not None:
        memory.floats[Header.EPSILON] = settings.epsilon
    return memory


def _lay_out(options: argparse.Namespace, settings: Settings, data: list[bytes]) -> MainMemory:
    paths = (options.model, options.view_file, options.light_file)
    if options.no_scene or not options.model:
        if unused := next(filter(None, paths), None):
            reason = "--no-scene is given" if options.no_scene else "there is no --model"
            note(COMMAND, f"ignoring {unused}: {reason}")
        return layout.lay_out(settings.parameters, data=data)
    from toolchain.scene.load import load_scene

    aspect = settings.width / settings.height
    scene = load_scene(*paths, lambda diagnostic: report(COMMAND, [diagnostic]), aspect)
    protect(scene.files)
    return layout.lay_out(settings.parameters, scene, data)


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
