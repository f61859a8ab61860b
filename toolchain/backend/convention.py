"""Where a call's arguments and results go, and which registers it destroys."""

from collections.abc import Sequence
from typing import NamedTuple

from toolchain.analysis.calls import CallGraph, matches
from toolchain.analysis.patterns import has_vectors
from toolchain.ir.module import Function, Module
from toolchain.ir.signature import Signature
from toolchain.ir.types import Type, VectorType
from toolchain.ir.values import Value
from toolchain.target import registers
from toolchain.target.registers import mask_of

# Never allocated: spill code and parallel moves use them.
SCRATCH = (registers.r(2), registers.r(18))
FRAME_POINTER = registers.r(19)
_RESERVED = mask_of((*range(registers.ZERO), registers.ZERO, registers.STACK_POINTER, *SCRATCH))
_CALLEE_SAVED = mask_of(registers.CALLEE_SAVED)
_EVERY = (1 << registers.COUNT) - 1
_STANDARD_RESULTS = registers.span(3, 14)
_PRIVATE_ARGUMENTS = registers.span(5, 14) + registers.span(16, 17) + registers.span(32, 63)
_MOST_VECTORS = 16


class Convention(NamedTuple):
    """Words past the end of a list of registers go in the argument area."""

    arguments: tuple[int, ...]
    results: tuple[int, ...]
    preserved: int  # the registers that the callee saves if it uses them
    vectors: tuple[int, ...] = ()  # for arguments and for results; they come after the words, and always fit

    def argument_registers(self, signature: Signature) -> list[int]:
        """The register of each argument word that has one."""
        places = list(self.arguments[: signature.words])
        if count := sum(isinstance(param.type, VectorType) for param in signature.params):
            del places[len(signature.params) - count :]
            places += [register for register in self.vectors[:count] for _ in range(registers.LANES)]
        word = 0
        for param in signature.params:
            if param.low_half and word + 1 < len(places):
                places[word], places[word + 1] = places[word + 1], places[word]
            word += param.words
        return places

    def result_registers(self, types: Sequence[Type]) -> tuple[int, ...]:
        count = sum(isinstance(type_, VectorType) for type_ in types)
        return self.results[: len(types) - count] + self.vectors[:count] if count else self.results


def _vector_bank(count: int) -> tuple[int, ...]:
    """Out of so many registers. Where it can, it avoids those of the libraries, r0 to r31."""
    named = count - registers.ZERO
    size = max(named // 3, (named - 32) * 4 // 5)
    first = min(32, named - size)
    return registers.span(first, first + size - 1)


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
        # Scalars keep out of the vectors' registers, so that no lane is lost and no start-up code is needed.
        needs_bank = module.machine.lanes and any(map(has_vectors, module.functions))
        self.vector_bank = bank = _vector_bank(limit) if needs_bank else ()
        words = [register for register in _PRIVATE_ARGUMENTS if register < limit and register not in bank]
        self._private_convention = Convention(
            tuple(words),
            (*registers.RESULTS, *words),
            1 << FRAME_POINTER,
            bank[len(SCRATCH) :][:_MOST_VECTORS],
        )
        graph = CallGraph(module)
        self.order = [function for function in graph.bottom_up if function.linkage != "available"]
        self._private = {function for function in self.order if _may_be_private(function, graph)}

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


def _may_be_private(function: Function, graph: CallGraph) -> bool:
    signature = function.signature
    if function in graph.recursive or "cold" in function.attributes or not graph.is_private(function):
        return False
    is_plain = not (signature.variadic or any(param.byval for param in signature.params))
    return is_plain and all(
        matches(call, function) and not call.signature.variadic for _, call in graph.sites[function]
    )
