"""The register file and the calling convention. A register is its raw index, in which `r0` is 4."""

from collections.abc import Iterable

COUNT = 128
SPECIAL_NAMES = ("$TAB", "$TID", "$CID", "$L2ID")
GLOBAL_REGISTERS = 8
MAX_GLOBAL_REGISTERS = 1 << 16  # that a simulator can be told to have


def r(number: int) -> int:
    return len(SPECIAL_NAMES) + number


def span(first: int, last: int) -> tuple[int, ...]:
    return tuple(range(r(first), r(last) + 1))


NAMES = (*SPECIAL_NAMES, *(f"r{number}" for number in range(COUNT - len(SPECIAL_NAMES))))
BY_NAME = {name: index for index, name in enumerate(NAMES)}

ZERO = r(0)
STACK_POINTER = r(1)
LINK = r(15)
RESULTS = span(3, 4)
ARGUMENTS = span(5, 10)
CALLEE_SAVED = span(19, 31) + span(80, 123)

LANES = 4  # of each register, where the machine has vectors
# Where a 64-bit product, and a remainder and a quotient, go. simtrax has them first among the declared
# registers, so in its text for such a program they change places with our zero and our stack pointer.
HI, LO = r(2), r(18)
EXCHANGED = {ZERO: HI, HI: ZERO, STACK_POINTER: LO, LO: STACK_POINTER}

# Argument word k has its place in memory at `r1 + ARGUMENT_AREA + 4 * k`, as under the 2014 backend. That
# area is aligned to STACK_ALIGNMENT, so at a call `r1` itself is 4 modulo 8.
ARGUMENT_AREA = 4
STACK_ALIGNMENT = 8

# `rtsd r15, RETURN_OFFSET` resumes after the call's delay slot.
RETURN_OFFSET = 8


def mask_of(registers: Iterable[int]) -> int:
    mask = 0
    for register in registers:
        mask |= 1 << register
    return mask


def registers_in(mask: int) -> list[int]:
    """Lowest first."""
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return found
