"""A line for each instruction that a thread runs: the cycle, the place, the instruction and its results."""

from collections.abc import Callable

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Thread
from toolchain.support.demangle import is_called
from toolchain.support.diagnostics import ToolError, printable
from toolchain.support.floats import to_float
from toolchain.support.integers import signed

Row = tuple[int, Op, list[int]]  # the cycle, the instruction and its results


class Tracer:
    """The limits are a function, with all that it calls; some cycles; and the work that leads to a pixel."""

    def __init__(
        self,
        chip: Chip,
        step: Step,
        write: Callable[[str], object],
        function: str | None,
        cycles: range | None,
        pixel: tuple[int, int] | None,
    ) -> None:
        self._chip = chip
        self._step = step
        self._write = write
        self._cycles = cycles
        self._addresses = self._addresses_in(function) if function else None
        self._words = chip.memory.pixel_words(*pixel) if pixel else None
        self._held: dict[Thread, list[Row]] = {}  # since each last wrote to the frame buffer

    def step(self, thread: Thread) -> Op:
        op, addresses = self._chip.program[thread.pc], self._addresses
        stored = thread.words[op.a] + op.c & WORD if op.row.writes == "main" else -1
        is_wanted = addresses is None or op.pc in addresses or not addresses.isdisjoint(thread.calls.sites)
        self._step(thread)
        cycle = thread.clock.now - 1
        held = self._held.setdefault(thread, [])
        if is_wanted and (self._cycles is None or cycle in self._cycles):
            held.append((cycle, op, [thread.words[register] for register in op.results]))
        if self._words is None or stored in self._words:
            for row in held:
                self._write(self._line(*row))
        if self._words is None or stored in self._chip.memory.frame_buffer:
            held.clear()
        return op

    def _line(self, cycle: int, op: Op, results: list[int]) -> str:
        places = self._chip.places
        line = f"{cycle:8} {op.pc:6} {places.name(op.pc):20} {op!s:36}"
        for bits in results:
            line += f" = {signed(bits):<11} {to_float(bits, 32):<14.8g}"
        position = places.position(op.pc)
        return printable(f"{line:102} {position.file}:{position.line}" if position else line.rstrip())

    def _addresses_in(self, name: str) -> set[int]:
        frames = map(self._chip.places.frames, range(self._chip.program.size))
        found = {pc for pc, own in enumerate(frames) if any(is_called(each.function, name) for each in own)}
        if not found:
            raise ToolError(f"there is no function '{name}' to trace; one that was inlined needs -g")
        return found
