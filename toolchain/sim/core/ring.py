"""simtrax 2016's ring of pending results, as far as it decides what lanes 1 to 3 of a register hold.

Our start-up code makes it harmless, so only a whole program that is at risk is run through this, one
instruction at a time.
"""

from collections import deque
from collections.abc import Collection

from attrs import define

from toolchain.objects.lanes import RING_ENTRIES
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import LANE_STRIDE
from toolchain.sim.core.op import Op
from toolchain.sim.core.program import Program
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Strictness
from toolchain.target.registers import LANES, NAMES

Upper = list[int]  # lanes 1 to 3


@define(eq=False)
class _Entry:
    upper: Upper | None = None  # until a vector result opens it, it carries none
    register: int = 0


class _Ring:
    def __init__(self) -> None:
        self._free = deque(_Entry() for _ in range(RING_ENTRIES))
        self._waiting: deque[_Entry] = deque()
        self.entries: dict[int, _Entry] = {}  # by register

    def retire(self, thread: Thread, cycle: int) -> None:
        while self._waiting and thread.clock.scoreboard.ready_at(self._waiting[0].register) <= cycle:
            self._free.append(self.entries.pop(self._waiting.popleft().register))

    def open(self, register: int) -> _Entry:
        entry = self.entries[register] = self._free.popleft()
        entry.register = register
        self._waiting.append(entry)
        return entry


class RingWatch:
    def __init__(
        self, program: Program, step: Step, at_risk: Collection[int], strictness: Strictness
    ) -> None:
        self._program = program
        self._step = step
        self._at_risk = at_risk
        self._strictness = strictness
        self._rings: dict[Thread, _Ring] = {}

    def step(self, thread: Thread) -> Op:
        op, ring = self._program[thread.pc], self._rings.get(thread) or _Ring()
        self._rings[thread] = ring
        ring.retire(thread, thread.clock.scoreboard.earliest_issue(op))
        ready_at = thread.clock.scoreboard.ready_at
        before = {register: ready_at(register) for register in range(len(NAMES)) if op.selects_result}
        old = _upper(thread, op.a) if op.row.places("DT") else None
        self._step(thread)
        for register in [each for each in before if ready_at(each) != before[each]] + op.results:
            if old is None:
                _write_scalar(thread, ring, register)
            else:
                self._write_vector(thread, ring, op, old)
        return op

    def _write_vector(self, thread: Thread, ring: _Ring, op: Op, old: Upper) -> None:
        entry = ring.entries.get(op.a)
        if entry is None or entry.upper is not None:
            (entry or ring.open(op.a)).upper = _upper(thread, op.a)
            return
        _set_upper(thread, op.a, old)
        if op.a in self._at_risk:
            cause = f"{op.name} loses lanes 1 to 3 of {NAMES[op.a]}, whose last scalar result is still queued"
            self._strictness.survivable(cause, op.pc)


def _write_scalar(thread: Thread, ring: _Ring, register: int) -> None:
    entry = ring.entries.get(register) or ring.open(register)
    if entry.upper is not None:
        _set_upper(thread, register, entry.upper)


def _upper(thread: Thread, register: int) -> Upper:
    return [thread.words[register + lane * LANE_STRIDE] for lane in range(1, LANES)]


def _set_upper(thread: Thread, register: int, upper: Upper) -> None:
    for lane, word in enumerate(upper, 1):
        thread.words[register + lane * LANE_STRIDE] = word
