"""`.debug_frame`: for each instruction, where its frame and its caller's registers are."""

import struct
from collections.abc import Iterable

from toolchain.objects.image import ImageSymbol
from toolchain.objects.unwinding import State, Unwinder
from toolchain.support.leb128 import signed_leb128, unsigned_leb128
from toolchain.target.registers import CALLEE_SAVED, LINK, STACK_POINTER

_ADVANCE, _UNDEFINED, _SAME, _IN_REGISTER, _DEFINE_FRAME, _AT_OFFSET = 0x04, 0x07, 0x08, 0x09, 0x12, 0x11
_FRAME = -1  # its rule's key, among those of registers
_COMMON_ENTRY = 0xFFFFFFFF


def frame_section(unwinder: Unwinder, functions: Iterable[ImageSymbol]) -> bytes:
    usual = {_FRAME: _rule(_DEFINE_FRAME, STACK_POINTER) + signed_leb128(0)}
    usual |= {register: _rule(_SAME, register) for register in (LINK, *CALLEE_SAVED)}
    # Version 3, no augmentation, and addresses and offsets that are not scaled.
    records = [_record(struct.pack("<I5B", _COMMON_ENTRY, 3, 0, 1, 1, LINK) + b"".join(usual.values()))]
    for function in functions:
        body = struct.pack("<3I", 0, function.address, function.size)
        records.append(_record(body + _changes(function, unwinder.states(function), usual)))
    return b"".join(records)


def _changes(function: ImageSymbol, states: dict[int, State], rules: dict[int, bytes]) -> bytes:
    program = b""
    last_address, last_state = function.address, None
    for address in range(function.address, function.address + function.size):
        if (state := states.get(address)) is None or state == last_state:
            continue
        now, last_state = rules | _rules(state), state
        if changed := [rule for key, rule in now.items() if rules[key] != rule]:
            program += struct.pack("<BI", _ADVANCE, address - last_address) + b"".join(changed)
            rules, last_address = now, address
    return program


def _rules(state: State) -> dict[int, bytes]:
    rules = {}
    if frame := state.frame():
        rules[_FRAME] = _rule(_DEFINE_FRAME, frame[0]) + signed_leb128(frame[1])
    for register in (LINK, *CALLEE_SAVED):
        if state.holds.get(register) == (register, 0):
            rules[register] = _rule(_SAME, register)
        elif register in state.saved:
            rules[register] = _rule(_AT_OFFSET, register) + signed_leb128(state.saved[register])
        elif (holder := state.holder_of(register)) is not None:
            rules[register] = _rule(_IN_REGISTER, register) + unsigned_leb128(holder)
        else:
            rules[register] = _rule(_UNDEFINED, register)
    return rules


def _rule(operation: int, register: int) -> bytes:
    return bytes([operation, register])


def _record(body: bytes) -> bytes:
    body += bytes(-len(body) % 4)
    return struct.pack("<I", len(body)) + body
