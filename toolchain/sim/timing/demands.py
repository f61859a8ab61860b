"""What an instruction asks of its core, besides its operands. Both engines' models go by this."""

from enum import IntEnum

from attrs import frozen

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.meanings import Action, Assignments, Formula, Meaning
from toolchain.sim.core.op import Op
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine

FETCHES_A_CYCLE = 2  # by one bank of an instruction cache

# Units are numbered from 1, in the machine's order. This one has a slot for every thread.
NO_UNIT = 0
_PLENTY = 1 << 20
# The L1 goes by its banks, and simtrax's DEBUG unit takes no notice of its count.
_WITHOUT_SLOTS = ("L1", "DEBUG")


class Need(IntEnum):
    """What may refuse an instruction whose first unit has a slot for it."""

    NOTHING = 0
    LOAD = 1
    STORE = 2
    ADDITION = 3
    PROBE = 4
    BARRIER = 5
    LOCK = 6
    SECOND_SLOT = 7
    UNCLAIMED_SLOT = 8  # one in the second unit, which must be free and stays so


_NEEDS: dict[object, Need] = {
    Action.LOAD: Need.LOAD,
    Action.STORE: Need.STORE,
    Action.ADD_TO_MEMORY: Need.ADDITION,
    Action.PROBE_CACHE: Need.PROBE,
    Action.AWAIT_BARRIER: Need.BARRIER,
    Action.ACQUIRE: Need.LOCK,
}
_LOCAL_ACCESSES = (Action.LOAD_LOCAL, Action.STORE_LOCAL)


@frozen
class Demand:
    op: Op
    icache_bank: int
    unit: int
    second_unit: int
    need: Need
    is_idle: bool
    is_work: bool  # neither idle nor a HALT
    is_simple: bool  # it has at most one result, goes straight on, and no other thread or clock matters to it


class Demands(dict[int, Demand]):
    """By address."""

    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._unit_numbers = {name: number for number, name in enumerate(chip.machine.units, 1)}

    def __missing__(self, pc: int) -> Demand:
        op = self._chip.program[pc]
        unit, second_unit, *_ = (*(self._unit_numbers[name] for name in slots(op.row)), NO_UNIT, NO_UNIT)
        if second_unit == NO_UNIT:
            need = _NEEDS.get(op.meaning, Need.NOTHING)
        else:
            need = Need.UNCLAIMED_SLOT if op.row.unclaimed_unit else Need.SECOND_SLOT
        is_private = isinstance(op.meaning, Formula | Assignments) or op.meaning in _LOCAL_ACCESSES
        self[pc] = Demand(
            op=op,
            icache_bank=pc % self._chip.shape.icache_banks,
            unit=unit,
            second_unit=second_unit,
            need=need,
            is_idle=is_idle(op.meaning),
            is_work=not (is_idle(op.meaning) or op.meaning is Action.END_THREAD),
            is_simple=is_private and op.is_plain and len(op.results) <= 1,
        )
        return self[pc]


def slots(row: Instruction) -> tuple[str, ...]:
    """The units in which it needs a free slot."""
    return tuple(name for name in row.units if name not in _WITHOUT_SLOTS)


def slot_counts(machine: Machine) -> list[int]:
    """What a core has in each cycle, by the unit's number."""
    return [_PLENTY, *(unit.count for unit in machine.units.values())]


def is_idle(meaning: Meaning) -> bool:
    """Whether it issues without going to any unit."""
    return meaning is Action.HINT or meaning is Action.TOGGLE_STOPWATCH
