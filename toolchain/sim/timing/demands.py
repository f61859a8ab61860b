"""What an instruction asks of its core, besides its operands. Both engines' models go by this."""

from toolchain.sim.core.meanings import Action, Meaning
from toolchain.target.instruction import Instruction

FETCHES_A_CYCLE = 2  # by one bank of an instruction cache

# For each instruction that goes through the L1: the operand to which its third is added.
BASE_OPERANDS: dict[object, int] = {
    Action.LOAD: 1,
    Action.PROBE_CACHE: 1,
    Action.STORE: 0,
    Action.ADD_TO_MEMORY: 0,
}
# The L1 goes by its banks, and simtrax's DEBUG unit takes no notice of its count.
_WITHOUT_SLOTS = ("L1", "DEBUG")


def slots(row: Instruction) -> tuple[str, ...]:
    """The units in which it needs a free slot."""
    return tuple(name for name in row.units if name not in _WITHOUT_SLOTS)


def is_idle(meaning: Meaning) -> bool:
    """Whether it issues without going to any unit."""
    return meaning is Action.HINT or meaning is Action.TOGGLE_STOPWATCH
