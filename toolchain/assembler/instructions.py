"""Instruction statements. Operands are separated by commas or blanks."""

import re

from attrs import evolve

from toolchain.assembler import aliases
from toolchain.assembler.builder import Builder, Fixup
from toolchain.assembler.sections import Expansion
from toolchain.assembler.syntax import AssemblyError, Token, Tokens
from toolchain.objects.code import (
    BY_HOLDER,
    INSTRUCTION_BYTES,
    OPTIONAL_OPERANDS,
    encode,
    exchanged,
    needs_operand_list,
    operand_offsets,
    pack_code,
)
from toolchain.target import registers
from toolchain.target.instruction import REGISTER_LETTERS, Instruction

_NUMBER = re.compile(r"0|-?[1-9]\d{0,9}", re.ASCII)
PLAIN_NAME = re.compile(r"(?:\.L|[A-Za-z_])[\w.]*", re.ASCII)


def add_plain_instruction(builder: Builder, line: str) -> bytes | None:
    """A short cut for a line as the compiler writes it. Returns None, having done nothing, for any other.

    Otherwise the result is the instruction's bytes if the same line can reuse them, or else empty.
    Without this, compiled code takes three times as long to assemble.
    """
    mnemonic, _, rest = line.strip().partition("\t")
    row = builder.machine.instructions.get(mnemonic)
    texts = rest.split(", ") if rest else []
    if not row or len(texts) != len(row.operands) or "g" in row.operands or builder.section.kind != "code":
        return None
    names = builder.dialect.registers
    operands = []
    label = None
    for place, (letter, text) in enumerate(zip(row.operands, texts, strict=True)):
        if letter in REGISTER_LETTERS:
            if text not in names:
                return None
            operands.append(names[text])
        elif _NUMBER.fullmatch(text) and -(1 << 31) <= int(text) < 1 << 32:
            operands.append(int(text))
        elif (
            not label
            and PLAIN_NAME.fullmatch(text)
            and text not in names
            and text not in builder.symbols.values
        ):
            label = Fixup(builder.section, _offset_of(builder, row, place), 4, [text], builder.line)
            operands.append(0)
        else:
            return None
    encoded = _emit(builder, row, operands)
    if label:
        builder.fixups.append(label)
    return b"" if label else encoded


def add_instruction(builder: Builder, mnemonic: Token, tokens: Tokens) -> None:
    row = aliases.instruction_for(builder.machine, mnemonic)
    if builder.section.kind != "code":
        raise AssemblyError(f"section '{builder.section.name}' cannot hold code; put '.text' before this")
    if mnemonic.text in aliases.PADDED_BEFORE:
        _skip_leading_zeros(tokens)
    if (implied := aliases.IMPLIED_OPERANDS.get(mnemonic.text)) is None:
        operands = _operands(builder, row, tokens)
    else:
        written = evolve(row, name=mnemonic.text, operands=row.operands[:-1])
        operands = [*_operands(builder, written, tokens), implied]
    sequel = aliases.sequel_of(builder.machine, mnemonic.text, operands)
    if sequel and _is_in_delay_slot(builder):
        raise AssemblyError(f"'{mnemonic.text}' becomes two instructions, so it cannot fill a delay slot")
    _emit(builder, row, operands)
    if sequel:
        builder.section.expansions.append(Expansion(mnemonic.text, builder.section.address, builder.line))
        _emit(builder, *sequel)


def _emit(builder: Builder, row: Instruction, operands: list[int]) -> bytes:
    if builder.dialect.has_high_and_low and operands:
        operands = exchanged(row, operands)
    encoded = pack_code([encode(row, *operands)])
    builder.section.data += encoded
    builder.fresh_labels.clear()
    if needs_operand_list(row):
        builder.operand_lists.add(bytes(operands))
    return encoded


def _is_in_delay_slot(builder: Builder) -> bool:
    last = builder.section.data[-INSTRUCTION_BYTES:]
    return bool(last) and builder.machine.by_opcode[int.from_bytes(last[:4], "little")].has_delay_slot


def _skip_leading_zeros(tokens: Tokens) -> None:
    """Traxc writes `JMP 0 0 label`."""
    while tokens.current.text == "0" and tokens.following.kind != "end":
        tokens.take()
        tokens.accept(",")


def _skip_trailing_numbers(tokens: Tokens) -> None:
    for _ in range(2):
        if tokens.current.text == "," and tokens.following.kind == "number":
            tokens.take()
        if tokens.current.kind == "number":
            tokens.take()


def _operands(builder: Builder, row: Instruction, tokens: Tokens) -> list[int]:
    operands = [OPTIONAL_OPERANDS.get(letter, 0) for letter in row.operands]
    places = list(range(len(operands)))
    for turn in range(len(places)):
        if turn and tokens.accept(",") and tokens.at_end and not builder.dialect.is_lenient:
            raise tokens.current.error("an operand")
        if row.operands[turn:] == "gh" and tokens.current.text in builder.dialect.registers:
            operands[turn] = _number_unless_given(builder, tokens)
            places[turn:] = turn + 1, turn
        place = places[turn]
        is_required = place == turn and row.operands[place] not in OPTIONAL_OPERANDS
        if row.access_bytes and row.operands[place - 1 :] == "ir" and tokens.accept("("):
            operands[place] = _register(builder, tokens)
            tokens.expect(")")
        elif not tokens.at_end:
            operands[place] = _operand(builder, row, place, tokens)
        elif is_required and not builder.dialect.is_lenient:
            raise _count_error(row, tokens)
    if builder.dialect.is_lenient:
        tokens.skip_statement()
    elif row.name in aliases.PADDED_AFTER:
        _skip_trailing_numbers(tokens)
    if not tokens.at_end and (tokens.current.text == "," or tokens.current.kind != "mark"):
        raise _count_error(row, tokens)
    return operands


def _number_unless_given(builder: Builder, tokens: Tokens) -> int:
    """Text for simtrax 2016 has the register first. We export the number after it, which it ignores."""
    if builder.machine.lanes:
        return BY_HOLDER
    if tokens.following.kind == "end" and builder.dialect.registers[tokens.current.text] != registers.ZERO:
        raise tokens.current.error("the number of a global register")
    return 0


def _count_error(row: Instruction, tokens: Tokens) -> AssemblyError:
    count = len(row.operands.rstrip("hn"))
    return AssemblyError(f"'{row.name}' takes {count} operand{'s' * (count != 1)}", tokens.current.column)


def _operand(builder: Builder, row: Instruction, place: int, tokens: Tokens) -> int:
    letter = row.operands[place]
    if letter in REGISTER_LETTERS:
        return _register(builder, tokens)
    if letter == "g":
        # Text for simtrax may be meant for its --num-globals.
        count = (
            registers.MAX_GLOBAL_REGISTERS
            if builder.dialect.declares_registers
            else registers.GLOBAL_REGISTERS
        )
        return builder.number(tokens, "a global register's number", count - 1)
    return builder.bits_of(builder.word(tokens), builder.section, _offset_of(builder, row, place), 4)


def _offset_of(builder: Builder, row: Instruction, place: int) -> int:
    """In the section, of an immediate of the instruction that comes next."""
    return len(builder.section.data) + operand_offsets(row)[place]


def _register(builder: Builder, tokens: Tokens) -> int:
    token = tokens.take()
    index = builder.dialect.registers.get(token.text)
    if index is None and builder.dialect.is_lenient and re.fullmatch(r"\d{1,9}", token.text):
        index = int(token.text)
    if index is None:
        declared = builder.dialect.declares_registers
        raise token.error("a register that a REG line declares" if declared else "a register, r0 to r123")
    if tokens.accept("["):
        index += builder.number(tokens, "the element")
        tokens.expect("]")
    if index >= registers.COUNT:
        raise AssemblyError(
            f"register {index} is past the limit of {registers.COUNT} registers", token.column
        )
    return index
