"""A value of the program's: its type, and where its bytes are."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from attrs import define

from toolchain.frontend.sema.types import GLOBAL, WORD, Field, FloatType, IntegerType, PointerType, Type
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.thread import Thread
from toolchain.support import floats
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import mask, signed

Space = Literal["local", "main", "register", "code", "constant", "nowhere"]


class OptimisedOut(ToolError):
    def __init__(self) -> None:
        super().__init__("value has been optimized out")


class Piece(NamedTuple):
    """In every space the address counts bytes, but for code."""

    space: Space
    address: int
    size: int
    data: bytes = b""  # of a constant

    def overlaps(self, other: "Piece") -> bool:
        return self.space == other.space and -other.size < other.address - self.address < self.size


UNKNOWN = Piece("nowhere", 0, 0)


class Value(NamedTuple):
    type: Type
    pieces: Sequence[Piece]
    bit_field: Field | None = None

    def part(self, ctype: Type, offset: int, size: int | None = None) -> "Value":
        """Memory goes on past the end of a value, as an array of unknown length needs."""
        size = ctype.size if size is None else size
        if len(self.pieces) == 1 and self.pieces[0].space in ("local", "main"):
            whole = self.pieces[0]
            return Value(ctype, [Piece(whole.space, whole.address + offset, size)])
        pieces = []
        for each in self.pieces:
            start, end = max(offset, 0), min(offset + size, each.size)
            if start < end:
                pieces.append(each._replace(address=each.address + start, size=end - start))
            offset -= each.size
        if sum(each.size for each in pieces) != size:
            raise ToolError("no such element")
        return Value(ctype, pieces)

    def member(self, field: Field) -> "Value":
        if field.bit_width is None:
            return self.part(field.type, field.offset)
        return self.part(field.type, field.offset, field.end_of_bits)._replace(bit_field=field)

    @property
    def is_optimised_out(self) -> bool:
        return bool(self.pieces) and all(each.space == "nowhere" for each in self.pieces)


def constant(ctype: Type, data: bytes) -> Value:
    return Value(ctype, [Piece("constant", 0, len(data), data)])


def from_bits(ctype: Type, bits: int) -> Value:
    return constant(ctype, (bits & mask(8 * ctype.size)).to_bytes(ctype.size, "little"))


def pointed_at(pointer: PointerType, address: int) -> Value:
    target = pointer.target
    if pointer.quals & GLOBAL:
        return Value(target, [Piece("main", WORD * address, target.size)])
    return Value(target, [Piece("local", address, target.size)])


@define
class Storage:
    """What one thread can reach. Before a run there are only constants."""

    chip: Chip | None = None
    thread: Thread | None = None
    # A store that the source has done, but that the compiler put in a delay slot still to come.
    delayed: Piece | None = None
    on_write: Callable[[int, Piece], None] = lambda thread, piece: None

    def read(self, value: Value) -> bytes:
        data = b"".join(map(self._read, value.pieces))
        if not (field := value.bit_field):
            return data
        width = field.bit_width or 0
        bits = int.from_bytes(data, "little") >> field.bit_offset & mask(width)
        is_signed = isinstance(value.type, IntegerType) and value.type.signed
        return from_bits(value.type, signed(bits, width) if is_signed else bits).pieces[0].data

    def bits(self, value: Value) -> int:
        return int.from_bytes(self.read(value), "little")

    def number(self, value: Value) -> int | float:
        ctype, bits = value.type, self.bits(value)
        if isinstance(ctype, FloatType):
            return floats.to_float(bits, ctype.width)
        return signed(bits, 8 * ctype.size) if isinstance(ctype, IntegerType) and ctype.signed else bits

    def write(self, value: Value, data: bytes) -> None:
        old = b"".join(map(self._read, value.pieces))
        if field := value.bit_field:
            selected = mask(field.bit_width or 0) << field.bit_offset
            new = int.from_bytes(data, "little") << field.bit_offset & selected
            data = (int.from_bytes(old, "little") & ~selected | new).to_bytes(len(old), "little")
        if any(piece.space == "constant" for piece in value.pieces):
            raise ToolError("Left operand of assignment is not an lvalue.")
        if self.delayed and any(map(self.delayed.overlaps, value.pieces)):
            raise ToolError("The last line's store to it is in a delay slot still to come: step on first.")
        assert self.chip and self.thread
        for piece in value.pieces:
            written, data = piece._replace(data=data[: piece.size]), data[piece.size :]
            store(self.chip, self.thread, written)
            self.on_write(self.thread.number, written)

    def _read(self, piece: Piece) -> bytes:
        space, start, size, data = piece
        if space == "nowhere":
            raise OptimisedOut
        if space == "constant":
            return data[start : start + size]
        if not (self.chip and self.thread):
            raise ToolError("The program is not being run.")
        if space == "register":
            return self.thread.words.tobytes()[start : start + size]
        if space == "main":
            first, within = divmod(start, WORD)
            count = (within + size + WORD - 1) // WORD
            if not 0 <= first <= self.chip.memory.size - count:
                raise ToolError(f"Cannot access main memory at word {first:#x}")
            return self.chip.memory.view(first, count).tobytes()[within : within + size]
        if not self.chip.local_store.first_readable <= start <= len(self.thread.local) - size:
            raise ToolError(f"Cannot access memory at address {start:#x}")
        found = bytearray(self.thread.local[start : start + size])
        if self.delayed and self.delayed.overlaps(piece):
            for offset, byte in enumerate(self.delayed.data, self.delayed.address - start):
                if 0 <= offset < size:
                    found[offset] = byte
        return bytes(found)


def store(chip: Chip, thread: Thread, piece: Piece) -> None:
    space, start, size, data = piece
    if space == "main":
        for address, byte in enumerate(data, start):
            word, shift = address // WORD, 8 * (address % WORD)
            chip.memory.write(word, chip.memory.read(word) & ~(255 << shift) | byte << shift)
    else:
        (thread.local if space == "local" else thread.words.cast("B"))[start : start + size] = data
