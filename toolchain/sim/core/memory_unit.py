"""The instructions that reach main memory."""

from toolchain.scene.memory import MainMemory
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.pixels import PixelWatch
from toolchain.sim.core.thread import Handler, Thread
from toolchain.sim.core.traps import Strictness, Trap
from toolchain.support.floats import from_float, to_float
from toolchain.support.integers import signed
from toolchain.target import registers


class MemoryUnit:
    def __init__(
        self, memory: MainMemory, pixels: PixelWatch, strictness: Strictness, dram_model: bool
    ) -> None:
        self._memory = memory
        self._pixels = pixels
        self._strictness = strictness
        self._dram_model = dram_model

    def handlers(self) -> dict[Action, Handler]:
        return {
            Action.LOAD: self._load,
            Action.PROBE_CACHE: self._probe,
            Action.STORE: self._store,
            Action.ADD_TO_MEMORY: self._add,
        }

    def _load(self, thread: Thread, op: Op) -> None:
        address = self._checked(op, thread.words[op.b] + op.c & WORD)
        thread.words[op.a] = self._memory.read(address)
        thread.clock.addresses.append(address)

    def _probe(self, thread: Thread, op: Op) -> None:
        address = self._checked(op, thread.words[op.b] + op.c & WORD)
        thread.words[op.a] = thread.clock.in_l1(address, op)

    def _store(self, thread: Thread, op: Op) -> None:
        address = thread.words[op.a] + op.c & WORD
        if address < self._memory.size:
            self._write(thread, op, address, thread.words[op.b])
        else:
            self._strictness.survivable(self._outside(op, address), op.pc)

    def _add(self, thread: Thread, op: Op) -> None:
        address = self._checked(op, thread.words[op.a] + op.c & WORD)
        old = to_float(self._memory.read(address), 32)
        total = old + thread.floats[op.b] if old == old else old  # of two NaNs the first survives
        self._write(thread, op, address, from_float(total, 32))
        thread.clock.add_atomically(address)

    def _write(self, thread: Thread, op: Op, address: int, value: int) -> None:
        load = thread.clock.pending_load(address, op)
        if load and value != self._memory.read(address):
            cause = (
                f"{op.name} changes word {address} of main memory while a {load.name} of it into "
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
