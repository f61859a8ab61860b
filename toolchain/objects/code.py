"""Instructions as bytes: four little-endian words each."""

import struct
from collections.abc import Iterable, Sequence

from toolchain.objects.image import Encoded
from toolchain.support.integers import signed
from toolchain.target import registers
from toolchain.target.instructions import BY_NAME, BY_OPCODE

_INSTRUCTION = struct.Struct("<4I")
INSTRUCTION_BYTES = _INSTRUCTION.size
REGISTER_OPERANDS = "drh"
OPTIONAL_OPERANDS = {"h": registers.ZERO, "n": 0}  # with what they are when left out


def instruction(name: str, a: int = 0, b: int = 0, c: int = 0) -> Encoded:
    return BY_NAME[name].opcode, a & 0xFFFFFFFF, b & 0xFFFFFFFF, c & 0xFFFFFFFF


def pack_code(code: Iterable[Encoded]) -> bytes:
    return b"".join([_INSTRUCTION.pack(*each) for each in code])


def unpack_code(data: bytes) -> list[Encoded]:
    return list(_INSTRUCTION.iter_unpack(data))


def unpack_words(data: bytes) -> tuple[int, ...]:
    """A last partial word is filled with zeros."""
    return struct.unpack_from(f"<{(len(data) + 3) // 4}I", data + bytes(3))


def operand_texts(encoded: Encoded) -> list[str]:
    """Every operand as assembly spells it, the optional ones too."""
    return [
        registers.NAMES[value] if letter in REGISTER_OPERANDS else str(signed(value))
        for letter, value in zip(BY_OPCODE[encoded[0]].operands, encoded[1:], strict=False)
    ]


def instruction_text(encoded: Encoded, references: Sequence[str | None] = (None, None, None)) -> str:
    """One line of assembly. A reference is shown in place of its operand's number."""
    row = BY_OPCODE[encoded[0]]
    columns = zip(row.operands, encoded[1:], operand_texts(encoded), references, strict=False)
    operands = [
        reference or text
        for letter, value, text, reference in columns
        if reference or value != OPTIONAL_OPERANDS.get(letter)
    ]
    return f"{row.name}\t{', '.join(operands)}".rstrip()


def registers_of(encoded: Encoded) -> list[int]:
    letters = BY_OPCODE[encoded[0]].operands
    return [encoded[place] for place, letter in enumerate(letters, 1) if letter in REGISTER_OPERANDS]


def registers_needed(code: Sequence[Encoded]) -> int:
    """How many the code names, counted as simtrax's `--num-regs` counts."""
    return 1 + max((index for each in set(code) for index in registers_of(each)), default=registers.ZERO)


def branch_target(encoded: Encoded) -> int | None:
    """The code address that a direct branch or call names."""
    place = BY_OPCODE[encoded[0]].operands.find("l")
    return encoded[1 + place] if place >= 0 else None


def is_valid(code: Sequence[Encoded]) -> bool:
    return {each[0] for each in code} <= BY_OPCODE.keys() and registers_needed(code) <= registers.COUNT
