"""LLVM's inline assembly, put back into GNU C's terms."""

import re

from toolchain.ir.builder import Builder
from toolchain.ir.inline_assembly import Operand, emit, kinds_allowed
from toolchain.ir.types import I32, IntType, Type
from toolchain.ir.values import Const, Value
from toolchain.llvm.scanner import ReadError

_ALWAYS_CLOBBERED = "~{$1}"  # clang adds MIPS's assembler temporary to every statement


def lower(
    build: Builder, text: str, constraints: str, args: list[Value], results: list[Type], is_volatile: bool
) -> list[Value]:
    parts = [each for each in constraints.split(",") if each and each != _ALWAYS_CLOBBERED]
    clobbers = [each.strip("~{}") for each in parts if each[0] == "~"]
    written = [each for each in parts if each[0] != "~"]
    if (sum(map(_is_result, written)), len(written)) != (len(results), len(results) + len(args)):
        raise ReadError("the constraints of this 'asm' do not match its operands")
    types, values = iter(results), iter(args)
    try:
        operands = [
            _operand(each, next(types), None) if _is_result(each) else _input(build, each, next(values))
            for each in written
        ]
        return emit(build, _gnu_text(text), operands, clobbers, is_volatile)
    except ValueError as error:
        raise ReadError(str(error)) from None


def _is_result(constraint: str) -> bool:
    return constraint[0] == "=" and "*" not in constraint


def _input(build: Builder, constraint: str, value: Value) -> Operand:
    if isinstance(value.type, IntType) and value.type.bits < I32.bits:
        value = build.resize(value, I32, signed=isinstance(value, Const) and value.type.bits > 1)
    return _operand(constraint, value.type, value)


def _operand(constraint: str, type_: Type, value: Value | None) -> Operand:
    if "*" in constraint:
        return Operand("memory", type_, value)
    if named := re.search(r"\{(.*?)\}", constraint):
        return Operand("register", type_, value, named[1])
    if tie := re.search("[0-9]{1,9}", constraint):
        return Operand("register", type_, value, tied_to=int(tie[0]))
    in_register = "register" in kinds_allowed(constraint.replace("|", ","))
    return Operand("register" if in_register else "immediate", type_, value)


def _gnu_text(text: str) -> str:
    def replace(found: re.Match[str]) -> str:
        number, modifier = found[1] or found[2], found[3] or ""
        return f"%{modifier}{number}" if number else _SPECIAL[found[0]]

    return re.sub(r"\$([0-9]+)|\$\{([0-9]+)(?::(\w))?\}|\$\{:uid\}|\$[$(|)]|%", replace, text)


_SPECIAL = {"%": "%%", "${:uid}": "%=", "$$": "$", "$(": "{", "$|": "|", "$)": "}"}
