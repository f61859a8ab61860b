"""Notes what a call of each function may read and write, for the alias analysis to use.

An internal variable is confined if its address is never stored, passed or returned. No pointer from elsewhere
can then reach it, and a call can only if the callee, or one that it calls, names it.

Likewise, a caller's local whose address no function keeps can be reached only through its parameter.
"""

from collections.abc import Callable, Iterable
from functools import cache

from toolchain.analysis.addresses import object_of, sources_of
from toolchain.analysis.aliases import escapes
from toolchain.analysis.calls import CallGraph, matches
from toolchain.analysis.patterns import call_effect, callee_of, made_by
from toolchain.analysis.statics import uses_of_statics
from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst
from toolchain.ir.footprints import EVERYTHING, THE_REST, Footprints
from toolchain.ir.module import Function, Module
from toolchain.ir.types import PTR
from toolchain.ir.values import Value

_MOST_ROUNDS = 8


def run(module: Module) -> bool:
    confined = [variable for variable, uses in uses_of_statics(module).items() if uses.is_confined]
    module.footprints = footprints = Footprints({each: THE_REST << n for n, each in enumerate(confined, 1)})
    graph = CallGraph(module)
    called = [function for function in graph.bottom_up if graph.sites[function] and function.is_final]
    for function in called:
        footprints.reads[function], footprints.writes[function] = _footprint(function, footprints)
    footprints.uncaptured = _uncaptured(called)
    footprints.exclusive = _exclusive(
        filter(graph.is_private, reversed(called)), graph, footprints.uncaptured
    )
    return False


def _uncaptured(functions: list[Function]) -> set[Value]:
    pointers = [arg for function in functions for arg in function.args if arg.type is PTR]
    return _largest_set(pointers, lambda arg, assumed: not escapes(arg, assumed))


def _exclusive(functions: Iterable[Function], graph: CallGraph, uncaptured: set[Value]) -> set[Value]:
    lent: dict[Argument, list[Value | None]] = {}
    for function in functions:
        calls = [call for _, call in graph.sites[function]]
        if all(matches(call, function) for call in calls):
            for index, arg in enumerate(function.args, 1):
                if arg in uncaptured:
                    lent[arg] = [_sole_object(call, index) for call in calls]

    @cache
    def is_unshared_slot(value: Value | None) -> bool:
        return isinstance(value, Inst) and value.op is ops.ALLOCA and not escapes(value, uncaptured)

    return _largest_set(
        list(lent), lambda arg, assumed: all(each in assumed or is_unshared_slot(each) for each in lent[arg])
    )


def _sole_object(call: Inst, index: int) -> Value | None:
    """What this operand points into, unless another may too."""
    objects = [object_of(arg) if arg.type is PTR else arg for arg in call.args]
    return objects[index] if objects.count(objects[index]) == 1 and None not in objects else None


def _largest_set(args: list[Argument], holds: Callable[[Argument, set[Value]], bool]) -> set[Value]:
    """Of which the claim holds, given that it holds of the rest. Recursion then needs no special care."""
    assumed: set[Value] = set(args)
    for _ in range(_MOST_ROUNDS):
        count = len(assumed)
        for arg in args:
            if arg in assumed and not holds(arg, assumed):
                assumed.remove(arg)
        if len(assumed) == count:
            return assumed
    return set()


def _footprint(function: Function, footprints: Footprints) -> tuple[int, int]:
    """What it reads and what it writes. A callee with no footprint yet is in a cycle with it."""
    # The caller reads a struct to pass it, whatever the callee does with its copy.
    reads = THE_REST * any(param.byval for param in function.signature.params)
    writes = 0
    for inst in function.instructions():
        op, callee = inst.op, callee_of(inst)
        if op in ops.LOADS:
            reads |= _reached_by(inst.args[0], footprints)
        elif op.effect == "writes":
            writes |= _reached_by(inst.args[0], footprints)
            if op is ops.MEMCPY or op is ops.MEMMOVE:
                reads |= _reached_by(inst.args[1], footprints)
        elif callee in footprints.reads:
            reads |= footprints.reads[callee]
            writes |= footprints.writes[callee]
        elif op.effect == "opaque" and callee is not function:
            reads = EVERYTHING
            if op is not ops.INTRINSIC and (op is not ops.CALL or call_effect(inst) == "opaque"):
                writes = EVERYTHING
    return reads, writes


def _reached_by(address: Value, footprints: Footprints) -> int:
    if address.type is not PTR:
        return 0
    sources = sources_of(address)
    return footprints.of_objects(sources and [each for each in sources if not made_by(each, ops.ALLOCA)])
