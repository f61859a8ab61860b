"""Two's complement arithmetic at any width. A value is held as its unsigned bits."""


def mask(width: int) -> int:
    return (1 << width) - 1


def wrap(value: int, width: int = 32) -> int:
    return value & ((1 << width) - 1)


def signed(value: int, width: int = 32) -> int:
    half = 1 << (width - 1)
    return ((value + half) & (2 * half - 1)) - half


def divide(dividend: int, divisor: int) -> int:
    """C's division, which truncates toward zero."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def remainder(dividend: int, divisor: int) -> int:
    return dividend - divisor * divide(dividend, divisor)


def align_up(value: int, alignment: int) -> int:
    return -(-value // alignment) * alignment


def exact_log2(value: int) -> int | None:
    """The exponent, if `value` is a power of two."""
    return value.bit_length() - 1 if value > 0 and value & (value - 1) == 0 else None
