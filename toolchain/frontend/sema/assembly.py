"""GNU C's `asm` statements: their operands, constraints and clobbers."""

import re

from attrs import evolve

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding
from toolchain.frontend.sema.assignments import modifiable
from toolchain.frontend.sema.constants import Evaluator
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import address_of, promote, value_of
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.literals import plain_string
from toolchain.frontend.sema.relations import storable
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import (
    Assign,
    Constant,
    Expr,
    Lanes,
    Place,
    Reference,
    Statement,
    bit_field_of,
)
from toolchain.frontend.sema.types import INVALID, VOID, ArrayType, PointerType
from toolchain.ir.inline_assembly import Kind, kinds_allowed
from toolchain.support.records import record
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token

MAX_OPERANDS = 30  # as in gcc
_MOST_BYTES_IN_REGISTERS = 16


@record
class Operand:
    kind: Kind
    value: Expr  # of an output in a register, its place; of memory, the address
    is_result: bool = False
    is_also_read: bool = False
    register: str = ""
    tied_to: int | None = None


@record
class Assembly(Statement):
    at: Token
    text: str  # which names operands by their numbers
    operands: list[Operand]
    clobbers: list[str]
    is_volatile: bool


def statement(cx: Context, node: syntax.Asm) -> Statement:
    at, text = node.token, plain_string(cx, node.template, "the text of an 'asm'")
    if node.labels:
        raise CompileError(at, "'asm goto' is not supported; set an output, and branch on that")
    if not node.is_extended:
        return Assembly(at, text.replace("%", "%%"), [], ["memory"], is_volatile=True)
    written = [*node.outputs, *node.inputs]
    if len(written) > MAX_OPERANDS:
        raise CompileError(at, f"the operands of this 'asm' are past the limit of {MAX_OPERANDS}")
    numbers: dict[str, int] = {}
    for number, each in enumerate(written):
        if each.name and numbers.setdefault(each.name.text, number) != number:
            raise CompileError(each.name, f"more than one operand is named '{each.name.text}'")

    operands = [_output(cx, each) for each in node.outputs]
    operands += [_input(cx, each, numbers, operands) for each in node.inputs]
    clobbers = [plain_string(cx, each, "a clobber") for each in node.clobbers]
    return Assembly(
        at, _numbered(text, numbers, at), operands, clobbers, node.is_volatile or not node.outputs
    )


def _numbered(text: str, numbers: dict[str, int], at: Token) -> str:
    def replace(found: re.Match[str]) -> str:
        return found[0] if found[0] == "%%" else f"%{found[1]}{_number_of(found[2], numbers, at)}"

    return re.sub(r"%%|%([A-Za-z]?)\[([^]]*)\]", replace, text)


def _number_of(name: str, numbers: dict[str, int], at: Token) -> int:
    if name not in numbers:
        raise CompileError(at, f"this 'asm' has no operand named '{name}'")
    return numbers[name]


def _kind(constraint: str, operand: Expr, at: Token) -> Kind:
    if operand.type is INVALID:
        raise Cascade
    try:
        kinds = kinds_allowed(constraint)
    except ValueError as error:
        raise CompileError(at, str(error)) from None
    if not kinds:
        raise CompileError(at, f"the constraint '{constraint}' allows no operand")
    ctype = operand.type
    fits = isinstance(ctype, ArrayType) or not ctype.is_complete or 0 < ctype.size <= _MOST_BYTES_IN_REGISTERS
    if (
        kinds[0] == "register"
        and not (fits and ctype.runtime_size is None)
        and not isinstance(ctype, ArrayType)
    ):
        if "memory" not in kinds:
            raise CompileError(at, f"a value of type {quoted(ctype)} cannot be in registers")
        return "memory"
    return kinds[0]


def _output(cx: Context, node: syntax.AsmOperand) -> Operand:
    at, constraint = node.token, plain_string(cx, node.constraint, "a constraint")
    if not constraint.startswith(("=", "+")):
        raise CompileError(at, "the constraint of an output must start with '=' or '+'")
    target = cx.expression(node.value)
    kind = _kind(constraint, target, at)
    if kind == "immediate":
        raise CompileError(at, "an output of an 'asm' cannot be an immediate")
    if kind == "memory" and isinstance(target.type, ArrayType):
        return Operand(kind, _address(cx, target))
    place = modifiable(target, at, "'asm' output")
    if kind == "memory":
        return Operand(kind, _address(cx, place))
    return Operand(
        kind, place, is_result=True, is_also_read=constraint[0] == "+", register=_register_of(place)
    )


def _input(cx: Context, node: syntax.AsmOperand, numbers: dict[str, int], outputs: list[Operand]) -> Operand:
    at, constraint = node.token, plain_string(cx, node.constraint, "a constraint")
    if "=" in constraint or "+" in constraint:
        raise CompileError(at, "the constraint of an input cannot have '=' or '+'")
    operand = cx.expression(node.value)
    tie = re.search(r"([0-9]{1,9})|\[([^]]*)\]", constraint)
    kind = _kind("r" if tie else constraint, operand, at)
    if kind == "memory":
        return Operand(kind, _address(cx, operand))
    value = value_of(cx, operand)
    if value.type is VOID:
        raise CompileError(value.at, "an operand of 'asm' cannot have type 'void'")
    value = folding.convert(promote(value), storable(promote(value).type))
    if kind == "immediate":
        constant = Evaluator(reads_objects=True).value(value)
        return Operand(kind, constant if isinstance(constant, Constant) else value)
    made = Operand(kind, value, register=_register_of(operand))
    if not tie:
        return made
    number = int(tie[1]) if tie[1] else _number_of(tie[2], numbers, at)
    if number >= len(outputs) or not outputs[number].is_result or outputs[number].is_also_read:
        raise CompileError(at, f"'{constraint}' does not name an '=' output that is in a register")
    return evolve(made, tied_to=number)


def _address(cx: Context, operand: Expr) -> Expr:
    """A value that is no object is put in one."""
    at = operand.at
    if bit_field_of(operand) or (isinstance(operand, Lanes) and len(operand.indices) > 1):
        raise CompileError(at, "a memory operand of an 'asm' must have an address")
    if isinstance(operand, Place):
        return address_of(operand, PointerType(operand.type, operand.quals), at)
    if operand.type is VOID:
        raise CompileError(at, "an operand of 'asm' cannot have type 'void'")
    box = folding.temporary(storable(operand.type), at)
    return folding.after([Assign(at, box, folding.convert(operand, box.type))], _address(cx, box))


def _register_of(operand: Expr) -> str:
    symbol = operand.symbol if isinstance(operand, Reference) else None
    return symbol.register if isinstance(symbol, Variable) else ""
