"""Both sides of a call: passing and receiving arguments and results, and `va_arg`."""

from collections.abc import Sequence

from toolchain.frontend.irgen import convention, memory
from toolchain.frontend.irgen.conversions import convert
from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.irgen.location import Location
from toolchain.frontend.irgen.places import Access, gathered
from toolchain.frontend.sema.representation import is_signed, machine_type
from toolchain.frontend.sema.symbols import Function, named_function
from toolchain.frontend.sema.typed import Call, Expr, NextArgument
from toolchain.frontend.sema.types import VOID, WORD, ComplexType, RecordType, Type
from toolchain.ir import module, ops
from toolchain.ir import types as ir
from toolchain.ir.builder import INTRINSIC_TYPES
from toolchain.ir.signature import Param
from toolchain.ir.values import Value, const, i32, undef
from toolchain.support.integers import align_up
from toolchain.target.intrinsics import Intrinsic

NOTHING = undef(ir.I32)  # the value of a `void` expression


def call(frame: Frame, expr: Call, result_address: Value | None = None) -> Value:
    build, ctype, function = frame.build, expr.signature, named_function(expr.callee)
    if function and function.intrinsic and ctype.parameters is not None:
        return _intrinsic(frame, function.intrinsic, expr)
    callee, passing, arguments = _prepare(frame, expr)
    if passing.has_result_pointer:
        arguments[0] = result_address or frame.slot(expr.type)
    build.position = expr.at.position
    results = build.results(build.call(callee, passing.signature, arguments))
    if function and "noreturn" in function.attributes:
        build.unreachable()
        frame.after_exit()
    if passing.has_result_pointer:
        return memory.load(frame, Location(arguments[0]), expr.type)
    if expr.type is VOID:
        return NOTHING
    if expr.type.is_scalar:
        return build.resize(results[0], machine_type(expr.type))
    if isinstance(expr.type, ComplexType):
        return gathered(frame, [build.resize(each, machine_type(expr.type.element)) for each in results])
    slot = frame.slot(expr.type)
    _store_words(frame, slot, expr.type, results)
    return memory.load(frame, Location(slot), expr.type)


def jump_to(frame: Frame, expr: Call) -> None:
    """A `musttail` call, which ends the current block."""
    build = frame.build
    callee, passing, arguments = _prepare(frame, expr)
    if frame.result_pointer:
        arguments[0] = frame.result_pointer
    build.position = expr.at.position
    results = build.results(build.call(callee, passing.signature._replace(must_tail=True), arguments))
    build.ret(*results or [const(each, 0) for each in frame.function.signature.results])


def _prepare(frame: Frame, expr: Call) -> tuple[Value, convention.Passing, list[Value]]:
    """The callee and the arguments, but for a pointer to the result."""
    ctype, function = expr.signature, named_function(expr.callee)
    callee = frame.value(expr.callee)
    is_variadic = ctype.is_variadic or ctype.parameters is None
    if function and function.body and isinstance(callee, module.Function) and callee.linkage != "weak":
        is_variadic = callee.signature.variadic
    passing = convention.of_call(expr.type, [each.type for each in expr.arguments], is_variadic)
    params = passing.signature.params
    arguments: list[Value] = [NOTHING] * len(params)
    for argument, span in zip(expr.arguments, passing.spans, strict=True):
        arguments[span] = _as_words(frame, argument, params[span])
    return callee, passing, arguments


def _intrinsic(frame: Frame, row: Intrinsic, expr: Call) -> Value:
    build = frame.build
    values = [frame.value(each) for each in expr.arguments]
    build.position = expr.at.position
    words = [
        build.cast(ops.PTRTOINT, value, INTRINSIC_TYPES[letter])
        for value, letter in zip(values, row.params, strict=True)
    ]
    result = build.intrinsic(row, words)
    return NOTHING if expr.type is VOID else build.cast(ops.INTTOPTR, result, machine_type(expr.type))


def _as_words(frame: Frame, expr: Expr, params: Sequence[Param]) -> list[Value]:
    build, ctype = frame.build, expr.type
    if ctype.is_scalar:
        return [build.resize(frame.value(expr), params[0].type, is_signed(ctype))]
    if isinstance(ctype, RecordType):
        address = frame.value(expr)
    else:
        address = frame.slot(ctype)
        frame.store(Location(address), expr)
    if ctype.runtime_size or (params and params[0].byval):
        return [address]
    words = []
    for index, param in enumerate(params):
        size = min(WORD, ctype.size - WORD * index)
        part = build.load(
            param.type if size == WORD else ir.integer(8 * size), build.ptradd(address, WORD * index)
        )
        words.append(build.resize(part, param.type))
    return words


def _store_words(frame: Frame, address: Value, ctype: Type, words: Sequence[Value]) -> None:
    build = frame.build
    for index, word in enumerate(words):
        size = ctype.size - WORD * index
        build.store(
            build.ptradd(address, WORD * index),
            word if size >= WORD else build.resize(word, ir.integer(8 * size)),
        )


def receive_arguments(frame: Frame, function: Function) -> None:
    build, passing = frame.build, convention.of_definition(function)
    if passing.has_result_pointer:
        frame.result_pointer = frame.function.args[0]
    rows = zip(function.parameters, convention.passed_types(function), passing.spans, strict=True)
    for variable, passed, span in rows:
        values, params = frame.function.args[span], passing.signature.params[span]
        if passed.runtime_size or (params and params[0].byval):
            frame.addresses[variable] = values[0]
        elif passed.is_scalar and variable.type.is_scalar:
            value = convert(build, build.resize(values[0], machine_type(passed)), passed, variable.type)
            build.store(frame.address_of(variable), value, variable.is_volatile)
        else:
            _store_words(frame, frame.address_of(variable), variable.type, values)


def give_result(frame: Frame, expr: Expr | None) -> None:
    """Ends the current block. Without an expression the result is zero, as `main` needs."""
    build, results = frame.build, frame.function.signature.results
    position = build.position
    values: Sequence[Value] = []
    if expr is None:
        values = [const(each, 0) for each in results]
    elif frame.result_pointer:
        frame.store(Location(frame.result_pointer), expr)
    elif isinstance(expr.type, ComplexType):
        whole, element = frame.value(expr), expr.type.element
        parts = [build.emit(ops.GET_LANE, machine_type(element), (whole, i32(index))) for index in range(2)]
        values = [build.resize(part, results[0], is_signed(element)) for part in parts]
    else:
        values = _as_words(frame, expr, [Param(each) for each in results])
    build.position = position
    build.ret(*values)


def next_argument(frame: Frame, expr: NextArgument) -> Value:
    build, ctype, cursor = frame.build, expr.type, Access(frame, expr.cursor)
    address = cursor.load()
    if convention.is_pair_aligned(ctype) and ctype.size:
        address = build.ptradd(
            address, build.binary(ops.AND, build.cast(ops.PTRTOINT, address, ir.I32), i32(WORD))
        )
    cursor.store(build.ptradd(address, WORD if ctype.runtime_size else align_up(ctype.size, WORD)))
    return memory.load(frame, Location(build.load(ir.PTR, address) if ctype.runtime_size else address), ctype)
