"""Replacing the loads and stores of a variable by SSA values."""

from collections.abc import Sequence

from toolchain.edit.rewiring import reachable_flow
from toolchain.edit.ssa import SsaVariable
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value


def promote_accesses(
    function: Function, variables: Sequence[Sequence[Inst]], homes: Sequence[tuple[Inst, int]] = ()
) -> None:
    """Remove these loads and stores. Each list is every access to one variable, and has one type.

    If the variables are all that some slots hold, `homes` has the slot and the offset of each.
    """
    if not variables:
        return
    flow = reachable_flow(function)
    promotion = None
    if homes and function.is_marked:
        from toolchain.edit.promoted_marks import Promotion

        promotion = Promotion(flow, variables, homes)
    assigned, exposed = _forward_within_blocks(function, variables)
    reaching: dict[Value, Value] = {}
    built = {}
    for index, loads in enumerate(exposed):
        if loads:
            built[index] = variable = SsaVariable(flow, loads[0].type, assigned[index])
            for load in loads:
                reaching[load] = variable.at_entry(load.block)
    # What reaches one load may be another. That one dominates it, so is settled first in this order.
    number = flow.dominators.number
    waiting = [load for loads in exposed for load in loads]
    for load in sorted(waiting, key=lambda load: number[load.block]):
        value = reaching[load]
        reaching[load] = value = reaching.get(value, value)
        load.replace_with(value)
    if promotion:
        promotion.finish(assigned, built)


def _forward_within_blocks(
    function: Function, variables: Sequence[Sequence[Inst]]
) -> tuple[list[dict[Block, Value]], list[list[Inst]]]:
    """For each variable: what each block leaves in it, and the loads that need a value from another block."""
    index_of = {access: index for index, accesses in enumerate(variables) for access in accesses}
    assigned: list[dict[Block, Value]] = [{} for _ in variables]
    exposed: list[list[Inst]] = [[] for _ in variables]
    for block in reachable_flow(function).dominators.order:
        current: dict[int, Value] = {}
        for inst in block.insts:
            index = index_of.get(inst)
            if index is None:
                continue
            if inst.op is ops.STORE:
                current[index] = assigned[index][block] = inst.args[1]
                inst.erase()
            elif index in current:
                inst.replace_with(current[index])
            else:
                current[index] = inst
                exposed[index].append(inst)
    return assigned, exposed
