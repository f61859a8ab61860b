"""The divisions that need no call, given that the machine has only a signed 32-bit one."""

from toolchain.analysis.bits import is_non_negative
from toolchain.ir import ops
from toolchain.ir.ops import Op
from toolchain.ir.types import I32
from toolchain.ir.values import Const, Value, i32
from toolchain.legalize import multiword
from toolchain.legalize.multiword import Words
from toolchain.legalize.words import ALL_ONES, WordBuilder, is_sign_of
from toolchain.support.integers import exact_log2
from toolchain.target.intrinsics import UNSIGNED_HIGH_PRODUCT
from toolchain.target.machine import machine_for


def divide_inline(build: WordBuilder, op: Op, a: Words, b: Words, for_speed: bool) -> Words | None:
    """The quotient or remainder of extended operands, or None if it takes the runtime."""
    signed = op in (ops.SDIV, ops.SREM)
    if signed and len(a) == 1:
        return [build.binary(op, a[0], b[0])]
    exponent = exact_log2(multiword.number_in(b) or 0)
    if exponent is not None and exponent < 32 * len(b) - signed:
        return _by_power_of_two(build, op, a, exponent)
    if len(a) == 1:
        quotient = _unsigned_quotient(build, a[0], b[0], for_speed)
        if quotient is None:
            return None
        return [quotient if op is ops.UDIV else build.sub(a[0], build.mul(quotient, b[0]))]
    if signed and is_sign_of(a[1], a[0]) and is_sign_of(b[1], b[0]) and _is_never_minus_one(b[0]):
        word = build.binary(op, a[0], b[0])
        return [word, build.ashr(word, 31)]
    return None


def _is_never_minus_one(word: Value) -> bool:
    """The lowest integer over -1 fits two words, but stops the machine."""
    return word is not ALL_ONES if isinstance(word, Const) else is_non_negative(word)


def _by_power_of_two(build: WordBuilder, op: Op, a: Words, exponent: int) -> Words:
    def masked(words: Words, mask: int) -> Words:
        return [build.and_(*pair) for pair in zip(words, multiword.words_of(mask, len(a)), strict=True)]

    low_bits = (1 << exponent) - 1
    if op is ops.UDIV:
        return multiword.shift(build, ops.LSHR, a, i32(exponent))
    if op is ops.UREM:
        return masked(a, low_bits)
    toward_zero = multiword.add(build, a, masked([build.ashr(a[-1], 31)] * len(a), low_bits))
    if op is ops.SDIV:
        return multiword.shift(build, ops.ASHR, toward_zero, i32(exponent))
    return multiword.subtract(build, a, masked(toward_zero, ~low_bits))


def _unsigned_quotient(build: WordBuilder, a: Value, b: Value, for_speed: bool) -> Value | None:
    high_product = machine_for(build.features).intrinsic(UNSIGNED_HIGH_PRODUCT)
    if high_product and for_speed and isinstance(b, Const) and b.signed > 1:
        from toolchain.edit.high_products import unsigned_quotient

        return unsigned_quotient(build, high_product, a, b.bits)
    is_small = is_non_negative(b)
    if is_small and is_non_negative(a):
        return build.binary(ops.SDIV, a, b)
    if not is_small and isinstance(b, Const):
        return build.cast(ops.ZEXT, build.test(ops.UGE, a, b), I32)
    if not (is_small or for_speed):
        return None
    half = build.lshr(a, 1)
    if not is_small:  # a divisor with its top bit set goes at most once, so the estimate must be 0
        half = build.and_(half, build.mask_of(build.test(ops.SGE, b, 0)))
    if isinstance(b, Const) and b.bits % 2 == 0:
        return build.binary(ops.SDIV, half, build.lshr(b, 1))
    # Twice the quotient of half is at most one short: Hacker's Delight, section 9-3.
    estimate = build.shl(build.binary(ops.SDIV, half, b), 1)
    is_short = build.test(ops.UGE, build.sub(a, build.mul(estimate, b)), b)
    return build.add(estimate, build.cast(ops.ZEXT, is_short, I32))
