"""Who refers to each symbol, and the call graph."""

from collections.abc import Iterable, Iterator

from toolchain.analysis.patterns import callee_of
from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst
from toolchain.ir.module import Alias, Function, Module, Symbol, Variable, symbols_in
from toolchain.ir.values import Const, Constant, Value
from toolchain.support.graphs import postorder


def symbols_used_by(symbol: Symbol) -> Iterator[Symbol]:
    if isinstance(symbol, Function):
        # Only constants have no list of users, and most of those are plain numbers.
        args = (arg for block in symbol.blocks for inst in block.insts for arg in inst.args)
        return symbols_in([arg for arg in args if arg.users is None and type(arg) is not Const])
    if isinstance(symbol, Variable):
        return symbols_in(piece for _, piece in symbol.contents or ())
    assert isinstance(symbol, Alias)
    return iter((symbol.target,))


def calls_in(function: Function) -> list[Inst]:
    return [inst for block in function.blocks for inst in block.insts if inst.op is ops.CALL]


def has_must_tail(calls: Iterable[Inst]) -> bool:
    return any(call.signature.must_tail for call in calls)


def calls_returns_twice(calls: list[Inst]) -> bool:
    """If so, the function has edges that the IR does not show, and its variables must stay in memory."""
    return any((callee := callee_of(call)) and "returns_twice" in callee.attributes for call in calls)


def matches(call: Inst, callee: Function) -> bool:
    """Whether the call passes what the definition takes. One without a prototype need not."""
    given, taken = call.signature, callee.signature
    return (
        given.results == taken.results
        and len(given.params) == len(taken.params)
        and all(
            a.type is b.type and a.byval == b.byval and a.low_half == b.low_half
            for a, b in zip(given.params, taken.params, strict=True)
        )
    )


def parameters_given(call: Inst, value: Value) -> list[Argument]:
    """Those that receive the value, or none if the body that will run is not known."""
    callee = callee_of(call)
    if not (callee and callee.is_final and matches(call, callee)):
        return []
    return [param for param, given in zip(callee.args, call.args[1:], strict=True) if given is value]


class CallGraph:
    """A snapshot of a module's direct calls."""

    def __init__(self, module: Module) -> None:
        self.calls: dict[Function, list[Inst]] = {}  # made by each defined function
        self.sites: dict[Function, list[tuple[Function, Inst]]] = {each: [] for each in module.functions}
        self.address_taken: set[Symbol] = {hook.function for hook in module.hooks}
        for symbol in module.symbols.values():
            if not isinstance(symbol, Function):
                self.address_taken.update(symbols_used_by(symbol))
            elif symbol.blocks:
                self._scan(symbol)
        self.recursive: set[Function] = set()
        self.bottom_up = postorder(self.calls, self.callees)
        self._find_cycles()

    def _scan(self, function: Function) -> None:
        self.calls[function] = calls = []
        constants: list[Constant] = []
        for block in function.blocks:
            for inst in block.insts:
                args = inst.args
                if inst.op is ops.CALL:
                    calls.append(inst)
                    if isinstance(args[0], Function) and args[0].blocks:
                        self.sites[args[0]].append((function, inst))
                        args = args[1:]
                for arg in args:
                    if arg.users is None and type(arg) is not Const and isinstance(arg, Constant):
                        constants.append(arg)
        self.address_taken.update(symbols_in(constants))

    def is_private(self, function: Function) -> bool:
        """Whether `sites` lists every way to reach it."""
        hidden = function.linkage == "internal" and "used" not in function.attributes
        # Both ends of a `musttail` call must keep one signature and one convention.
        calls = [*self.calls.get(function, ()), *(call for _, call in self.sites.get(function, ()))]
        return hidden and function not in self.address_taken and not has_must_tail(calls)

    def callees(self, function: Function) -> list[Function]:
        """Those with a body, once for each call."""
        return [callee for call in self.calls[function] if (callee := callee_of(call)) and callee.blocks]

    def _find_cycles(self) -> None:
        """Kosaraju's algorithm: search the callers, in the reverse of a postorder of the callees."""
        leader: dict[Function, Function] = {}
        for first in reversed(self.bottom_up):
            pending = [] if first in leader else [first]
            leader.setdefault(first, first)
            while pending:
                member = pending.pop()
                for caller, _ in self.sites[member]:
                    if caller not in leader:
                        leader[caller] = first
                        pending.append(caller)
                    if leader[caller] is first:
                        self.recursive.update((caller, member))
