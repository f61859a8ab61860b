"""Where an object is, in the local store or in main memory."""

from math import gcd
from typing import NamedTuple

from toolchain.frontend.sema.types import WORD, Field
from toolchain.ir import ops
from toolchain.ir import types as ir
from toolchain.ir.builder import Builder
from toolchain.ir.values import Const, Value, i32


class Location(NamedTuple):
    """An object in main memory may start inside a word, which no pointer can say."""

    pointer: Value
    is_volatile: bool = False
    bit_field: Field | None = None
    excess: Value = i32(0)  # bytes past a main-memory pointer
    granule: int = WORD  # what those are known to be a multiple of

    def plus(self, build: Builder, offset: int) -> "Location":
        if self.pointer.type is ir.PTR:
            return Location(build.ptradd(self.pointer, offset), self.is_volatile)
        words, rest = divmod(offset, WORD)
        return self._replace(pointer=build.ptradd(self.pointer, words)).plus_any(build, i32(rest), rest)

    def plus_any(self, build: Builder, offset: Value, multiple_of: int) -> "Location":
        if self.pointer.type is ir.PTR:
            return Location(build.ptradd(self.pointer, offset), self.is_volatile)
        excess = offset if self.excess is i32(0) else build.binary(ops.ADD, self.excess, offset)
        return Location(self.pointer, self.is_volatile, None, excess, gcd(self.granule, multiple_of))

    def address(self, build: Builder) -> Value:
        """Of the word in which it starts, if it is in main memory."""
        if self.excess is i32(0):
            return self.pointer
        return build.ptradd(self.pointer, build.binary(ops.ASHR, self.excess, i32(2)))

    @property
    def starts_a_word(self) -> bool:
        return self.excess.bits % WORD == 0 if isinstance(self.excess, Const) else self.granule == WORD
