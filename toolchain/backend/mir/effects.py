"""What holds an instruction in place, besides its registers."""

from enum import IntEnum
from functools import cache

from toolchain.target.instruction import Instruction


class Effect(IntEnum):
    """From the least to the most."""

    PURE = 0  # nothing, so it may run early
    TRAPS = 1  # it must not run on a path where it did not
    READS_LOCAL = 2
    WRITES_LOCAL = 3
    READS_MAIN = 4
    ORDERED = 5  # it keeps its order with every access to a memory that it may write
    CARRY = 6  # it reads or writes the carry flag
    IMMOVABLE = 7  # nothing moves past it


PURE, TRAPS, READS_LOCAL, WRITES_LOCAL, READS_MAIN, ORDERED, CARRY, IMMOVABLE = Effect

# What `analysis.threads.is_observable` finds has one of these. No two such change places, or run early.
OBSERVABLE = (READS_MAIN, ORDERED)


@cache
def usual_effect(row: Instruction) -> Effect:
    """What the row alone tells. Selection may know more, such as that a divisor is not zero."""
    if row.flow != "next":
        return IMMOVABLE
    if row.is_ordered or row.writes == "main":
        return ORDERED
    if row.reads_carry or row.writes_carry:
        return CARRY
    if row.writes:
        return WRITES_LOCAL
    if row.reads:
        return READS_MAIN if row.reads == "main" else READS_LOCAL
    return TRAPS if row.may_trap else PURE
