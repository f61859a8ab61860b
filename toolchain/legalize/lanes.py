"""`legalize-vectors` where registers hold vectors: it follows `lane_table.py` until all is legal."""

from collections.abc import Sequence

from toolchain.analysis.lanes import Lane, constant_index, count_of, is_vector, source_of
from toolchain.edit.lanes import gather, scalar_from
from toolchain.ir import ops
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Inst, Local
from toolchain.ir.module import Function
from toolchain.ir.types import F32, I1, I32, Type, VectorType, lane_of
from toolchain.ir.values import Constant, Value, i32, splat, undef
from toolchain.legalize import lane_table, table
from toolchain.legalize.lane_expansions import FLOATS, MASK, WORDS, expand
from toolchain.legalize.lane_table import NARROW_LANES, fits_registers
from toolchain.legalize.splitting import Parts
from toolchain.legalize.vectors import VectorSplitter, regroup, scalar_types
from toolchain.target.registers import LANES

_REGISTERS: dict[Type, Type] = {F32: FLOATS, I1: MASK}  # by lane; any other is in `WORDS`
_READ_UNSIGNED = {
    ops.UDIV: ops.SDIV, ops.UREM: ops.SREM, ops.UITOFP: ops.SITOFP,
    ops.ULT: ops.SLT, ops.ULE: ops.SLE, ops.UGT: ops.SGT, ops.UGE: ops.SGE,
    **{op: op for op in (ops.ZEXT, ops.EQ, ops.NE, ops.POPCOUNT)},
}  # fmt: skip
_READ_SIGNED = (ops.SDIV, ops.SREM, ops.SITOFP, ops.SEXT, ops.SLT, ops.SLE, ops.SGT, ops.SGE)


def run(function: Function) -> bool:
    split_signatures(function)
    while table.work_for(table.VECTORS, function):
        _LaneSplitter(function).split(table.VECTORS)
    return True


def split_signatures(function: Function) -> None:
    """Arguments and results become scalars, as on any machine. The backend may join them again."""
    remove_unreachable(function)
    work = [(inst, table.unrolling_rule(inst)) for inst in function.instructions() if _is_transfer(inst)]
    _SignatureSplitter(function).rewrite_all(work)


def _is_transfer(inst: Inst) -> bool:
    if inst.op is ops.CALL:
        gives_vectors = any(isinstance(type_, VectorType) for type_ in inst.signature.results)
        return gives_vectors or any(map(is_vector, inst.args))
    return inst.op is ops.RETURN and any(map(is_vector, inst.args))


class _SignatureSplitter(VectorSplitter):
    """Takes a vector apart just before it is passed, and puts it together as it arrives."""

    def make_parts(self, value: Value) -> Parts:
        if not isinstance(value.type, VectorType):
            return [value]
        lanes = [scalar_from(self.builder, Lane(value, n), value.type.lane) for n in range(value.type.count)]
        return regroup(self.builder, lanes, scalar_types(value.type))

    def define(self, value: Local, parts: Parts) -> None:
        if isinstance(value.type, VectorType):
            parts = [gather(self.builder, regroup(self.builder, parts, [value.type.lane] * value.type.count))]
        super().define(value, parts)


class _LaneSplitter(VectorSplitter):
    """The parts of a vector that fits are registers. The bits above a narrow lane's hold anything."""

    def part_types(self, type_: Type) -> Sequence[Type]:
        if not fits_registers(type_):
            return super().part_types(type_)
        return [_REGISTERS.get(lane_of(type_), WORDS)] * -(-count_of(type_) // LANES)

    def make_parts(self, value: Value) -> Parts:
        if not fits_registers(value.type):
            return super().make_parts(value)
        if value.type in (WORDS, FLOATS, MASK):
            return [value]
        assert isinstance(value, Constant)
        return self.pack(self.lanes(value), value.type)

    def lanes(self, value: Value) -> Parts:
        if value in self.unpacked or not fits_registers(value.type):
            return super().lanes(value)
        return [self._lane(value, number) for number in range(count_of(value.type))]

    def _lane(self, value: Value, number: int) -> Value:
        build, type_ = self.builder, lane_of(value.type)
        if isinstance(value, Constant):
            return scalar_from(build, source_of(Lane(value, number)), type_)
        register = self.parts(value)[number // LANES]
        if type_ is I1:
            register = build.cast(ops.SEXT, register, WORDS)
        word = scalar_from(build, source_of(Lane(register, number % LANES)), lane_of(register.type))
        return build.compare(ops.NE, word, i32(0)) if type_ is I1 else build.cast(ops.TRUNC, word, type_)

    def define(self, value: Local, parts: Parts) -> None:
        if value in self.unpacked and value.type is MASK and isinstance(parts[0], Inst):
            self.unpacked[parts[0]] = self.unpacked[value]  # its users will see that in its place
        super().define(value, parts)

    def pieces(self, value: Value) -> Parts:
        return self.lanes(value) if fits_registers(value.type) else super().pieces(value)

    def pack(self, pieces: Parts, type_: Type) -> Parts:
        if not fits_registers(type_):
            return super().pack(pieces, type_)
        build, lane = self.builder, lane_of(type_)
        word = F32 if lane is F32 else I32
        lanes = regroup(build, pieces, [lane] * count_of(type_))
        words = [undef(word) if each is undef(lane) else build.cast(ops.SEXT, each, word) for each in lanes]
        words += [undef(word)] * (-len(words) % LANES)
        registers = [gather(build, words[start : start + LANES]) for start in range(0, len(words), LANES)]
        if lane is I1:
            return [build.compare(ops.SLT, each, splat(WORDS, 0)) for each in registers]
        return registers

    def rewrite(self, inst: Inst, rule: table.Rule) -> Parts:
        step = lane_table.step_for(inst)
        if step is None:  # its operands have just become constants
            return [self.builder.emit(inst.op, inst.type, inst.args, inst.attr)]
        if step.action == "expand":
            return [expand(self.builder, inst)]
        if step.action in ("promote", "split"):
            return self._by_register(inst)
        return super().rewrite(inst, rule)

    def is_only_picked_from(self, inst: Inst) -> bool:
        return not fits_registers(inst.type) and super().is_only_picked_from(inst)

    def _by_register(self, inst: Inst) -> Parts:
        build, args, types = self.builder, inst.args, self.part_types(inst.type)
        match inst.op:
            case ops.LOAD:
                return [
                    build.load(type_, build.ptradd(args[0], n * type_.size)) for n, type_ in enumerate(types)
                ]
            case ops.STORE:
                for n, register in enumerate(self.parts(args[1])):
                    build.store(build.ptradd(args[0], n * register.type.size), register)
                return []
            case ops.GET_LANE:
                return [self._lane(args[0], constant_index(inst) or 0)]
            case ops.SET_LANE:
                n, number = divmod(constant_index(inst) or 0, LANES)
                parts = list(self.parts(args[0]))
                parts[n] = build.emit(ops.SET_LANE, types[n], (parts[n], i32(number), args[2]))
                return parts
            case ops.SELECT if not is_vector(args[0]):
                return self.select(args[0], self.parts(args[1]), self.parts(args[2]))
        return self._computed(inst, types)

    def _computed(self, inst: Inst, types: Sequence[Type]) -> Parts:
        build, op = self.builder, inst.op
        operands = [list(self.parts(arg)) for arg in inst.args]
        lane = lane_of(inst.args[0].type)
        if lane in NARROW_LANES and (op in _READ_UNSIGNED or op in _READ_SIGNED):
            operands = [
                [self._extended(each, lane.bits, op in _READ_SIGNED) for each in parts] for parts in operands
            ]
            op = _READ_UNSIGNED.get(op, op)
        if op in (ops.SDIV, ops.SREM):  # a lane to spare must not end the run
            for number in range(count_of(inst.type) % LANES or LANES, LANES):
                operands[1][-1] = build.emit(ops.SET_LANE, WORDS, (operands[1][-1], i32(number), i32(1)))
        rows = zip(types, *operands, strict=True)
        if op.shape == "cast":
            return [build.cast(op, register, type_) for type_, register in rows]
        return [build.emit(op, type_, registers) for type_, *registers in rows]

    def _extended(self, register: Value, bits: int, is_signed: bool) -> Value:
        build, sign = self.builder, splat(WORDS, 1 << bits - 1)
        low = build.binary(ops.AND, register, splat(WORDS, (1 << bits) - 1))
        return build.binary(ops.SUB, build.binary(ops.XOR, low, sign), sign) if is_signed else low
