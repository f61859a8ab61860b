"""What trax-sim shows while a program runs: its output, warnings, the trace and a progress bar."""

import sys
import time
from typing import TextIO

from toolchain.cli.common import report
from toolchain.sim.machine import Channels, Machine
from toolchain.support.diagnostics import Diagnostic

_REFRESH_SECONDS = 0.25
_BAR_LENGTH = 30


class Terminal:
    def __init__(self, command: str, shows_progress: bool) -> None:
        self._command = command
        self._shows_progress = shows_progress and sys.stderr.isatty()
        self._started = self._refreshed = time.monotonic()
        self._bar_is_drawn = False
        self._line_is_open = False

    def channels(self) -> Channels:
        return Channels(
            lambda data: self._write(sys.stdout, data),
            lambda data: self._write(sys.stderr, data),
            self._warn,
            lambda line: print(line, file=sys.stderr),
            self._refresh,
        )

    def clear(self) -> None:
        """Make way for a message."""
        sys.stdout.flush()
        if self._bar_is_drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._bar_is_drawn = False

    def _write(self, stream: TextIO, data: bytes) -> None:
        if self._bar_is_drawn or stream is sys.stderr:
            self.clear()
        stream.buffer.write(data)
        if stream is sys.stderr or self._shows_progress:
            stream.flush()
        if data:
            self._line_is_open = not data.endswith(b"\n")

    def _warn(self, warning: Diagnostic) -> None:
        self.clear()
        report(self._command, [warning])

    def _refresh(self, machine: Machine) -> None:
        now = time.monotonic()
        if now - self._refreshed < _REFRESH_SECONDS:
            return
        self._refreshed = now
        sys.stdout.flush()
        if self._shows_progress and not self._line_is_open:
            share = machine.pixels.share_drawn()
            bar = f"[{'#' * int(share * _BAR_LENGTH):{_BAR_LENGTH}}] {share:4.0%}"
            counts = f"{machine.executed / 1e6:.0f} M instructions in {now - self._started:.0f} s"
            print(f"\r{bar}  {counts}\x1b[K", end="", file=sys.stderr, flush=True)
            self._bar_is_drawn = True
