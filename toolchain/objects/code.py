"""Instructions as bytes: an opcode and three little-endian words each.

With up to three operands, each has a word. With more, the immediates have the last words, and the registers
are packed into those before, seven bits each from the lowest. Past thirteen registers, the words are the key
of an entry in the file's table of operand lists. A key is a digest of its list, so tables merge with no
relocation.
"""

import struct
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from toolchain.objects.image import Encoded
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import signed
from toolchain.target import registers
from toolchain.target.instruction import REGISTER_LETTERS, Instruction
from toolchain.target.machine import Machine

_INSTRUCTION = struct.Struct("<4I")
INSTRUCTION_BYTES = _INSTRUCTION.size
OPTIONAL_OPERANDS = {"h": registers.ZERO, "n": 0}  # with what they are when left out
BY_HOLDER = 0xFFFFFFFF  # as a global register's number: only the register that holds it tells

_OPERAND_WORDS = 3
_WORD_MASK = 0xFFFFFFFF
_REGISTER_BITS = 7
_REGISTER_MASK = (1 << _REGISTER_BITS) - 1
_MOST_PACKED = 32 * _OPERAND_WORDS // _REGISTER_BITS


def needs_operand_list(row: Instruction) -> bool:
    return len(row.operands) > _MOST_PACKED and not row.operands.strip(REGISTER_LETTERS)


@cache
def operand_offsets(row: Instruction) -> dict[int, int]:
    """For the place of each operand that is no register, the offset of its word in the instruction."""
    places = [place for place, letter in enumerate(row.operands) if letter not in REGISTER_LETTERS]
    if len(row.operands) <= _OPERAND_WORDS:
        return {place: 4 * (place + 1) for place in places}
    register_count = len(row.operands) - len(places)
    if places and register_count * _REGISTER_BITS > 32 * (_OPERAND_WORDS - len(places)):
        raise ToolError(f"the operands of '{row.name}' are past the limit of {_OPERAND_WORDS} words")
    return {place: INSTRUCTION_BYTES - 4 * (len(places) - index) for index, place in enumerate(places)}


def encode(row: Instruction, *operands: int) -> Encoded:
    """Operands that are left out are 0."""
    if len(operands) > len(row.operands):
        raise ValueError(f"'{row.name}' takes {len(row.operands)} operands, not {len(operands)}")
    if len(row.operands) > _OPERAND_WORDS:
        operands = _key(bytes(operands)) if needs_operand_list(row) else _packed(row, operands)
    a, b, c = (*operands, 0, 0, 0)[:_OPERAND_WORDS]
    return row.opcode, a & _WORD_MASK, b & _WORD_MASK, c & _WORD_MASK


def decode(machine: Machine, encoded: Encoded) -> tuple[Instruction, tuple[int, ...]]:
    """The row, and an unsigned number for each of its operands."""
    row = machine.by_opcode[encoded[0]]
    if len(row.operands) <= _OPERAND_WORDS:
        return row, encoded[1 : 1 + len(row.operands)]
    return row, _operand_lists(machine)[encoded[1:]] if needs_operand_list(row) else _unpacked(row, encoded)


def _key(operand_list: bytes) -> tuple[int, ...]:
    from hashlib import blake2b

    return unpack_words(blake2b(operand_list, digest_size=4 * _OPERAND_WORDS).digest())


@lru_cache(maxsize=8)
def _operand_lists(machine: Machine) -> dict[tuple[int, ...], tuple[int, ...]]:
    return {_key(each): tuple(each) for each in machine.features.operand_lists}


@cache
def _fields(row: Instruction) -> list[tuple[int, int]]:
    """Each operand's shift and mask, in the three words taken as one number."""
    offsets = operand_offsets(row)
    fields, next_register = [], 0
    for place in range(len(row.operands)):
        if place in offsets:
            fields.append((8 * (offsets[place] - 4), _WORD_MASK))
        else:
            fields.append((next_register, _REGISTER_MASK))
            next_register += _REGISTER_BITS
    return fields


def _packed(row: Instruction, operands: Sequence[int]) -> tuple[int, ...]:
    bits = sum((value & mask) << shift for value, (shift, mask) in zip(operands, _fields(row), strict=False))
    return bits, bits >> 32, bits >> 64


def _unpacked(row: Instruction, encoded: Encoded) -> tuple[int, ...]:
    bits = encoded[1] | encoded[2] << 32 | encoded[3] << 64
    return tuple(bits >> shift & mask for shift, mask in _fields(row))


def pack_code(code: Iterable[Encoded]) -> bytes:
    return b"".join([_INSTRUCTION.pack(*each) for each in code])


def unpack_code(data: bytes) -> list[Encoded]:
    return list(_INSTRUCTION.iter_unpack(data))


def unpack_words(data: bytes) -> tuple[int, ...]:
    """A last partial word is filled with zeros."""
    return struct.unpack_from(f"<{(len(data) + 3) // 4}I", data + bytes(3))


def operand_text(letter: str, value: int) -> str:
    return registers.NAMES[value] if letter in REGISTER_LETTERS else str(signed(value))


def operand_texts(row: Instruction, operands: Sequence[int], references: Mapping[int, str] = {}) -> list[str]:
    """As assembly spells them. A reference is shown in place of the word at its offset."""
    offsets = operand_offsets(row)
    unwritten = {"g": BY_HOLDER} if "g" in row.operands and BY_HOLDER in operands else OPTIONAL_OPERANDS
    texts = []
    for place, (letter, value) in enumerate(zip(row.operands, operands, strict=True)):
        if references and offsets.get(place) in references:
            texts.append(references[offsets[place]])
        elif value != unwritten.get(letter):
            texts.append(operand_text(letter, value))
    return texts


def instruction_text(row: Instruction, operands: Sequence[int], references: Mapping[int, str] = {}) -> str:
    """One line of assembly."""
    return f"{row.name}\t{', '.join(operand_texts(row, operands, references))}".rstrip()


def registers_of(machine: Machine, encoded: Encoded) -> list[int]:
    row, operands = decode(machine, encoded)
    return [*(operands[place] for place in row.places(REGISTER_LETTERS)), *row.implicit_results]


def exchanged(row: Instruction, operands: Sequence[int]) -> list[int]:
    """Between our numbering and simtrax's, in a program that uses HI and LO."""
    pairs = zip(row.operands, operands, strict=True)
    return [
        registers.EXCHANGED.get(value, value) if letter in REGISTER_LETTERS else value
        for letter, value in pairs
    ]


def registers_named(machine: Machine, code: Iterable[Encoded]) -> set[int]:
    return {index for encoded in set(code) for index in registers_of(machine, encoded)}


def registers_needed(machine: Machine, code: Iterable[Encoded]) -> int:
    """How many the code names, counted as simtrax's `--num-regs` counts."""
    return 1 + max(registers_named(machine, code), default=registers.ZERO)


def label_offset(row: Instruction) -> int | None:
    """Where in a direct branch or call the address of its target is."""
    return operand_offsets(row).get(row.operands.find("l"))


def branch_target(machine: Machine, encoded: Encoded) -> int | None:
    offset = label_offset(machine.by_opcode[encoded[0]])
    return encoded[offset // 4] if offset else None


def is_valid(machine: Machine, code: Sequence[Encoded]) -> bool:
    try:
        return registers_needed(machine, code) <= registers.COUNT
    except (KeyError, ValueError):  # an unknown opcode, or an operand list that is missing or does not fit
        return False
