"""The expressions that hold a type name or ask about a type: casts, `sizeof`, `_Generic` and their kin."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import conversions, folding, lint, vectors
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import value_of
from toolchain.frontend.sema.declarations import check_storage
from toolchain.frontend.sema.declarators import refuse_global
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.initializers import initialise
from toolchain.frontend.sema.places import path_to_member
from toolchain.frontend.sema.relations import compatible
from toolchain.frontend.sema.specifiers import alignment_of, check_measurable
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import (
    CompoundLiteral,
    Expr,
    Member,
    Reference,
    bit_field_of,
    type_alignment,
)
from toolchain.frontend.sema.types import INVALID, SIZE, ArrayType, IntegerType, Qualified, Type
from toolchain.frontend.sema.variadics import next_argument
from toolchain.support.reporter import CompileError, note


def _type_and_sizes(
    cx: Context, node: syntax.TypeName, is_of_object: bool = False
) -> tuple[Qualified, list[Expr]]:
    start = len(cx.pending_sizes)
    return cx.type_name(node, is_of_object), cx.take_sizes(start)


def _valid(ctype: Type) -> Type:
    if ctype is INVALID:
        raise Cascade
    return ctype


def cast(cx: Context, node: syntax.Cast) -> Expr:
    target, sizes = _type_and_sizes(cx, node.type)
    value = value_of(cx, cx.expression(node.operand))
    lint.check_cast(cx, value, target.type, node.token)
    return folding.after(sizes, conversions.cast(cx, value, _valid(target.type), node.token))


def size_of(cx: Context, node: syntax.SizeOf) -> Expr:
    at = node.token
    if isinstance(node.operand, syntax.TypeName):
        declared, effects = _type_and_sizes(cx, node.operand)
    else:
        with cx.unevaluated:
            operand = cx.expression(node.operand)
        if bit_field_of(operand):
            raise CompileError(at, f"cannot apply '{at.text}' to a bit-field")
        declared = Qualified(operand.type, 0, 0 if at.kind == "sizeof" else _own_alignment(operand))
        effects = [folding.for_effects(operand)]
    ctype = _valid(declared.type)
    if at.kind != "sizeof":
        return folding.integer(alignment_of(cx, declared, at), at, SIZE)
    check_measurable(cx, ctype, at)
    return folding.after(effects if ctype.runtime_size else [], folding.size_of(ctype, at))


def _own_alignment(expr: Expr) -> int:
    if isinstance(expr, Member):
        return expr.field.alignment
    if isinstance(expr, CompoundLiteral):
        return expr.variable.alignment
    return expr.symbol.alignment if isinstance(expr, Reference) else type_alignment(expr)


def compound_literal(cx: Context, node: syntax.CompoundLiteral) -> Expr:
    declared, sizes = _type_and_sizes(cx, node.type, is_of_object=True)
    refuse_global(declared.quals, node.token)
    is_static = cx.function is None and not cx.scope.is_prototype
    variable = Variable("", node.token, declared, storage="static" if is_static else "auto")
    if not isinstance(_valid(declared.type), ArrayType):
        check_storage(variable)
    contents = initialise(cx, variable, node.initializer)
    check_storage(variable)
    variable.is_defined, variable.contents = True, contents if is_static else None
    return CompoundLiteral(node.token, variable, contents, sizes)


def generic(cx: Context, node: syntax.Generic) -> Expr:
    with cx.unevaluated:
        control = value_of(cx, cx.expression(node.control)).type
    seen: list[tuple[Qualified, syntax.Association]] = []
    default = None
    for each in node.associations:
        if each.type:
            seen.append((_association_type(cx, each.type, seen), each))
        elif default:
            raise CompileError(
                each.token, "more than one 'default' in '_Generic'", note(default.token, "the first is here")
            )
        else:
            default = each
    matching = [each for declared, each in seen if not declared.quals and compatible(declared.type, control)]
    chosen = matching[0] if matching else default
    with cx.unevaluated:
        for each in node.associations:
            if each is not chosen:
                cx.expression(each.value)
    if chosen is None:
        raise CompileError(
            node.control.token, f"'_Generic' has no association for the type {quoted(control)}"
        )
    return cx.expression(chosen.value)


def _association_type(
    cx: Context, node: syntax.TypeName, seen: list[tuple[Qualified, syntax.Association]]
) -> Qualified:
    declared, _ = _type_and_sizes(cx, node)
    ctype = _valid(declared.type)
    if not ctype.is_complete or ctype.is_variably_modified:
        raise CompileError(
            node.token, f"a '_Generic' association needs a type of known size, not {quoted(ctype)}"
        )
    for other, association in seen:
        if other.quals == declared.quals and compatible(other.type, ctype):
            message = f"'_Generic' has two associations that are compatible with {quoted(ctype)}"
            raise CompileError(node.token, message, note(association.token, "the first is here"))
    return declared


def typed_builtin(cx: Context, node: syntax.TypedBuiltin) -> Expr:
    operand = cx.expression(node.operand)
    declared, sizes = _type_and_sizes(cx, node.type)
    if node.token.kind == "__builtin_va_arg":
        return folding.after(sizes, next_argument(cx, operand, _valid(declared.type), node.token))
    return vectors.converted(value_of(cx, operand), _valid(declared.type), node.token)


def offset_of(cx: Context, node: syntax.OffsetOf) -> Expr:
    declared, sizes = _type_and_sizes(cx, node.type)
    ctype, at = declared.type, node.token
    terms: list[Expr] = []
    for step in node.path:
        _valid(ctype)
        if isinstance(step, syntax.FieldDesignator):
            for field in path_to_member(ctype, step.token):
                if field.bit_width is not None:
                    raise CompileError(step.token, f"cannot take the offset of bit-field '{field.name}'")
                terms += filter(None, (field.runtime_offset, folding.integer(field.offset, at)))
                ctype = field.type
            continue
        index = value_of(cx, cx.expression(step.first))
        if not (isinstance(ctype, ArrayType) and isinstance(index.type, IntegerType)) or step.last:
            raise CompileError(step.token, f"cannot subscript {quoted(ctype)} with {quoted(index.type)}")
        ctype = ctype.element
        terms.append(folding.scaled(index, folding.size_of(ctype, at)))
    total: Expr = folding.integer(0, at, SIZE)
    for term in terms:
        total = folding.arithmetic("+", total, folding.convert(term, SIZE), at)
    return folding.after(sizes, total)


def types_compatible(cx: Context, node: syntax.TypesCompatible) -> Expr:
    first, second = (_valid(_type_and_sizes(cx, each)[0].type) for each in (node.first, node.second))
    return folding.integer(int(compatible(first, second)), node.token)
