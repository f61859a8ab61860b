"""Selects comparisons, logic on their results, and branches.

An i1 is held as its instruction gives it: -1 or 0 from an integer comparison (a mask), otherwise 1 or 0.
"""

from typing import NamedTuple

from toolchain.backend.isel.context import Context
from toolchain.backend.lower.selects import is_arithmetic
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.ops import Op
from toolchain.ir.types import I1
from toolchain.ir.values import TRUE, Const, Value
from toolchain.support.integers import signed
from toolchain.target.registers import ZERO

FLOAT = {
    ops.FEQ: "FPEQ", ops.FNE: "FPNE", ops.FUNO: "FPUN",
    ops.FLT: "FPLT", ops.FLE: "FPLE", ops.FGT: "FPGT", ops.FGE: "FPGE",
}  # fmt: skip
_SIGNED = {ops.EQ: "EQ", ops.NE: "NE", ops.SLT: "LT", ops.SLE: "LE"}
_UNSIGNED = frozenset({ops.ULT, ops.ULE, ops.UGT, ops.UGE})
_AGAINST_ZERO = {
    ops.EQ: "beqid", ops.NE: "bneid", ops.SLT: "bltid", ops.SLE: "bleid", ops.SGT: "bgtid", ops.SGE: "bgeid",
}  # fmt: skip
# A comparison with 1 or -1 that is also one with 0.
_NEXT_TO_ZERO = {(ops.SLT, 1): ops.SLE, (ops.SGE, 1): ops.SGT, (ops.SGT, -1): ops.SGE, (ops.SLE, -1): ops.SLT}
_LOGIC = {ops.AND: "BITAND", ops.OR: "BITOR", ops.XOR: "BITXOR"}


class Branch(NamedTuple):
    mnemonic: str
    uses: tuple[int, ...]
    when: bool  # the condition's value on which it is taken


def is_mask(context: Context, inst: Inst) -> bool:
    """How an i1 will be held, given how its operands are."""
    if inst.op in _LOGIC:
        return all(arg in context.masks or isinstance(arg, Const) for arg in inst.args)
    return inst.op.shape == "int-compare"


def as_one(context: Context, value: Value) -> int:
    register = context.register(value)
    return context.compute("ANDI", register, imm=1) if value in context.masks else register


def compare_floats(context: Context, inst: Inst, dest: int) -> None:
    context.emit(FLOAT[inst.op], dest, [context.register(arg) for arg in inst.args])


def compare_integers(context: Context, inst: Inst, dest: int) -> None:
    op, (left, right) = inst.op, map(context.register, inst.args)
    if op in _UNSIGNED:
        left, op = _unsigned_to_sign(context, op, left, right)
        right = ZERO
    if op not in _SIGNED:
        op, left, right = ops.SWAPPED[op], right, left
    context.emit(_SIGNED[op], dest, (left, right))


def _unsigned_to_sign(context: Context, op: Op, left: int, right: int) -> tuple[int, Op]:
    """A register, and the comparison of it with zero that gives the answer."""
    if op in (ops.ULT, ops.UGE):
        left, right = right, left
    return context.compute("CMPU", left, right), ops.SLT if op in (ops.ULT, ops.UGT) else ops.SGE


def logic(context: Context, inst: Inst, dest: int) -> None:
    mask = inst in context.masks

    def operand(value: Value) -> int:
        if value is TRUE:
            return context.constant(-1 if mask else 1)
        return context.register(value) if mask or inst.op is ops.AND else as_one(context, value)

    left, right = inst.args
    if inst.op is ops.XOR and right is TRUE:
        context.emit("XORI", dest, (operand(left),), -1 if mask else 1)
        return
    for one, other in ((left, right), (right, left)):
        inner = _negated(other) if inst.op is ops.AND else None
        if inner and (one not in context.masks or inner in context.masks):
            context.emit("ANDN", dest, (operand(one), context.register(inner)))
            return
    context.emit(_LOGIC[inst.op], dest, (operand(left), operand(right)))


def _negated(value: Value) -> Inst | None:
    if isinstance(value, Inst) and value.op is ops.XOR and value.args[1] is TRUE:
        return value.args[0] if isinstance(value.args[0], Inst) else None
    return None


def extend(context: Context, inst: Inst, dest: int) -> None:
    (value,) = inst.args
    features = context.machine.features
    if isinstance(value, Inst) and value.op in (ops.ULT, ops.UGT) and features.barrel_shift:
        sign, _ = _unsigned_to_sign(context, value.op, *map(context.register, value.args))
        context.emit("bsrli" if inst.op is ops.ZEXT else "bsrai", dest, (sign,), 31)
    elif (inst.op is ops.SEXT) == (value in context.masks):
        context.emit("MOV", dest, (context.register(value),))
    else:
        context.emit("RSUBI", dest, (context.register(value),), 0)


def select(context: Context, inst: Inst, dest: int) -> None:
    if context.machine.roles.conditional_move and not is_arithmetic(inst):
        from toolchain.backend.isel.conditional_moves import conditional_move

        conditional_move(context, inst, dest)
        return
    condition, if_true, if_false = inst.args
    flag, mask = context.register(condition), condition in context.masks
    high, low = context.number(if_true), context.number(if_false)
    if high is not None and low is not None:
        step = signed(low - high if mask else high - low)
        scaled = flag if step == 1 else context.compute("MULI", flag, imm=step)
        context.emit("ADDI" if low else "MOV", dest, (scaled,), low)
        return
    fixed, other = (high, if_false) if low is None else (low, if_true)
    value = as_one(context, other) if inst.type is I1 else context.register(other)
    if fixed:  # only an i1 has a fixed arm that is not zero
        flag = context.compute("ADDI" if mask else "XORI", flag, imm=1) if low else as_one(context, condition)
        context.emit("BITOR", dest, (flag, value))
    elif low is not None:
        context.emit("BITAND" if mask else "MUL", dest, (value, flag))
    elif mask or inst.type is I1:
        context.emit("ANDN", dest, (value, flag))
    else:
        context.emit("BITAND", dest, (value, context.compute("ADDI", flag, imm=-1)))


def branch(context: Context, condition: Value, prefer: bool, in_loop: bool) -> Branch:
    """`prefer` is the value on which the branch had best be taken, where that is ours to choose."""
    flipped = False
    while inner := _negated(condition):
        condition, flipped = inner, not flipped
    if isinstance(condition, Inst) and condition.op.shape == "int-compare":
        op = ops.NEGATED[condition.op] if flipped else condition.op
        return _compare_and_branch(context, op, condition.args, prefer, in_loop)
    return Branch("bneid", (context.register(condition),), not flipped)


def _compare_and_branch(context: Context, op: Op, args: list[Value], prefer: bool, in_loop: bool) -> Branch:
    left, right = args
    if context.number(left) is not None:
        op, left, right = ops.SWAPPED[op], right, left
    number, value = context.number(right), context.register(left)
    if op in _UNSIGNED:
        sign, op = _unsigned_to_sign(context, op, value, context.register(right))
        return Branch(_AGAINST_ZERO[op], (sign,), True)
    if number is not None and (number == 0 or (op, number) in _NEXT_TO_ZERO):
        return Branch(_AGAINST_ZERO[_NEXT_TO_ZERO[op, number] if number else op], (value,), True)

    if op in (ops.EQ, ops.NE):
        equal = op is ops.EQ
        # A constant's register is free only in a loop, from which it is hoisted.
        if number is not None and not in_loop:
            return Branch("bneid", (context.compute("XORI", value, imm=number),), not equal)
        return Branch("BET", (value, context.register(right)), equal)

    # BLT has no opposite, but against a constant either sense can be had by moving the constant.
    when = op in (ops.SLT, ops.SGT)
    below = op in (ops.SLT, ops.SGE)
    if number is not None and when != prefer and abs(number) < 2**31 - 1:
        limit = context.constant(number - 1 if below else number + 1)
        return Branch("BLT", (limit, value) if below else (value, limit), prefer)
    other = context.register(right)
    return Branch("BLT", (value, other) if below else (other, value), when)
