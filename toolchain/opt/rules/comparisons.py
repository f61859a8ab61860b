"""Identities of integer and pointer comparisons. The machine branches most cheaply on a comparison with 0."""

from toolchain.analysis.addresses import extent_of, split_offset
from toolchain.analysis.bits import possible_bits
from toolchain.analysis.patterns import is_single_use, made_by, with_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.fold import fold
from toolchain.ir.module import Function, Options, Variable
from toolchain.ir.types import I1, I8, I16, I32, PTR
from toolchain.ir.values import FALSE, TRUE, Const, Undef, Value, const
from toolchain.opt.rules.rewriting import Rule, become, binary, negation
from toolchain.support.integers import exact_log2, mask

_TRUE_OF_EQUALS = (ops.EQ, ops.SLE, ops.SGE, ops.ULE, ops.UGE)
_SIGNED = (ops.SLT, ops.SLE, ops.SGT, ops.SGE)
_AGAINST_ZERO = {
    (ops.SGT, -1): ops.SGE, (ops.SLE, -1): ops.SLT, (ops.SLT, 1): ops.SLE, (ops.SGE, 1): ops.SGT,
    (ops.UGT, 0): ops.NE, (ops.ULE, 0): ops.EQ, (ops.ULT, 1): ops.EQ, (ops.UGE, 1): ops.NE,
}  # fmt: skip


def _compare(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if x is y or isinstance(y, Undef):
        return const(I1, inst.op in _TRUE_OF_EQUALS)
    if x.type is PTR and (decided := _compare_addresses(inst)):
        return decided
    if inst.op in (ops.EQ, ops.NE) and (simpler_test := _without_sign_extension(inst)):
        return simpler_test
    if not isinstance(y, Const):
        return _compare_extended(inst)
    if decided := _of_two_choices(inst, x, y):
        return decided
    if inst.op is ops.EQ or inst.op is ops.NE:
        return _equality(inst, x, y)
    if simpler := _AGAINST_ZERO.get((inst.op, y.signed)):
        return become(inst, simpler, x, 0)
    if widened := _range_of_narrow(inst, x, y):
        return widened
    # An ordering that holds at both ends of the range holds between them.
    possible, top = possible_bits(x), 1 << (x.type.bits - 1)
    low, high = (top, top - 1) if inst.op in _SIGNED and possible >= top else (0, possible)
    at_low, at_high = (fold(inst.op, I1, (const(x.type, end), y)) for end in (low, high))
    return at_low if at_low is at_high else None


def _of_two_choices(inst: Inst, x: Value, y: Const) -> Value | None:
    """Comparing a value that one condition picks from two constants only tests that condition."""
    choices: list[Value]
    if x.type is I1:
        choices = [x, TRUE, FALSE]
    elif not isinstance(x, Inst):
        return None
    elif x.op is ops.SELECT:
        choices = x.args
    elif (x.op is ops.ZEXT or x.op is ops.SEXT) and x.args[0].type is I1:
        choices = [x.args[0], const(x.type, 1 if x.op is ops.ZEXT else -1), const(x.type, 0)]
    else:
        return None
    if_true, if_false = (fold(inst.op, I1, (choice, y)) for choice in choices[1:])
    if if_true is None or if_false is None:
        return None
    if if_true is if_false:
        return if_true
    return choices[0] if if_true is TRUE else negation(inst, choices[0])


def _equality(inst: Inst, x: Value, y: Const) -> Value | None:
    if not isinstance(x, Inst):
        return None
    if y.bits & ~possible_bits(x):
        return const(I1, inst.op is ops.NE)
    if x.op.shape != "int-binary" or not is_single_use(x):
        return _compare_extended(inst)
    inner, operand = x.args
    if not isinstance(operand, Const):
        return None
    if x.op is ops.SREM and not y.bits and exact_log2(operand.bits):
        return become(inst, inst.op, binary(inst, ops.AND, inner, operand.bits - 1), y)
    if x.op is ops.AND and operand is y and exact_log2(y.bits) is not None:
        return become(inst, ops.NEGATED[inst.op], x, 0)
    if x.op is ops.AND and not y.bits and (shift := _field_shift(inner, operand)):
        return become(inst, inst.op, binary(inst, ops.AND, shift[0], operand.bits << shift[1].bits), y)
    if x.op in (ops.ADD, ops.XOR) and y.bits:
        return become(
            inst, inst.op, inner, y.bits - operand.bits if x.op is ops.ADD else y.bits ^ operand.bits
        )
    return None


def _range_of_narrow(inst: Inst, x: Value, count: Const) -> Value | None:
    """clang tests `c - 'a' < 26` in a byte, whose difference must be masked. In a word it need not be."""
    shifted = with_constant(x, ops.ADD) if inst.op in (ops.ULT, ops.UGT) and x.type in (I8, I16) else None
    if not shifted or not is_single_use(x):
        return None
    low = const(x.type, -shifted[1].bits).bits
    if low + count.bits > mask(x.type.bits):
        return None
    word = Builder.before(inst).cast(ops.ZEXT, shifted[0], I32)
    return become(inst, inst.op, binary(inst, ops.ADD, word, -low), count.bits)


def _field_shift(value: Value, field: Const) -> tuple[Value, Const] | None:
    """The shift that brings down a field, which could as well be tested where it is."""
    shift = with_constant(value, ops.LSHR) or with_constant(value, ops.ASHR)
    fits = shift and field.bits.bit_length() + shift[1].bits <= value.type.bits
    return shift if fits and is_single_use(value) else None


def _without_sign_extension(inst: Inst) -> Value | None:
    """Loads extend with zeros, and a sign takes two shifts. Either way serves a test for equality."""
    x, y = inst.args
    extension = made_by(x, ops.SEXT)
    if (
        not extension
        or x.type is not I32
        or extension.args[0].type not in (I8, I16)
        or not _is_sign_unneeded(extension)
    ):
        return None
    narrow, build = extension.args[0], Builder.before(inst)
    if isinstance(y, Const) and const(narrow.type, y.bits).signed == y.signed:
        other: Value = const(narrow.type, y.bits)
    elif (twin := made_by(y, ops.SEXT)) and twin.args[0].type is narrow.type and _is_sign_unneeded(twin):
        other = twin.args[0]
    else:
        return None
    return become(inst, inst.op, build.cast(ops.ZEXT, narrow, I32), build.cast(ops.ZEXT, other, I32))


def _is_sign_unneeded(extension: Inst) -> bool:
    """Whether a zero extension would cost nothing, or would take its place."""
    narrow = extension.args[0]
    if made_by(narrow, ops.LOAD) or made_by(narrow, ops.PHI):
        return True
    return all(user.op in (ops.EQ, ops.NE) for user in extension.users)


def _compare_extended(inst: Inst) -> Value | None:
    """Compare words rather than their extensions to a wider type."""
    x, y = inst.args
    if not (isinstance(x, Inst) and x.op in (ops.ZEXT, ops.SEXT) and x.args[0].type is I32):
        return None
    if x.op is ops.ZEXT and inst.op in _SIGNED:
        return None
    if (other := made_by(y, x.op)) and other.args[0].type is I32:
        return become(inst, inst.op, x.args[0], other.args[0])
    if isinstance(y, Const) and y.bits <= mask(31):
        return become(inst, inst.op, x.args[0], y.bits)
    return None


def _compare_addresses(inst: Inst) -> Value | None:
    (x, x_offset), (y, y_offset) = map(split_offset, inst.args)
    is_equality = inst.op is ops.EQ or inst.op is ops.NE
    if x is y and (is_equality or (_is_inside(x, x_offset, 1) and _is_inside(y, y_offset, 1))):
        return Builder.before(inst).compare(inst.op, const(I32, x_offset), const(I32, y_offset))
    if not is_equality or x is y or not _is_inside(x, x_offset):
        return None
    # Code and data have separate addresses, and the linker may give two names to one external object.
    distinct = _is_own_data(x) and _is_own_data(y) and _is_inside(y, y_offset)
    return const(I1, inst.op is ops.NE) if distinct or inst.args[1] is const(PTR, 0) else None


def _is_inside(base: Value, offset: int, slack: int = 0) -> bool:
    """Whether the base is an object that certainly exists, and the offset is within it."""
    if isinstance(base, Function):
        return base.linkage != "weak" and offset == 0
    return extent_of(base) > 0 and 0 <= offset < extent_of(base) + slack


def _is_own_data(base: Value) -> bool:
    return isinstance(base, Inst) or (isinstance(base, Variable) and base.is_final)


RULES: dict[ops.Op, Rule] = {op: _compare for op in ops.BY_NAME.values() if op.shape == "int-compare"}
