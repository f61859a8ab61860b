"""Turns each call of a function that the machine has as an instruction into that instruction.

It runs first and at every level, before such a function can be inlined. The name decides, but a static
function from some other file than the machine's source is the program's own.
"""

import os

from toolchain.analysis.calls import calls_in
from toolchain.edit.words import Words, passed_by_value, result_words, word_count
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function, Module, Symbol
from toolchain.ir.types import TupleType
from toolchain.ir.values import Value
from toolchain.support.diagnostics import ToolError
from toolchain.target.extension import PADDING, CustomInstruction


def run(module: Module) -> bool:
    extension = module.options.features.extension
    bound: dict[Value, CustomInstruction] = {}
    for instruction in extension.instructions if extension else ():
        function = module.symbols.get(instruction.function)
        if isinstance(function, Function) and _stands_for(function, instruction):
            bound[function] = instruction
            is_elsewhere = not function.is_defined or function.linkage == "available"
            if is_elsewhere and not function.signature.variadic:
                _define(function)
    for function in module.functions:
        for call in list(calls_in(function)):
            if call.args[0] in bound:
                _replace(function, call, bound[call.args[0]])
    return bool(bound)


def _stands_for(function: Symbol, instruction: CustomInstruction) -> bool:
    file = function.position.file if function.position else ""
    return function.linkage != "internal" or os.path.basename(file) == instruction.source


def _define(function: Function) -> None:
    """A pointer to it needs code. That is a call of itself, which then becomes the instruction."""
    function.linkage = "linkonce"
    if not function.is_defined:
        build = Builder(function.add_block(), position=function.position)
        build.ret(*build.results(build.call(function, function.signature, function.args)))


def _replace(function: Function, call: Inst, instruction: CustomInstruction) -> None:
    signature, args = call.signature, call.args[1:]
    build = Builder.before(call)
    convert = Words(function, build)
    passed = passed_by_value(signature, args)
    counts = sum(word_count(param.type.size) for param, _ in passed), result_words(signature)
    wanted = len(instruction.words), len(instruction.body.results)
    if counts != wanted or any(param.byval for param in signature.params):
        raise ToolError(
            f"'{instruction.function}' is the instruction {instruction.name}, and its declaration here does "
            f"not match its definition in {instruction.source}",
            call.position,
        )
    words = [word for _, arg in passed for word in convert.split(arg)]
    sources = [word for word, use in zip(words, instruction.words, strict=True) if use != PADDING]
    made = build.intrinsic(instruction.intrinsic, sources)
    assert isinstance(made, Inst)
    results = build.results(made)

    if signature.params and signature.params[0].sret:
        convert.copy(args[0], results, signature.params[0].sret)
    values = [convert.joined(results, type_) for type_ in signature.results]
    if isinstance(call.type, TupleType):
        for user in [user for user in call.users if user.op is ops.EXTRACT]:
            user.replace_with(values[user.result_index])
    elif values:
        call.replace_uses(values[0])
    call.erase()
