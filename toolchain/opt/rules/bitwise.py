"""Identities of the logical operations and the shifts."""

from toolchain.analysis.bits import is_non_negative, possible_bits, sign_bits
from toolchain.analysis.patterns import as_multiple, is_single_use, made_by, with_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Options
from toolchain.ir.types import I1
from toolchain.ir.values import Const, Undef, Value, const
from toolchain.opt.rules.arithmetic import distribute_over_offset
from toolchain.opt.rules.rewriting import Rule, become, binary
from toolchain.support.integers import mask


def _and(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if x is y:
        return x
    if not isinstance(y, Const):
        return const(x.type, 0) if isinstance(y, Undef) else _on_conditions(inst)
    possible = 0 if isinstance(x, Undef) else possible_bits(x)
    if not possible & y.bits:
        return const(x.type, 0)
    if not possible & ~y.bits:
        return x
    if inner := with_constant(x, ops.AND):
        return become(inst, ops.AND, inner[0], inner[1].bits & y.bits)
    if (inner := with_constant(x, ops.OR)) and not y.bits & ~inner[1].bits:
        return y
    simpler = with_same_bits(x, y.bits, inst)
    return simpler and become(inst, ops.AND, simpler, y)


def with_same_bits(value: Value, wanted: int, user: Inst) -> Value | None:
    """A simpler value for a user that looks only at the `wanted` bits."""
    if not isinstance(value, Inst):
        return None
    op, args = value.op, value.args
    if op is ops.OR or op is ops.XOR or op is ops.ADD:
        affected = mask(wanted.bit_length()) if op is ops.ADD else wanted
        for kept, other in (args, args[::-1]):
            if not possible_bits(other) & affected:
                return kept
    elif op is ops.AND:
        return args[0] if isinstance(args[1], Const) and not wanted & ~args[1].bits else None
    elif op is ops.LSHR and isinstance(count := args[1], Const) and count.bits < value.type.bits:
        return _field_without_neighbours(value, count.bits, wanted, user) if is_single_use(value) else None
    elif op is ops.ASHR and isinstance(count := args[1], Const) and count.bits < value.type.bits:
        if wanted >> (value.type.bits - count.bits):
            return None
        if (left := with_constant(args[0], ops.SHL)) and left[1] is count:
            return left[0]
    elif op is ops.SEXT and not wanted >> args[0].type.bits and is_single_use(value):
        return Builder.before(user).cast(ops.ZEXT, args[0], value.type)
    return None


def _field_without_neighbours(shift: Inst, count: int, wanted: int, user: Inst) -> Value | None:
    """Reading a field of a word need not wait for the other fields to be put in."""
    whole = shift.args[0]
    if not (isinstance(whole, Inst) and whole.op in (ops.AND, ops.OR)):
        return None
    simpler = with_same_bits(whole, wanted << count & mask(whole.type.bits), user)
    return simpler and binary(user, ops.LSHR, simpler, count)


def _or(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if x is y or isinstance(y, Undef):
        return x
    if not isinstance(y, Const):
        return _on_conditions(inst) or _factor(inst)
    if not y.bits:
        return x
    if y.signed == -1 or not possible_bits(x) & ~y.bits:
        return y
    inner = with_constant(x, ops.OR)
    return inner and become(inst, ops.OR, inner[0], inner[1].bits | y.bits)


def _factor(inst: Inst) -> Value | None:
    """(x & a) | (x & b) is x & (a | b), and likewise for ^."""
    left, right = (made_by(arg, ops.AND) for arg in inst.args)
    if not (left and right):
        return None
    for shared, a in (left.args, left.args[::-1]):
        if shared in right.args:
            b = right.args[right.args[0] is shared]
            folds = isinstance(a, Const) and isinstance(b, Const)
            if folds or (is_single_use(left) and is_single_use(right)):
                return become(inst, ops.AND, shared, binary(inst, inst.op, a, b))
    return None


def _xor(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if x is y:
        return const(x.type, 0)
    if not isinstance(y, Const):
        for a, b in ((x, y), (y, x)):
            if (other := made_by(a, ops.XOR)) and b in other.args:
                return other.args[other.args[0] is b]
        return y if isinstance(y, Undef) else _on_conditions(inst) or _factor(inst)
    if not y.bits:
        return x
    if inner := with_constant(x, ops.XOR):
        return become(inst, ops.XOR, inner[0], inner[1].bits ^ y.bits)
    if isinstance(x, Inst) and x.op in ops.NEGATED and is_single_use(x):
        return become(inst, ops.NEGATED[x.op], *x.args)
    return None


def _on_conditions(inst: Inst) -> Value | None:
    """Combine truth values before widening them, so that a branch can use the result as it is."""
    x, y = (made_by(arg, ops.ZEXT) for arg in inst.args)
    if x and y and x.args[0].type is y.args[0].type is I1:
        return become(inst, ops.ZEXT, binary(inst, inst.op, x.args[0], y.args[0]))
    return None


def _shift(inst: Inst, options: Options) -> Value | None:
    x, count = inst.args
    if inst.op is ops.ASHR and isinstance(x, Const) and x.signed == -1:
        return x
    if isinstance(x, Undef) or (isinstance(x, Const) and not x.bits):
        return const(x.type, 0)
    if not isinstance(count, Const) or count.bits >= x.type.bits:
        return None
    if not count.bits:
        return x
    if (inner := with_constant(x, inst.op)) and inner[1].bits < x.type.bits:
        total = inner[1].bits + count.bits
        if total >= x.type.bits and inst.op is not ops.ASHR:
            return const(x.type, 0)
        return become(inst, inst.op, inner[0], min(total, x.type.bits - 1))
    if inst.op is ops.SHL:
        return _left(inst, x, count.bits, options)
    return _logical_right(inst, x, count.bits) if inst.op is ops.LSHR else _signed_right(inst, x, count.bits)


def _left(inst: Inst, x: Value, count: int, options: Options) -> Value | None:
    if (inner := as_multiple(x)) and is_single_use(x):
        return become(inst, ops.MUL, inner[0], inner[1] << count)
    right = with_constant(x, ops.LSHR) or with_constant(x, ops.ASHR)
    if right and right[1].bits == count:
        return become(inst, ops.AND, right[0], -1 << count)
    # ((x >> a) & m) << b, as in indexing a table by a field, needs one shift at most.
    masked = with_constant(x, ops.AND)
    if masked and is_single_use(x) and options.features.barrel_shift:
        right = with_constant(masked[0], ops.LSHR) or with_constant(masked[0], ops.ASHR)
        if right and is_single_use(masked[0]) and masked[1].bits.bit_length() + right[1].bits <= x.type.bits:
            distance = count - right[1].bits
            moved = binary(inst, ops.SHL if distance > 0 else ops.LSHR, right[0], abs(distance))
            return become(inst, ops.AND, moved, masked[1].bits << count)
    return distribute_over_offset(inst)


def _logical_right(inst: Inst, x: Value, count: int) -> Value | None:
    if not possible_bits(x) >> count:
        return const(x.type, 0)
    if (left := with_constant(x, ops.SHL)) and left[1].bits == count:
        return become(inst, ops.AND, left[0], mask(x.type.bits - count))
    masked = with_constant(x, ops.AND)
    if masked and (left := with_constant(masked[0], ops.SHL)) and left[1].bits == count:
        return become(inst, ops.AND, left[0], masked[1].bits >> count)
    wanted = mask(x.type.bits) >> count << count
    simpler = with_same_bits(x, wanted, inst)
    return simpler and become(inst, ops.LSHR, simpler, count)


def _signed_right(inst: Inst, x: Value, count: int) -> Value | None:
    left = with_constant(x, ops.SHL)
    if left and left[1].bits == count and sign_bits(left[0]) > count:
        return left[0]
    if is_non_negative(x):
        return become(inst, ops.LSHR, x, count)
    return x if sign_bits(x) == x.type.bits else None


def _add_with_carry(inst: Inst, _: Options) -> Value | None:
    """Takes an `extract`: a sum whose carry is unused or cannot arise is an ordinary one."""
    addc = made_by(inst.args[0], ops.ADDC)
    if addc is None or addc.args[2] is not const(I1, 0):
        return None
    x, y, _carry = addc.args
    if possible_bits(x) + possible_bits(y) < 1 << 32 or all(user.result_index == 0 for user in addc.users):
        return const(I1, 0) if inst.result_index else binary(inst, ops.ADD, x, y)
    return None


RULES: dict[ops.Op, Rule] = {
    ops.AND: _and,
    ops.OR: _or,
    ops.XOR: _xor,
    ops.EXTRACT: _add_with_carry,
    **dict.fromkeys((ops.SHL, ops.LSHR, ops.ASHR), _shift),
}
