"""The rules for `__global`. Main memory is addressed by words, so some things cannot be done to it."""

from toolchain.frontend.sema.representation import lane_type
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import Element, IntConstant, Lanes, Member, Part, Place, bit_field_of
from toolchain.frontend.sema.types import GLOBAL, VOID, WORD, PointerType, Type
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


def is_whole_words(ctype: Type) -> bool:
    return ctype.size % WORD == 0 and ctype.runtime_size is None and ctype is not VOID


def check_same_memory(a: PointerType, b: PointerType, at: Token) -> None:
    if (a.quals ^ b.quals) & GLOBAL:
        raise CompileError(
            at,
            f"cannot mix {quoted(a)} and {quoted(b)} without a cast: a '__global' pointer counts words of "
            "main memory, and any other counts bytes of the local store",
        )


def words_per_step(pointer: PointerType, at: Token) -> int:
    if not is_whole_words(pointer.target):
        raise CompileError(
            at,
            f"cannot do arithmetic on {quoted(pointer)}: it holds a word address, and the size of "
            f"{quoted(pointer.target)} is not a whole number of words",
        )
    return pointer.target.size // WORD


def check_address(place: Place, at: Token) -> None:
    if not _starts_a_word(place):
        raise CompileError(
            at,
            "cannot take this address: a '__global' pointer holds a word address, and this may be inside "
            "a word",
        )


def check_store(place: Place, at: Token) -> None:
    unit = lane_type(place.type) if isinstance(place, Lanes) else place.type
    if bit_field_of(place) or not (is_whole_words(unit) and _starts_a_word(place)):
        what = "a bit-field" if bit_field_of(place) else f"this {quoted(place.type)}"
        raise CompileError(
            at,
            f"cannot store to {what} in '__global' memory, which is written only in whole words: "
            "a narrower store would race with other threads",
        )


def check_atomic(place: Place, at: Token, is_update: bool) -> None:
    """The machine loads and stores one word at a time, and can change none in one step."""
    if not place.quals & GLOBAL:
        return
    if is_update:
        raise CompileError(
            at,
            "the machine has no atomic update of '__global' memory; use 'atomicinc' on a global register, "
            "or hold a semaphore",
        )
    if place.type.size > WORD:
        raise CompileError(
            at, f"{quoted(place.type)} is several words, so it cannot be atomic in '__global' memory"
        )


def _starts_a_word(place: Place) -> bool:
    offset = 0
    while isinstance(place, Part):
        if isinstance(place, Member):
            offset += place.field.offset
        elif isinstance(place, Element):
            if not isinstance(place.offset, IntConstant):
                return False
            offset += place.offset.value
        place = place.base
    return offset % WORD == 0
