"""Exact IEEE 754 arithmetic, rounding to nearest even. A value is held as its 32 or 64 bits.

A single-precision sum, product, quotient or root that is computed in double precision and rounded again is
correctly rounded, since 53 >= 2 * 24 + 2. So `from_float(to_float(a) + to_float(b))` is exact.
"""

import math
import struct

_FLOAT = {32: struct.Struct("<f"), 64: struct.Struct("<d")}
FRACTION_BITS = {32: 23, 64: 52}
EXPONENT_BIAS = {32: 127, 64: 1023}


def sign_bit(width: int) -> int:
    return 1 << (width - 1)


def infinity(width: int) -> int:
    return (2 * EXPONENT_BIAS[width] + 1) << FRACTION_BITS[width]


def quiet_nan(width: int) -> int:
    return infinity(width) | 1 << (FRACTION_BITS[width] - 1)


def is_nan(bits: int, width: int) -> bool:
    return bits & ~sign_bit(width) > infinity(width)


def to_float(bits: int, width: int) -> float:
    value: float = _FLOAT[width].unpack(bits.to_bytes(width // 8, "little"))[0]
    return value


def from_float(value: float, width: int) -> int:
    try:
        return int.from_bytes(_FLOAT[width].pack(value), "little")
    except OverflowError:
        return infinity(width) | (sign_bit(width) if value < 0 else 0)


def from_ratio(numerator: int, denominator: int, width: int) -> int:
    """The float nearest to a fraction with a positive denominator, rounded once."""
    if numerator <= 0:
        return numerator and sign_bit(width) | from_ratio(-numerator, denominator, width)
    fraction_bits, bias = FRACTION_BITS[width], EXPONENT_BIAS[width]
    exponent = numerator.bit_length() - denominator.bit_length()
    if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
        exponent -= 1
    exponent = max(exponent, 1 - bias)
    scale = fraction_bits - exponent
    denominator <<= max(-scale, 0)
    significand, rest = divmod(numerator << max(scale, 0), denominator)
    if 2 * rest + (significand & 1) > denominator:
        significand += 1
    # The hidden bit adds one to the exponent field, which also makes subnormals and carries come out right.
    return min(((exponent + bias - 1) << fraction_bits) + significand, infinity(width))


def from_integer(value: int, width: int) -> int:
    return from_ratio(value, 1, width)


def divide(dividend: float, divisor: float) -> float:
    """IEEE division, which Python refuses for a zero divisor."""
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)


def square_root(value: float) -> float:
    """IEEE square root, which Python refuses for a negative number."""
    return -math.nan if value < 0 else math.sqrt(value)
