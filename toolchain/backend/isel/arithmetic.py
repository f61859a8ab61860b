"""Selects integer and floating-point arithmetic."""

from toolchain.backend.isel.conditions import as_one
from toolchain.backend.isel.context import Context, bare
from toolchain.backend.mir.effects import PURE, TRAPS
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.types import F32
from toolchain.ir.values import FALSE, Const, Value, float_const, i32
from toolchain.target.registers import ZERO

INTEGER = {
    ops.ADD: "ADD",
    ops.PTRADD: "ADD",
    ops.MUL: "MUL",
    ops.AND: "BITAND",
    ops.OR: "BITOR",
    ops.XOR: "BITXOR",
    ops.SHL: "bsll",
    ops.LSHR: "bsrl",
    ops.ASHR: "bsra",
}
FLOAT = {
    ops.FADD: "FPADD",
    ops.FSUB: "FPSUB",
    ops.FMUL: "FPMUL",
    ops.FDIV: "FPDIV",
    ops.FMIN: "FPMIN",
    ops.FMAX: "FPMAX",
    ops.FNEG: "FPNEG",
    ops.FSQRT: "FPSQRT",
    ops.FINVSQRT: "FPINVSQRT",
    ops.SITOFP: "FPCONV",
    ops.FPTOSI: "INTCONV",
}
_SHIFT_BY_ONE = {ops.LSHR: "srl", ops.ASHR: "sra"}
_ONE = float_const(F32, 1.0)


def integer(context: Context, inst: Inst, dest: int) -> None:
    op, (left, right) = inst.op, inst.args
    if op in _SHIFT_BY_ONE and not context.machine.features.barrel_shift:
        context.emit(_SHIFT_BY_ONE[op], dest, (context.register(left),))
        return
    if op in ops.SHIFTS and isinstance(right, Inst) and right.op is ops.AND and right.args[1] is i32(31):
        right = right if isinstance(right.args[0], Const) else right.args[0]  # counts are taken modulo 32
    plain, row = INTEGER[op], context.row(INTEGER[op])
    base, offset = context.address(inst) if plain == "ADD" else (None, 0)
    if base is not None and base is not inst:
        context.emit("ADDI", dest, (context.register(base),), offset)
        return
    with_immediate = row.immediate_twin
    assert with_immediate
    # Only an addition can take a symbol, since that is all that a relocation does.
    known = context.operand if plain == "ADD" else context.number
    if (value := known(right)) is not None:
        context.emit(with_immediate, dest, (context.register(left),), value)
    elif row.commutes and (value := known(left)) is not None:
        context.emit(with_immediate, dest, (context.register(right),), value)
    else:
        plain, left, right = _absorb(context, plain, left, right)
        context.emit(plain, dest, (context.register(left), context.register(right)))


def _absorb(context: Context, op: str, left: Value, right: Value) -> tuple[str, Value, Value]:
    """Use an instruction that negates or complements its operand itself."""
    if op in ("ADD", "BITAND"):
        for one, other in ((left, right), (right, left)):
            if type(other) is not Inst:
                continue
            if op == "ADD" and other.op is ops.ZEXT and other.args[0] in context.masks:
                return "SUB", one, other.args[0]
            if op == "BITAND" and other.op is ops.XOR and context.number(other.args[1]) == -1:
                return "ANDN", one, other.args[0]
    return op, left, right


def subtract(context: Context, inst: Inst, dest: int) -> None:
    left, right = inst.args
    if (value := context.number(right)) is not None:
        context.emit("ADDI", dest, (context.register(left),), -value)
    elif (value := context.number(left)) is not None:
        context.emit("RSUBI", dest, (context.register(right),), value)
    elif isinstance(right, Inst) and right.op is ops.ZEXT and right.args[0] in context.masks:
        context.emit("ADD", dest, (context.register(left), context.register(right.args[0])))
    else:
        context.emit("SUB", dest, (context.register(left), context.register(right)))


def divide(context: Context, inst: Inst, dest: int) -> None:
    dividend, divisor = inst.args
    number = context.number(divisor)
    effect = TRAPS if number in (None, 0, -1) else PURE
    uses = context.register(divisor), context.register(dividend)
    if inst.op is ops.SDIV:
        context.emit("DIV", dest, uses, effect=effect)
        return
    if context.machine.offers("div"):  # which waits for its first operand, but not for its last
        context.emit("div", dest, (*uses, uses[0]), effect=effect)
        return
    quotient = context.compute("DIV", *uses, effect=effect)
    if number is None:
        product = context.compute("MUL", quotient, uses[0])
    else:
        product = context.compute("MULI", quotient, imm=number)
    context.emit("SUB", dest, (uses[1], product))


def floating(context: Context, inst: Inst, dest: int) -> None:
    if inst.op is ops.FDIV and bare(inst.args[0]) is _ONE:
        context.emit("FPINV", dest, (context.register(inst.args[1]),))
    else:
        context.emit(FLOAT[inst.op], dest, [context.register(arg) for arg in inst.args])


def absolute(context: Context, inst: Inst, dest: int) -> None:
    context.emit("ANDI", dest, (context.register(inst.args[0]),), 0x7FFFFFFF)


def add_with_carry(context: Context, inst: Inst) -> None:
    """A carry stays in the flag when it goes straight to the next addition, and is otherwise a value."""
    left, right, carry_in = inst.args
    uses = context.register(left), context.register(right)
    if carry_in is not FALSE:
        if earlier := _flag_source(context, inst):
            context.register(earlier)
        else:
            context.compute("ADDK", as_one(context, carry_in), context.constant(-1))
    results: list[list[int]] = [[], []]
    for user in inst.users:
        if user in context.wanted:
            results[user.result_index].append(context.wanted[user])
    sums, carries = results
    sums = sums or [context.function.new_register()]
    context.emit("ADDK" if carry_in is FALSE else "ADDKC", sums[0], uses)
    if carries:
        context.emit("ADDKC", carries[0], (ZERO, ZERO))
    for first, *others in filter(None, (sums, carries)):
        for other in others:
            context.emit("MOV", other, (first,))


def _flag_source(context: Context, inst: Inst) -> Inst | None:
    """The addition whose carry is still in the flag, if that is the one that `inst` takes."""
    carry = inst.args[2]
    if not (isinstance(carry, Inst) and carry.op is ops.EXTRACT and carry.users == {inst: 1}):
        return None
    barrel_shift = context.machine.features.barrel_shift
    earlier = inst.prev
    while earlier and earlier.op is not ops.ADDC:
        if earlier.op is ops.CALL or (earlier.op in _SHIFT_BY_ONE and not barrel_shift):
            return None
        earlier = earlier.prev
    if earlier is not carry.args[0] or any(u.result_index == 1 and u is not carry for u in earlier.users):
        return None
    return earlier
