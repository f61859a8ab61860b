"""trax-sim: runs a program on the simulator."""

import argparse

from toolchain.cli.common import INTERRUPTED, Terminated, note, report, run
from toolchain.cli.simulator import flags, results
from toolchain.cli.simulator.terminal import Terminal
from toolchain.objects.image import Image
from toolchain.scene import layout
from toolchain.scene.memory import MainMemory
from toolchain.sim.machine import Machine
from toolchain.sim.run import outcome
from toolchain.sim.settings import Settings
from toolchain.support.files import backdate, read_bytes, read_text, write_bytes

COMMAND = "trax-sim"


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _body, argv)


def _body(arguments: list[str]) -> int:
    options = flags.parse(COMMAND, arguments)
    settings = flags.settings(options)
    if options.ignored:
        note(
            COMMAND,
            f"ignoring {', '.join(dict.fromkeys(options.ignored))}: that part of simtrax is not modelled",
        )
    memory, inputs = _memory(options, settings)
    named = (options.image, options.load_assembly, options.config_file)
    results.check_paths(options, [*inputs, *filter(None, named)])
    if options.write_mem_file:
        write_bytes(options.mem_file, memory.initial)
        return 0
    return _simulate(options, settings, _image(options, memory), memory)


def _memory(options: argparse.Namespace, settings: Settings) -> tuple[MainMemory, list[str]]:
    """Also returns the files that it comes from."""
    if options.load_mem_file:
        memory = layout.load_dump(options.mem_file, settings.parameters)
        if (options.width or memory.width, options.height or memory.height) != (memory.width, memory.height):
            note(COMMAND, f"the picture is {memory.width} by {memory.height}, as in {options.mem_file}")
        return memory, [options.mem_file]
    if options.no_scene or not options.model:
        unused = [path for path in (options.model, options.view_file, options.light_file) if path]
        if unused:
            reason = "--no-scene is given" if options.no_scene else "there is no --model"
            note(COMMAND, f"ignoring {unused[0]}: {reason}")
        return layout.lay_out(settings.parameters), unused
    from toolchain.scene.load import load_scene

    files, aspect = (options.model, options.view_file, options.light_file), settings.width / settings.height
    scene = load_scene(*files, lambda diagnostic: report(COMMAND, [diagnostic]), aspect)
    return layout.lay_out(settings.parameters, scene), list(scene.files)


def _image(options: argparse.Namespace, memory: MainMemory) -> Image:
    if options.load_assembly:
        from toolchain.driver.load_assembly import load_assembly

        return load_assembly(
            read_text(options.load_assembly), options.load_assembly, layout.reserved_names(memory)
        )
    from toolchain.objects.image_file import read_image

    return read_image(read_bytes(options.image), options.image)


def _simulate(options: argparse.Namespace, settings: Settings, image: Image, memory: MainMemory) -> int:
    terminal = Terminal(COMMAND, shows_progress=settings.traced_thread is None)
    machine = Machine(image, settings, memory, terminal.channels())
    try:
        fault = machine.run()
    except KeyboardInterrupt as interruption:
        terminal.clear()
        if not isinstance(interruption, Terminated) and (path := results.write_picture(options, machine)):
            backdate(path)
            note(COMMAND, f"interrupted; the picture so far is in {path}")
        return INTERRUPTED
    terminal.clear()
    result = outcome(machine, fault)
    if fault:
        report(COMMAND, [fault])
    results.warn_of_bad_pixels(COMMAND, machine)
    picture = results.write_picture(options, machine)
    results.write_measurements(COMMAND, options, machine, result)
    if fault:
        for path in filter(None, [picture, *results.measurement_paths(options)]):
            backdate(path)
    return result.status


if __name__ == "__main__":
    raise SystemExit(main())
