"""Division by a constant through the high word of a product, for a machine that has one.

After Granlund and Montgomery, "Division by Invariant Integers using Multiplication".
"""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.values import Value, i32
from toolchain.target.intrinsics import Intrinsic


def _reciprocal(divisor: int, bits: int) -> tuple[int, int]:
    """The factor and the least shift of the high word that are exact for magnitudes up to 2 ** bits."""
    shift = 0
    while True:
        scale = 1 << 32 + shift
        factor = scale // divisor + 1
        if (factor * divisor - scale) << bits <= scale:
            return factor, shift
        shift += 1


def unsigned_quotient(
    build: Builder, high_product: Intrinsic, x: Value, divisor: int, bits: int = 32
) -> Value:
    """Of a dividend that fits so many bits, and a divisor above 1."""
    factor, shift = _reciprocal(divisor, bits)
    high = build.intrinsic(high_product, [x, i32(factor)])
    if factor >> 32:  # the factor's 33rd bit adds x, in a way that cannot overflow
        half = build.binary(ops.LSHR, build.binary(ops.SUB, x, high), i32(1))
        high, shift = build.binary(ops.ADD, half, high), shift - 1
    return build.binary(ops.LSHR, high, i32(shift)) if shift else high


def signed_quotient(build: Builder, high_product: Intrinsic, x: Value, divisor: int) -> Value:
    """For a divisor above 2 that is no power of two."""
    factor, shift = _reciprocal(divisor, 31)
    high = build.intrinsic(high_product, [x, i32(factor)])
    if factor >> 31:  # which the product took as negative
        high = build.binary(ops.ADD, high, x)
    floor = build.binary(ops.ASHR, high, i32(shift)) if shift else high
    return build.binary(ops.SUB, floor, build.binary(ops.ASHR, x, i32(31)))
