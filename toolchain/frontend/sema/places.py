"""Expressions that designate objects: names, `*`, `&`, subscripts and members."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding, library, main_memory, pointers, vectors
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import address_of, value_of
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Enumerator, Redeclared, Symbol, Typedef, Variable
from toolchain.frontend.sema.typed import (
    Dereference,
    Element,
    Expr,
    InitialValue,
    IntConstant,
    Lanes,
    Member,
    Place,
    Reference,
    StringLiteral,
    Temporary,
    bit_field_of,
    is_lvalue,
    type_alignment,
)
from toolchain.frontend.sema.types import (
    CHAR,
    CONST,
    GLOBAL,
    INVALID,
    VOID,
    ArrayType,
    Field,
    FunctionType,
    IntegerType,
    PointerType,
    Qualified,
    RecordType,
    Type,
    VectorType,
)
from toolchain.support.reporter import CompileError, note
from toolchain.support.spelling import did_you_mean
from toolchain.support.tokens import Token

_FUNCTION_NAMES = ("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")


def name(cx: Context, node: syntax.Name) -> Expr:
    at = node.token
    entry = cx.scope.find(at.text) or _predefined(cx, at)
    if isinstance(entry, Enumerator):
        return IntConstant(entry.type, at, entry.value)
    if isinstance(entry, Typedef):
        raise CompileError(at, f"'{at.text}' is a type, not a value")
    symbol = entry.symbol if isinstance(entry, Redeclared) else entry
    symbol.mentions += 1
    if symbol.first_mention is None and not cx.unevaluated:
        symbol.first_mention = at
    if symbol.linkage == "internal":
        note_inline_restriction(cx, at, f"'{symbol.name}' is static but used")
    if "unavailable" in symbol.attributes:
        raise CompileError(at, f"'{at.text}' is unavailable", note(symbol.at, "declared here"))
    if "deprecated" in symbol.attributes:
        cx.warning(
            at, "deprecated-declarations", f"'{at.text}' is deprecated", note(symbol.at, "declared here")
        )
    return Reference(entry.type, at, symbol)


def note_inline_restriction(cx: Context, at: Token, fault: str) -> None:
    """C11 6.7.4p3 forbids this in an inline definition. Only the end of the file shows whether it is one."""
    if cx.function and cx.function.is_inline and cx.function.linkage == "external":
        cx.inline_restrictions.append((cx.function, at, fault))


def _predefined(cx: Context, at: Token) -> Symbol:
    """What an undeclared name means, if anything."""
    if at.text in _FUNCTION_NAMES:
        return _function_name(cx, at)
    if builtin := library.builtin_function(cx, at):
        return builtin
    if not cx.is_first_report((cx.function, at.text)):
        raise Cascade
    hint = library.header_hint(at.text) or cx.suggestion(at.text)
    raise CompileError(at, f"'{at.text}' undeclared{hint}")


def _function_name(cx: Context, at: Token) -> Variable:
    if at.text != "__func__":
        cx.extension(at, f"ISO C does not support '{at.text}'")
    cx.needs_standard(1999, at, "'__func__'")
    if cx.function is None:
        cx.violation(at, "", f"'{at.text}' is not defined outside a function")
    if cx.function not in cx.function_names:
        data = (cx.function.name if cx.function else "").encode() + b"\0"
        ctype = ArrayType(CHAR, len(data))
        variable = Variable("__func__", at, Qualified(ctype, CONST), storage="static", is_defined=True)
        variable.contents = [InitialValue(0, StringLiteral(ctype, at, data))]
        cx.function_names[cx.function] = variable
    return cx.function_names[cx.function]


def dereference(cx: Context, at: Token, operand: Expr) -> Expr:
    pointer = value_of(cx, operand)
    if not isinstance(pointer.type, PointerType):
        raise CompileError(at, f"cannot apply '*' to a value of type {quoted(pointer.type)}")
    return Dereference(pointer.type.target, pointer.type.quals, at, pointer)


def address(cx: Context, at: Token, operand: Expr) -> Expr:
    if operand.type is INVALID:
        raise Cascade
    if not (isinstance(operand, Place) and (is_lvalue(operand) or isinstance(operand.type, FunctionType))):
        raise CompileError(at, "lvalue required as the operand of unary '&'")
    if field := bit_field_of(operand):
        raise CompileError(at, f"cannot take the address of bit-field '{field.name}'")
    if isinstance(operand, Lanes) and (len(operand.indices) > 1 or isinstance(operand.base, Lanes)):
        raise CompileError(at, "cannot take the address of a swizzle")
    if operand.type is VOID and isinstance(operand, Reference) and not operand.quals:
        cx.violation(at, "", "taking the address of an expression of type 'void'")
    return address_of(operand, PointerType(operand.type, operand.quals, type_alignment(operand)), at)


def subscript(cx: Context, node: syntax.Subscript, base: Expr) -> Expr:
    at = node.token
    index = cx.expression(node.subscript)
    if isinstance(base.type, IntegerType) and isinstance(index.type, (PointerType, ArrayType)):
        base, index = index, base
    index = value_of(cx, index)
    if base.type is INVALID:
        raise Cascade
    if not isinstance(base.type, (PointerType, ArrayType, VectorType)):
        raise CompileError(
            at, f"subscripted value of type {quoted(base.type)} is not an array, pointer or vector"
        )
    if not isinstance(index.type, IntegerType):
        raise CompileError(index.at, f"array subscript has type {quoted(index.type)}, not an integer type")
    if isinstance(base.type, VectorType):
        return vectors.lane(_as_place(base), index, at)
    if (
        isinstance(base, Place)
        and isinstance(base.type, ArrayType)
        and _is_narrow(base.type.element, base.quals)
    ):
        return _narrow_element(base, base.type.element, index, at)
    pointer = value_of(cx, base)
    assert isinstance(pointer.type, PointerType)
    target, quals = pointer.type.target, pointer.type.quals
    if isinstance(target, FunctionType):
        raise CompileError(at, "subscripted value is a pointer to a function")
    if _is_narrow(target, quals):
        return _narrow_element(Dereference(target, quals, at, pointer), target, index, at)
    element = pointers.additive(cx, "+", pointer, index, at)
    assert element
    return Dereference(target, quals, at, element)


def _is_narrow(element: Type, quals: int) -> bool:
    return bool(quals & GLOBAL) and element.is_complete and not main_memory.is_whole_words(element)


def _narrow_element(start: Place, element: Type, index: Expr, at: Token) -> Expr:
    return Element(element, at, start, folding.scaled(index, folding.size_of(element, at)))


def member(cx: Context, node: syntax.Member, base: Expr) -> Expr:
    at = node.token
    if base.type is INVALID:
        raise Cascade
    if at.kind == "->":
        if not isinstance(base.type, (PointerType, ArrayType)):
            hint = "; did you mean to use '.'?" if isinstance(base.type, RecordType) else ""
            raise CompileError(at, f"cannot apply '->' to a value of type {quoted(base.type)}{hint}")
        base = dereference(cx, at, base)
    ctype = base.type
    if isinstance(ctype, VectorType) and ctype.has_swizzles:
        return vectors.swizzle(_as_place(base), ctype, node.name)
    if isinstance(ctype, PointerType) and isinstance(ctype.target, RecordType) and at.kind == ".":
        raise CompileError(at, f"{quoted(ctype)} is a pointer; did you mean to use '->'?")
    place = _as_place(base)
    for field in path_to_member(ctype, node.name):
        place = Member(node.name, place, field)
    return place


def path_to_member(ctype: Type, member_name: Token) -> tuple[Field, ...]:
    text = member_name.text
    if not isinstance(ctype, RecordType):
        message = (
            f"request for member '{text}' in a value of type {quoted(ctype)}, which is not a struct or union"
        )
        raise CompileError(member_name, message)
    if not ctype.is_complete:
        raise CompileError(member_name, f"invalid use of incomplete type {quoted(ctype)}")
    if text not in ctype.members:
        hint = did_you_mean(text, ctype.members)
        raise CompileError(member_name, f"{quoted(ctype)} has no member named '{text}'{hint}")
    return ctype.members[text]


def _as_place(expr: Expr) -> Place:
    return expr if isinstance(expr, Place) else Temporary(expr)
