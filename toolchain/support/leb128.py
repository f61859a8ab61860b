"""DWARF's variable-length integers: seven bits to a byte, lowest first."""


def unsigned_leb128(value: int) -> bytes:
    return _groups(value, max(value.bit_length(), 1))


def signed_leb128(value: int) -> bytes:
    return _groups(value, max(value, ~value).bit_length() + 1)


def _groups(value: int, bits: int) -> bytes:
    return bytes(value >> shift & 127 | (128 if shift + 7 < bits else 0) for shift in range(0, bits, 7))
