"""`legalize-integers`: every scalar becomes one or more words, lowest first.

A narrow integer is the case of one word. The bits above a value's width hold anything, and are filled in only
for an operation that reads them. Once `soft-float` has run, a double is just 64 bits to move.
"""

from collections.abc import Sequence

from toolchain.ir import ops
from toolchain.ir.code import Inst, Local
from toolchain.ir.module import Function
from toolchain.ir.signature import Param, signature
from toolchain.ir.types import GPTR, I1, I32, I64, VOID, Type, integer
from toolchain.ir.values import Const, Undef, Value, i32, undef
from toolchain.legalize import bit_counts, multiword, table
from toolchain.legalize.compound import expand_compounds
from toolchain.legalize.division import divide_inline
from toolchain.legalize.formatter import require_float_formatter
from toolchain.legalize.multiword import Words
from toolchain.legalize.splitting import Splitter
from toolchain.legalize.words import ALL_ONES, ZERO, WordBuilder
from toolchain.support import integers
from toolchain.target.features import Features

_LOADS = {1: ops.LOAD8, 2: ops.LOAD16, 4: ops.LOAD}
_STORES = {1: ops.STORE8, 2: ops.STORE16, 4: ops.STORE}
_PIECES = {1: ((0, 1),), 2: ((0, 2),), 3: ((0, 2), (2, 1)), 4: ((0, 4),)}  # a word's bytes: (offset, size)


def run(function: Function) -> bool:
    require_float_formatter(function)
    expand_compounds(function)
    _WordSplitter(function, function.machine.features).split(table.INTEGERS)
    return True


def _word_count(type_: Type) -> int:
    return (type_.bits + 31) // 32


class _WordSplitter(Splitter):
    builder: WordBuilder

    def __init__(self, function: Function, features: Features) -> None:
        super().__init__(function, WordBuilder(function.entry, features=features))

    def part_types(self, type_: Type) -> Sequence[Type]:
        return [type_] if type_.bits == 32 else [I32] * _word_count(type_)

    def make_parts(self, value: Value) -> Words:
        if value.type.bits == 32:
            return [value]
        if isinstance(value, Const):
            return multiword.words_of(value.bits, _word_count(value.type))
        if isinstance(value, Undef):
            return [undef(I32)] * _word_count(value.type)
        assert value.type is I1
        return [self.builder.cast(ops.ZEXT, value, I32)]

    def define(self, value: Local, parts: Words) -> None:
        if value.type is I1 and parts[0].type is I32:
            parts = [self.builder.test(ops.NE, self.builder.and_(parts[0], 1), 0)]
        super().define(value, parts)

    def params_for(self, param: Param, word: int) -> list[Param]:
        if _word_count(param.type) == 2:
            return [*[Param(I32)] * (word % 2), Param(I32, low_half=True), Param(I32)]
        return super().params_for(param, word)

    def in_result_order(self, parts: Words) -> Words:
        return parts[::-1] if len(parts) == 2 else parts

    def rewrite(self, inst: Inst, rule: table.Rule) -> Words:
        build, op, args = self.builder, inst.op, inst.args
        match op:
            case ops.ADD | ops.SUB:
                combine = multiword.add if op is ops.ADD else multiword.subtract
                return combine(build, *map(self.parts, args))
            case ops.AND | ops.OR | ops.XOR:
                logic = {ops.AND: build.and_, ops.OR: build.or_, ops.XOR: build.xor}[op]
                return list(map(logic, *map(self.parts, args)))
            case ops.MUL:
                return self._multiply(rule, *map(self.parts, args))
            case ops.SDIV | ops.SREM | ops.UDIV | ops.UREM:
                return self._divide(op, *(self._extended(arg, op in (ops.SDIV, ops.SREM)) for arg in args))
            case ops.SHL | ops.LSHR | ops.ASHR:
                words = self.parts(args[0]) if op is ops.SHL else self._extended(args[0], op is ops.ASHR)
                return multiword.shift(build, op, words, self._extended(args[1])[0])
            case ops.SELECT:
                return self.select(args[0], self.parts(args[1]), self.parts(args[2]))
            case ops.FREEZE:
                return [build.unary(op, word) for word in self.parts(args[0])]
            case ops.LOAD:
                return self._load(inst)
            case ops.STORE:
                return self._store(inst)
            case ops.SWITCH:
                return self._switch(inst)
        if op.shape == "int-compare":
            signed = op in multiword.SIGNED_ORDERINGS
            return [multiword.compare(build, op, *(self._extended(arg, signed) for arg in args))]
        return self._count_bits(inst) if op.shape == "int-unary" else self._resize(inst)

    def _extended(self, value: Value, signed: bool = False) -> Words:
        """Its words, with the top one filled."""
        if value.type is I1 and signed:
            return [self.builder.mask_of(value)]
        *low, top = self.parts(value)
        return [*low, self.builder.extend(top, value.type.bits - 32 * len(low), signed)]

    def _resize(self, inst: Inst) -> Words:
        build, (source,), count = self.builder, inst.args, _word_count(inst.type)
        if inst.op is ops.PTRTOINT:
            words: Words = [build.cast(ops.PTRTOINT, source, I32)]
        elif inst.type.bits > source.type.bits:
            words = self._extended(source, inst.op is ops.SEXT)
        else:
            words = self.parts(source)
        if inst.op is ops.INTTOPTR:
            return [build.cast(ops.INTTOPTR, words[0], inst.type)]
        if count <= len(words):
            return words[:count]
        fill = build.ashr(words[-1], 31) if inst.op is ops.SEXT else ZERO
        return [*words, *[fill] * (count - len(words))]

    def _count_bits(self, inst: Inst) -> Words:
        build, words = self.builder, self._extended(inst.args[0])
        if inst.op is ops.BSWAP:
            return bit_counts.swap_bytes(build, words, inst.type.size)
        if inst.op is ops.POPCOUNT:
            count = bit_counts.ones(build, words)
        else:
            zeros = bit_counts.leading_zeros if inst.op is ops.CLZ else bit_counts.trailing_zeros
            count = zeros(build, words, inst.type.bits)
        return [count, *[ZERO] * (len(words) - 1)]

    def _multiply(self, rule: table.Rule, a: Words, b: Words) -> Words:
        """A product is about twenty instructions, so it is a call only where size matters more than speed."""
        is_call = rule.action == "library" and not self.function.module.options.inlines_routines
        if is_call and self.function.name != table.routine_for(ops.MUL, I64):
            return self._call(ops.MUL, a, b)
        return multiword.multiply(self.builder, a, b)

    def _divide(self, op: ops.Op, a: Words, b: Words) -> Words:
        if words := divide_inline(self.builder, op, a, b, self.function.module.options.inlines_routines):
            return words
        if len(a) == 2 and a[1] is b[1] is ZERO:
            return [*self._divide(ops.UDIV if op in (ops.SDIV, ops.UDIV) else ops.UREM, a[:1], b[:1]), ZERO]
        return self._call(op, a, b)

    def _call(self, op: ops.Op, a: Words, b: Words) -> Words:
        type_ = integer(32 * len(a))
        shape, _ = self.split_signature(signature((type_, type_), type_))
        callee = self.function.module.declare(table.routine_for(op, type_), shape)
        return self.in_result_order(self.builder.results(self.builder.call(callee, shape, [*a, *b])))

    def _accesses(self, inst: Inst) -> list[list[tuple[Value, int, int]]]:
        """For each word of a load or a store, its pieces: an address, a size, and a place in the word."""
        base, size = inst.args[0], inst.access_size
        unit = 4 if base.type is GPTR else 1
        return [
            [
                (self.builder.ptradd(base, (start + offset) // unit), length, 8 * offset)
                for offset, length in _PIECES[min(size - start, 4)]
            ]
            for start in range(0, size, 4)
        ]

    def _load(self, inst: Inst) -> Words:
        build, words = self.builder, []
        for pieces in self._accesses(inst):
            word: Value = ZERO
            for address, size, place in pieces:
                word = build.or_(
                    word, build.shl(build.emit(_LOADS[size], I32, [address], inst.is_volatile), place)
                )
            words.append(word)
        return words

    def _store(self, inst: Inst) -> Words:
        build, value = self.builder, inst.args[1]
        words = self._extended(value) if value.type.bits % 8 else self.parts(value)
        for word, pieces in zip(words, self._accesses(inst), strict=True):
            for address, size, place in pieces:
                build.emit(_STORES[size], VOID, [address, build.lshr(word, place)], inst.is_volatile)
        return []

    def _switch(self, inst: Inst) -> Words:
        (value,), (default, *targets) = inst.args, inst.blocks
        cases = [integers.signed(bits, value.type.bits) for bits in inst.cases]
        signed = min(cases, default=0) < 0
        key, keys = self._switch_key(self._extended(value, signed), cases)
        self.builder.switch(key, default, dict(zip(map(integers.wrap, keys), targets, strict=True)))
        return []

    def _switch_key(self, words: Words, cases: list[int]) -> tuple[Value, Sequence[int]]:
        """One word that tells the cases apart, and its value for each."""
        build, count = self.builder, len(words)
        if count == 1:
            return words[0], cases
        lowest = min(cases, default=0)
        if max(cases, default=0) - lowest < ALL_ONES.bits:
            low, *high = multiword.subtract(build, words, multiword.words_of(lowest, count))
            is_far = multiword.compare(build, ops.NE, high, [ZERO] * len(high))
            return build.or_(low, build.mask_of(is_far)), [case - lowest for case in cases]
        key: Value = ALL_ONES
        for index, case in enumerate(cases):
            is_case = multiword.compare(build, ops.EQ, words, multiword.words_of(case, count))
            key = build.select(is_case, i32(index), key)
        return key, range(len(cases))
