"""Emitting 32-bit arithmetic, leaving out what is plainly nothing: split values are full of zero words."""

from attrs import field

from toolchain.analysis.bits import is_non_negative, possible_bits, sign_bits
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.types import I1, I32, result_type
from toolchain.ir.values import FALSE, Const, Value, const, i32
from toolchain.support.integers import mask
from toolchain.support.records import record
from toolchain.target.features import Features

ZERO, ALL_ONES = i32(0), i32(-1)
SIGN_BIT = 1 << 31
Operand = Value | int


def _word(operand: Operand) -> Value:
    return i32(operand) if isinstance(operand, int) else operand


def _constant_last(a: Operand, b: Operand) -> tuple[Value, Value]:
    a, b = _word(a), _word(b)
    return (b, a) if isinstance(a, Const) and b is not ZERO else (a, b)


def is_sign_of(high: Value, low: Value) -> bool:
    """Whether the two words are `low`, sign-extended."""
    if isinstance(low, Const):
        return high is i32(low.signed >> 31)
    if high is ZERO:
        return is_non_negative(low)
    if high is low:
        return sign_bits(low) == 32
    return isinstance(high, Inst) and high.op is ops.ASHR and high.args == [low, i32(31)]


@record
class WordBuilder(Builder):
    features: Features = field(kw_only=True)

    def add(self, a: Operand, b: Operand) -> Value:
        a, b = _constant_last(a, b)
        return a if b is ZERO else self.binary(ops.ADD, a, b)

    def sub(self, a: Operand, b: Operand) -> Value:
        b = _word(b)
        return self.add(a, -b.bits) if isinstance(b, Const) else self.binary(ops.SUB, _word(a), b)

    def mul(self, a: Operand, b: Operand) -> Value:
        a, b = _constant_last(a, b)
        return ZERO if b is ZERO else a if b is i32(1) else self.binary(ops.MUL, a, b)

    def and_(self, a: Operand, b: Operand) -> Value:
        a, b = _constant_last(a, b)
        if isinstance(b, Const):
            possible = possible_bits(a)
            if b.bits & possible in (0, possible):
                return a if b.bits & possible else ZERO
        return self.binary(ops.AND, a, b)

    def or_(self, a: Operand, b: Operand) -> Value:
        a, b = _constant_last(a, b)
        return a if b is ZERO else self.binary(ops.OR, a, b)

    def xor(self, a: Operand, b: Operand) -> Value:
        a, b = _constant_last(a, b)
        return a if b is ZERO else self.binary(ops.XOR, a, b)

    def shl(self, a: Operand, count: Operand) -> Value:
        a, count = _word(a), _word(count)
        return a if ZERO in (a, count) else self.binary(ops.SHL, a, count)

    def lshr(self, a: Operand, count: Operand) -> Value:
        a, count = _word(a), _word(count)
        if not possible_bits(a) >> (count.bits if isinstance(count, Const) else 0):
            return ZERO
        return a if count is ZERO else self.binary(ops.LSHR, a, count)

    def ashr(self, a: Value, count: Operand) -> Value:
        count = _word(count)
        if is_non_negative(a):
            return self.lshr(a, count)
        return a if count is ZERO or sign_bits(a) == 32 else self.binary(ops.ASHR, a, count)

    def test(self, op: ops.Op, a: Operand, b: Operand) -> Value:
        return self.compare(op, _word(a), _word(b))

    def mask_of(self, condition: Value) -> Value:
        """All ones if it holds, which is what the machine's comparisons give."""
        return self.cast(ops.SEXT, condition, I32)

    def add_with_carry(self, a: Value, b: Value, carry: Value) -> tuple[Value, Value]:
        if isinstance(a, Const) and isinstance(b, Const) and isinstance(carry, Const):
            total = a.bits + b.bits + carry.bits
            return i32(total), const(I1, total >> 32)
        if carry is FALSE and possible_bits(a) + possible_bits(b) < 1 << 32:
            return self.add(a, b), FALSE
        word, carry = self.results(self.emit(ops.ADDC, result_type((I32, I1)), (a, b, carry)))
        return word, carry

    def extend(self, word: Value, bits: int, signed: bool) -> Value:
        """Fill a word from its low `bits`."""
        if bits == 32 or (signed and sign_bits(word) > 32 - bits):
            return word
        if not signed:
            return self.and_(word, mask(bits))
        if self.features.barrel_shift:
            return self.ashr(self.shl(word, 32 - bits), 32 - bits)
        sign = 1 << (bits - 1)
        return self.sub(self.xor(self.and_(word, mask(bits)), sign), sign)
