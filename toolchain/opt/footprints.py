"""Notes what a call of each function may read and write, for the alias analysis to use.

An internal variable is confined if its address is never stored, passed or returned. No pointer from elsewhere
can then reach it, and a call can only if the callee, or one that it calls, names it.
"""

from toolchain.analysis.addresses import sources_of
from toolchain.analysis.calls import CallGraph
from toolchain.analysis.patterns import call_effect, callee_of, made_by
from toolchain.analysis.statics import uses_of_statics
from toolchain.ir import ops
from toolchain.ir.footprints import EVERYTHING, THE_REST, Footprints
from toolchain.ir.module import Function, Module
from toolchain.ir.types import PTR
from toolchain.ir.values import Value


def run(module: Module) -> bool:
    confined = [variable for variable, uses in uses_of_statics(module).items() if uses.is_confined]
    module.footprints = footprints = Footprints({each: THE_REST << n for n, each in enumerate(confined, 1)})
    graph = CallGraph(module)
    for function in graph.bottom_up:
        if graph.sites[function] and function.is_final:
            footprints.reads[function], footprints.writes[function] = _footprint(function, footprints)
    return False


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
