"""The kinds of breakpoint, and the observer that tries them as a process runs."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from attrs import Factory, define

from toolchain.debug.executable import Sites
from toolchain.debug.values import Storage, Value, constant
from toolchain.objects.image import VARIABLES_SYMBOL, Image
from toolchain.sim.core.calls import RETURN_DISTANCE
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.thread import Thread
from toolchain.support.diagnostics import ToolError
from toolchain.target.instruction import Memory


@define(eq=False)
class Breakpoint:
    """`sites` has the instructions at which it may stop."""

    what: str
    sites: Sites
    number: int = 0
    is_temporary: bool = False
    is_enabled: bool = True
    thread: int | None = None
    condition: str = ""
    hits: int = 0
    ignored: int = 0  # how many more hits to pass

    def applies_to(self, thread: Thread) -> bool:
        return thread.pc in self.sites and self.thread in (None, thread.number)

    def is_hit(self, chip: Chip, thread: Thread) -> bool:
        """Before the instruction."""
        return True


@define(eq=False, kw_only=True)
class PixelBreakpoint(Breakpoint):
    words: range
    # Those that each thread has stored since it stopped, which it does once for the three of a pixel.
    _stored: dict[Thread, set[int]] = Factory(dict)

    def is_hit(self, chip: Chip, thread: Thread) -> bool:
        op = chip.program[thread.pc]
        address = thread.words[op.a] + op.c & 0xFFFFFFFF
        if address not in self.words:
            return False
        stored = self._stored.setdefault(thread, set())
        if address in stored:
            stored.clear()
        stored.add(address)
        return len(stored) == 1


@define(eq=False, kw_only=True)
class Watchpoint(Breakpoint):
    value: Value
    depth: int = 0  # of the call that an automatic variable belongs to
    return_address: int | None = None

    def is_hit(self, chip: Chip, thread: Thread) -> bool:
        return False

    def has_expired(self, thread: Thread) -> bool:
        return thread.pc == self.return_address and len(thread.calls.sites) < self.depth

    def belong_to(self, thread: Thread, depth: int) -> None:
        self.thread, self.depth = thread.number, depth
        if depth:
            self.return_address = thread.calls.sites[depth - 1] + RETURN_DISTANCE
            self.sites[self.return_address] = 0


class Hit(NamedTuple):
    breakpoint: Breakpoint
    hidden: int = 0  # as in `Sites`
    change: tuple[Value, Value] | None = None  # a watched value, before and after
    has_expired: bool = False
    error: str = ""  # in its condition


class Goal(NamedTuple):
    """Where a stepping command wants one thread to get to. Without `traps`, every instruction is tried."""

    thread: Thread
    is_reached: Callable[[], bool]
    traps: Iterable[int] | None = None


def stores_to(image: Image, memory: Memory) -> Sites:
    """But for those that give variables their first values."""
    opcodes = {row.opcode for row in image.machine.instructions.values() if row.writes == memory}
    stores = {address: 0 for address, encoded in enumerate(image.code) if encoded[0] in opcodes}
    for each in image.functions():
        for address in range(each.address, each.address + each.size) if each.name == VARIABLES_SYMBOL else ():
            stores.pop(address, None)
    return stores


class Watch:
    """An `Observer`. `holds` tries a breakpoint's condition, and `on_hit` says whether to stop."""

    def __init__(
        self,
        chip: Chip,
        breakpoints: Iterable[Breakpoint],
        holds: Callable[[Breakpoint, Thread], bool],
        on_hit: Callable[[Thread, list[Hit]], bool],
        goal: Goal | None = None,
        until: int | None = None,
    ) -> None:
        self._breakpoints = [each for each in breakpoints if each.is_enabled]
        self._watchpoints = [each for each in self._breakpoints if isinstance(each, Watchpoint)]
        self._chip, self._holds, self._on_hit, self._goal = chip, holds, on_hit, goal
        self._start = goal.thread.executed if goal else 0
        self.traps = {address for each in self._breakpoints for address in each.sites}
        self.traps.update((goal and goal.traps) or ())
        self.stepped = goal.thread.number if goal and goal.traps is None else None
        self.until = until
        self.has_arrived = False

    def stops_before(self, thread: Thread) -> bool:
        hits = []
        for each in self._breakpoints:
            if each.applies_to(thread) and each.is_hit(self._chip, thread):
                hits += self._if_it_holds(Hit(each, each.sites[thread.pc]), thread)
            elif isinstance(each, Watchpoint) and each.applies_to(thread) and each.has_expired(thread):
                hits.append(Hit(each, has_expired=True))
        if hits and self._on_hit(thread, hits):
            return True
        goal = self._goal
        if goal and thread is goal.thread and thread.executed > self._start:
            self.has_arrived = goal.is_reached()
        return self.has_arrived

    def stops_after(self, thread: Thread, run: Callable[[], object]) -> bool:
        storage = Storage(self._chip, thread)
        watched = {each: storage.read(each.value) for each in self._watchpoints if each.applies_to(thread)}
        run()
        hits = []
        for each, old in watched.items():
            if (new := storage.read(each.value)) != old:
                change = constant(each.value.type, old), constant(each.value.type, new)
                hits += self._if_it_holds(Hit(each, change=change), thread)
        return bool(hits) and self._on_hit(thread, hits)

    def _if_it_holds(self, hit: Hit, thread: Thread) -> list[Hit]:
        try:
            return [hit] if not hit.breakpoint.condition or self._holds(hit.breakpoint, thread) else []
        except ToolError as error:
            return [hit._replace(error=str(error))]
