"""The files and the messages that a run of trax-sim leaves behind."""

import argparse
import os
import sys

from toolchain.cli.common import note, report
from toolchain.sim import picture
from toolchain.sim.machine import Machine
from toolchain.sim.profile import Profile
from toolchain.sim.run import Outcome
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.files import refuse_collisions, refuse_overwrite, write_bytes, write_text

_OTHER_PICTURES = (".bmp", ".exr", ".gif", ".hdr", ".jpeg", ".jpg", ".pfm", ".tga", ".tif", ".tiff", ".webp")


def picture_path(options: argparse.Namespace) -> str | None:
    return options.output or (None if options.no_png else f"{options.output_prefix}.{options.image_type}")


def check_paths(options: argparse.Namespace, inputs: list[str]) -> None:
    """Refuse an output that cannot be right, which is better known before a long run than after."""
    written = (
        [options.mem_file] if options.write_mem_file else [picture_path(options), *measurement_paths(options)]
    )
    paths = list(filter(None, written))
    refuse_collisions(paths)
    for path in paths:
        refuse_overwrite(path, inputs)
        if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
            reason = "it is a folder" if os.path.isdir(path) else "there is no such folder"
            raise ToolError(f"cannot write {path}: {reason}")
    for path in filter(None, (options.output, options.heat_map)):
        if path.lower().endswith(_OTHER_PICTURES):
            raise ToolError(f"cannot write {path}: a picture is PNG, or PPM if its name ends in .ppm")


def measurement_paths(options: argparse.Namespace) -> list[str | None]:
    return [
        options.dump_framebuffer,
        options.stats_json,
        options.annotate,
        options.callgrind,
        options.heat_map,
    ]


def write_picture(options: argparse.Namespace, machine: Machine) -> str | None:
    """Return its path, if there is a picture."""
    memory, path = machine.memory, picture_path(options)
    if not (path and (options.output or machine.pixels.written or memory.picture_has_changed())):
        return None
    _write_image(path, picture.from_frame_buffer(memory.width, memory.height, memory.picture()))
    return path


def write_measurements(command: str, options: argparse.Namespace, machine: Machine, outcome: Outcome) -> None:
    if options.dump_framebuffer:
        write_bytes(options.dump_framebuffer, outcome.framebuffer)
    if options.stats_json:
        cycles = "" if outcome.cycles is None else f', "cycles": {outcome.cycles}'
        write_text(options.stats_json, f'{{"instructions": {outcome.instructions}{cycles}}}\n')
    if outcome.profile:
        _write_profile(options, outcome.profile)
    if machine.pixels.costs is not None:
        heat, brightest = picture.from_costs(
            machine.memory.width, machine.memory.height, machine.pixels.costs
        )
        _write_image(options.heat_map, heat)
        note(command, f"in {options.heat_map}, black is 0 cycles and pale yellow {brightest} or more")
    if outcome.cycles is not None:
        _show_cycles(command, machine, outcome)


def warn_of_bad_pixels(command: str, machine: Machine) -> None:
    first = machine.pixels.first_bad
    if first and (count := machine.pixels.count_bad()):
        pixels = "1 pixel ends" if count == 1 else f"{count} pixels end"
        advice = Diagnostic("note", f"{pixels} up NaN or outside 0 to 1; --check-pixels gives a backtrace")
        warning = machine.reporter.warning(first.thread, first.description, first.pc)
        report(command, [warning._replace(notes=(advice,))])


def _write_image(path: str, image: picture.Picture) -> None:
    write_bytes(
        path, picture.encode_ppm(image) if path.lower().endswith(".ppm") else picture.encode_png(image)
    )


def _write_profile(options: argparse.Namespace, profile: Profile) -> None:
    from toolchain.sim import profile_report

    if options.annotate:
        write_text(options.annotate, profile_report.listing(profile))
    if options.callgrind:
        write_text(
            options.callgrind, profile_report.callgrind(profile, options.image or options.load_assembly)
        )
    if options.profile:
        print(profile_report.summary(profile), end="", file=sys.stderr)


def _show_cycles(command: str, machine: Machine, outcome: Outcome) -> None:
    for number, stopwatch in sorted(machine.thread_unit.stopwatches.items()):
        print(
            f"{command}: PROF {number}: {stopwatch.cycles} cycles in {stopwatch.laps} spans", file=sys.stderr
        )
    print(f"{command}: {outcome.cycles} cycles, {outcome.instructions} instructions", file=sys.stderr)
    if len(machine.threads) > 1:
        note(command, "these are the slowest thread's cycles, as if it had the units and caches to itself")
