"""What each IR operation means on scalars, written apart from the compiler's folding so as to check it.

A value is its unsigned bits. Floats are worked out as exact fractions and rounded once.
"""

import math
import struct
from collections.abc import Callable, Sequence
from fractions import Fraction

from toolchain.ir.ops import Op

JUNK = int.from_bytes(b"\xa7\x5c\xd3\x9e" * 128, "little")  # stands for "any value"
_FORMATS = {32: ("<f", 24, -149, 128), 64: ("<d", 53, -1074, 1024)}


class TrapError(Exception):
    """The program did something that would stop the machine."""


def wrap(number: int, width: int) -> int:
    return number % (1 << width)


def signed(bits: int, width: int) -> int:
    return bits - (1 << width) if bits >> (width - 1) else bits


def decode(bits: int, width: int) -> float:
    return float(struct.unpack(_FORMATS[width][0], bits.to_bytes(width // 8, "little"))[0])


def encode(number: float | Fraction, width: int) -> int:
    """The bits of the float nearest to an int, a Fraction or a float."""
    layout, precision, least, limit = _FORMATS[width]
    if number != 0 and (not isinstance(number, float) or math.isfinite(number)):
        size = abs(Fraction(number))
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent += size >= Fraction(2) ** exponent
        unit = Fraction(2) ** max(exponent - precision, least)
        size = round(size / unit) * unit
        number = (math.inf if size >= 2**limit else float(size)) * (-1 if number < 0 else 1)
    return int.from_bytes(struct.pack(layout, number), "little")


def is_nan(bits: int, width: int) -> bool:
    return math.isnan(decode(bits, width))


def _divide(name: str, a: int, b: int, width: int) -> int:
    if b == 0:
        raise TrapError("division by zero")
    if name[0] == "u":
        return a // b if name == "udiv" else a % b
    a, b = signed(a, width), signed(b, width)
    if width == 32 and (a, b) == (-(2**31), -1):
        raise TrapError("division overflow")
    quotient = math.trunc(Fraction(a, b))
    return quotient if name == "sdiv" else a - quotient * b


def _digits(bits: int, width: int) -> str:
    return format(bits, f"0{width}b")


def _rotate_left(a: int, count: int, width: int) -> int:
    digits = _digits(a, width)
    return int(digits[count % width :] + digits[: count % width], 2)


_INTEGER: dict[str, Callable[[int, int, int], int]] = {
    "add": lambda a, b, w: a + b,
    "ptradd": lambda a, b, w: a + b,
    "sub": lambda a, b, w: a - b,
    "mul": lambda a, b, w: a * b,
    "and": lambda a, b, w: a & b,
    "or": lambda a, b, w: a | b,
    "xor": lambda a, b, w: a ^ b,
    "shl": lambda a, b, w: a * 2**b if b < w else JUNK,
    "lshr": lambda a, b, w: a // 2**b if b < w else JUNK,
    "ashr": lambda a, b, w: signed(a, w) // 2**b if b < w else JUNK,
    "rotl": _rotate_left,
    "rotr": lambda a, b, w: _rotate_left(a, -b, w),
    "clz": lambda a, b, w: w - len(_digits(a, w).lstrip("0")),
    "ctz": lambda a, b, w: w - len(_digits(a, w).rstrip("0")),
    "popcount": lambda a, b, w: _digits(a, w).count("1"),
    "bswap": lambda a, b, w: int.from_bytes(a.to_bytes((w + 7) // 8, "big"), "little"),
}
_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "eq": lambda a, b: a == b,
    "ne": lambda a, b: a != b,
    "lt": lambda a, b: a < b,
    "le": lambda a, b: a <= b,
    "gt": lambda a, b: a > b,
    "ge": lambda a, b: a >= b,
    "uno": lambda a, b: math.isnan(a) or math.isnan(b),
}
_FLOAT: dict[str, Callable[..., float | Fraction]] = {
    "fadd": lambda a, b: a + b,
    "fsub": lambda a, b: a - b,
    "fmul": lambda a, b: a * b,
    "fdiv": lambda a, b: a / b if b else a * math.copysign(math.inf, b),
}


def _float(name: str, a: int, b: int, width: int) -> int:
    x, y, sign = decode(a, width), decode(b, width), 1 << (width - 1)
    match name:
        case "fneg":
            return a ^ sign
        case "fabs":
            return a & ~sign
        case "fmin":
            return a if x < y else b
        case "fmax":
            return a if x > y else b
        case "fminnum":
            return a if x < y or math.isnan(y) else b
        case "fmaxnum":
            return a if x > y or math.isnan(y) else b
        case "copysign":
            return a & ~sign | b & sign
        case "fsqrt":
            return encode(math.nan if x < 0 else math.sqrt(x), width)
        case "finvsqrt":
            return _float("fdiv", encode(1, width), _float("fsqrt", a, a, width), width)
    is_ordinary = x and y and math.isfinite(x) and math.isfinite(y)
    return encode(_FLOAT[name](Fraction(x), Fraction(y)) if is_ordinary else _FLOAT[name](x, y), width)


def _cast(name: str, a: int, width: int, result_width: int) -> int:
    match name:
        case "sext":
            return signed(a, width)
        case "fpext" | "fptrunc":
            return encode(decode(a, width), result_width)
        case "sitofp" | "uitofp":
            return encode(signed(a, width) if name == "sitofp" else a, result_width)
        case "fptosi" | "fptoui":
            number = decode(a, width)
            lowest = -(2 ** (result_width - 1)) if name == "fptosi" else 0
            fits = math.isfinite(number) and lowest <= math.trunc(number) < lowest + 2**result_width
            return math.trunc(number) if fits else JUNK
    return a


def apply(op: Op, operands: Sequence[int], width: int, result_width: int) -> int:
    """`op` on operands that are `width` bits wide."""
    name, a, b = op.name, operands[0], operands[-1]
    if name in _INTEGER:
        result = _INTEGER[name](a, b, width)
    elif op.shape == "int-binary":
        result = _divide(name, a, b, width)
    elif op.shape == "int-compare":
        result = _ORDERS[name[-2:]](*((signed(a, width), signed(b, width)) if name[0] == "s" else (a, b)))
    elif op.shape == "float-compare":
        result = _ORDERS[name[1:]](decode(a, width), decode(b, width))
    elif op.shape == "cast":
        result = _cast(name, a, width, result_width)
    else:
        result = _float(name, a, b, width)
    return wrap(int(result), result_width)


def _to_whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


EXACT_MATH: dict[str, Callable[..., float]] = {
    "floor": _to_whole(math.floor),
    "ceil": _to_whole(math.ceil),
    "trunc": _to_whole(math.trunc),
    "rint": _to_whole(round),
    "round": _to_whole(lambda x: math.floor(abs(Fraction(x)) + Fraction(1, 2))),
    "copysign": math.copysign,
}


def apply_math(name: str, operands: Sequence[int], width: int) -> int:
    function = EXACT_MATH[name]
    return encode(function(*(decode(bits, width) for bits in operands)), width)
