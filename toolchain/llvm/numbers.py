"""Floating-point literals, in every spelling that LLVM has had."""

import re

from toolchain.llvm.scanner import ReadError, Scanner
from toolchain.support import floats

_DECIMAL = r"([0-9]{1,800})(?:\.([0-9]{0,800}))?(?:[eE]([-+]?[0-9]{1,4}))?"
_HEXADECIMAL = r"0x([0-9a-fA-F]{1,99})(?:\.([0-9a-fA-F]{0,99}))?[pP]([-+]?[0-9]{1,4})"


def read_float(scanner: Scanner, width: int) -> int:
    """The bits of the literal that comes next."""
    token = scanner.take()
    if re.fullmatch(r"f0x[0-9a-fA-F]+", token) and len(token) == 3 + width // 4:
        return int(token[3:], 16)
    if re.fullmatch(r"0x[0-9a-fA-F]{1,16}", token):
        return _from_double(int(token, 16), width)
    sign = floats.sign_bit(width) if token[0] == "-" else 0
    return sign | _magnitude(scanner, token[1:] if token[0] in "+-" else token, width)


def _magnitude(scanner: Scanner, word: str, width: int) -> int:
    if word == "inf":
        return floats.infinity(width)
    if word == "qnan":
        return floats.quiet_nan(width)
    if word in ("nan", "snan"):
        scanner.expect("(")
        if not re.fullmatch(r"0x[0-9a-fA-F]+", scanner.token):
            raise scanner.unexpected("a NaN's payload")
        payload = int(scanner.take(), 16) % (1 << floats.FRACTION_BITS[width] - 1)
        scanner.expect(")")
        return payload | (floats.quiet_nan(width) if word == "nan" else floats.infinity(width))
    if match := re.fullmatch(_DECIMAL, word):
        whole, fraction, exponent = match.groups("")
        return _scaled(int(whole + fraction), 10, int(exponent or 0) - len(fraction), width)
    if match := re.fullmatch(_HEXADECIMAL, word):
        whole, fraction, exponent = match.groups("")
        return _scaled(int(whole + fraction, 16), 2, int(exponent) - 4 * len(fraction), width)
    raise ReadError(f"expected a floating-point constant, found '{word[:80]}'")


def _scaled(digits: int, base: int, exponent: int, width: int) -> int:
    return floats.from_ratio(digits * base ** max(exponent, 0), base ** max(-exponent, 0), width)


def _from_double(bits: int, width: int) -> int:
    """The old spelling gives even a `float` as the bits of a double."""
    if width == 64:
        return bits
    if floats.is_nan(bits, 64):  # by hand, since converting would make it quiet
        return bits >> 63 << 31 | floats.infinity(32) | (bits >> 29 & 0x7FFFFF or 1)
    return floats.from_float(floats.to_float(bits, 64), 32)
