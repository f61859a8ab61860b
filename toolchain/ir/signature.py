"""What a function takes and gives.

The front ends lower C's types to match clang for `mipsel-unknown-elf`:

- An integer narrower than a word is extended to i32 by whoever passes or returns it.
- A struct, union or vector argument is its words in memory order, each an i32, f32 or ptr, after an undefined
  i32 if it is 8-aligned and would start at an odd word. A long one may be a `byval` pointer instead.
- A struct result goes through a first `sret` pointer.
- An i64 or f64 stays whole, and starts at an even word. Legalization adds the padding when it splits one.
- An unprototyped call is `variadic`.
"""

from typing import NamedTuple

from toolchain.ir.types import Type, result_type

MAX_ARGUMENT_SIZE = 1 << 20


class Param(NamedTuple):
    type: Type
    byval: int = 0  # a ptr to this many bytes, which are passed as words; the callee sees its own copy
    sret: int = 0  # a ptr to this many bytes for the result, which the callee can reach in no other way
    noalias: bool = False  # C's `restrict`
    low_half: bool = False  # of a 64-bit scalar whose high half is next; in registers they change places

    @property
    def words(self) -> int:
        return ((self.byval or self.type.size) + 3) // 4


class Signature(NamedTuple):
    params: tuple[Param, ...] = ()
    results: tuple[Type, ...] = ()
    variadic: bool = False
    must_tail: bool = False  # of a call: it must be a jump, which ends the caller

    @property
    def words(self) -> int:
        return sum([param.words for param in self.params])

    @property
    def result_type(self) -> Type:
        return result_type(self.results)


def signature(params: tuple[Type, ...], *results: Type) -> Signature:
    """A signature with plain parameters."""
    return Signature(tuple(Param(type_) for type_ in params), results)
