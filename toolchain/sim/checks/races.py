"""--check-races: two threads touch a word of main memory, one writes, and nothing orders them.

It keeps vector clocks, as in Flanagan and Freund's FastTrack. A thread's time counts its instructions.
"""

from typing import NamedTuple

from toolchain.objects.code import BY_HOLDER
from toolchain.scene.regions import Regions
from toolchain.sim.checks.memory import main_address
from toolchain.sim.checks.waiting import is_waiting_load
from toolchain.sim.checks.wording import place_of
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Trap

# For each thread, how many of its instructions are known to have come before. None is changed once made.
Clock = dict[int, int]

_ONLY_ACQUIRE = (Action.READ_GLOBAL, Action.AWAIT_BARRIER, Action.ACQUIRE)
_ONLY_RELEASE = (Action.RELEASE, Action.WRITE_GLOBAL)


class Access(NamedTuple):
    thread: int
    time: int
    op: Op
    caller: int  # for when the instruction is a library's
    clock: Clock


class RaceCheck:
    def __init__(self, chip: Chip, step: Step) -> None:
        self._chip = chip
        self._program = chip.program
        self._step = step
        self._clocks: list[Clock] = [{} for _ in chip.threads]
        self._released: dict[int, Clock] = {}  # by global register
        self._stores: dict[int, Access] = {}  # the last to each word
        # Since then, by word and by thread. Loads do not race with each other, nor do atomic additions.
        self._loads: dict[int, dict[int, Access]] = {}
        self._additions: dict[int, dict[int, Access]] = {}
        self._waits: dict[Op, bool] = {}

    def step(self, thread: Thread) -> Op:
        op = self._program[thread.pc]
        if op.is_load or op.row.writes == "main":
            self._access(thread, op)
        elif op.row.synchronises:
            register = _global_register(thread, op)
            self._step(thread)
            self._synchronise(thread, op, register)
            return op
        return self._step(thread)

    def _synchronise(self, thread: Thread, op: Op, register: int) -> None:
        released, own = self._released.get(register, {}), self._clocks[thread.number]
        joined = _joined(released, own)
        if op.meaning not in _ONLY_RELEASE:
            self._clocks[thread.number] = joined
        if op.meaning not in _ONLY_ACQUIRE:
            self._released[register] = joined | {thread.number: thread.executed}

    def _access(self, thread: Thread, op: Op) -> None:
        number, address = thread.number, main_address(thread, op)
        store, clock = self._stores.get(address), self._clocks[number]
        if op.is_load and self._is_waiting(op):
            if store and clock.get(store.thread, 0) <= store.time:
                self._clocks[number] = _joined(clock, store.clock | {store.thread: store.time + 1})
            return
        earlier = [store] if store else []
        if not op.is_load and address in self._loads:
            earlier += self._loads[address].values()
        if op.meaning is not Action.ADD_TO_MEMORY and address in self._additions:
            earlier += self._additions[address].values()
        for other in earlier:
            if other.thread != number and clock.get(other.thread, 0) <= other.time:
                raise Trap(self._race(op, address, other))
        sites = thread.calls.sites
        access = Access(number, thread.executed, op, sites[-1] if sites else op.pc, clock)
        if op.meaning is Action.STORE:
            self._stores[address] = access
            self._loads.pop(address, None)
            self._additions.pop(address, None)
        else:
            (self._loads if op.is_load else self._additions).setdefault(address, {})[number] = access

    def _is_waiting(self, load: Op) -> bool:
        if load not in self._waits:
            self._waits[load] = is_waiting_load(self._program, self._chip.places, load)
        return self._waits[load]

    def _race(self, op: Op, address: int, other: Access) -> str:
        word = Regions(self._chip.memory).at(address).describe(address)
        place = place_of(self._chip.places, (other.op.pc, other.caller))
        return (
            f"data race: it {'reads' if op.is_load else 'writes'} {word}; thread {other.thread} "
            f"{'read' if other.op.is_load else 'wrote'} that {place}, and no barrier, semaphore or atomic "
            "orders the two"
        )


def _global_register(thread: Thread, op: Op) -> int:
    letters = op.row.operands
    if "g" not in letters:
        return thread.words[op.a]
    number = op.operands[letters.index("g")]
    return thread.words[op.operands[letters.index("h")]] if number == BY_HOLDER else number


def _joined(first: Clock, second: Clock) -> Clock:
    return first | {thread: time for thread, time in second.items() if time > first.get(thread, 0)}
