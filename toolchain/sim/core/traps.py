"""The ways in which an instruction can fail to complete. Each is raised before it has had any effect."""

from collections.abc import Callable

from attrs import frozen

from toolchain.support.source import Position

MAX_WARNINGS = 20


@frozen
class Checks:
    lenient: bool  # a trap that simtrax 2014 survives is only a warning
    dram_model: bool  # whether that simtrax has its DRAM model on
    pixels: bool  # a bad value in the frame buffer is a trap


class Trap(Exception):
    """Ends the run. `pc` is given when the culprit is not the thread's current instruction."""

    def __init__(self, cause: str, pc: int | None = None, inside: Position | None = None) -> None:
        super().__init__(cause)
        self.pc = pc
        self.inside = inside  # the line at fault, in the function of an instruction from a machine file


class Blocked(Exception):
    """The instruction must be tried again after other threads have run."""


def past_limit(limit: int) -> Trap:
    return Trap(f"the program is past the limit of {limit} instructions")


class Strictness:
    """Decides what becomes of a trap that simtrax 2014 survives."""

    def __init__(self, lenient: bool, warn: Callable[[str, int], None]) -> None:
        self.lenient = lenient
        self._warn = warn
        self._warned: set[int] = set()

    def survivable(self, cause: str, pc: int) -> None:
        if not self.lenient:
            raise Trap(cause, pc)
        if pc not in self._warned and len(self._warned) < MAX_WARNINGS:
            self._warned.add(pc)
            self._warn(cause, pc)
