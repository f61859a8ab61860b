"""The start-up code, written for each program so that it costs no more than that program needs.

simtrax 2014 forbids stores into the data that it loads, so variables lie above it. They get their values from
instructions and not from a copy among the constants: that takes no local store, and no more cycles.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from toolchain.linker.layout import ARGV
from toolchain.objects.code import encode, unpack_words
from toolchain.objects.image import Encoded
from toolchain.target.machine import Machine
from toolchain.target.registers import (
    ARGUMENTS,
    CALLEE_SAVED,
    LINK,
    RESULTS,
    RETURN_OFFSET,
    STACK_POINTER,
    ZERO,
)
from toolchain.target.trax import HALT_EXIT

_VALUE, _OFFSET = ARGUMENTS[:2]
_SET_UP = 2  # the instructions that set the zero register and the stack pointer
_UNROLLING = 32  # a run of equal words becomes a loop if it is at least twice as long as this


class Calls(NamedTuple):
    """The code addresses that the start-up code calls. The length of that code depends on none of them."""

    set_variables: int | None
    constructors: Sequence[int]
    entry: int | None  # None for a whole program, which follows the start-up code
    has_status: bool  # whether the entry returns one
    destructors: Sequence[int]
    exit: int | None  # which runs the destructors itself


_Line = tuple[str, *tuple[int, ...]]  # a mnemonic and its operands


def start_up(machine: Machine, calls: Calls, stack_pointer: int, opens_ring: bool = False) -> list[Encoded]:
    first_calls = list(calls.constructors)
    if calls.set_variables is not None:
        first_calls.insert(0, calls.set_variables)
    if calls.entry is None and not first_calls:
        return []
    code: list[_Line] = [("LOADIMM", ZERO, 0), ("ADDI", STACK_POINTER, ZERO, stack_pointer)]
    for address in first_calls:
        code += _call(address)
    if calls.entry is not None:
        code.append(("ADDI", ARGUMENTS[0], ZERO, 1))
        code += _call(calls.entry, ("ADDI", ARGUMENTS[1], ZERO, ARGV))
        code += _shut_down(calls)
    encoded = _encoded(machine, code)
    if opens_ring:
        from toolchain.objects.lanes import open_ring

        encoded[_SET_UP:_SET_UP] = open_ring(machine, _SET_UP)
    return encoded


def _call(address: int, delay_slot: _Line = ("NOP",)) -> list[_Line]:
    return [("brlid", LINK, address), delay_slot]


def _shut_down(calls: Calls) -> Iterator[_Line]:
    status = RESULTS[0] if calls.has_status else ZERO
    if calls.exit is not None:
        yield from _call(calls.exit, ("MOV", ARGUMENTS[0], status))
    elif calls.destructors:
        yield "MOV", CALLEE_SAVED[0], status
        for address in reversed(calls.destructors):
            yield from _call(address)
        yield "MOV", ARGUMENTS[0], CALLEE_SAVED[0]
    else:
        yield "MOV", ARGUMENTS[0], status
    yield "HALT", HALT_EXIT


def set_variables(machine: Machine, origin: int, address: int, values: bytes, zeros: int) -> list[Encoded]:
    """A function for `origin`, which stores `values` at `address` and then clears `zeros` bytes."""
    runs = [(value, sum(1 for _ in run)) for value, run in groupby(unpack_words(values))]
    code: list[_Line] = []
    held = 0
    for value, count in [*runs, (0, zeros // 4)]:
        if value not in (0, held):
            code.append(("ADDI", _VALUE, ZERO, value))
            held = value
        source = _VALUE if value else ZERO
        looped = count - count % _UNROLLING if count >= 2 * _UNROLLING else 0
        if looped:
            code += _store_loop(origin + len(code), source, address, looped)
        code += [("SWI", source, ZERO, address + 4 * word) for word in range(looped, count)]
        address += 4 * count
    return _encoded(machine, [*code, ("rtsd", LINK, RETURN_OFFSET), ("NOP",)])


def _store_loop(origin: int, source: int, address: int, count: int) -> Iterator[_Line]:
    yield "ADDI", _OFFSET, ZERO, 4 * (count - _UNROLLING)
    for word in range(_UNROLLING):
        yield "SWI", source, _OFFSET, address + 4 * word
    yield "bneid", _OFFSET, origin + 1
    yield "ADDI", _OFFSET, _OFFSET, -4 * _UNROLLING


def _encoded(machine: Machine, code: list[_Line]) -> list[Encoded]:
    return [encode(machine.instructions[line[0]], *line[1:]) for line in code]
