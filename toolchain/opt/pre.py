"""Partial redundancy elimination: an operation at a join that the ways in have already computed is a phi.

One way in may lack it, and then computes it. If that is a loop's entry, a value from the end of one trip
serves the next, as the squares of an escape test do. A way in with constant operands has it for nothing.
"""

from toolchain.analysis.costs import takes_long
from toolchain.analysis.flow import Flow
from toolchain.analysis.patterns import is_single_use
from toolchain.edit.rewiring import flow_with_preheaders, replace_and_tidy
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.fold import fold
from toolchain.ir.module import Function
from toolchain.ir.values import Value

# The others are as cheap as the move that a phi may need, or fold into their users.
_WORTH_A_PHI = frozenset({
    ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FSQRT, ops.FINVSQRT, ops.SITOFP, ops.FPTOSI, ops.MUL,
})  # fmt: skip
_MOST_PREDS = 8
_MOST_USERS = 32


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    changed = False
    for block in flow.dominators.order:
        if 1 < len(block.preds) <= _MOST_PREDS:
            for inst in block.insts:
                if inst.op in _WORTH_A_PHI and inst.is_placed:
                    changed |= _replace_by_phi(inst, flow)
    return changed or len(function.blocks) != block_count


def _replace_by_phi(inst: Inst, flow: Flow) -> bool:
    block = inst.block
    local = [arg for arg in inst.args if isinstance(arg, Inst) and arg.block is block]
    if any(arg.op is not ops.PHI for arg in local):
        return False
    operands = {pred: [_coming_from(pred, arg, block) for arg in inst.args] for pred in block.preds}
    found = {pred: _at_end_of(pred, inst, args, flow) for pred, args in operands.items()}
    lacking = [pred for pred, value in found.items() if value is None]
    number = flow.dominators.number
    if len(lacking) > 1 or any(len(pred.succs) > 1 or number[pred] >= number[block] for pred in lacking):
        return False
    reuses = any(isinstance(value, Inst) for value in found.values())
    if not (reuses or takes_long(inst.op, flow.function.machine) or all(map(is_single_use, local))):
        return False
    incoming = [
        (pred, value or Builder.before(pred.terminator).emit(inst.op, inst.type, operands[pred]))
        for pred, value in found.items()
    ]
    replace_and_tidy(inst, Builder.before(inst).phi(inst.type, incoming))
    return True


def _coming_from(pred: Block, value: Value, join: Block) -> Value:
    return value.incoming(pred) if isinstance(value, Inst) and value.block is join else value


def _at_end_of(pred: Block, inst: Inst, args: list[Value], flow: Flow) -> Value | None:
    """The result of the same operation on these operands, if it is a constant or is computed by then."""
    users = next((arg.users for arg in args if arg.users is not None), None)
    if users is None:
        return fold(inst.op, inst.type, args)
    for user in users if len(users) <= _MOST_USERS else ():
        if user.op is inst.op and user.type is inst.type and user is not inst:
            is_same = user.args == args or (inst.op.commutative and user.args == args[::-1])
            if is_same and flow.dominators.dominates(user.block, pred):
                return user
    return None
