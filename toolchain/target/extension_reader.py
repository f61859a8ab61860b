"""Reads the extension that a file carries. Anyone may have written it, so every field is checked."""

import json
import re
from base64 import b64decode
from functools import cache, lru_cache
from typing import Any, get_args, get_origin

import attrs

from toolchain.support.diagnostics import ToolError
from toolchain.target import registers
from toolchain.target.extension import (
    MAX_BODY_INSTRUCTIONS,
    MAX_EXPRESSION_NODES,
    MAX_INSTRUCTIONS,
    MAX_RESULTS,
    MAX_SOURCES,
    MAX_TABLE_BYTES,
    PADDING,
    Body,
    CustomInstruction,
    Extension,
    Node,
    UnitFigures,
)
from toolchain.target.instruction import REGISTER_LETTERS, Instruction
from toolchain.target.trax import TRAX
from toolchain.target.units import MAX_COUNT, MAX_LATENCY, USUAL_UNITS

MAX_TEXT = 1 << 25
NAME = r"[A-Za-z_][A-Za-z0-9_]{0,63}"
# The least and the most of each figure of a unit.
FIGURES = {"latency": (1, MAX_LATENCY), "count": (1, MAX_COUNT), "area": (0.0, 1e6), "energy": (0.0, 1e6)}


@lru_cache(maxsize=16)
def read_extension(text: str) -> Extension:
    """Raises ValueError, with the cause."""
    try:
        _require(len(text) <= MAX_TEXT, f"it is past the limit of {MAX_TEXT} characters")
        extension: Extension = _structured(Extension, json.loads(b64decode(text, b"-_", validate=True)))
        _check(extension)
    except (ValueError, RecursionError, ToolError) as error:
        raise ValueError(f"the description of the machine is damaged: {error}") from None
    return extension


@cache
def pure_rows() -> dict[int, Instruction]:
    """The stock instructions that a body may have, by opcode."""
    return {
        row.opcode: row
        for row in TRAX.rows
        if not row.is_ordered and row.indexed_operand is None and "main" not in (row.reads, row.writes)
    }


def _structured(kind: Any, value: object) -> Any:
    """The JSON value as the type that a field declares."""
    if attrs.has(kind):
        fields = attrs.fields_dict(kind)
        if isinstance(value, dict) and value.keys() == fields.keys():
            return kind(**{name: _structured(field.type, value[name]) for name, field in fields.items()})
    elif get_origin(kind) is tuple:
        if isinstance(value, list):
            kinds = get_args(kind)
            kinds = kinds[:1] * len(value) if kinds[-1] is ... else kinds
            return tuple(_structured(*pair) for pair in zip(kinds, value, strict=True))
    elif type(value) in (get_args(kind) or (kind,)):
        return value
    raise ValueError("a field has the wrong type")


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise ValueError(cause)


def _check(extension: Extension) -> None:
    _require(extension.name.isprintable(), "its name cannot be printed")
    extension.default_config()
    for parts in (extension.units, extension.instructions):
        _require(len(parts) <= MAX_INSTRUCTIONS, "it has too many parts")
        _require(all(re.fullmatch(NAME, each.name) for each in parts), "a name is no identifier")
        _require(len({each.name for each in parts}) == len(parts), "a name is repeated")
    for unit in extension.units:
        _check_unit(unit)
    units = extension.units_over(USUAL_UNITS)
    for instruction in extension.instructions:
        _require(instruction.unit in units, f"{instruction.name} has no unit")
        _check_instruction(instruction)
    extension.rows_after(TRAX.rows)


def _check_unit(unit: UnitFigures) -> None:
    for key, (least, most) in FIGURES.items():
        value = getattr(unit, key)
        _require(value is None or least <= value <= most, f"the {key} of {unit.name} is out of range")


def _check_instruction(instruction: CustomInstruction) -> None:
    name, body, words = instruction.name, instruction.body, instruction.words
    _require(instruction.function.isidentifier(), f"{name} has no function")
    _require(len(body.arguments) <= MAX_SOURCES, f"{name} has too many sources")
    _require(1 <= len(body.results) <= MAX_RESULTS, f"{name} has too many results, or none")
    _require(words.replace(PADDING, "") == "r" * len(body.arguments), f"{name}'s arguments do not add up")
    _require(_is_sound(body), f"{name} has code that no instruction may")
    nodes = instruction.expression
    is_expression = all(_is_node(node, index, len(body.arguments)) for index, node in enumerate(nodes))
    fits = len(nodes) <= (MAX_EXPRESSION_NODES if len(body.results) == 1 else 0)
    _require(is_expression and fits, f"{name}'s expression is malformed")
    are_places = (
        each.line >= 0 and each.column >= 0 and each.file.isprintable() for each in instruction.lines
    )
    _require(all(are_places), f"{name} has a source line that cannot be")


def _is_sound(body: Body) -> bool:
    if not 0 < len(body.code) <= MAX_BODY_INSTRUCTIONS or len(bytes.fromhex(body.tables)) > MAX_TABLE_BYTES:
        return False
    named = [*body.arguments, *body.results]
    is_slot = False
    for opcode, *operands in body.code:
        row = pure_rows().get(opcode)
        if not row or (is_slot and row.flow != "next") or not all(0 <= each < 1 << 32 for each in operands):
            return False
        if "l" in row.operands and operands[row.operands.index("l")] >= len(body.code):
            return False
        named += [operands[place] for place in row.places(REGISTER_LETTERS)]
        is_slot = row.has_delay_slot
    are_distinct = len(set(body.arguments)) == len(body.arguments)
    return not is_slot and are_distinct and all(0 <= each < registers.COUNT for each in named)


def _is_node(node: Node, index: int, argument_count: int) -> bool:
    limit = {"argument": argument_count, "constant": 1 << 32}.get(node.op)
    most_operands = 3 if limit is None else 1
    in_range = all(0 <= each < (index if limit is None else limit) for each in node.operands)
    return in_range and 0 < len(node.operands) <= most_operands
