"""Declarators and type names (C11 6.7.6, 6.7.7): pointers, arrays and functions of the specifiers' type."""

from typing import NamedTuple

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import attributes, folding, specifiers
from toolchain.frontend.sema.attributes import Attributes
from toolchain.frontend.sema.constants import Evaluator, check_overflow
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import value_of
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.specifiers import Specified
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Scope, Variable
from toolchain.frontend.sema.typed import NONSTANDARD, Assign, Expr, IntConstant, Load
from toolchain.frontend.sema.types import (
    GLOBAL,
    INVALID,
    MAX_TYPE_SIZE,
    SIZE,
    VOID,
    ArrayType,
    FunctionType,
    IntegerType,
    PointerType,
    Qualified,
    RecordType,
    Type,
)
from toolchain.support.reporter import CompileError, note
from toolchain.support.tokens import Token


class Prototype(NamedTuple):
    """A parameter list, as the function's body would need it."""

    scope: Scope
    parameters: list[Variable]
    sizes: list[Expr]


class Derived(NamedTuple):
    declared: Qualified
    attributes: Attributes
    prototype: Prototype | None = None  # if the name itself is declared with a parameter list


def derived(cx: Context, what: Specified, node: syntax.Declarator, is_parameter: bool = False) -> Derived:
    """It never raises."""
    found = attributes.read(cx, what.node.attributes + node.attributes)
    if what.is_implicit_int:
        subject = f" in the declaration of '{node.name.text}'" if node.name else ""
        cx.obsolete(node.name or what.node.token, "implicit-int", f"type defaults to 'int'{subject}")
    declared, prototype = what.base, None
    with cx.recovering:
        if found.retyping:
            _refuse_derived_mode(found, node)
            declared = Qualified(attributes.retyped(cx, declared.type, found), declared.quals)
        for step in node.derivations:
            prototype = None
            if isinstance(step, syntax.PointerTo):
                declared = _pointer_to(cx, declared, step)
            elif isinstance(step, syntax.ArrayOf):
                declared = _array_of(cx, declared, step, is_parameter and step is node.derivations[-1])
            else:
                prototype = _prototype(cx, step)
                declared = _function_of(cx, declared.type, step, prototype)
        return Derived(declared, found, prototype)
    return Derived(Qualified(INVALID), found)


def _refuse_derived_mode(found: Attributes, node: syntax.Declarator) -> None:
    """`vector_size` is of the innermost type, but `mode` is of the whole."""
    for attribute in found.retyping:
        if attribute.name == "mode" and node.derivations:
            raise CompileError(attribute.token, "the 'mode' attribute is supported only for a number")


def type_name(cx: Context, node: syntax.TypeName, is_of_object: bool = False) -> Qualified:
    what = specifiers.specified(cx, node.specifiers)
    declared, found, _ = derived(cx, what, node.declarator)
    with cx.recovering:
        if not is_of_object:
            specifiers.refuse_alignas(what, "a type name")
        if alignment := specifiers.requested_alignment(what, declared.type, found):
            return declared._replace(alignment=alignment)
    return declared


def _pointer_to(cx: Context, target: Qualified, step: syntax.PointerTo) -> Qualified:
    if target.type is INVALID:
        return target
    pointer = PointerType(target.type, target.quals, target.alignment)
    return Qualified(pointer, specifiers.qualifiers(cx, step.qualifiers, pointer))


def _array_of(cx: Context, declared: Qualified, step: syntax.ArrayOf, will_decay: bool) -> Qualified:
    element = declared.type
    _check_element(cx, element, step.token)
    if declared.alignment and element.size % declared.alignment:
        raise CompileError(
            step.token, f"the size of element {quoted(element)} is not a multiple of its alignment"
        )
    words = [token for token in step.qualifiers if token.kind != "*"]
    if words and not will_decay:
        message = f"'{words[0].text}' may stand only in the first brackets of an array parameter"
        raise CompileError(words[0], message)
    if len(words) < len(step.qualifiers):
        if not cx.scope.is_prototype:
            raise CompileError(step.token, "'[*]' is allowed only in a function prototype")
        length: Expr | None = Load(folding.temporary(SIZE, step.token))
    else:
        length = _length(cx, step.length) if step.length else None
    return declared._replace(type=array_type(cx, element, length, step.token))


def array_type(cx: Context, element: Type, length: Expr | None, at: Token) -> ArrayType:
    fixed = length.value if isinstance(length, IntConstant) else None
    if fixed and fixed * max(element.size, 1) > MAX_TYPE_SIZE:
        raise CompileError(at, f"the size of the array is past the limit of {MAX_TYPE_SIZE} bytes")
    if length is None or (fixed is not None and element.runtime_size is None):
        return ArrayType(element, fixed)
    size = folding.temporary(SIZE, at)
    count, element_size = folding.convert(length, SIZE), folding.size_of(element, at)
    if cx.scope.is_prototype:  # a parameter's array is never allocated
        total = folding.arithmetic("*", count, element_size, at)
    else:
        total = _saturating_product(folding.saved(count), element_size, at)
    cx.pending_sizes.append(Assign(at, size, total))
    return ArrayType(element, fixed, Load(size))


def _saturating_product(count: Expr, element_size: Expr, at: Token) -> Expr:
    """A size that wrapped round might pass the check of the stack."""
    largest = folding.integer(MAX_TYPE_SIZE, at, SIZE)
    divisor = folding.arithmetic("|", element_size, folding.integer(1, at, SIZE), at)  # never 0
    is_too_many = folding.arithmetic(">", count, folding.arithmetic("/", largest, divisor, at), at)
    return folding.conditional(is_too_many, largest, folding.arithmetic("*", count, element_size, at), at)


def _check_element(cx: Context, element: Type, at: Token) -> None:
    if element is INVALID:
        raise Cascade
    if isinstance(element, FunctionType):
        raise CompileError(at, f"cannot declare an array of functions of type {quoted(element)}")
    if not element.is_complete:
        raise CompileError(at, f"array has the incomplete element type {quoted(element)}")
    if isinstance(element, RecordType) and element.has_flexible_member:
        cx.extension(at, f"ISO C forbids an array of {quoted(element)}, which has a flexible array member")


def _length(cx: Context, node: syntax.Expression) -> Expr:
    at = node.token
    length = value_of(cx, cx.expression(node))
    if not isinstance(length.type, IntegerType):
        raise CompileError(at, f"the size of an array has type {quoted(length.type)}, not an integer type")
    constant = Evaluator(reads_objects=False).value(length)
    may_vary = cx.function is not None or cx.scope.is_prototype
    if not isinstance(constant, IntConstant):
        if not may_vary:
            raise CompileError(at, "the size of an array outside a function must be a constant")
        cx.needs_standard(1999, at, "variable-length arrays")
        cx.warning(at, "vla", "variable-length array is used")
        return length
    if constant.value < 0:
        raise CompileError(at, f"the size of an array is negative ({constant.value})")
    if constant.flaws & NONSTANDARD and not may_vary:
        cx.violation(at, "", "the size of an array outside a function is not an integer constant expression")
    elif constant.value == 0:
        cx.extension(at, "ISO C forbids zero-size arrays")
    check_overflow(cx, constant)
    return constant


def _function_of(cx: Context, result: Type, step: syntax.FunctionOf, prototype: Prototype) -> Qualified:
    if isinstance(result, (ArrayType, FunctionType)):
        kind = "an array" if isinstance(result, ArrayType) else "a function"
        raise CompileError(step.token, f"a function cannot return {kind}, as {quoted(result)} is")
    has_prototype = step.parameters is not None or (cx.is_c23 and not step.names)
    parameters = tuple([each.type for each in prototype.parameters]) if has_prototype else None
    return Qualified(FunctionType(result, parameters, step.variadic))


def _prototype(cx: Context, step: syntax.FunctionOf) -> Prototype:
    start = len(cx.pending_sizes)
    with cx.nested_scope(is_prototype=True) as scope:
        parameters = [
            declare_parameter(cx, specifiers.specified(cx, each.specifiers), each.declarator, each.token)
            for each in step.parameters or ()
        ]
    sizes = cx.take_sizes(start)
    for each in parameters:
        if each.type is VOID and not each.name:
            if len(parameters) > 1 or step.variadic:
                raise CompileError(each.at, "'void' must be the only parameter")
            if each.quals or each.storage != "auto":
                raise CompileError(each.at, "'void' as the only parameter may not be qualified")
            return Prototype(scope, [], sizes)
        if each.type is VOID:
            cx.warning(each.at, "", f"parameter '{each.name}' has type 'void'")
    return Prototype(scope, parameters, sizes)


def declare_parameter(cx: Context, what: Specified, declarator: syntax.Declarator, at: Token) -> Variable:
    declared, found, _ = derived(cx, what, declarator, is_parameter=True)
    name = declarator.name.text if declarator.name else ""
    variable = Variable(
        name, at, Qualified(INVALID), storage="register" if what.storage == "register" else "auto"
    )
    variable.attributes = found.words
    with cx.recovering:
        variable.declared = _adjusted(cx, declared, declarator)
        variable.type, variable.quals, variable.alignment = variable.declared
        for token in what.node.storage:
            if token.kind != "register":
                raise CompileError(token, f"a parameter cannot be '{token.text}'")
        specifiers.refuse_function_specifiers(cx, what, "a parameter")
        specifiers.refuse_alignas(what, "a parameter")
        refuse_global(variable.quals, at)
    if earlier := cx.scope.names.get(name):
        cx.error(at, f"redefinition of parameter '{name}'", note(earlier.at, "it was first declared here"))
    elif name:
        cx.scope.names[name] = variable
    return variable


def _adjusted(cx: Context, declared: Qualified, declarator: syntax.Declarator) -> Qualified:
    ctype = declared.type
    if isinstance(ctype, FunctionType):
        return Qualified(PointerType(ctype))
    if not isinstance(ctype, ArrayType):
        return declared
    pointer = PointerType(ctype.element, declared.quals)
    brackets = declarator.derivations[-1] if declarator.derivations else None
    written = brackets.qualifiers if isinstance(brackets, syntax.ArrayOf) else ()
    words = [token for token in written if token.kind not in ("static", "*")]
    return Qualified(pointer, specifiers.qualifiers(cx, words, pointer))


def refuse_global(quals: int, at: Token) -> None:
    if quals & GLOBAL:
        raise CompileError(
            at,
            "only what a pointer points to can be '__global': a program cannot define objects in main memory",
        )
