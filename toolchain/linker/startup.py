"""The start-up code, written for each program so that it costs no more than that program needs.

simtrax 2014 forbids stores into the data that it loads, so variables lie above it. They get their values from
instructions and not from a copy among the constants: that takes no local store, and no more cycles.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from toolchain.linker.layout import ARGV
from toolchain.objects.code import instruction, unpack_words
from toolchain.objects.image import Encoded
from toolchain.target.instructions import HALT_EXIT
from toolchain.target.registers import (
    ARGUMENTS,
    CALLEE_SAVED,
    LINK,
    RESULTS,
    RETURN_OFFSET,
    STACK_POINTER,
    ZERO,
)

START_SYMBOL = "_start"
VARIABLES_SYMBOL = "__set_variables"

_VALUE, _OFFSET = ARGUMENTS[:2]
_UNROLLING = 32  # a run of equal words becomes a loop if it is at least twice as long as this


class Calls(NamedTuple):
    """The code addresses that the start-up code calls. The length of that code depends on none of them."""

    set_variables: int | None
    constructors: Sequence[int]
    entry: int | None  # None for a whole program, which follows the start-up code
    has_status: bool  # whether the entry returns one
    destructors: Sequence[int]
    exit: int | None  # which runs the destructors itself


def start_up(calls: Calls, stack_pointer: int) -> list[Encoded]:
    first_calls = [*([] if calls.set_variables is None else [calls.set_variables]), *calls.constructors]
    if calls.entry is None and not first_calls:
        return []
    code = [instruction("LOADIMM", ZERO, 0), instruction("ADDI", STACK_POINTER, ZERO, stack_pointer)]
    for address in first_calls:
        code += _call(address, instruction("NOP"))
    if calls.entry is not None:
        code.append(instruction("MOV", ARGUMENTS[0], ZERO))
        code += _call(calls.entry, instruction("ADDI", ARGUMENTS[1], ZERO, ARGV))
        code += _shut_down(calls)
    return code


def _call(address: int, delay_slot: Encoded) -> list[Encoded]:
    return [instruction("brlid", LINK, address), delay_slot]


def _shut_down(calls: Calls) -> Iterator[Encoded]:
    status = RESULTS[0] if calls.has_status else ZERO
    if calls.exit is not None:
        yield from _call(calls.exit, instruction("MOV", ARGUMENTS[0], status))
    elif calls.destructors:
        yield instruction("MOV", CALLEE_SAVED[0], status)
        for address in reversed(calls.destructors):
            yield from _call(address, instruction("NOP"))
        yield instruction("MOV", ARGUMENTS[0], CALLEE_SAVED[0])
    else:
        yield instruction("MOV", ARGUMENTS[0], status)
    yield instruction("HALT", HALT_EXIT)


def set_variables(origin: int, address: int, values: bytes, zeros: int) -> list[Encoded]:
    """A function for `origin`, which stores `values` at `address` and then clears `zeros` bytes."""
    runs = [(value, sum(1 for _ in run)) for value, run in groupby(unpack_words(values))]
    code: list[Encoded] = []
    held = 0
    for value, count in [*runs, (0, zeros // 4)]:
        if value not in (0, held):
            code.append(instruction("ADDI", _VALUE, ZERO, held := value))
        source = _VALUE if value else ZERO
        looped = count - count % _UNROLLING if count >= 2 * _UNROLLING else 0
        if looped:
            code += _store_loop(origin + len(code), source, address, looped)
        code += [instruction("SWI", source, ZERO, address + 4 * word) for word in range(looped, count)]
        address += 4 * count
    return [*code, instruction("rtsd", LINK, RETURN_OFFSET), instruction("NOP")]


def _store_loop(origin: int, source: int, address: int, count: int) -> list[Encoded]:
    stores = [instruction("SWI", source, _OFFSET, address + 4 * word) for word in range(_UNROLLING)]
    return [
        instruction("ADDI", _OFFSET, ZERO, 4 * (count - _UNROLLING)),
        *stores,
        instruction("bneid", _OFFSET, origin + 1),
        instruction("ADDI", _OFFSET, _OFFSET, -4 * _UNROLLING),
    ]
