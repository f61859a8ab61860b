"""Function calls (C11 6.5.2.2)."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding, formats, library, linkage, lint
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import as_union, assigned, is_null_pointer_constant, value_of
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.relations import compatible, promoted_argument
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Function, Redeclared, named_function
from toolchain.frontend.sema.typed import Call, Expr, Primitive
from toolchain.frontend.sema.types import (
    DOUBLE,
    INT,
    INVALID,
    VOID,
    FunctionType,
    PointerType,
    Qualified,
    RecordType,
    Type,
)
from toolchain.ir.signature import MAX_ARGUMENT_SIZE
from toolchain.support.reporter import CompileError, note
from toolchain.support.tokens import Token

ATOMIC_PREFIXES = ("__atomic_", "__c11_atomic_", "__sync_")


def call(cx: Context, node: syntax.Call) -> Expr:
    at = node.token
    if isinstance(node.callee, syntax.Name) and cx.scope.find(at.text) is None:
        if at.text.startswith(library.BUILTIN):
            from toolchain.frontend.sema import builtins

            if builtins.is_special(at.text):
                return builtins.call(cx, at, node.arguments)
        if at.text.startswith(ATOMIC_PREFIXES):
            from toolchain.frontend.sema import atomics

            return atomics.call(cx, at, node.arguments)
        if not library.builtin_function(cx, at):
            _declare_implicitly(cx, at)
    operand = cx.expression(node.callee)
    given = [cx.expression(each) for each in node.arguments]
    callee = value_of(cx, operand)
    ctype = callee.type.target if isinstance(callee.type, PointerType) else None
    if not isinstance(ctype, FunctionType):
        raise CompileError(at, f"called object of type {quoted(operand.type)} is not a function")
    function = named_function(callee)
    if function and function.is_prototype_assumed and (fault := _wrong_count(ctype, len(given))):
        cx.warning(at, "builtin-declaration-mismatch", f"call of the library's '{function.name}' has {fault}")
        ctype = FunctionType(ctype.result, None)
    arguments = _arguments(cx, function, ctype, given, at)
    if ctype.result is INVALID:
        raise Cascade
    if not (ctype.result.is_complete or ctype.result is VOID):
        raise CompileError(
            at, f"cannot call a function that returns the incomplete type {quoted(ctype.result)}"
        )
    result: Expr = Call(at, ctype, callee, arguments)
    if function:
        if function.format and cx.wants("format"):
            formats.check(cx, function.format, arguments)
        if function.library_name == "alloca" and cx.function:
            cx.jumps.keep_arrays()
    made = Call(at, ctype, callee, arguments)
    if not (function and ctype.parameters):
        return made
    lint.check_arguments(cx, function, given)
    result = library.expanded(function, arguments, ctype.result, at) or made
    if isinstance(result, Primitive) and library.may_set_errno(function):
        result.library_call = made
    if function.library_name and DOUBLE in ctype.parameters:
        cx.doubles.note_operation(result, given, at, function.library_name)
    return result


def _declare_implicitly(cx: Context, at: Token) -> None:
    name = at.text
    if name.startswith(library.BUILTIN):
        raise CompileError(at, f"the built-in function '{name}' is not supported")
    if isinstance(earlier := cx.linked.get(name), Function):
        return _reuse_hidden(cx, at, earlier)
    hint = library.header_hint(name) or cx.suggestion(name)
    cx.obsolete(at, "implicit-function-declaration", f"implicit declaration of function '{name}'{hint}")
    known = library.known_functions().get(name) if cx.options.builtins else None
    function = linkage.declare(cx, at, Qualified(known.type if known else FunctionType(INT, None)), "extern")
    assert isinstance(function, Function)
    function.is_implicit, function.is_prototype_assumed = True, bool(known and known.type.result is INT)
    library.recognise(cx, function)


def _reuse_hidden(cx: Context, at: Token, function: Function) -> None:
    """Only another block has declared it."""
    cx.scope.names[at.text] = Redeclared(at, function.type, function)
    if function.is_implicit:
        return
    message = f"implicit declaration of function '{at.text}'"
    if not (function.library_name or compatible(function.type, FunctionType(INT, None))):
        raise CompileError(at, f"incompatible {message}", note(function.at, "it was declared here"))
    cx.obsolete(at, "implicit-function-declaration", message)


def _wrong_count(ctype: FunctionType, count: int) -> str | None:
    if ctype.parameters is None:
        return None
    if count < len(ctype.parameters):
        return "too few arguments"
    return "too many arguments" if count > len(ctype.parameters) and not ctype.is_variadic else None


def _arguments(
    cx: Context, function: Function | None, ctype: FunctionType, given: list[Expr], at: Token
) -> list[Expr]:
    subject = f"'{function.name}'" if function else "the function"
    parameters = ctype.parameters or ()
    if fault := _wrong_count(ctype, len(given)):
        count = f"{'at least ' * ctype.is_variadic}{len(parameters)}, have {len(given)}"
        notes = [note(function.at, "it was declared here")] if function and function.at is not at else []
        raise CompileError(at, f"{fault} to {subject}: expected {count}", *notes)
    arguments = []
    for index, operand in enumerate(given):
        with cx.recovering:
            value = value_of(cx, operand)
            wanted = parameters[index] if index < len(parameters) else promoted_argument(value.type)
            arguments.append(_passed(cx, value, wanted, f"argument {index + 1} of {subject}"))
    if len(arguments) < len(given):
        raise Cascade
    return arguments


def _passed(cx: Context, value: Expr, wanted: Type, action: str) -> Expr:
    if not wanted.is_complete and value.type is not VOID:
        raise CompileError(value.at, f"{action} has the incomplete type {quoted(wanted)}")
    if wanted.size > MAX_ARGUMENT_SIZE:
        raise CompileError(value.at, f"the size of {action} is past the limit of {MAX_ARGUMENT_SIZE} bytes")
    if isinstance(wanted, RecordType) and wanted.is_transparent and value.type is not wanted:
        if isinstance(value.type, PointerType) or is_null_pointer_constant(value):
            pointers = [field.type for field in wanted.fields if isinstance(field.type, PointerType)]
            value = folding.convert(value, pointers[0]) if pointers else value
        if union := as_union(value, wanted):
            return union
    return assigned(cx, value, wanted, action, value.at)
