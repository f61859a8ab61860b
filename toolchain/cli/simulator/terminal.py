"""What trax-sim shows while a program runs: its output, warnings, the trace and a progress bar."""

import sys
import time
from typing import TextIO

from toolchain.cli.common import report
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import Diagnostic
from toolchain.support.files import encode_text

_REFRESH_SECONDS = 0.25
_BAR_LENGTH = 30
_LONG_RUN_SECONDS = 30
_SECONDS_TO_JUDGE = 5  # the first are slow, and the first rows may be unlike the rest


class Terminal:
    """A failure to write, as to a closed pipe, is kept in `failure`, so the run can stop in good order."""

    def __init__(self, command: str, settings: Settings) -> None:
        self.failure: OSError | None = None
        self._command = command
        self._shows_progress = not settings.traced_threads and sys.stderr.isatty()
        self._may_advise = not (settings.traced_threads or settings.native or settings.checks_each_step)
        self._started = self._refreshed = time.monotonic()
        self._bar_is_drawn = False
        self._line_is_open = False  # where messages go
        self._stdout_is_terminal = sys.stdout.isatty()

    def channels(self) -> Channels:
        return Channels(
            lambda data: self._show(sys.stdout, data), lambda data: self._show(sys.stderr, data), self._warn
        )

    def trace(self, line: str) -> None:
        self.make_way()
        self._write(sys.stderr, encode_text(f"{line}\n"))

    def make_way(self) -> None:
        """For a message, which starts a line."""
        self._clear()
        if self._line_is_open:
            self._show(sys.stderr, b"\n")

    def finish(self) -> None:
        self._clear()

    def refresh(self, simulation: Simulation) -> None:
        now = time.monotonic()
        if now - self._refreshed < _REFRESH_SECONDS:
            return
        self._refreshed = now
        self._write(sys.stdout, b"")
        if self._may_advise and not self._line_is_open:
            self._advise(simulation, now - self._started)
        if self._shows_progress and not self._line_is_open:
            share = simulation.chip.pixels.share_drawn()
            bar = f"[{'#' * int(share * _BAR_LENGTH):{_BAR_LENGTH}}] {share:4.0%}"
            counts = f"{simulation.executed / 1e6:.0f} M instructions in {now - self._started:.0f} s"
            self._write(sys.stderr, f"\r{bar}  {counts}\x1b[K".encode())
            self._bar_is_drawn = True

    def _advise(self, simulation: Simulation, seconds: float) -> None:
        if seconds < _SECONDS_TO_JUDGE:
            return
        share = simulation.chip.pixels.share_drawn() or 1.0  # a program may draw nothing
        if seconds / share > _LONG_RUN_SECONDS:
            self._may_advise = False
            advice = "this run is a long one; --native gives the same results far sooner, with a C compiler"
            self._warn(Diagnostic("note", advice))

    def _clear(self) -> None:
        self._write(sys.stdout, b"")
        if self._bar_is_drawn:
            self._write(sys.stderr, b"\r\x1b[K")
            self._bar_is_drawn = False

    def _show(self, stream: TextIO, data: bytes) -> None:
        if not data:
            return
        if self._bar_is_drawn or stream is sys.stderr:
            self._clear()
        self._write(stream, data, flush=stream is sys.stderr or self._shows_progress)
        if stream is sys.stderr or self._stdout_is_terminal:
            self._line_is_open = not data.endswith(b"\n")

    def _write(self, stream: TextIO, data: bytes, flush: bool = True) -> None:
        try:
            stream.buffer.write(data)
            if flush:
                stream.flush()
        except OSError as error:
            self.failure = self.failure or error

    def _warn(self, warning: Diagnostic) -> None:
        self.make_way()
        report(self._command, [warning])
