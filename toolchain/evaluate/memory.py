"""The evaluator's two memories, and values as bytes.

A scalar is its unsigned bits. A vector, or several results, are a tuple of those.
"""

from toolchain.evaluate.arithmetic import TrapError, wrap
from toolchain.ir.types import GPTR, PTR, Type, VectorType

Datum = int | tuple["Datum", ...]
FIRST_ADDRESS = 16
STACK_BYTES = 1 << 16
UNSET = b"\xcd"


def scalar(datum: Datum) -> int:
    assert isinstance(datum, int)
    return datum


def parts(datum: Datum) -> tuple[Datum, ...]:
    assert isinstance(datum, tuple)
    return datum


def pack(datum: Datum, type_: Type) -> int:
    if not isinstance(type_, VectorType):
        return scalar(datum)
    return sum(scalar(lane) << index * type_.lane.bits for index, lane in enumerate(parts(datum)))


def unpack(bits: int, type_: Type) -> Datum:
    if not isinstance(type_, VectorType):
        return wrap(bits, type_.bits)
    return tuple(wrap(bits >> index * type_.lane.bits, type_.lane.bits) for index in range(type_.count))


def to_bytes(datum: Datum, type_: Type) -> bytes:
    return pack(datum, type_).to_bytes(type_.size, "little")


class Memory:
    """The local store has the variables, then the stack. Main memory reads as zero until it is written."""

    def __init__(self, data_end: int) -> None:
        self._data_end = data_end
        self.local = bytearray(UNSET * (data_end // STACK_BYTES + 2) * STACK_BYTES)
        self.main: dict[int, int] = {}
        self.stack = len(self.local)

    def read(self, address: int, size: int, pointer: Type = PTR) -> bytes:
        if pointer is GPTR:
            words = (self.main.get(wrap(address + n, 32), 0) for n in range((size + 3) // 4))
            return b"".join(word.to_bytes(4, "little") for word in words)[:size]
        self._check(address, size)
        return bytes(self.local[address : address + size])

    def write(self, address: int, data: bytes, pointer: Type = PTR) -> None:
        if pointer is GPTR:
            for n in range(len(data) // 4):
                self.main[wrap(address + n, 32)] = int.from_bytes(data[4 * n : 4 * n + 4], "little")
        else:
            self._check(address, len(data))
            self.local[address : address + len(data)] = data

    def reserve(self, size: int, align: int = 8) -> int:
        """Room on the stack, full of junk."""
        self.stack = (self.stack - max(size, 1)) // align * align
        if self.stack < self._data_end:
            raise TrapError("stack overflow")
        self.write(self.stack, UNSET * size)
        return self.stack

    def push(self, data: bytes) -> int:
        self.write(self.reserve(len(data)), data)
        return self.stack

    def _check(self, address: int, size: int) -> None:
        if size and not FIRST_ADDRESS <= address <= len(self.local) - size:
            raise TrapError(f"access of {size} bytes at {address:#x}")
