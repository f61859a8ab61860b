"""Copies most of a large struct argument with a loop, so that code does not grow with its size."""

from collections.abc import Sequence

from toolchain.analysis.calls import calls_in
from toolchain.edit.loops import repeat_before
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I32, PTR
from toolchain.ir.values import Value, i32
from toolchain.target.registers import ARGUMENT_AREA

WORDS_SELECTED = 64  # selection passes an argument's first words itself; they cover any that go in registers


def run(function: Function) -> bool:
    changed = False
    for call in reversed(calls_in(function)):
        word = 0
        for param, arg in zip(call.signature.params, call.args[1:], strict=True):
            if param.words > WORDS_SELECTED:
                _copy_rest(function, call, arg, word, param.words)
                changed = True
            word += param.words
    return changed


def _copy_rest(function: Function, call: Inst, struct: Value, first_word: int, words: int) -> None:
    build = Builder.before(call)
    target = build.ptradd(build.emit(ops.STACK_SAVE, PTR), ARGUMENT_AREA + 4 * (first_word + WORDS_SELECTED))
    source = build.ptradd(struct, 4 * WORDS_SELECTED)
    repeat_before(function, call, i32(words - WORDS_SELECTED), (target, source), _copy_word)


def _copy_word(build: Builder, pointers: Sequence[Value]) -> Sequence[Value]:
    target, source = pointers
    build.store(target, build.load(I32, source))
    return [build.ptradd(pointer, 4) for pointer in pointers]
