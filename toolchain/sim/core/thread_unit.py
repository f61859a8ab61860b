"""The instructions that touch nothing but a thread's own state, and that no formula can describe."""

from attrs import Factory, define

from toolchain.sim.core.formulas import SIGN, WORD
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Handler, Thread
from toolchain.sim.core.traps import Strictness, Trap
from toolchain.support.integers import divide, signed
from toolchain.target import registers
from toolchain.target.trax import HALT_ABORT, HALT_EXIT


@define
class Stopwatch:
    """One of the cycle counters that a program toggles."""

    cycles: int = 0
    laps: int = 0
    started: dict[int, int] = Factory(dict)  # the cycle, by thread


class ThreadUnit:
    def __init__(self, strictness: Strictness) -> None:
        self._strictness = strictness
        self.selected: set[int] = set()  # the registers that indirect moves have reached
        self.stopwatches: dict[int, Stopwatch] = {}

    def handlers(self) -> dict[Action, Handler]:
        return {
            Action.END_THREAD: _halt,
            Action.DIVIDE: self._divide,
            Action.READ_INDIRECT: self._read_indirectly,
            Action.WRITE_INDIRECT: self._write_indirectly,
            Action.TOGGLE_STOPWATCH: self._toggle_stopwatch,
            Action.READ_CLOCK: _read_clock,
        }

    def _divide(self, thread: Thread, op: Op) -> None:
        divisor, dividend = thread.words[op.b], thread.words[op.c]
        if divisor == WORD and dividend == SIGN:
            raise Trap("integer overflow in the division of INT_MIN by -1")
        if divisor == 0:
            self._strictness.survivable("integer division by zero", op.pc)
        quotient = divide(signed(dividend), signed(divisor)) if divisor else SIGN - 1
        thread.words[op.a] = quotient & WORD

    def _read_indirectly(self, thread: Thread, op: Op) -> None:
        thread.words[op.a] = thread.words[self._select(thread, op, op.b)]

    def _write_indirectly(self, thread: Thread, op: Op) -> None:
        thread.words[self._select(thread, op, op.a)] = thread.words[op.b]

    def _select(self, thread: Thread, op: Op, base: int) -> int:
        offset = signed(thread.words[op.c])
        if not 0 <= base + offset < registers.COUNT:
            raise Trap(f"{op.name} with index {offset} from {registers.NAMES[base]} is outside the registers")
        self.selected.add(base + offset)
        thread.clock.selected.append(base + offset)
        return base + offset

    def _toggle_stopwatch(self, thread: Thread, op: Op) -> None:
        stopwatch = self.stopwatches.setdefault(signed(op.a), Stopwatch())
        now = thread.clock.now
        if thread.number in stopwatch.started:
            stopwatch.cycles += now - stopwatch.started.pop(thread.number)
            stopwatch.laps += 1
        else:
            stopwatch.started[thread.number] = now


def _read_clock(thread: Thread, op: Op) -> None:
    thread.words[op.a] = thread.clock.now & WORD


def _halt(thread: Thread, op: Op) -> None:
    if op.a == HALT_ABORT:
        raise Trap("the program aborted")
    thread.status = thread.words[registers.ARGUMENTS[0]] & 255 if op.a == HALT_EXIT else 0
