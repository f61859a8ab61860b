"""Statements (C11 6.8)."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from attrs import evolve

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import attributes, folding, lint, usage
from toolchain.frontend.sema.constants import integer_constant, static_assertion
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import assigned, condition, promote, value_of
from toolchain.frontend.sema.declarations import declaration
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.jumps import Target
from toolchain.frontend.sema.relations import compatible, storable
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import (
    Assign,
    Block,
    Call,
    Case,
    Convert,
    Define,
    Evaluate,
    Expr,
    If,
    Invalid,
    Label,
    Load,
    Loop,
    Return,
    Statement,
    StatementExpression,
    Switch,
)
from toolchain.frontend.sema.types import INVALID, VOID, FunctionType, IntegerType, PointerType
from toolchain.frontend.standard_names import header_hint
from toolchain.support.reporter import CompileError, note


def items(cx: Context, nodes: Sequence[syntax.BlockItem]) -> list[Statement]:
    statements: list[Statement] = []
    for node in nodes:
        if isinstance(node, syntax.Declaration):
            statements += declaration(cx, node)
        else:
            statements.append(statement(cx, node))
    return statements


def statement(cx: Context, node: syntax.BlockItem) -> Statement:
    """It never raises."""
    with cx.recovering:
        if result := _CHECKS[type(node)](cx, node):
            return result
    return Block(node.token, [])


class _Scoped:
    """A `with` block for names, local labels and variable-length arrays. Its statements go in `block`."""

    def __init__(self, cx: Context, node: syntax.Statement) -> None:
        self._cx = cx
        self._scope = cx.nested_scope()
        self._guard = cx.jumps.innermost
        self._label_scopes = len(cx.jumps.name_scopes)
        self._block = Block(node.token, [])

    def __enter__(self) -> Block:
        self._block.scope = self._scope.__enter__()
        return self._block

    def __exit__(self, *_: object) -> None:
        cx = self._cx
        usage.check_scope(cx, cx.scope)
        self._scope.__exit__()
        cx.jumps.end_block(self._block, self._guard)
        del cx.jumps.name_scopes[self._label_scopes :]


def _block(cx: Context, node: syntax.Block) -> Statement:
    with _Scoped(cx, node) as block:
        block.statements = items(cx, node.items)
    return block


def _substatement(cx: Context, node: syntax.Statement) -> Statement:
    """From C99 on, a tag that is declared in an arm or a body stays in it."""
    if isinstance(node, syntax.Block) or cx.options.standard.year < 1999:
        return statement(cx, node)
    with cx.nested_scope():
        return statement(cx, node)


def statement_expression(cx: Context, node: syntax.StatementExpression) -> Expr:
    if cx.function is None:
        raise CompileError(node.token, "a statement expression is allowed only inside a function")
    nodes, last = list(node.body.items), None
    if nodes and isinstance(nodes[-1], syntax.Labelled):
        labelled = nodes[-1]
        labels_alone = evolve(labelled, body=syntax.ExpressionStatement(node.token, None))
        nodes[-1:] = labels_alone, labelled.body
    if nodes and isinstance(nodes[-1], syntax.ExpressionStatement):
        last = nodes[-1].value
        del nodes[-1]
    with _Scoped(cx, node.body) as block:
        cx.jumps.guard(node.token)
        guard = cx.jumps.innermost
        block.statements = items(cx, nodes)
        value = value_of(cx, cx.expression(last)) if last else None
        if value and cx.jumps.cleanups_to(guard):
            value = _set_aside(value, block.statements)
    return StatementExpression(node.token, block, value)


def _set_aside(value: Expr, statements: list[Statement]) -> Expr | None:
    """Evaluate it at the end of these statements, so that cleanups may follow."""
    if value.type is VOID:
        statements.append(Evaluate(value))
        return None
    box = folding.temporary(storable(value.type), value.at)
    statements.append(Evaluate(Assign(value.at, box, folding.convert(value, box.type))))
    return Load(box)


def _discarded(cx: Context, node: syntax.Expression) -> Expr:
    with cx.recovering:
        value = value_of(cx, cx.expression(node))
        lint.check_discarded(cx, node, value)
        return value
    return Invalid(node.token)


def _expression_statement(cx: Context, node: syntax.ExpressionStatement) -> Statement | None:
    if node.value is None:
        return None
    _refuse_unknown_pointer_type(cx, node.value)
    return Evaluate(_discarded(cx, node.value))


def _refuse_unknown_pointer_type(cx: Context, node: syntax.Expression) -> None:
    """With `T` undeclared, `T *a, *b;` has been parsed as a product."""
    declarators = []
    while isinstance(node, syntax.Binary) and node.token.kind == ",":
        declarators.append(node.right)
        node = node.left
    node = node.target if isinstance(node, syntax.Assignment) else node
    if not (
        isinstance(node, syntax.Binary) and node.token.kind == "*" and isinstance(node.left, syntax.Name)
    ):
        return
    at = node.left.token
    if cx.scope.find(at.text):
        return
    for each in (node.right, *declarators):
        while isinstance(each, (syntax.Assignment, syntax.Subscript, syntax.Unary)):
            each = syntax.first_operand(each)
        cx.declare_invalid(each.token)
    if not cx.is_first_report(at.text):
        raise Cascade
    raise CompileError(at, f"unknown type name '{at.text}'{header_hint(at.text) or cx.suggestion(at.text)}")


def _test(cx: Context, node: syntax.Expression) -> Expr:
    lint.check_condition(cx, node)
    with cx.recovering:
        return condition(cx, cx.expression(node))
    return Invalid(node.token)


def _if(cx: Context, node: syntax.If) -> Statement:
    arms = []
    rest: syntax.Statement | None = node
    with cx.nested_scope() if cx.options.standard.year >= 1999 else cx.inside(cx.scope):
        while isinstance(rest, syntax.If):
            arms.append((_test(cx, rest.condition), _substatement(cx, rest.then)))
            if rest.otherwise:
                lint.check_empty_body(cx, rest.otherwise, "else")
            else:
                lint.check_empty_body(cx, rest.then, "if")
            rest = rest.otherwise
        return If(node.token, arms, _substatement(cx, rest) if rest else None)


def _loop(cx: Context, node: syntax.While | syntax.DoWhile | syntax.For) -> Statement:
    jumps = cx.jumps
    loop = Loop(node.token, tests_first=not isinstance(node, syntax.DoWhile))
    loop.hints = cx.loop_hints.get(node.token)
    with _Scoped(cx, node) as block:
        if isinstance(node, syntax.For):
            block.statements = items(cx, [node.start])
            _check_loop_variables(cx, node)
        mentions = _private_variables(cx, node) if node.token in cx.simd_loops else {}
        if loop.tests_first:
            loop.test = _test(cx, node.condition) if node.condition else folding.integer(1, node.token)
        if isinstance(node, syntax.For) and node.step:
            loop.step = _discarded(cx, node.step)
        jumps.breaks.append(Target(loop.end, jumps.innermost))
        jumps.continues.append(Target(loop.next, jumps.innermost))
        # The counter, which the test and the step have mentioned, stays the loop's own.
        private = [variable for variable, count in mentions.items() if variable.mentions == count]
        loop.body = _with_own_copies(cx, node.body, private) if private else _substatement(cx, node.body)
        del jumps.breaks[-1], jumps.continues[-1]
        if isinstance(node, syntax.DoWhile):
            loop.test = _test(cx, node.condition)
        block.statements.append(loop)
    return block


def _private_variables(cx: Context, node: syntax.Statement) -> dict[Variable, int]:
    """Those in the loop's `private` clauses, with how often each has been mentioned so far."""
    mentions = {}
    for name in cx.simd_loops[node.token]:
        if isinstance(variable := cx.scope.find(name), Variable):
            mentions[variable] = variable.mentions
        else:
            cx.warning(node.token, "openmp-simd", f"'{name}' in the 'private' clause is no variable")
    return mentions


def _with_own_copies(cx: Context, body: syntax.Statement, variables: list[Variable]) -> Statement:
    with _Scoped(cx, body) as block:
        for variable in variables:
            variable.mentions += 1
            copy = Variable(variable.name, variable.at, variable.declared, attributes=frozenset({"unused"}))
            copy.type = variable.type
            cx.scope.names[variable.name] = copy
            block.statements.append(Define(copy, None, is_marked=True))
        block.statements.append(_substatement(cx, body))
    return block


def _check_loop_variables(cx: Context, node: syntax.For) -> None:
    if not isinstance(node.start, syntax.Declaration):
        return
    for name, entry in (*cx.scope.names.items(), *cx.scope.tags.items()):
        if not isinstance(entry, Variable) or entry.storage == "static":
            cx.error(entry.at, f"a 'for' loop may declare only automatic variables, and '{name}' is not one")


def _switch(cx: Context, node: syntax.Switch) -> Statement:
    switch = Switch(node.token, Invalid(node.token))
    with _Scoped(cx, node) as block:
        with cx.recovering:
            value = promote(value_of(cx, cx.expression(node.value)))
            if not isinstance(value.type, IntegerType):
                raise CompileError(
                    value.at, f"cannot switch on {quoted(value.type)}, which is not an integer type"
                )
            switch.value = folding.convert(value, storable(value.type))
        cx.jumps.breaks.append(Target(switch.end, cx.jumps.innermost))
        cx.jumps.switches.append((switch, cx.jumps.innermost))
        switch.body = _substatement(cx, node.body)
        del cx.jumps.breaks[-1], cx.jumps.switches[-1]
        block.statements.append(switch)
    _check_distinct(cx, switch.cases)
    return block


def _check_distinct(cx: Context, cases: list[Case]) -> None:
    for a, b in pairwise(sorted(cases, key=lambda case: case.first)):
        if b.first <= a.last:
            first, second = sorted((a, b), key=cases.index)
            cx.error(second.at, f"duplicate case value {b.first}", note(first.at, "it was first used here"))


def _labelled(cx: Context, node: syntax.Labelled) -> Statement:
    labels: list[Statement] = []
    shared = Label(node.token)  # by all the cases, so that they are seen to go to one place
    for each in node.labels:
        with cx.recovering:
            if isinstance(each, syntax.Label):
                may_be_unused = "unused" in attributes.read(cx, each.attributes).words
                labels.append(cx.jumps.define(each.token, may_be_unused))
            else:
                _add_case(cx, each, shared)
    return Block(node.token, [*labels, shared, statement(cx, node.body)])


def _add_case(cx: Context, node: syntax.Case, label: Label) -> None:
    switch = cx.jumps.enclosing_switch(node.token)
    if node.first is None:
        if switch.default:
            first_one = note(switch.default.at, "the first is here")
            raise CompileError(node.token, "more than one 'default' label in a switch", first_one)
        switch.default = label
        return
    first = integer_constant(cx, node.first, "a case label").value
    last = integer_constant(cx, node.last, "a case label").value if node.last else first
    if not isinstance(ctype := switch.value.type, IntegerType):
        return
    if ctype.wrap(last) < ctype.wrap(first):
        cx.warning(node.token, "", "empty case range")
    else:
        switch.cases.append(Case(ctype.wrap(first), ctype.wrap(last), label, node.first.token))


def _computed_goto(cx: Context, node: syntax.ComputedGoto) -> Statement:
    address = value_of(cx, cx.expression(node.target))
    if not isinstance(address.type, PointerType):
        raise CompileError(address.at, f"'goto *' needs a pointer, not {quoted(address.type)}")
    return cx.jumps.computed_goto(node.token, address)


def _tail_return(cx: Context, node: syntax.Return) -> Statement:
    assert node.value and cx.function and isinstance(cx.function.type, FunctionType)
    call = value_of(cx, cx.expression(node.value))
    if not (isinstance(call, Call) and compatible(call.type, cx.function.type.result)):
        raise CompileError(call.at, "'musttail' needs a call of a function with this one's result type")
    if cx.jumps.cleanups_to(None):
        raise CompileError(call.at, "a 'musttail' call cannot be a jump, since a cleanup must follow it")
    return Return(node.token, call, must_tail=True)


def _return(cx: Context, node: syntax.Return) -> Statement:
    if node.token.kind == "tail_return":
        return _tail_return(cx, node)
    value, cleanups = _returned(cx, node), cx.jumps.cleanups_to(None)
    before: list[Statement] = []
    if value and (cleanups or value.type is VOID):
        value = _set_aside(value, before)
    leave = Return(node.token, value)
    return Block(node.token, [*before, *map(Evaluate, cleanups), leave]) if before or cleanups else leave


def _returned(cx: Context, node: syntax.Return) -> Expr | None:
    at, function = node.token, cx.function
    assert function and isinstance(function.type, FunctionType)
    result = function.type.result
    if "noreturn" in function.attributes:
        cx.warning(at, "", f"'{function.name}' is declared 'noreturn' but has a 'return' statement")
    if node.value is None:
        if result not in (VOID, INVALID):
            cx.obsolete(at, "", f"'return' with no value, in a function returning {quoted(result)}")
        return None
    value = value_of(cx, cx.expression(node.value))
    if result is not VOID:
        lint.check_returned_address(cx, value)
        return assigned(cx, value, result, "return", value.at)
    if value.type is VOID:
        cx.extension(at, "ISO C forbids 'return' with an expression, in a function returning 'void'")
    else:
        cx.violation(value.at, "", "'return' with a value, in a function returning 'void'")
    return Convert(VOID, at, value)


def _assembly(cx: Context, node: syntax.Asm) -> Statement:
    from toolchain.frontend.sema import assembly

    return assembly.statement(cx, node)


def _nested_function(cx: Context, node: syntax.FunctionDefinition) -> None:
    cx.error(node.token, "nested functions are not supported")
    cx.declare_invalid(node.token)


_CHECKS: dict[type, Callable[[Context, Any], Statement | None]] = {
    syntax.Block: _block,
    syntax.ExpressionStatement: _expression_statement,
    syntax.If: _if,
    syntax.While: _loop,
    syntax.DoWhile: _loop,
    syntax.For: _loop,
    syntax.Switch: _switch,
    syntax.Labelled: _labelled,
    syntax.Goto: lambda cx, node: cx.jumps.goto(node.label),
    syntax.Jump: lambda cx, node: cx.jumps.leave(node.token),
    syntax.Return: _return,
    syntax.ComputedGoto: _computed_goto,
    syntax.FunctionDefinition: _nested_function,
    syntax.Asm: _assembly,
    syntax.StaticAssert: static_assertion,
    syntax.LocalLabels: lambda cx, node: cx.jumps.declare_local(node.names),
}
