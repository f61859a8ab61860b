"""Trims the interfaces of functions whose every call is known.

Constant and unused arguments and unused results go. A struct that was passed or returned through memory
travels as words instead, so that `sroa` can keep it in registers on both sides.
"""

from toolchain.analysis.aliases import escapes
from toolchain.analysis.calls import CallGraph, matches
from toolchain.edit.splicing import bind_argument, replace_results
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Argument, Inst, Slot
from toolchain.ir.module import Function, Module
from toolchain.ir.signature import Param, Signature
from toolchain.ir.types import I32, PTR
from toolchain.ir.values import Constant, Value

_MOST_WORDS = 24
_MOST_WORDS_WITH_FEW_REGISTERS = 6


def run(module: Module) -> bool:
    if not any(function.linkage == "internal" for function in module.functions):
        return False
    graph = CallGraph(module)
    changed = False
    for function in graph.bottom_up:
        calls = [call for _, call in graph.sites[function]]
        shape = function.signature
        is_plain = not shape.variadic and not any(param.low_half for param in shape.params)
        if calls and is_plain and graph.is_private(function) and all(matches(c, function) for c in calls):
            changed |= _trim(function, calls)
    return changed


def _trim(function: Function, calls: list[Inst]) -> bool:
    old = function.signature
    for index, (arg, param) in enumerate(zip(function.args, old.params, strict=True)):
        given = {call.args[index + 1] for call in calls} - {arg}
        if len(given) == 1 and isinstance(value := given.pop(), Constant) and not param.byval:
            bind_argument(function, arg, value)
    change = _Change(function, keeps_results=any(call.users for call in calls))
    if change.signature == old:
        return False
    for call in calls:
        change.rewrite_call(call)
    change.rewrite_body()
    return True


class _Change:
    def __init__(self, function: Function, keeps_results: bool) -> None:
        self._function = function
        self._keeps_results = keeps_results
        roomy = function.machine.features.registers >= 64
        most_bytes = 4 * (_MOST_WORDS if roomy else _MOST_WORDS_WITH_FEW_REGISTERS)
        self._fates: list[tuple[str, int]] = []  # for each parameter, with the words that it becomes
        params: list[Param] = []
        results = list(function.signature.results) if keeps_results else []
        for arg, param in zip(function.args, function.signature.params, strict=True):
            size = param.byval or param.sret
            is_small = 0 < size <= most_bytes and size % 4 == 0
            if not arg.users:
                self._fates.append(("dropped", 0))
            elif is_small and param.byval:
                self._fates.append(("passed", size // 4))
                params += [Param(I32)] * (size // 4)
            elif is_small and not escapes(arg):
                self._fates.append(("returned", size // 4))
                results += [I32] * (size // 4)
            else:
                self._fates.append(("kept", 0))
                params.append(param)
        self.signature = Signature(tuple(params), tuple(results))

    def rewrite_call(self, call: Inst) -> None:
        build = Builder.before(call)
        args: list[Value] = []
        destinations: list[Value] = []
        for (fate, words), arg in zip(self._fates, call.args[1:], strict=True):
            if fate == "kept":
                args.append(arg)
            elif fate == "passed":
                args += _load_words(build, arg, words)
            else:
                destinations += (build.ptradd(arg, 4 * n) for n in range(words))
        results = build.results(build.call(self._function, self.signature, args))
        own = len(results) - len(destinations)
        for destination, word in zip(destinations, results[own:], strict=True):
            build.store(destination, word)
        replace_results(call, results[:own])

    def rewrite_body(self) -> None:
        function = self._function
        build = Builder.before(function.entry.first_non_phi)
        args: list[Argument] = []
        returned: list[tuple[Inst, int]] = []
        for (fate, words), arg in zip(self._fates, function.args, strict=True):
            if fate == "kept":
                args.append(arg)
            elif words:
                arg.replace_uses(slot := build.emit(ops.ALLOCA, PTR, (), Slot(4 * words, 8)))
                if fate == "returned":
                    returned.append((slot, words))
                for n in range(words if fate == "passed" else 0):
                    args.append(arg.part(I32, n))
                    build.store(build.ptradd(slot, 4 * n), args[-1])
        function.args, function.signature = args, self.signature
        for block in function.blocks:
            if (terminator := block.terminator).op is ops.RETURN:
                build = Builder.before(terminator)
                words_out = [word for slot, words in returned for word in _load_words(build, slot, words)]
                terminator.set_args([*(terminator.args if self._keeps_results else ()), *words_out])


def _load_words(build: Builder, address: Value, count: int) -> list[Value]:
    return [build.load(I32, build.ptradd(address, 4 * n)) for n in range(count)]
