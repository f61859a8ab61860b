"""--check-memory: stores into the header or the scene, and loads of main memory that nothing has filled."""

from toolchain.scene.regions import Regions
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Trap


def main_address(thread: Thread, op: Op) -> int:
    """Of an instruction that reaches main memory."""
    return thread.words[op.a if op.row.writes == "main" else op.b] + op.c & WORD


class MemoryCheck:
    def __init__(self, chip: Chip, step: Step) -> None:
        self._program = chip.program
        self._memory = chip.memory
        self._step = step
        self._regions = Regions(chip.memory)
        self._written: set[int] = set()  # of the free words

    def step(self, thread: Thread) -> Op:
        op = self._program[thread.pc]
        if op.is_load or op.row.writes == "main":
            self._check(op, main_address(thread, op))
        return self._step(thread)

    def _check(self, op: Op, address: int) -> None:
        regions = self._regions
        is_free = regions.first_unfilled <= address < self._memory.size
        if op.meaning is not Action.STORE and is_free and address not in self._written:
            past = address - regions.first_free
            raise Trap(f"load of word {address}, {past} words into free memory, which nothing has filled")
        if op.is_load and address == 0:
            cause = (
                "which nothing fills: the address is null" + ", and there is no --model" * regions.lacks_scene
            )
            raise Trap(f"load of word 0 of the header, {cause}")
        if op.row.writes == "main":
            if is_free:
                self._written.add(address)
            elif (region := regions.at(address)) and region.is_read_only:
                raise Trap(f"store to {region.describe(address)}")
