"""The files that a run of trax-sim leaves behind: checked before it, and written however it ends."""

import argparse
import json
import os
from collections.abc import Callable
from functools import partial

from toolchain.cli.simulator.spans import Span
from toolchain.scene.memory import MainMemory
from toolchain.sim.report.profile import Profile
from toolchain.sim.run import Outcome, Simulation
from toolchain.support import files
from toolchain.support.diagnostics import Diagnostic, ToolError


def check(options: argparse.Namespace, memory: MainMemory) -> None:
    """Refuse an output that cannot be written, which is better known before a long run than after."""
    picture = _picture_path(options)
    others = (options.dump_framebuffer, options.stats_json, options.annotate, options.callgrind)
    paths = [path for path in (picture, options.heat_map, *others) if path]
    for span in options.dump_memory:
        span.words(memory)
        paths.append(span.path)
    files.refuse_collisions(paths)
    # The program may never draw, so the usual picture is no reason to refuse it.
    is_picture_asked_for = options.output or options.output_prefix
    for path in paths:
        files.refuse_overwrite(path)
        if path != picture or is_picture_asked_for:
            files.check_writable(path)
    for path in filter(None, (options.output, options.heat_map)):
        from toolchain.sim.report.picture import check_format

        check_format(memory.width, memory.height, path)


class Writer:
    """Writes every output, whatever becomes of the others. It prints nothing, which could fail."""

    def __init__(self, options: argparse.Namespace, simulation: Simulation, outcome: Outcome) -> None:
        self.messages: list[Diagnostic] = []
        self.written: list[str] = []
        self.has_failed = False
        self._options = options
        self._chip = simulation.chip
        self._outcome = outcome

    def write_all(self) -> None:
        options, chip = self._options, self._chip
        self._write(options.dump_framebuffer, lambda path: self._outcome.framebuffer)
        for span in options.dump_memory:
            self._write(span.path, partial(self._words, span))
        picture = _picture_path(options)
        if picture and (options.output or chip.pixels.written or chip.memory.picture_has_changed()):
            self._write(picture, self._picture)
        self._write(options.heat_map, self._heat_map)
        self._write(options.stats_json, self._statistics)
        if profile := self._outcome.profile:
            self._write_profiles(profile)

    def _write_profiles(self, profile: Profile) -> None:
        from toolchain.sim.report.callgrind import callgrind
        from toolchain.sim.report.profile_text import listing

        options = self._options
        program = options.image or options.load_assembly
        self._write(options.callgrind, lambda path: files.encode_text(callgrind(profile, program)))
        self._write(options.annotate, lambda path: files.encode_text(listing(profile)))

    def _write(self, path: str | None, make: Callable[[str], bytes]) -> None:
        if not path:
            return
        data = None
        try:
            data = make(path)
            files.write_bytes(path, data)
            self.written.append(path)
        except BrokenPipeError:
            self.has_failed = True
        except ToolError as error:
            self.has_failed = True
            self.messages += error.diagnostics
            if data is not None:
                self.messages.append(_keep_elsewhere(path, data))

    def _words(self, span: Span, path: str) -> bytes:
        return span.words(self._chip.memory).tobytes()

    def _picture(self, path: str) -> bytes:
        from toolchain.sim.report import picture

        memory = self._chip.memory
        image = picture.from_frame_buffer(memory.width, memory.height, self._outcome.framebuffer)
        return picture.encode(image, path)

    def _heat_map(self, path: str) -> bytes:
        from toolchain.sim.report import picture

        memory, costs = self._chip.memory, self._chip.pixels.costs
        assert costs is not None
        image, brightest = picture.from_costs(memory.width, memory.height, costs)
        legend = f"in {path}, black is 0 cycles and pale yellow {brightest} or more"
        self.messages.append(Diagnostic("note", legend))
        return picture.encode(image, path)

    def _statistics(self, path: str) -> bytes:
        outcome = self._outcome
        figures = {"instructions": outcome.instructions}
        if outcome.cycles is not None:
            figures["cycles"] = outcome.cycles
        return f"{json.dumps(outcome.statistics or figures)}\n".encode()


def _picture_path(options: argparse.Namespace) -> str | None:
    ending = f".{options.image_type}"
    usual = (options.output_prefix or "out").removesuffix(ending) + ending
    return options.output or (None if options.no_png else usual)


def _keep_elsewhere(path: str, data: bytes) -> Diagnostic:
    """A disk may fill up, or a folder go, during the run."""
    from tempfile import mkdtemp

    try:
        refuge = os.path.join(mkdtemp(prefix="trax-sim-"), os.path.basename(path))
        files.write_bytes(refuge, data)
    except (OSError, ToolError):
        return Diagnostic("note", "the temporary folder cannot take it either")
    return Diagnostic("note", f"it is in {refuge} instead")
