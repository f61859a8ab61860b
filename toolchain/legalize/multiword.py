"""Sums, products, comparisons and shifts of numbers held as lists of words, lowest first."""

from collections.abc import Sequence

from toolchain.ir import ops
from toolchain.ir.ops import Op
from toolchain.ir.values import FALSE, TRUE, Const, Value, i32
from toolchain.legalize.words import ALL_ONES, SIGN_BIT, ZERO, WordBuilder, is_sign_of
from toolchain.target.intrinsics import SIGNED_HIGH_PRODUCT, UNSIGNED_HIGH_PRODUCT
from toolchain.target.machine import machine_for

Words = Sequence[Value]

SIGNED_ORDERINGS = {ops.SLT: ops.ULT, ops.SLE: ops.ULE, ops.SGT: ops.UGT, ops.SGE: ops.UGE}
_MOST_DOUBLINGS = 4  # beyond this many carry chains, a product and a right shift are cheaper


def words_of(number: int, count: int) -> Words:
    return [i32(number >> 32 * index) for index in range(count)]


def number_in(words: Words) -> int | None:
    """The unsigned value, if every word is constant."""
    number = 0
    for word in reversed(words):
        if not isinstance(word, Const):
            return None
        number = number << 32 | word.bits
    return number


def _carry_chain(build: WordBuilder, a: Words, b: Words, carry: Value = FALSE) -> tuple[list[Value], Value]:
    total = []
    for left, right in zip(a, b, strict=True):
        word, carry = build.add_with_carry(left, right, carry)
        total.append(word)
    return total, carry


def _invert(build: WordBuilder, words: Words) -> Words:
    return [build.xor(word, -1) for word in words]


def add(build: WordBuilder, a: Words, b: Words) -> Words:
    low, carry = _carry_chain(build, a[:-1], b[:-1])
    return [*low, build.add(a[-1], b[-1]) if carry is FALSE else build.add_with_carry(a[-1], b[-1], carry)[0]]


def subtract(build: WordBuilder, a: Words, b: Words) -> Words:
    """The machine has no borrow, so each form here finds one in an addition."""
    if (number := number_in(b)) is not None:
        return add(build, a, words_of(-number, len(b)))
    if len(a) == 1:
        return [build.sub(a[0], b[0])]
    if len(a) == 2:  # adding back what was subtracted carries exactly if the subtraction borrowed
        low = build.sub(a[0], b[0])
        return [low, build.sub(a[1], add(build, [low, ZERO], b)[1])]
    return _invert(build, add(build, _invert(build, a), b))


def multiply(build: WordBuilder, a: Words, b: Words) -> Words:
    count = len(a)
    if count == 2 and is_sign_of(a[1], a[0]) and is_sign_of(b[1], b[0]):
        return [build.mul(a[0], b[0]), _high_product(build, a[0], b[0], signed=True)]
    total: Words = [ZERO] * count
    for place, word in enumerate(a):
        lows = [build.mul(word, other) for other in b[: count - place]]
        highs = [_high_product(build, word, other) for other in b[: count - place - 1]]
        total = add(build, total, [ZERO] * place + lows)
        total = add(build, total, [ZERO] * (place + 1) + highs)
    return total


def _high_product(build: WordBuilder, a: Value, b: Value, signed: bool = False) -> Value:
    """Without an instruction for it, from products of 16-bit halves, as in Hacker's Delight, section 8-2."""
    if ZERO in (a, b):
        return ZERO
    row = machine_for(build.features).intrinsic(SIGNED_HIGH_PRODUCT if signed else UNSIGNED_HIGH_PRODUCT)
    if row and not (isinstance(a, Const) and isinstance(b, Const)):
        return build.intrinsic(row, [a, b])
    high_half = build.ashr if signed else build.lshr
    a_low, a_high = build.and_(a, 0xFFFF), high_half(a, 16)
    b_low, b_high = build.and_(b, 0xFFFF), high_half(b, 16)
    first = build.add(build.mul(a_high, b_low), build.lshr(build.mul(a_low, b_low), 16))
    if b_high is ZERO:
        return high_half(first, 16)
    second = build.add(build.mul(a_low, b_high), build.and_(first, 0xFFFF))
    return build.add(build.add(build.mul(a_high, b_high), high_half(first, 16)), high_half(second, 16))


def compare(build: WordBuilder, op: Op, a: Words, b: Words) -> Value:
    if len(a) == 1:
        return build.compare(op, a[0], b[0])
    if op in (ops.EQ, ops.NE):
        differences: Value = ZERO
        for left, right in zip(a, b, strict=True):
            differences = build.or_(differences, build.xor(left, right))
        return build.compare(op, differences, ZERO)
    if number_in(a) is not None:
        op, a, b = ops.SWAPPED[op], b, a
    unsigned = SIGNED_ORDERINGS.get(op, op)
    if a[-1] is b[-1]:
        return compare(build, unsigned, a[:-1], b[:-1])
    if b[0] is (ZERO if unsigned in (ops.ULT, ops.UGE) else ALL_ONES):  # the low word cannot decide it
        return compare(build, op, a[1:], b[1:])
    if op is not unsigned and is_sign_of(a[-1], a[-2]) and is_sign_of(b[-1], b[-2]):
        return compare(build, op, a[:-1], b[:-1])
    return _order_by_carry(build, unsigned, a, b, SIGN_BIT if op is not unsigned else 0)


def _order_by_carry(build: WordBuilder, op: Op, a: Words, b: Words, bias: int) -> Value:
    """`a + ~b` carries exactly if a > b. For a signed order, `bias` flips both sign bits."""
    or_equal = op in (ops.ULT, ops.UGE)
    if or_equal and number_in(b) is None:
        op, a, b, or_equal = ops.SWAPPED[op], b, a, False
    a = [*a[:-1], build.xor(a[-1], bias)]
    b = [*_invert(build, b[:-1]), build.xor(b[-1], ~bias)]
    if or_equal:  # `b` is constant and its low word is not all ones, so the extra 1 can go there
        b = [build.add(b[0], 1), *b[1:]]
    carry = _carry_chain(build, a, b)[1]
    return carry if op in (ops.UGT, ops.UGE) else build.binary(ops.XOR, carry, TRUE)


def shift(build: WordBuilder, op: Op, words: Words, count: Value) -> Words:
    """Straight code for any count. For a right shift, the top word must be extended."""
    if len(words) == 1:
        return [{ops.SHL: build.shl, ops.LSHR: build.lshr, ops.ASHR: build.ashr}[op](words[0], count)]
    fill = build.ashr(words[-1], 31) if op is ops.ASHR else ZERO
    if isinstance(count, Const):
        whole, bits = divmod(min(count.bits, 32 * len(words) - 1), 32)
        kept = words[: len(words) - whole] if op is ops.SHL else words[whole:]
        shifted = _shift_bits(build, op, kept, i32(bits))
        return [*[fill] * whole, *shifted] if op is ops.SHL else [*shifted, *[fill] * whole]
    words = _shift_bits(build, op, words, build.and_(count, 31))
    for stage in range((len(words) - 1).bit_length()):
        step = 1 << stage
        moved = [*[fill] * step, *words[:-step]] if op is ops.SHL else [*words[step:], *[fill] * step]
        stays = build.mask_of(build.test(ops.EQ, build.and_(count, 32 * step), 0))
        words = [_blend(build, stays, *pair) for pair in zip(words, moved, strict=True)]
    return words


def _blend(build: WordBuilder, mask: Value, if_set: Value, if_clear: Value) -> Value:
    if mask is ALL_ONES:
        return if_set
    return build.xor(build.and_(build.xor(if_set, if_clear), mask), if_clear)


def _shift_bits(build: WordBuilder, op: Op, words: Words, count: Value) -> Words:
    """A shift by 0 to 31."""
    if count is ZERO:
        return words
    if op is ops.SHL and isinstance(count, Const):
        doublings = 1 if build.features.barrel_shift else _MOST_DOUBLINGS
        if count.bits <= doublings and len(words) > 1 and ZERO not in words:
            for _ in range(count.bits):
                words = add(build, words, words)
            return words
    along, back = (build.shl, build.lshr) if op is ops.SHL else (build.lshr, build.shl)
    if isinstance(count, Const):
        spills = [back(word, 32 - count.bits) for word in words]
    else:  # in two steps, since the machine cannot shift by 32
        rest = build.xor(count, 31)
        spills = [back(back(word, 1), rest) for word in words]
    shifted = [along(word, count) for word in words]
    if op is ops.ASHR:
        shifted[-1] = build.ashr(words[-1], count)
    incoming = [ZERO, *spills[:-1]] if op is ops.SHL else [*spills[1:], ZERO]
    return [build.or_(*pair) for pair in zip(shifted, incoming, strict=True)]
