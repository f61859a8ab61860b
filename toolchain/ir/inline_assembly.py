"""Makes an `asm` instruction of GNU C's statement, for both front ends.

The statement's operands have any type and many constraints. The instruction's are words, each in a register
or an immediate, so the text is rewritten to name those. What a user got wrong raises a ValueError.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Assembly
from toolchain.ir.module import Module
from toolchain.ir.types import I32, VOID, IntType, PointerType, Type, integer, result_type
from toolchain.ir.values import Value, const
from toolchain.target import registers

Kind = Literal["register", "memory", "immediate"]

_LETTERS: dict[Kind, str] = {"register": "rgXdfpq", "memory": "moV", "immediate": "insEFIJKLMNOP"}
_MODIFIERS = "=+&%,?!*# "
_NAME = r"(?<![\w.$%])[A-Za-z_][\w.$]*"


class Operand(NamedTuple):
    kind: Kind
    type: Type  # of what the text sees: for memory, the address
    value: Value | None = None  # None for a result
    register: str = ""  # the one that it must be in, or start at
    tied_to: int | None = None  # the operand whose registers it shares

    @property
    def words(self) -> int:
        return -(-self.type.bits // 32)


def kinds_allowed(constraint: str) -> list[Kind]:
    """The best first. A constraint that only names another operand allows none."""
    for letter in constraint:
        if not (letter.isdecimal() or letter in _MODIFIERS or letter in "".join(_LETTERS.values())):
            raise ValueError(f"this machine has no constraint '{letter}'; use 'r', 'i' or 'm'")
    kinds = [kind for kind, letters in _LETTERS.items() if any(letter in constraint for letter in letters)]
    return [*kinds, "memory"] if "g" in constraint or "X" in constraint else kinds


def register_named(name: str) -> str:
    """`r5` may also be written `%r5`, or as clang wants it, `$5` or `5`."""
    register = "r" + name.lstrip("%$").removeprefix("r")
    if register not in registers.BY_NAME:
        raise ValueError(f"unknown register name '{name}'")
    if registers.BY_NAME[register] in (registers.ZERO, registers.STACK_POINTER):
        raise ValueError(f"an 'asm' cannot have '{name}' for its own")
    return register


def emit(
    build: Builder, text: str, operands: Sequence[Operand], clobbers: Sequence[str], is_volatile: bool
) -> list[Value]:
    """Gives the results. `text` names an operand by its number alone, after any modifier."""
    results = [number for number, each in enumerate(operands) if each.value is None]
    inputs = [number for number, each in enumerate(operands) if each.value is not None]
    constraints: list[str] = []
    first_words: dict[int, int] = {}
    for number in (*results, *inputs):
        first_words[number] = len(constraints)
        constraints += _constraints(operands[number], operands, first_words)

    destroyed = [each if each == "memory" else register_named(each) for each in clobbers if each != "cc"]
    if any(each.kind == "memory" for each in operands):
        destroyed.append("memory")
    text = _renumbered(text, operands, first_words)
    assembly = Assembly(text, tuple(constraints), tuple(dict.fromkeys(destroyed)), is_volatile)
    args = [word for each in operands if each.value is not None for word in _split(build, each.value)]
    count = sum(operands[number].words for number in results)
    type_ = result_type((I32,) * count) if count else VOID
    words = build.results(build.emit(ops.ASM, type_, args, assembly))
    return [_joined(build, words[first_words[number] :], operands[number]) for number in results]


def _constraints(operand: Operand, operands: Sequence[Operand], first_words: dict[int, int]) -> list[str]:
    if operand.kind == "immediate":
        return ["i"] * operand.words
    if operand.tied_to is not None:
        result = operands[operand.tied_to] if operand.tied_to < len(operands) else operand
        if result.value is not None:
            raise ValueError("an input of an 'asm' can be tied only to an output that is in a register")
        start = first_words[operand.tied_to]
        return [str(start + word) if word < result.words else "r" for word in range(operand.words)]
    if operand.register:
        start = int(register_named(operand.register)[1:])
        return [register_named(str(start + word)) for word in range(operand.words)]
    return ["r"] * operand.words


def _renumbered(text: str, operands: Sequence[Operand], first_words: dict[int, int]) -> str:
    def replace(found: re.Match[str]) -> str:
        special, modifier, digits = found.groups()
        if special:
            return found[0] if special in "%=" else special
        if not digits:
            raise ValueError("'%' in an 'asm' must be followed by an operand, '=' or '%'")
        if (number := int(digits[:9])) >= len(operands):
            raise ValueError(f"this 'asm' has no operand {digits}")
        word, operand = first_words[number], operands[number]
        if modifier in ("", "c", "z", "L"):
            return f"%{word}, 0" if operand.kind == "memory" else f"%{word}"
        if modifier == "a":
            return f"%{word}" if operand.kind == "memory" else f"%{word}, 0"
        if modifier == "H" and operand.words > 1:
            return f"%{word + 1}"
        if modifier == "n" and operand.kind == "immediate":
            return f"-(%{word})"
        raise ValueError(f"the modifier '{modifier}' does not apply to operand {number} of this 'asm'")

    return re.sub(r"%(?:([%={|}])|([A-Za-z]?)([0-9]*))", replace, text)


def _split(build: Builder, value: Value) -> list[Value]:
    if isinstance(value.type, PointerType):
        return [build.cast(ops.PTRTOINT, value, I32)]
    whole = build.cast(ops.BITCAST, value, integer(value.type.bits))
    words = [build.resize(whole, I32)]
    for shift in range(32, value.type.bits, 32):
        words.append(build.resize(build.binary(ops.LSHR, whole, const(whole.type, shift)), I32))
    return words


def _joined(build: Builder, words: list[Value], operand: Operand) -> Value:
    type_ = operand.type
    if isinstance(type_, PointerType):
        return build.cast(ops.INTTOPTR, words[0], type_)
    bits = type_ if isinstance(type_, IntType) else integer(type_.bits)
    whole = build.resize(words[0], bits)
    for index in range(1, operand.words):
        part = build.binary(ops.SHL, build.resize(words[index], bits), const(bits, 32 * index))
        whole = build.binary(ops.OR, whole, part)
    return build.cast(ops.BITCAST, whole, type_)


def hides_symbols(module: Module) -> bool:
    """Whether its assembly may define or name a symbol, which no pass over the IR would know."""
    insts = (inst for function in module.functions for inst in function.instructions())
    return bool(module.assembly) or any(
        _names_a_symbol(each.assembly.text) for each in insts if each.op is ops.ASM
    )


def _names_a_symbol(text: str) -> bool:
    statements = re.split(r"[;\n]", re.sub(r"(?:#|//).*", "", text))
    operands = (re.sub(r"^(?:\s*[\w.$%=]+:)*\s*\S*", "", each) for each in statements)
    return any(name not in registers.BY_NAME for each in operands for name in re.findall(_NAME, each))
