"""Questions about the shape of one value, which most passes ask."""

from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.ops import Op
from toolchain.ir.types import I32, VOID, VectorType
from toolchain.ir.values import Const, Value


def made_by(value: Value, op: Op) -> Inst | None:
    return value if isinstance(value, Inst) and value.op is op else None


def with_constant(value: Value, op: Op) -> tuple[Value, Const] | None:
    """(x, c) if the value is `op x, c`."""
    if isinstance(value, Inst) and value.op is op and isinstance(constant := value.args[1], Const):
        return value.args[0], constant
    return None


def as_multiple(value: Value) -> tuple[Value, int] | None:
    """(x, k) if the value is x times a constant k, by a multiplication or a shift."""
    if isinstance(value, Inst) and (value.op is ops.MUL or value.op is ops.SHL):
        x, amount = value.args
        if isinstance(amount, Const):
            if value.op is ops.MUL:
                return x, amount.signed
            if amount.bits < value.type.bits:
                return x, 1 << amount.bits
    return None


def is_single_use(value: Value) -> bool:
    return value.users is not None and len(value.users) == 1


def callee_of(inst: Inst) -> Function | None:
    """The function that a direct call names."""
    return inst.args[0] if inst.op is ops.CALL and isinstance(inst.args[0], Function) else None


def call_effect(call: Inst) -> ops.Effect:
    """What a call may do, in the terms used for other operations."""
    callee = call.args[0]
    if not isinstance(callee, Function) or call.type is VOID or "noreturn" in callee.attributes:
        return "opaque"
    if "const" not in callee.attributes and "pure" not in callee.attributes:
        return "opaque"
    if any(param.sret for param in call.signature.params):
        return "opaque"
    reads = "const" not in callee.attributes or any(param.byval for param in call.signature.params)
    return "reads" if reads else "traps"


def is_removable(inst: Inst) -> bool:
    """Whether it may go once nothing uses it."""
    if inst.op.is_pure:
        return True
    return call_effect(inst) != "opaque" if inst.op is ops.CALL else not inst.has_side_effects


def is_speculatable(inst: Inst) -> bool:
    """Whether it touches no memory, cannot trap, and so may run on paths that did not ask for it."""
    op = inst.op
    if op.is_pure:
        return op is not ops.PHI
    if op.shape == "int-binary":
        divisor = inst.args[1]
        return inst.type is I32 and isinstance(divisor, Const) and divisor.signed not in (0, -1)
    if op is not ops.INTRINSIC or not inst.intrinsic.is_movable:
        return False
    return not inst.intrinsic.may_trap or (inst.intrinsic.name == "getid" and isinstance(inst.args[0], Const))


def use_blocks(user: Inst, value: Value) -> list[Block]:
    """Where `user` needs the value: a phi needs it at the end of the blocks that it comes from."""
    if user.op is ops.PHI:
        return [block for block, arg in zip(user.blocks, user.args, strict=True) if arg is value]
    return [user.block]


def past_empty_arm(head: Block, arm: Block) -> tuple[Block, Block]:
    """The last edge of the way from `head` through its successor `arm`, which may do nothing but jump."""
    is_empty = len(arm.preds) == 1 and arm.first is arm.last and arm.terminator.op is ops.JUMP
    return (arm, arm.succs[0]) if is_empty else (head, arm)


def has_vectors(function: Function) -> bool:
    insts = function.instructions()
    types = {inst.type for inst in insts} | {arg.type for inst in insts for arg in inst.args}
    return any(isinstance(type_, VectorType) for type_ in types)
