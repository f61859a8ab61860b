"""`legalize-vectors`: a vector becomes its lanes, or whole words of lanes if those are bytes or half-words.

Moves and bitwise operations work on those parts as they are. Everything else is unrolled lane by lane, and
may leave scalars that are illegal themselves. Unrolled operations hand their lanes straight to one another,
so the packing between them is unused, and is swept away.
"""

from collections.abc import Sequence
from itertools import accumulate

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst, Slot
from toolchain.ir.module import Function
from toolchain.ir.types import GPTR, PTR, Type, VectorType, integer, lane_of
from toolchain.ir.values import Const, Undef, Value, VectorConst, const, i32, undef
from toolchain.legalize import table
from toolchain.legalize.splitting import Parts, Splitter

_MOST_LANES_SELECTED = 4  # a run-time index into more goes through memory


def run(function: Function) -> bool:
    VectorSplitter(function).split(table.VECTORS)
    return True


def _in_words(bits: int) -> list[Type]:
    return [integer(min(32, bits - start)) for start in range(0, bits, 32)]


def scalar_types(type_: Type) -> Sequence[Type]:
    if not isinstance(type_, VectorType):
        return [type_]
    return _in_words(type_.bits) if table.kind_of(type_) == table.PACKED else [type_.lane] * type_.count


def regroup(build: Builder, pieces: Parts, types: Sequence[Type]) -> Parts:
    """The same bits, lowest first, cut into scalars of other types."""
    starts = [0, *accumulate(piece.type.bits for piece in pieces)]
    results = []
    index = position = 0
    for type_ in types:
        end, fields = position + type_.bits, []
        while index < len(pieces) and starts[index] < end:
            fields.append((pieces[index], starts[index] - position))
            if starts[index + 1] > end:
                break
            index += 1
        results.append(_join(build, fields, type_))
        position = end
    return results


def _join(build: Builder, fields: list[tuple[Value, int]], type_: Type) -> Value:
    """One scalar from pieces, each with its first bit's place there: negative if it began earlier."""
    if len(fields) == 1 and fields[0][0].type.bits == type_.bits:
        return build.cast(ops.BITCAST, fields[0][0], type_)
    whole = integer(type_.bits)
    result: Value | None = None
    for piece, place in fields:
        bits = integer(piece.type.bits)
        field = const(bits, 0) if isinstance(piece, Undef) else build.cast(ops.BITCAST, piece, bits)
        if place < 0:
            field = build.binary(ops.LSHR, field, const(bits, -place))
        field = build.resize(field, whole)
        if place > 0:
            field = build.binary(ops.SHL, field, const(whole, place))
        result = field if result is None else build.binary(ops.OR, result, field)
    assert result is not None
    return build.cast(ops.BITCAST, result, type_)


class VectorSplitter(Splitter):
    def __init__(self, function: Function) -> None:
        super().__init__(function, Builder(function.entry))
        self.unpacked: dict[Value, Parts] = {}
        self._unpacked_in: dict[
            tuple[Value, Block], Parts
        ] = {}  # the lanes that a block has taken from words
        self._scratch: dict[int, Inst] = {}  # stack slots, by size
        self._spilled: dict[
            Inst, tuple[Parts, Block]
        ] = {}  # what each slot holds, as far as that block knows

    def part_types(self, type_: Type) -> Sequence[Type]:
        return scalar_types(type_)

    def pieces(self, value: Value) -> Parts:
        """Scalars that hold its bits, lowest first."""
        return self.parts(value)

    def pack(self, pieces: Parts, type_: Type) -> Parts:
        """The parts of a value that has the bits of these scalars."""
        return regroup(self.builder, pieces, scalar_types(type_))

    def is_only_picked_from(self, inst: Inst) -> bool:
        return all(user.op in (ops.GET_LANE, ops.SET_LANE) for user in inst.users)

    def make_parts(self, value: Value) -> Parts:
        if isinstance(value, VectorConst):
            return regroup(self.builder, value.lanes, self.part_types(value.type))
        return (
            [undef(type_) for type_ in self.part_types(value.type)] if isinstance(value, Undef) else [value]
        )

    def rewrite(self, inst: Inst, rule: table.Rule) -> Parts:
        build, args = self.builder, inst.args
        match inst.op:
            case ops.LOAD:
                loads = [
                    build.load(type_, at, inst.is_volatile) for at, type_ in self._places(args[0], inst.type)
                ]
                return self.pack(loads, inst.type)
            case ops.STORE:
                places = self._places(args[0], args[1].type)
                values = regroup(build, self.pieces(args[1]), [type_ for _, type_ in places])
                for (address, _), value in zip(places, values, strict=True):
                    build.store(address, value, inst.is_volatile)
                return []
            case ops.BITCAST:
                return self.pack(self.pieces(args[0]), inst.type)
            case ops.SELECT if not isinstance(args[0].type, VectorType):
                return self.select(args[0], self.parts(args[1]), self.parts(args[2]))
            case ops.GET_LANE:
                return [self._get_lane(self.lanes(args[0]), args[1])]
        if rule.action == "promote":
            return [build.binary(inst.op, *pair) for pair in zip(*map(self.parts, args), strict=True)]
        self.unpacked[inst] = lanes = self._unroll(inst)
        if self.is_only_picked_from(inst):
            return []  # packing each step of a vector that is built lane by lane would take quadratic time
        return self.pack(lanes, inst.type)

    def lanes(self, value: Value) -> Parts:
        assert isinstance(value.type, VectorType)
        if isinstance(value, VectorConst):
            return value.lanes
        if value in self.unpacked:
            return self.unpacked[value]
        key = value, self.builder.block
        if key not in self._unpacked_in:
            types = [value.type.lane] * value.type.count
            self._unpacked_in[key] = regroup(self.builder, self.parts(value), types)
        return self._unpacked_in[key]

    def _places(self, base: Value, vector: Type) -> list[tuple[Value, Type]]:
        """The addresses and types of the scalars in which a vector is loaded and stored."""
        unit = 32 if base.type is GPTR else 8
        types = scalar_types(vector)
        if any(type_.bits % unit for type_ in types):
            types = _in_words(vector.bits)
        starts = accumulate((type_.bits // unit for type_ in types), initial=0)
        return [
            (self.builder.ptradd(base, start), type_) for type_, start in zip(types, starts, strict=False)
        ]

    def _unroll(self, inst: Inst) -> Parts:
        build, op, args, lane = self.builder, inst.op, inst.args, lane_of(inst.type)
        if op is ops.SET_LANE:
            return self._set_lane(self.lanes(args[0]), args[1], args[2])
        operands = [self.lanes(arg) for arg in args]
        if op is ops.SHUFFLE:
            both = [*operands[0], *operands[1]]
            return [both[index] for index in inst.lane_indices]
        rows = zip(*operands, strict=True)
        if op is ops.SELECT:
            return [build.select(*row) for row in rows]
        return [
            build.emit(op, lane, row, inst.function_name) if op is ops.MATH else build.compute(op, lane, *row)
            for row in rows
        ]

    def _get_lane(self, lanes: Parts, index: Value) -> Value:
        build = self.builder
        if isinstance(index, Const):
            return lanes[index.bits] if index.bits < len(lanes) else undef(lanes[0].type)
        if len(lanes) > _MOST_LANES_SELECTED:
            return build.load(lanes[0].type, self._address_in(self._spill(lanes), lanes, index))
        result = lanes[0]
        for number, lane in enumerate(lanes[1:], 1):
            result = build.select(build.compare(ops.EQ, index, i32(number)), lane, result)
        return result

    def _set_lane(self, lanes: Parts, index: Value, value: Value) -> Parts:
        build = self.builder
        if isinstance(index, Const):
            number = index.bits
            return [*lanes[:number], value, *lanes[number + 1 :]] if number < len(lanes) else lanes
        if len(lanes) <= _MOST_LANES_SELECTED:
            return [
                build.select(build.compare(ops.EQ, index, i32(n)), value, old) for n, old in enumerate(lanes)
            ]
        slot = self._spill(lanes)
        build.store(self._address_in(slot, lanes, index), value)
        changed = [build.load(value.type, build.ptradd(slot, n * value.type.size)) for n in range(len(lanes))]
        self._spilled[slot] = changed, build.block
        return changed

    def _spill(self, lanes: Parts) -> Inst:
        """A slot that holds the lanes as an array."""
        build, size = self.builder, lanes[0].type.size
        total = size * _room_for(lanes)
        if total not in self._scratch:
            entry = self.function.entry
            self._scratch[total] = entry.insert(Inst(ops.ALLOCA, PTR, (), Slot(total)), entry.first)
        slot = self._scratch[total]
        if self._spilled.get(slot) != (lanes, build.block):
            self._spilled[slot] = lanes, build.block
            for number, lane in enumerate(lanes):
                build.store(build.ptradd(slot, number * size), lane)
        return slot

    def _address_in(self, slot: Inst, lanes: Parts, index: Value) -> Value:
        build = self.builder
        number = build.binary(ops.AND, index, i32(_room_for(lanes) - 1))
        return build.ptradd(slot, build.binary(ops.MUL, number, i32(lanes[0].type.size)))


def _room_for(lanes: Parts) -> int:
    """A power of two, so that masking keeps any index inside."""
    return 1 << (len(lanes) - 1).bit_length()
