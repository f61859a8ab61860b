"""The instructions that reach what threads share: main memory, the global registers and the random stream."""

from toolchain.scene.memory import MainMemory
from toolchain.sim.formulas import WORD
from toolchain.sim.op import Handler, Op
from toolchain.sim.pixels import PixelWatch
from toolchain.sim.settings import Settings
from toolchain.sim.thread import Thread
from toolchain.sim.traps import Blocked, Strictness, Trap
from toolchain.support.floats import from_float, to_float
from toolchain.support.integers import signed
from toolchain.target import registers


class MemoryUnit:
    def __init__(
        self, memory: MainMemory, pixels: PixelWatch, strictness: Strictness, settings: Settings
    ) -> None:
        self._memory = memory
        self._pixels = pixels
        self._strictness = strictness
        self._dram_model = settings.dram_model

    def handlers(self) -> dict[str, Handler]:
        return {"LOAD": self._load, "LOADL1": self._probe, "STORE": self._store, "ATOMIC_FPADD": self._add}

    def _load(self, thread: Thread, op: Op) -> None:
        address = self._checked(op, thread.words[op.b] + op.c & WORD)
        thread.words[op.a] = self._memory.read(address)
        thread.clock.addresses.append(address)

    def _probe(self, thread: Thread, op: Op) -> None:
        address = self._checked(op, thread.words[op.b] + op.c & WORD)
        pipeline = thread.clock.pipeline
        thread.words[op.a] = pipeline.caches.in_l1(address, pipeline.earliest_issue(op))

    def _store(self, thread: Thread, op: Op) -> None:
        address = thread.words[op.a] + op.c & WORD
        if address < self._memory.size:
            self._write(thread, op, address, thread.words[op.b])
        else:
            self._strictness.survivable(self._outside(op, address), op.pc)

    def _add(self, thread: Thread, op: Op) -> None:
        address = self._checked(op, thread.words[op.a] + op.c & WORD)
        total = to_float(self._memory.read(address), 32) + thread.floats[op.b]
        self._write(thread, op, address, from_float(total, 32))
        for pipeline in (thread.clock.pipeline, thread.clock.pipeline_2014):
            pipeline.caches.add_atomically(address, pipeline.now)

    def _write(self, thread: Thread, op: Op, address: int, value: int) -> None:
        load = thread.clock.pipeline.pending_load(address, op)
        if load and value != self._memory.read(address):
            cause = (
                f"{op.name} changes word {address} of main memory while a LOAD of it into "
                f"{registers.NAMES[load.dest]} is pending, which hangs simtrax when its DRAM model is on"
            )
            if self._dram_model:
                raise Trap(cause)
            self._strictness.survivable(cause, op.pc)
        self._pixels.see(thread, op.pc, address, value)
        self._memory.write(address, value)

    def _checked(self, op: Op, address: int) -> int:
        if address >= self._memory.size:
            raise Trap(self._outside(op, address))
        return address

    def _outside(self, op: Op, address: int) -> str:
        return f"{op.name} at address {signed(address)}, outside the main memory of {self._memory.size} words"


class GlobalUnit:
    def __init__(self, thread_count: int, strictness: Strictness) -> None:
        self.values = [0] * registers.GLOBAL_REGISTERS
        self._thread_count = thread_count
        self._strictness = strictness
        self._seed = 0

    def handlers(self) -> dict[str, Handler]:
        return {
            "ATOMIC_INC": self._increment,
            "GLOBAL_READ": self._read,
            "ATOMIC_ADD": self._add,
            "INC_RESET": self._count_thread,
            "BARRIER": self._wait,
            "SEM_ACQ": self._acquire,
            "SEM_REL": self._release,
            "RAND": self._draw,
        }

    def _increment(self, thread: Thread, op: Op) -> None:
        number = self._named(thread, op, op.b, op.c)
        thread.words[op.a] = old = self.values[number]
        self.values[number] = old + 1 & WORD

    def _read(self, thread: Thread, op: Op) -> None:
        thread.words[op.a] = self.values[self._named(thread, op, op.b, op.c)]

    def _add(self, thread: Thread, op: Op) -> None:
        number = _existing(op.b)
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
        number = _existing(thread.words[op.a])
        if self.values[number]:
            raise Blocked(f"for the semaphore in global register {number}")
        self.values[number] = 1

    def _release(self, thread: Thread, op: Op) -> None:
        self.values[_existing(thread.words[op.a])] = 0

    def _draw(self, thread: Thread, op: Op) -> None:
        """POSIX's drand48."""
        self._seed = self._seed * 0x5DEECE66D + 0xB & 0xFFFF_FFFF_FFFF
        thread.floats[op.a] = self._seed / 2**48

    def _named(self, thread: Thread, op: Op, number: int, holder: int) -> int:
        """Assembly for 2014 alone leaves `holder` as r0; exporting it for 2016 supplies a register."""
        if holder != registers.ZERO and thread.words[holder] != number and not self._strictness.lenient:
            raise Trap(
                f"{op.name} names global register {number}, but {registers.NAMES[holder]}, "
                f"which simtrax 2016 reads instead, holds {signed(thread.words[holder])}"
            )
        return _existing(number)


def _existing(number: int) -> int:
    if number >= registers.GLOBAL_REGISTERS:
        raise Trap(
            f"there is no global register {signed(number)}: they are 0 to {registers.GLOBAL_REGISTERS - 1}"
        )
    return number
