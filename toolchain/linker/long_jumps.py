"""The error for a `longjmp` that would lose its callers' registers.

`longjmp` restores none of the saved registers. The function that called `setjmp` saves them all, but it can
name only those that it was built for, and a library may be built for fewer than the program.
"""

from toolchain.linker.call_graph import CallGraph, Function
from toolchain.linker.program import Program
from toolchain.objects.code import registers_named
from toolchain.support.demangle import demangle
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers
from toolchain.target.machine import Machine


def refuse_lost_registers(program: Program, machine: Machine, graph: CallGraph) -> None:
    def saved_by(functions: set[Function]) -> set[int]:
        code = (encoded for function in functions for encoded in function.code)
        return registers_named(machine, code) & set(registers.CALLEE_SAVED)

    for catcher in graph.users_of("setjmp"):
        file = program.objects[catcher.piece.file]
        limit = file.object.features.registers
        if limit >= machine.features.registers:
            continue
        abandoned = graph.reached_from([catcher]) & graph.reaching(graph.users_of("longjmp"))
        at_stake = saved_by(abandoned) & saved_by(graph.reaching([catcher]))
        if lost := sorted(register for register in at_stake if register >= limit):
            name = demangle([catcher.name])[catcher.name]
            raise ToolError(
                f"{file.name}: '{name}' calls setjmp and was built with -mnum-regs={limit}, so a longjmp "
                f"would lose its callers' register {registers.NAMES[lost[0]]}; build it and the program for "
                "the same number of registers"
            )
