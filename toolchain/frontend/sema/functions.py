"""Function definitions (C11 6.9.1)."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import specifiers, statements, usage
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.declarations import declare_function, define
from toolchain.frontend.sema.declarators import Prototype, declare_parameter, derived
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.jumps import Jumps
from toolchain.frontend.sema.relations import compatible, promoted_argument
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Function, Variable
from toolchain.frontend.sema.typed import Block, Evaluate, Statement
from toolchain.frontend.sema.types import (
    CHAR,
    CONST,
    INT,
    INVALID,
    VOID,
    FunctionType,
    PointerType,
    Qualified,
    Type,
)
from toolchain.support.reporter import CompileError, note
from toolchain.support.tokens import Token


def definition(cx: Context, node: syntax.FunctionDefinition) -> None:
    at = node.token
    what = specifiers.specified(cx, node.specifiers)
    result = derived(cx, what, node.declarator)
    ctype, prototype, head = result.declared.type, result.prototype, node.declarator.derivations[-1]
    if not (isinstance(ctype, FunctionType) and prototype and isinstance(head, syntax.FunctionOf)):
        cx.declare_invalid(at)
        raise Cascade
    if what.storage not in (None, "static", "extern"):
        raise CompileError(what.node.storage[0], f"a function definition cannot be '{what.storage}'")
    function = Function(at.text, at, Qualified(ctype), "external")  # stands in if the declaration is wrong
    passed = None
    if ctype.parameters is None:
        prototype = _old_style_prototype(cx, node, head, prototype)
        passed = tuple([promoted_argument(each.type) for each in prototype.parameters])
    with cx.recovering:
        if passed is not None and (earlier := _earlier_prototype(cx, at, prototype.parameters)):
            passed = earlier.parameters
            ctype = FunctionType(ctype.result, passed, earlier.is_variadic)
            result = result._replace(declared=Qualified(ctype))
        known = cx.linked.get(at.text)
        is_extern_inline = what.says("inline") and what.storage == "extern"
        if isinstance(known, Function) and known.is_replaceable and not is_extern_inline:
            known.is_defined = known.is_inline = False
            known.linkage = "internal" if what.storage == "static" else known.linkage
        declared = declare_function(cx, what, at, result)
        define(declared, at)
        function = declared
    function.is_inline_only &= bool(what.says("inline")) or not function.has_old_inline
    function.old_style_parameters, function.parameters = passed, prototype.parameters
    _check_interface(cx, function, ctype.result)
    _refuse_unspecified_lengths(cx, node, head)
    _check_body(cx, function, prototype, node.body)


def _old_style_prototype(
    cx: Context, node: syntax.FunctionDefinition, head: syntax.FunctionOf, empty: Prototype
) -> Prototype:
    listed = [name.text for name in head.names]
    start = len(cx.pending_sizes)
    with cx.inside(empty.scope):
        for declaration in node.old_parameters:
            what = specifiers.specified(cx, declaration.specifiers)
            if not declaration.declared:
                cx.violation(declaration.token, "", "declaration does not declare a parameter")
            for each in declaration.declared:
                declare_parameter(cx, what, each.declarator, each.token)
                if each.token.text not in listed:
                    cx.error(each.token, f"'{each.token.text}' is declared, but is not in the parameter list")
                if each.initializer:
                    cx.error(each.token, f"parameter '{each.token.text}' cannot have an initializer")
    parameters: list[Variable] = []
    for name in head.names:
        entry = empty.scope.names.get(name.text)
        if not isinstance(entry, Variable):
            cx.obsolete(name, "implicit-int", f"the type of parameter '{name.text}' defaults to 'int'")
            entry = empty.scope.names[name.text] = Variable(name.text, name, Qualified(INT))
        if entry in parameters:
            cx.error(name, f"more than one parameter is named '{name.text}'")
        parameters.append(entry)
    return Prototype(empty.scope, parameters, cx.take_sizes(start))


def _earlier_prototype(cx: Context, at: Token, parameters: list[Variable]) -> FunctionType | None:
    """One that an old-style definition agrees with. As in gcc, it may name the types before promotion."""
    known = cx.linked.get(at.text)
    if not (isinstance(known, Function) and isinstance(known.type, FunctionType)):
        return None
    expected = known.type.parameters
    if expected is None or known.is_implicit:
        return None
    earlier = note(known.at, f"it was declared as {quoted(known.type)} here")
    if len(expected) != len(parameters):
        raise CompileError(
            at, f"the number of parameters of '{at.text}' does not match its prototype", earlier
        )
    for parameter, ctype in zip(parameters, expected, strict=True):
        passed = promoted_argument(parameter.type)
        if not compatible(parameter.type if passed.size == parameter.type.size else passed, ctype):
            message = f"parameter '{parameter.name}' does not match the prototype"
            if not compatible(parameter.type, ctype):
                raise CompileError(parameter.at, message, earlier)
            cx.extension(parameter.at, f"promoted {message}")
    return known.type


def _check_interface(cx: Context, function: Function, result: Type) -> None:
    if not (result.is_complete or result is VOID):
        cx.error(function.at, f"'{function.name}' returns the incomplete type {quoted(result)}")
    if function.intrinsic:
        cx.error(function.at, f"'{function.name}' is bound to an instruction, and cannot be defined")
    for each in function.parameters:
        if not each.type.is_complete:
            cx.error(each.at, f"parameter '{each.name}' has the incomplete type {quoted(each.type)}")
            each.type = INVALID
        elif not each.name:
            cx.needs_standard(2023, each.at, "a parameter without a name in a definition")
    if function.is_main and cx.options.builtins:
        _check_main(cx, function, result)


def _check_main(cx: Context, function: Function, result: Type) -> None:
    name = "pedantic" if cx.wants("pedantic") else "main"
    if not compatible(result, INT):
        cx.violation(function.at, name, "the return type of 'main' is not 'int'")
    strings = PointerType(PointerType(CHAR)), PointerType(PointerType(CHAR, CONST))
    for index, parameter in enumerate(function.parameters):
        wanted = strings if index else (INT,)
        if not any(compatible(parameter.type, each) for each in wanted):
            cx.warning(parameter.at, "main", f"this parameter of 'main' should be {quoted(wanted[0])}")


def _refuse_unspecified_lengths(
    cx: Context, node: syntax.FunctionDefinition, head: syntax.FunctionOf
) -> None:
    old_style = [each for declaration in node.old_parameters for each in declaration.declared]
    for parameter in head.parameters or old_style:
        for step in parameter.declarator.derivations:
            if isinstance(step, syntax.ArrayOf) and any(token.kind == "*" for token in step.qualifiers):
                cx.error(step.token, "'[*]' is allowed only in a function prototype")


def _check_body(cx: Context, function: Function, prototype: Prototype, node: syntax.Block) -> None:
    cx.function = function
    cx.jumps = Jumps(cx.reporter)
    prototype.scope.is_prototype = False
    parameter_count = len(prototype.scope.names)
    try:
        with cx.inside(prototype.scope):
            body: list[Statement] = [Evaluate(size) for size in prototype.sizes]
            body += statements.items(cx, node.items)
            body += map(Evaluate, cx.jumps.cleanups_to(None))
            if node.items or not cx.reporter.errors:  # a body with a syntax error has been emptied
                usage.check_scope(cx, prototype.scope, parameter_count)
        cx.jumps.finish()
    finally:
        cx.function = None
    function.body = Block(node.end, body, scope=prototype.scope)
