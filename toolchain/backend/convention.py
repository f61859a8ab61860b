"""Where a call's arguments and results go, and which registers it destroys."""

from collections.abc import Iterator
from typing import NamedTuple

from toolchain.backend.machine import mask_of
from toolchain.ir import ops
from toolchain.ir.module import Alias, Function, Module, symbols_in
from toolchain.ir.signature import Signature
from toolchain.ir.values import Value
from toolchain.target import registers

# Never allocated: spill code and parallel moves use them.
SCRATCH = (registers.r(2), registers.r(18))
FRAME_POINTER = registers.r(19)
_RESERVED = mask_of((*range(registers.ZERO), registers.ZERO, registers.STACK_POINTER, *SCRATCH))
_CALLEE_SAVED = mask_of(registers.CALLEE_SAVED)
_EVERY = (1 << registers.COUNT) - 1
_STANDARD_RESULTS = registers.span(3, 14)
_PRIVATE_ARGUMENTS = registers.span(5, 14) + registers.span(16, 17) + registers.span(32, 63)


class Convention(NamedTuple):
    """Words past the end of a list of registers go in the argument area."""

    arguments: tuple[int, ...]
    results: tuple[int, ...]
    preserved: int  # the registers that the callee saves if it uses them

    def argument_registers(self, signature: Signature) -> list[int]:
        """The register of each argument word that has one."""
        places = list(self.arguments[: sum(param.words for param in signature.params)])
        word = 0
        for param in signature.params:
            if param.low_half and word + 1 < len(places):
                places[word], places[word + 1] = places[word + 1], places[word]
            word += param.words
        return places


STANDARD = Convention(registers.ARGUMENTS, _STANDARD_RESULTS, _CALLEE_SAVED)


class Conventions:
    """The module's functions, callees first, and what is known of calls to each.

    A private function is one that only direct calls in this module reach, and that is not recursive. It takes
    more in registers and saves nothing: its callers know what it destroys, and keep their values elsewhere.
    """

    def __init__(self, module: Module) -> None:
        limit = module.options.features.registers
        self.allocatable = ((1 << limit) - 1) & ~_RESERVED
        self._clobbers: dict[Value, int] = {}
        self._private_convention = Convention(
            tuple(register for register in _PRIVATE_ARGUMENTS if register < limit),
            tuple(register for register in registers.RESULTS + _PRIVATE_ARGUMENTS if register < limit),
            1 << FRAME_POINTER,
        )
        callees, exposed = _scan_calls(module)
        self.order, recursive = _callees_first(callees)
        self._private = {
            function
            for function in self.order
            if function.linkage == "internal"
            and not (function in exposed or function in recursive or function.attributes & {"used", "cold"})
            and not (function.signature.variadic or any(param.byval for param in function.signature.params))
        }

    def of(self, callee: Value) -> Convention:
        return self._private_convention if callee in self._private else STANDARD

    def clobbers(self, callee: Value) -> int:
        if isinstance(callee, Function) and "returns_twice" in callee.attributes:
            return _EVERY
        return self._clobbers.get(callee, _EVERY & ~_CALLEE_SAVED)

    def record(self, function: Function, clobbers: int) -> None:
        """Note what a compiled function destroys, unless the linker may choose another copy of it."""
        if function.linkage in ("external", "internal"):
            self._clobbers[function] = clobbers


def _scan_calls(module: Module) -> tuple[dict[Function, list[Function]], set[Value]]:
    """Each function's direct callees, and the symbols that anything but a matching call refers to."""
    callees: dict[Function, list[Function]] = {f: [] for f in module.functions if f.linkage != "available"}
    exposed: set[Value] = {hook.function for hook in module.hooks}
    exposed.update(symbol.target for symbol in module.symbols.values() if isinstance(symbol, Alias))
    for variable in module.variables:
        exposed.update(symbols_in(piece for _, piece in variable.contents or ()))
    for function, called in callees.items():
        for inst in function.instructions():
            args = inst.args
            if inst.op is ops.CALL and isinstance(callee := args[0], Function) and callee in callees:
                called.append(callee)
                if _shape(inst.attr) == _shape(callee.signature):
                    args = args[1:]
            exposed.update(args)
    return callees, exposed


def _shape(signature: Signature) -> object:
    params = [(param.byval, param.low_half) for param in signature.params]
    return params, len(signature.results), signature.variadic


def _callees_first(callees: dict[Function, list[Function]]) -> tuple[list[Function], set[Function]]:
    """A postorder, and the functions that are called before their turn in it."""
    done: dict[Function, None] = {}
    started: set[Function] = set()
    recursive = set()
    stack: list[tuple[Function | None, Iterator[Function]]] = [(None, iter(callees))]
    while stack:
        function, remaining = stack[-1]
        for callee in remaining:
            if callee not in started:
                started.add(callee)
                stack.append((callee, iter(callees[callee])))
                break
            if callee not in done:
                recursive.add(callee)
        else:
            stack.pop()
            if function:
                done[function] = None
    return list(done), recursive
