"""Statements, as blocks and jumps."""

from collections.abc import Callable
from typing import Any

from toolchain.frontend.irgen.calls import give_result, jump_to
from toolchain.frontend.irgen.conditions import branch
from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.irgen.initial import initialise
from toolchain.frontend.irgen.location import Location
from toolchain.frontend.sema import typed
from toolchain.frontend.sema.symbols import Variable
from toolchain.ir import ops
from toolchain.ir.code import Block, BranchHints
from toolchain.ir.slots import keep_address
from toolchain.ir.types import PTR, VOID
from toolchain.ir.values import const, i32

_LONGEST_LISTED_RANGE = 64


def run(frame: Frame, statement: typed.Statement) -> None:
    if type(statement) is not typed.Block:
        frame.build.position = statement.at.position
    _GENERATORS.get(type(statement), _assembly)(frame, statement)


def _evaluate(frame: Frame, statement: typed.Evaluate) -> None:
    """A maths call whose result is thrown away is there for `errno`, which another file may read."""
    expr = statement.value
    result = expr.operand if isinstance(expr, typed.Convert) else expr
    call = result.library_call if isinstance(result, typed.Primitive) else None
    frame.value(call or expr)


def release(frame: Frame, array: Variable | None) -> None:
    """Free a variable-length array and all that came after it."""
    if array and not array.outlives_its_scope:
        frame.build.emit(ops.STACK_RESTORE, VOID, (frame.stack_marks[array],))


def _block(frame: Frame, block: typed.Block) -> None:
    with frame.scopes.block():
        for statement in block.statements:
            run(frame, statement)
    release(frame, block.releases)


def _define(frame: Frame, statement: typed.Define) -> None:
    variable = statement.variable
    frame.accesses.declare(variable)
    frame.scopes.of_variables[variable] = frame.scopes.current
    if variable.type.runtime_size:
        frame.stack_marks[variable] = frame.build.emit(ops.STACK_SAVE, PTR)
        address = frame.address_of(variable)
        if frame.function.module.options.opt_level == "0":
            keep_address(frame.function, frame.build, address)
        if statement.contents is not None:  # which can only be `{}`
            frame.build.emit(
                ops.MEMSET, VOID, (address, i32(0), frame.value(variable.type.runtime_size)), False
            )
            frame.accesses.write(variable)
    elif statement.contents is not None:
        location = Location(frame.address_of(variable), variable.is_volatile)
        initialise(frame, location, variable, statement.contents)
        frame.accesses.write(variable)
    elif statement.is_marked and not variable.type.is_scalar:
        from toolchain.ir.simd import start_life

        start_life(frame.build, frame.address_of(variable), variable.type.size)


def _if(frame: Frame, statement: typed.If) -> None:
    build, new_block = frame.build, frame.function.add_block
    end = new_block()
    for index, (test, body) in enumerate(statement.arms, 1):
        then = new_block()
        following = new_block() if statement.otherwise or index < len(statement.arms) else end
        build.position = test.at.position
        branch(frame, test, then, following)
        build.block = then
        run(frame, body)
        build.jump(end)
        build.block = following
    if statement.otherwise:
        run(frame, statement.otherwise)
        frame.enter(end)


def _loop(frame: Frame, loop: typed.Loop) -> None:
    build, end = frame.build, frame.labels[loop.end]
    top = frame.function.add_block()
    frame.enter(top)
    if loop.tests_first:
        body = frame.function.add_block()
        branch(frame, loop.test, body, end)
        build.block = body
    run(frame, loop.body)
    _label(frame, loop.next)
    build.position = (loop if loop.tests_first else loop.test).at.position
    if loop.step:
        frame.value(loop.step)
    if loop.tests_first:
        build.jump(top)
    else:
        branch(frame, loop.test, top, end)
    if loop.hints:
        _mark_exits(end, loop.hints)
    build.block = end


def _mark_exits(end: Block, hints: BranchHints) -> None:
    """The branches of a loop's test, and those that lead to a `break`."""
    for pred in end.preds:
        for block in pred.preds if pred.terminator.op is ops.JUMP else (pred,):
            if (test := block.terminator).op is ops.BRANCH:
                test.hints = hints._replace(likely=test.likely)


def _switch(frame: Frame, switch: typed.Switch) -> None:
    build, value = frame.build, frame.value(switch.value)
    listed: dict[int, Block] = {}
    for first, last, label, _ in switch.cases:
        if last - first < _LONGEST_LISTED_RANGE:
            listed |= {const(value.type, each).bits: frame.labels[label] for each in range(first, last + 1)}
            continue
        distance = build.binary(ops.SUB, value, const(value.type, first))
        is_inside = build.compare(ops.ULE, distance, const(value.type, last - first))
        rest = frame.function.add_block()
        build.branch(is_inside, frame.labels[label], rest)
        build.block = rest
    build.switch(value, frame.labels[switch.default or switch.end], listed)
    frame.after_exit()
    run(frame, switch.body)
    _label(frame, switch.end)


def _label(frame: Frame, label: typed.Label) -> None:
    frame.enter(frame.labels[label])


def _goto(frame: Frame, jump: typed.Goto) -> None:
    for cleanup in jump.cleanups:
        frame.value(cleanup)
    release(frame, jump.releases)
    frame.build.jump(frame.labels[jump.target])
    frame.after_exit()


def _return(frame: Frame, statement: typed.Return) -> None:
    if statement.must_tail and isinstance(statement.value, typed.Call):
        jump_to(frame, statement.value)
    else:
        give_result(frame, statement.value)
    frame.after_exit()


def _assembly(frame: Frame, statement: Any) -> None:
    """The one other kind of statement, which few files have."""
    from toolchain.frontend.irgen.assembly import generate

    generate(frame, statement)


_GENERATORS: dict[type, Callable[[Frame, Any], object]] = {
    typed.Block: _block,
    typed.Evaluate: _evaluate,
    typed.Define: _define,
    typed.If: _if,
    typed.Loop: _loop,
    typed.Switch: _switch,
    typed.Label: _label,
    typed.Goto: _goto,
    typed.Return: _return,
}
