"""What other threads can see, and so what the optimiser and the backend must leave as the program wrote it.

The rule is "Threads" in docs/language.md: loads and stores of main memory happen one by one, in program
order. None is merged with another, added or taken out of a loop. Only a load that nothing uses may go.
"""

from toolchain.analysis.patterns import call_effect
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.types import GPTR


def is_observable(inst: Inst) -> bool:
    """Whether more than this thread's own results depend on when it runs. No two such change places."""
    op = inst.op
    if op in ops.MEMORY_ACCESSES:
        return (
            inst.is_volatile
            or inst.args[0].type is GPTR
            or (op in ops.BLOCK_WRITES and inst.args[1].type is GPTR)
        )
    if op is ops.CALL:
        return call_effect(inst) != "traps"
    return op is ops.ASM or (op is ops.INTRINSIC and inst.has_side_effects)
