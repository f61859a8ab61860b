"""gcc's `__atomic_` and `__sync_` built-ins, and clang's `__c11_atomic_` ones, which `stdatomic.h` uses.

No other thread sees the local store, so there each is the plain operation. In main memory every access is in
program order already, which serves a fence and a load or a store of one word; the rest are refused.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding, library, main_memory, operators
from toolchain.frontend.sema.assignments import modifiable
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import assigned, cast, value_of
from toolchain.frontend.sema.places import dereference
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import Assign, Call, Convert, Expr, Load, Place, Reference, Saved, Update
from toolchain.frontend.sema.types import (
    BOOL,
    SIZE,
    UCHAR,
    VOID,
    FunctionType,
    IntegerType,
    PointerType,
    Type,
    integer_of_size,
)
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token

_OPERATORS = {"add": "+", "sub": "-", "and": "&", "or": "|", "xor": "^", "nand": "~&"}


class _Row(NamedTuple):
    make: Callable[..., Expr]  # a method of `_Operations`
    operands: int
    hints: int | None  # further arguments, such as memory orders; None for any number


def knows(name: str) -> bool:
    return _unsized(name) in _rows()


def call(cx: Context, at: Token, nodes: Sequence[syntax.Expression]) -> Expr:
    if not knows(at.text):
        raise CompileError(at, f"the built-in function '{at.text}' is not supported")
    make, operands, hints = _rows()[_unsized(at.text)]
    least = operands + (hints or 0)
    if len(nodes) < least or (len(nodes) > least and hints is not None):
        raise CompileError(at, f"too {'few' if len(nodes) < least else 'many'} arguments to '{at.text}'")
    arguments = [folding.saved(value_of(cx, cx.expression(node))) for node in nodes]
    effects: list[Expr] = [each for each in arguments if isinstance(each, Saved)]
    result = make(_Operations(cx, at), *arguments[:operands])
    return result if at.text.endswith("lock_free") else folding.after(effects, result)


def _unsized(name: str) -> str:
    """`__atomic_load_4` is `__atomic_load_n`, and `__sync_fetch_and_add_4` is the same without its size."""
    stem = re.sub(r"_[1248]$", "", name)
    return f"{stem}_n" if stem != name and f"{stem}_n" in _rows() else stem


class _Operations:
    def __init__(self, cx: Context, at: Token) -> None:
        self._cx, self._at = cx, at

    def _object(self, pointer: Expr) -> Place:
        place = dereference(self._cx, self._at, pointer)
        if not place.type.is_complete or place.type.runtime_size:
            raise CompileError(pointer.at, f"'{self._at.text}' cannot work on {quoted(place.type)}")
        assert isinstance(place, Place)
        main_memory.check_atomic(place, self._at, is_update=False)
        return place

    def _target(self, pointer: Expr, is_update: bool = True) -> Place:
        place = modifiable(self._object(pointer), self._at, f"'{self._at.text}'")
        main_memory.check_atomic(place, self._at, is_update)
        return place

    def _as(self, value: Expr, ctype: Type) -> Expr:
        if value.type.is_scalar and isinstance(ctype, PointerType):
            return cast(self._cx, value, ctype, self._at)
        return assigned(self._cx, value, ctype, f"an argument of '{self._at.text}'", value.at)

    def _seen_as(self, pointer: Expr, ctype: Type) -> Expr:
        if not isinstance(pointer.type, PointerType):
            raise CompileError(pointer.at, f"'{self._at.text}' needs a pointer, not {quoted(pointer.type)}")
        return folding.convert(pointer, PointerType(ctype, pointer.type.quals))

    def _beside(self, pointer: Expr, other: Expr) -> Expr:
        """A pointer to a value for the object that `pointer` points to."""
        ctype = self._object(pointer).type
        if isinstance(other.type, PointerType) and other.type.target.size not in (0, ctype.size):
            raise CompileError(other.at, f"the arguments of '{self._at.text}' point to different sizes")
        return self._seen_as(other, ctype)

    def _read(self, pointer: Expr) -> Expr:
        return value_of(self._cx, dereference(self._cx, self._at, pointer))

    def _write(self, pointer: Expr, value: Expr) -> Expr:
        place = modifiable(dereference(self._cx, self._at, pointer), self._at, f"'{self._at.text}'")
        return Convert(VOID, self._at, Assign(self._at, place, self._as(value, place.type)))

    def _copy_of(self, place: Place) -> tuple[Expr, Place]:
        """What makes the copy, and the copy."""
        copy = folding.temporary(place.type, self._at)
        return Assign(self._at, copy, Load(place)), copy

    def fence(self) -> Expr:
        return Convert(VOID, self._at, folding.integer(0, self._at))

    def is_lock_free(self, size: Expr) -> Expr:
        """As elsewhere, for the sizes of the integers."""
        size, at = folding.convert(size, SIZE), self._at
        tests = [folding.arithmetic("==", size, folding.integer(each, at, SIZE), at) for each in (1, 2, 4, 8)]
        return folding.convert(reduce(lambda a, b: folding.logical(False, a, b, at), tests), BOOL)

    def load(self, pointer: Expr) -> Expr:
        return value_of(self._cx, self._object(pointer))

    def store(self, pointer: Expr, value: Expr) -> Expr:
        self._target(pointer, is_update=False)
        return self._write(pointer, value)

    def exchange(self, pointer: Expr, value: Expr) -> Expr:
        keep, previous = self._copy_of(self._target(pointer))
        return folding.after([keep, self._write(pointer, value)], Load(previous))

    def compare_exchange(self, pointer: Expr, expected: Expr, desired: Expr) -> Expr:
        at, expected = self._at, self._beside(pointer, expected)
        is_same = folding.saved(self._same_bytes(pointer, expected, self._target(pointer).type.size))
        either = folding.conditional(
            folding.test(is_same),
            self._write(pointer, desired),
            self._write(expected, self._read(pointer)),
            at,
        )
        return folding.after([either], folding.convert(is_same, BOOL))

    def _same_bytes(self, a: Expr, b: Expr, size: int) -> Expr:
        at = self._at
        if size in (1, 2, 4, 8):
            left, right = (self._read(self._seen_as(each, integer_of_size(size, False))) for each in (a, b))
            return folding.arithmetic("==", left, right, at)
        memcmp = library.builtin_function(self._cx, at.with_text("identifier", library.BUILTIN + "memcmp"))
        assert memcmp and isinstance(memcmp.type, FunctionType)
        callee = value_of(self._cx, Reference(memcmp.type, at, memcmp))
        order = Call(at, memcmp.type, callee, [a, b, folding.integer(size, at, SIZE)])
        return folding.arithmetic("==", order, folding.integer(0, at), at)

    def load_into(self, pointer: Expr, result: Expr) -> Expr:
        return self._write(self._beside(pointer, result), self.load(pointer))

    def store_from(self, pointer: Expr, source: Expr) -> Expr:
        return self.store(pointer, self._read(self._beside(pointer, source)))

    def exchange_through(self, pointer: Expr, source: Expr, result: Expr) -> Expr:
        previous = self.exchange(pointer, self._read(self._beside(pointer, source)))
        return self._write(self._beside(pointer, result), previous)

    def compare_exchange_from(self, pointer: Expr, expected: Expr, source: Expr) -> Expr:
        return self.compare_exchange(pointer, expected, self._read(self._beside(pointer, source)))

    def compare_and_swap(self, pointer: Expr, old: Expr, new: Expr, gives_previous: bool) -> Expr:
        seen = folding.temporary(self._target(pointer).type, self._at)
        start = Assign(self._at, seen, self._as(old, seen.type))
        swapped = self.compare_exchange(pointer, folding.for_effects(seen), new)
        return (
            folding.after([start, swapped], Load(seen)) if gives_previous else folding.after([start], swapped)
        )

    def test_and_set(self, pointer: Expr) -> Expr:
        return folding.convert(
            self.exchange(self._seen_as(pointer, UCHAR), folding.integer(1, self._at)), BOOL
        )

    def clear(self, pointer: Expr) -> Expr:
        return self.release(self._seen_as(pointer, UCHAR))

    def release(self, pointer: Expr) -> Expr:
        return self.store(pointer, folding.integer(0, self._at))

    def update(
        self, pointer: Expr, value: Expr, spelling: str, gives_previous: bool, scales: bool = False
    ) -> Expr:
        """gcc's built-ins add bytes to a pointer, and C's functions add elements."""
        cx, at, place = self._cx, self._at, self._target(pointer)
        if not isinstance(place.type, (IntegerType, PointerType)) or place.type is BOOL:
            raise CompileError(pointer.at, f"'{at.text}' cannot work on {quoted(place.type)}")
        previous = Saved(Load(place))
        if scales and isinstance(place.type, PointerType):
            return Update(
                at, place, previous, operators.apply(cx, spelling, previous, value, at), gives_previous
            )
        bits = integer_of_size(place.type.size, signed=False)
        result = folding.arithmetic(
            spelling[-1], folding.convert(previous, bits), cast(cx, value, bits, at), at
        )
        if spelling == "~&":
            result = folding.arithmetic("^", result, folding.integer(-1, at, bits), at)
        return Update(at, place, previous, folding.convert(result, place.type), gives_previous)


@cache
def _rows() -> dict[str, _Row]:
    do = _Operations
    rows = {
        "__atomic_load_n": _Row(do.load, 1, 1),
        "__atomic_load": _Row(do.load_into, 2, 1),
        "__atomic_store_n": _Row(do.store, 2, 1),
        "__atomic_store": _Row(do.store_from, 2, 1),
        "__atomic_exchange_n": _Row(do.exchange, 2, 1),
        "__atomic_exchange": _Row(do.exchange_through, 3, 1),
        "__atomic_compare_exchange_n": _Row(do.compare_exchange, 3, 3),
        "__atomic_compare_exchange": _Row(do.compare_exchange_from, 3, 3),
        "__atomic_test_and_set": _Row(do.test_and_set, 1, 1),
        "__atomic_clear": _Row(do.clear, 1, 1),
        "__atomic_always_lock_free": _Row(do.is_lock_free, 1, 1),
        "__atomic_is_lock_free": _Row(do.is_lock_free, 1, 1),
        "__c11_atomic_init": _Row(do.store, 2, 0),
        "__c11_atomic_load": _Row(do.load, 1, 1),
        "__c11_atomic_store": _Row(do.store, 2, 1),
        "__c11_atomic_exchange": _Row(do.exchange, 2, 1),
        "__c11_atomic_compare_exchange_strong": _Row(do.compare_exchange, 3, 2),
        "__c11_atomic_compare_exchange_weak": _Row(do.compare_exchange, 3, 2),
        "__c11_atomic_is_lock_free": _Row(do.is_lock_free, 1, 0),
        "__sync_bool_compare_and_swap": _Row(partial(do.compare_and_swap, gives_previous=False), 3, None),
        "__sync_val_compare_and_swap": _Row(partial(do.compare_and_swap, gives_previous=True), 3, None),
        "__sync_lock_test_and_set": _Row(do.exchange, 2, None),
        "__sync_lock_release": _Row(do.release, 1, None),
        "__sync_synchronize": _Row(do.fence, 0, None),
    }
    for family in ("__atomic", "__c11_atomic"):
        rows[f"{family}_thread_fence"] = rows[f"{family}_signal_fence"] = _Row(do.fence, 0, 1)
    for name, spelling in _OPERATORS.items():
        before, after = (partial(do.update, spelling=spelling, gives_previous=each) for each in (True, False))
        rows[f"__atomic_fetch_{name}"] = _Row(before, 2, 1)
        rows[f"__atomic_{name}_fetch"] = _Row(after, 2, 1)
        rows[f"__sync_fetch_and_{name}"] = _Row(before, 2, None)
        rows[f"__sync_{name}_and_fetch"] = _Row(after, 2, None)
        rows[f"__c11_atomic_fetch_{name}"] = _Row(partial(before, scales=True), 2, 1)
    return rows
