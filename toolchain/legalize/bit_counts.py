"""Counting and swapping bits without branches or tables. The methods are from Hacker's Delight, chapter 5."""

from toolchain.ir import ops
from toolchain.ir.types import F32, I32
from toolchain.ir.values import Value, float_const, i32
from toolchain.legalize import multiword
from toolchain.legalize.multiword import Words
from toolchain.legalize.words import ZERO, WordBuilder
from toolchain.support.floats import EXPONENT_BIAS, FRACTION_BITS


def leading_zeros(build: WordBuilder, words: Words, width: int) -> Value:
    word, skipped = _first_nonzero(build, words[::-1])
    return build.add(build.sub(_leading_zeros(build, word), -width % 32), skipped)


def trailing_zeros(build: WordBuilder, words: Words, width: int) -> Value:
    stop = 1 << width % 32 if width % 32 else 0
    word, skipped = _first_nonzero(build, [*words[:-1], build.or_(words[-1], stop)])
    below_lowest = build.and_(build.sub(word, 1), build.xor(word, -1))
    return build.add(_ones(build, below_lowest), skipped)


def ones(build: WordBuilder, words: Words) -> Value:
    total: Value = ZERO
    for word in words:
        total = build.add(total, _ones(build, word))
    return total


def swap_bytes(build: WordBuilder, words: Words, size: int) -> Words:
    swapped = [_swap_bytes(build, word, min(size, 4)) for word in reversed(words)]
    return multiword.shift(build, ops.LSHR, swapped, i32(8 * (-size % 4))) if size > 4 else swapped


def _first_nonzero(build: WordBuilder, words: Words) -> tuple[Value, Value]:
    """That word, or else the last; and how many bits come before it."""
    word: Value = words[-1]
    skipped: Value = ZERO
    for earlier in reversed(words[:-1]):
        is_zero = build.mask_of(build.test(ops.EQ, earlier, 0))
        word = build.or_(earlier, build.and_(word, is_zero))
        skipped = build.and_(build.add(skipped, 32), is_zero)
    return word, skipped


def _leading_zeros(build: WordBuilder, word: Value) -> Value:
    if build.features.hard_float:
        return _leading_zeros_by_exponent(build, word)
    count: Value = ZERO
    for step in (16, 8, 4, 2, 1):
        is_clear = build.test(ops.EQ, build.and_(word, -1 << 32 - step), 0)
        amount = build.and_(build.mask_of(is_clear), step)
        count = build.add(count, amount)
        if build.features.barrel_shift:
            word = build.shl(word, amount)
        else:
            word = build.select(is_clear, build.shl(word, step), word)
    return build.sub(count, build.mask_of(build.test(ops.EQ, word, 0)))


def _leading_zeros_by_exponent(build: WordBuilder, word: Value) -> Value:
    """With the bit under the leading one clear, the conversion cannot round up. The half is for zero."""
    sparse = build.and_(word, build.xor(build.lshr(word, 1), -1))
    number = build.binary(ops.FADD, build.cast(ops.SITOFP, sparse, F32), float_const(F32, 0.5))
    exponent = build.lshr(build.cast(ops.BITCAST, number, I32), FRACTION_BITS[32])
    count = build.sub(EXPONENT_BIAS[32] + 31, exponent)
    return build.and_(count, build.mask_of(build.test(ops.SGE, word, 0)))


def _ones(build: WordBuilder, word: Value) -> Value:
    pairs = build.sub(word, build.and_(build.lshr(word, 1), 0x55555555))
    nibbles = build.add(build.and_(pairs, 0x33333333), build.and_(build.lshr(pairs, 2), 0x33333333))
    octets = build.and_(build.add(nibbles, build.lshr(nibbles, 4)), 0x0F0F0F0F)
    return build.lshr(build.mul(octets, 0x01010101), 24)


def _swap_bytes(build: WordBuilder, word: Value, size: int) -> Value:
    result: Value = ZERO
    for index in range(size):
        distance = 8 * (size - 1 - 2 * index)
        moved = build.shl(word, distance) if distance > 0 else build.lshr(word, -distance)
        is_alone = distance == 24  # the shift has cleared the other bytes
        result = build.or_(result, moved if is_alone else build.and_(moved, 0xFF << 8 * (size - 1 - index)))
    return result
