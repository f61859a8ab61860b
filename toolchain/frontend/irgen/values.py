"""Evaluates expressions, from left to right."""

from collections.abc import Callable
from typing import Any

from toolchain.frontend.irgen import calls, memory, statements
from toolchain.frontend.irgen.calls import NOTHING
from toolchain.frontend.irgen.conditions import branch, truth
from toolchain.frontend.irgen.conversions import convert
from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.irgen.location import Location
from toolchain.frontend.irgen.places import Access, gathered, load, locate
from toolchain.frontend.sema import typed
from toolchain.frontend.sema.attributes import BARE_ALIGNMENT
from toolchain.frontend.sema.representation import machine_constant, machine_type
from toolchain.frontend.sema.symbols import variable_of
from toolchain.frontend.sema.typed import Expr
from toolchain.frontend.sema.types import VOID, RecordType, VectorType
from toolchain.ir import ops
from toolchain.ir.values import Value, i32


def value(frame: Frame, expr: Expr) -> Value:
    return _EVALUATORS[type(expr)](frame, expr)


def store(frame: Frame, target: Location, expr: Expr) -> None:
    """A struct is made where it is wanted, if it can be."""
    is_record = isinstance(expr.type, RecordType)
    if is_record and isinstance(expr, typed.Call) and not target.is_volatile:
        calls.call(frame, expr, target.pointer)
    elif is_record and isinstance(expr, typed.Load):
        frame.accesses.read(expr.place)
        memory.copy(frame, target, locate(frame, expr.place), expr.type)
    else:
        memory.store(frame, target, expr.type, value(frame, expr))


def _load(frame: Frame, expr: typed.Load) -> Value:
    frame.accesses.read(expr.place)
    return load(frame, expr.place)


def _address_of(frame: Frame, expr: typed.AddressOf) -> Value:
    frame.accesses.write(variable_of(expr.place))
    return locate(frame, expr.place).address(frame.build)


def _binary(frame: Frame, expr: typed.Binary) -> Value:
    left = value(frame, expr.left)
    right = value(frame, expr.right)
    if expr.op.shape == "float-binary":  # which may become a call
        frame.build.position = expr.at.position
    return left if right is i32(0) and expr.op is ops.PTRADD else frame.build.binary(expr.op, left, right)


def _test(frame: Frame, expr: Expr) -> Value:
    extension = ops.SEXT if isinstance(expr.type, VectorType) else ops.ZEXT
    return frame.build.cast(extension, truth(frame, expr), machine_type(expr.type))


def _convert(frame: Frame, expr: typed.Convert) -> Value:
    if expr.type is VOID and isinstance(expr.operand, typed.Load):
        load(frame, expr.operand.place)  # `(void)x` is no use of an unset value
        return NOTHING
    operand = value(frame, expr.operand)
    return NOTHING if expr.type is VOID else convert(frame.build, operand, expr.operand.type, expr.type)


def _primitive(frame: Frame, expr: typed.Primitive) -> Value:
    build, op, type_ = frame.build, expr.op, machine_type(expr.type)
    if expr.library_call and frame.symbols.observes_errno:
        return calls.call(frame, expr.library_call)
    if op is ops.UNREACHABLE:
        build.unreachable()
        frame.after_exit()
        return NOTHING
    if op is ops.STACK_ALLOC:
        return build.stack_alloc(value(frame, expr.operands[0]), BARE_ALIGNMENT)
    if op is ops.SELECT:
        condition = truth(frame, expr.operands[0])
        return build.select(condition, *[value(frame, each) for each in expr.operands[1:]])
    operands = [value(frame, each) for each in expr.operands]
    if op is not ops.BITCAST:
        build.position = expr.at.position
        return build.emit(op, type_, operands, False if op in ops.BLOCK_WRITES else expr.function)
    if operands[0].type.bits == type_.bits:
        return build.cast(op, operands[0], type_)
    slot = frame.slot(expr.type)
    build.store(slot, operands[0])  # three lanes take the room of four
    return build.load(type_, slot)


def _conditional(frame: Frame, expr: typed.Conditional) -> Value:
    build, ctype = frame.build, expr.type
    slot = frame.slot(ctype) if isinstance(ctype, RecordType) else None
    end = frame.function.add_block()
    incoming = []
    rest: Expr | None = expr
    while rest:
        arm, following = rest, end
        rest = None
        if isinstance(arm, typed.Conditional):
            then, following = frame.function.add_block(), frame.function.add_block()
            branch(frame, arm.test, then, following)
            build.block = then
            rest = arm.otherwise
            arm = arm.then
        if slot:
            store(frame, Location(slot), arm)
        else:
            result = value(frame, arm)
            incoming.append((build.block, result))
        build.jump(end)
        build.block = following
    return slot or (NOTHING if ctype is VOID else build.phi(machine_type(ctype), incoming))


def _comma(frame: Frame, expr: typed.Comma) -> Value:
    for effect in expr.effects:
        value(frame, effect)
    return value(frame, expr.value)


def _saved(frame: Frame, expr: typed.Saved) -> Value:
    if expr not in frame.saved:
        frame.saved[expr] = value(frame, expr.value)
    return frame.saved[expr]


def _assign(frame: Frame, expr: typed.Assign) -> Value:
    given = value(frame, expr.value)  # first, so that no address is kept across a call in it
    frame.accesses.write(variable_of(expr.target))
    return Access(frame, expr.target).store(given)


def _update(frame: Frame, expr: typed.Update) -> Value:
    target = Access(frame, expr.target)
    frame.accesses.read(expr.target)
    previous = frame.saved[expr.previous] = target.load()
    stored = target.store(value(frame, expr.value))
    return previous if expr.gives_previous else stored


def _statement_expression(frame: Frame, expr: typed.StatementExpression) -> Value:
    for statement in expr.body.statements:
        frame.run(statement)
    result: Value = NOTHING
    if expr.value and isinstance(expr.type, RecordType):
        result = frame.slot(expr.type)
        store(frame, Location(result), expr.value)
    elif expr.value:
        result = value(frame, expr.value)
    if not expr.type.runtime_size:  # such a result is itself on the stack
        statements.release(frame, expr.body.releases)
    return result


_EVALUATORS: dict[type, Callable[[Frame, Any], Value]] = {
    typed.IntConstant: lambda frame, expr: machine_constant(expr),
    typed.FloatConstant: lambda frame, expr: machine_constant(expr),
    typed.Load: _load,
    typed.AddressOf: _address_of,
    typed.Binary: _binary,
    typed.Compare: _test,
    typed.Not: _test,
    typed.Logical: _test,
    typed.Convert: _convert,
    typed.Primitive: _primitive,
    typed.VectorLiteral: lambda frame, expr: gathered(frame, [value(frame, lane) for lane in expr.lanes]),
    typed.Expect: lambda frame, expr: value(frame, expr.value),
    typed.Conditional: _conditional,
    typed.Comma: _comma,
    typed.Saved: _saved,
    typed.StartupValue: _saved,
    typed.Assign: _assign,
    typed.Update: _update,
    typed.Call: calls.call,
    typed.NextArgument: calls.next_argument,
    typed.StatementExpression: _statement_expression,
}
