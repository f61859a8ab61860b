"""The instructions that reach the global registers, and the random stream that all threads share."""

from array import array
from functools import partial

from toolchain.objects.code import BY_HOLDER
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Handler, Thread
from toolchain.sim.core.traps import Blocked, Strictness, Trap
from toolchain.support.integers import signed
from toolchain.target import registers

# Those of POSIX's drand48.
RANDOM_MULTIPLIER = 0x5DEECE66D
RANDOM_INCREMENT = 0xB


class GlobalUnit:
    def __init__(self, count: int, thread_count: int, strictness: Strictness) -> None:
        self.values = array("I", [0] * count)
        self.seed = array("Q", [0])
        self._thread_count = thread_count
        self._strictness = strictness

    def handlers(self) -> dict[Action, Handler]:
        return {
            Action.INCREMENT_GLOBAL: partial(self._step_by, 1),
            Action.DECREMENT_GLOBAL: partial(self._step_by, -1),
            Action.READ_GLOBAL: self._read,
            Action.WRITE_GLOBAL: self._write,
            Action.ADD_TO_GLOBAL: self._add,
            Action.COUNT_THREAD: self._count_thread,
            Action.AWAIT_BARRIER: self._wait,
            Action.ACQUIRE: self._acquire,
            Action.RELEASE: self._release,
            Action.DRAW_RANDOM: self._draw,
        }

    def holds_up(self, thread: Thread, op: Op) -> bool:
        """Whether it is a barrier that is closed, or asks for a lock that is taken."""
        if op.meaning not in (Action.AWAIT_BARRIER, Action.ACQUIRE):
            return False
        if op.meaning is Action.ACQUIRE:
            number = thread.words[op.a]
        else:
            number = thread.words[op.b] if op.a == BY_HOLDER else op.a
        return number < len(self.values) and self.values[number] != 0

    def _step_by(self, step: int, thread: Thread, op: Op) -> None:
        number = self._named(thread, op, op.b, op.c)
        thread.words[op.a] = old = self.values[number]
        self.values[number] = old + step & WORD

    def _read(self, thread: Thread, op: Op) -> None:
        thread.words[op.a] = self.values[self._named(thread, op, op.b, op.c)]

    def _write(self, thread: Thread, op: Op) -> None:
        self.values[self._existing(thread.words[op.a])] = thread.words[op.b]

    def _add(self, thread: Thread, op: Op) -> None:
        number = self._existing(op.b)
        thread.words[op.a] = self.values[number] = self.values[number] + thread.words[op.c] & WORD

    def _count_thread(self, thread: Thread, op: Op) -> None:
        number = self._named(thread, op, op.b, op.c)
        thread.words[op.a] = old = self.values[number]
        self.values[number] = 0 if old == self._thread_count - 1 else old + 1 & WORD

    def _wait(self, thread: Thread, op: Op) -> None:
        number = self._named(thread, op, op.a, op.b)
        if value := self.values[number]:
            count = f"whose count is {value} of {self._thread_count} threads"
            raise Blocked(f"at a barrier on global register {number}, {count}")

    def _acquire(self, thread: Thread, op: Op) -> None:
        number = self._existing(thread.words[op.a])
        if self.values[number]:
            raise Blocked(f"for the semaphore in global register {number}")
        self.values[number] = 1

    def _release(self, thread: Thread, op: Op) -> None:
        self.values[self._existing(thread.words[op.a])] = 0

    def _draw(self, thread: Thread, op: Op) -> None:
        self.seed[0] = seed = (self.seed[0] * RANDOM_MULTIPLIER + RANDOM_INCREMENT) % 2**48
        thread.floats[op.a] = seed / 2**48

    def _named(self, thread: Thread, op: Op, number: int, holder: int) -> int:
        """Assembly for 2014 alone leaves `holder` as r0; exporting it for 2016 supplies a register."""
        if number == BY_HOLDER:
            return self._existing(thread.words[holder])
        if holder != registers.ZERO and thread.words[holder] != number and not self._strictness.lenient:
            raise Trap(
                f"{op.name} names global register {number}, but {registers.NAMES[holder]}, "
                f"which simtrax 2016 reads instead, holds {signed(thread.words[holder])}"
            )
        return self._existing(number)

    def _existing(self, number: int) -> int:
        if number >= len(self.values):
            raise Trap(f"there is no global register {signed(number)}: they are 0 to {len(self.values) - 1}")
        return number
