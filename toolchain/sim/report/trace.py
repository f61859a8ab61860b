"""A line for each instruction that a thread runs: the cycle, the place, the instruction and its results."""

from collections.abc import Callable

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Thread
from toolchain.support.diagnostics import printable
from toolchain.support.integers import signed


def tracing_step(chip: Chip, write: Callable[[str], object]) -> Callable[[Thread], Op]:
    def step(thread: Thread) -> Op:
        op = chip.step(thread)
        line = f"{thread.clock.now - 1:8} {op.pc:6} {chip.places.name(op.pc):20} {op!s:36}"
        for register in op.results:
            line += f" = {signed(thread.words[register]):<11} {thread.floats[register]:<14.8g}"
        position = chip.places.position(op.pc)
        write(printable(f"{line:102} {position.file}:{position.line}" if position else line.rstrip()))
        return op

    return step
