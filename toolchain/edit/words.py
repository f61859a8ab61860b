"""Between a call's values and the plain words that an instruction from a machine file takes and gives.

What is not one word goes through a stack slot, which the optimiser takes apart again.
"""

from collections.abc import Sequence

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst, Slot
from toolchain.ir.module import Function
from toolchain.ir.signature import Param, Signature
from toolchain.ir.types import I32, PTR, VOID, Type, VectorType
from toolchain.ir.values import Value, i32


def is_word(type_: Type) -> bool:
    return type_.bits == 32 and not isinstance(type_, VectorType)


def word_count(size: int) -> int:
    return (size + 3) // 4


def result_words(signature: Signature) -> int:
    sizes = [param.sret for param in signature.params] + [type_.size for type_ in signature.results]
    return sum(map(word_count, sizes))


def passed_by_value(signature: Signature, args: Sequence[Value]) -> list[tuple[Param, Value]]:
    return [(param, arg) for param, arg in zip(signature.params, args, strict=True) if not param.sret]


class Words:
    def __init__(self, function: Function, build: Builder) -> None:
        self._function = function
        self._build = build

    def slot(self, size: int) -> Value:
        """With room for whole words."""
        entry = self._function.entry
        return entry.insert(Inst(ops.ALLOCA, PTR, attr=Slot(4 * word_count(size), 8)), entry.first)

    def loaded(self, address: Value, size: int) -> list[Value]:
        build = self._build
        return [build.load(I32, build.ptradd(address, offset)) for offset in range(0, size, 4)]

    def stored(self, words: Sequence[Value]) -> Value:
        """A new slot that holds them."""
        slot = self.slot(4 * len(words))
        for index, word in enumerate(words):
            self._build.store(self._build.ptradd(slot, 4 * index), word)
        return slot

    def copy(self, to: Value, words: Sequence[Value], size: int) -> None:
        self._build.emit(ops.MEMCPY, VOID, (to, self.stored(words), i32(size)))

    def split(self, value: Value) -> list[Value]:
        if is_word(value.type):
            return [self._build.cast(ops.BITCAST, value, I32)]
        slot = self.slot(value.type.size)
        self._build.store(slot, value)
        return self.loaded(slot, value.type.size)

    def joined(self, words: list[Value], type_: Type) -> Value:
        """Takes from the front of the list as many as the type has."""
        own = [words.pop(0) for _ in range(word_count(type_.size))]
        if is_word(type_):
            return self._build.cast(ops.BITCAST, own[0], type_)
        return self._build.load(type_, self.stored(own))
