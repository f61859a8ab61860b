"""Selects the operations on vectors that `legalize/lane_table.py` calls legal."""

from collections import Counter

from toolchain.analysis.lanes import Lane, Source, is_vector, source_of, sources_of, splat_constant
from toolchain.analysis.patterns import made_by
from toolchain.backend.convention import Conventions
from toolchain.backend.isel.context import Context, bare
from toolchain.backend.isel.memory import base_and_offset, load_effect
from toolchain.backend.mir.code import MFunction
from toolchain.backend.mir.effects import PURE, TRAPS
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.types import F32
from toolchain.ir.values import Const, Undef, Value, VectorConst, float_const

_MNEMONICS = {
    ops.ADD: "addv_w", ops.SUB: "subv_w", ops.MUL: "mulv_w", ops.SDIV: "div_s_w", ops.SREM: "mod_s_w",
    ops.AND: "and_v", ops.OR: "or_v", ops.XOR: "xor_v", ops.POPCOUNT: "pcnt_w",
    ops.EQ: "ceq_w", ops.SLT: "clt_s_w", ops.SLE: "cle_s_w", ops.FLT: "fclt_w",
    ops.FADD: "fadd_w", ops.FSUB: "fsub_w", ops.FMUL: "fmul_w", ops.FDIV: "fdiv_w", ops.SITOFP: "ffint_s_w",
}  # fmt: skip
_ONE = float_const(F32, 1.0).bits


def _uncast(value: Value) -> Value:
    """A mask is its own extension."""
    while isinstance(value := bare(value), Inst) and value.op is ops.SEXT and is_vector(value):
        value = value.args[0]
    return value


def _number(vector: Value) -> int | None:
    """What every lane holds."""
    known = splat_constant(_uncast(vector))
    return known.signed if known else None


def _complemented(vector: Value) -> Value | None:
    inst = made_by(_uncast(vector), ops.XOR)
    return inst.args[0] if inst and _number(inst.args[1]) == -1 else None


class VectorContext(Context):
    def __init__(self, function: MFunction, conventions: Conventions) -> None:
        super().__init__(function, conventions)
        self._splats: dict[int, int] = {}

    def register(self, value: Value) -> int:
        """Lane 0 of a vector is in the vector's register."""
        value = _uncast(value)
        if isinstance(value, Inst) and value.op is ops.GET_LANE:
            source = source_of(value)
            if not isinstance(source, Lane) or source.number == 0:
                return self._scalar(source)
        if not is_vector(value):
            return super().register(value)
        if isinstance(value, VectorConst | Undef):
            return self._splat(_number(value) or 0)  # `place-vectors` leaves no other constant
        if value not in self.wanted:
            self.wanted[value] = self._new_vector()
        return self.wanted[value]

    def _new_vector(self) -> int:
        self.function.vectors.add(register := self.function.new_register())
        return register

    def _splat(self, number: int) -> int:
        if number not in self._splats:
            self._splats[number] = register = self._new_vector()
            self.function.literals[register] = number
        return self._splats[number]

    def _scalar(self, source: Source) -> int:
        if not isinstance(source, Lane):
            return self.register(source)
        vector = self.register(source.vector)
        return self.compute("copy_s_w", vector, imm=source.number) if source.number else vector

    def select_vector(self, inst: Inst) -> bool:
        if inst.op is ops.STORE and is_vector(inst.args[1]):
            base, offset = base_and_offset(self, inst.args[0])
            self.emit("st_w", None, (self.register(inst.args[1]), base), offset)
        elif inst.op is ops.GET_LANE:
            source = source_of(inst)
            assert isinstance(source, Lane)
            self.emit("copy_s_w", self.wanted[inst], (self.register(source.vector),), source.number)
        elif not is_vector(inst) or inst.op in (ops.CALL, ops.EXTRACT):
            return False
        elif inst.op is ops.LOAD:
            base, offset = base_and_offset(self, inst.args[0])
            self.emit("ld_w", self.wanted[inst], (base,), offset, load_effect(inst, (base,), offset))
        elif inst.op in (ops.SET_LANE, ops.SHUFFLE):
            self._gather(sources_of(inst, inst.block), self.wanted[inst])
        elif inst.op is ops.SELECT:
            self._blend(inst.args[0], inst.args[1], inst.args[2], self.wanted[inst])
        elif not (inst.op is ops.OR and self._as_blend(inst)):
            self._compute(inst, self.wanted[inst])
        return True

    def _compute(self, inst: Inst, dest: int) -> None:
        op, args = inst.op, inst.args
        if op in (ops.SGT, ops.SGE, ops.FGT):
            op, args = ops.SWAPPED[op], args[::-1]
        number = _number(args[-1])
        if op is ops.SHL:
            self.emit("slli_w", dest, (self.register(args[0]),), (number or 0) % 32)
        elif op is ops.FDIV and _number(args[0]) == _ONE:
            self.emit("frcp_w", dest, (self.register(args[1]),))
        elif number is not None and (twin := self.row(_MNEMONICS[op]).immediate_twin):
            self.emit(twin, dest, (self.register(args[0]),), number)
        else:
            may_trap = op in (ops.SDIV, ops.SREM) and number in (None, 0, -1)
            self.emit(
                _MNEMONICS[op], dest, [self.register(arg) for arg in args], effect=TRAPS if may_trap else PURE
            )

    def _as_blend(self, inst: Inst) -> bool:
        """`mask & a | ~mask & b`, in any order."""
        left, right = (made_by(_uncast(arg), ops.AND) for arg in inst.args)
        if not (left and right):
            return False
        for kept, replaced in ((left, right), (right, left)):
            for mask, if_set in (replaced.args, replaced.args[::-1]):
                for opposite, if_clear in (kept.args, kept.args[::-1]):
                    if (inner := _complemented(opposite)) and _uncast(inner) is _uncast(mask):
                        self._blend(mask, if_set, if_clear, self.wanted[inst])
                        return True
        return False

    def _blend(self, mask: Value, if_set: Value, if_clear: Value, dest: int) -> None:
        if inner := _complemented(mask):
            mask, if_set, if_clear = inner, if_clear, if_set
        if _number(if_clear) == 0:
            self.emit("and_v", dest, (self.register(if_set), self.register(mask)))
        else:
            self.emit("bmnz_v", dest, [self.register(each) for each in (if_clear, if_set, mask)])

    def _gather(self, sources: list[Source], dest: int) -> None:
        """Start from the vector, or the splat, that has the most lanes right. Then insert the others."""
        lanes = {number: each for number, each in enumerate(sources) if not isinstance(each, Undef)}
        in_place = Counter(
            each.vector for n, each in lanes.items() if isinstance(each, Lane) and each.number == n
        )
        vector, kept = in_place.most_common(1)[0] if in_place else (None, 0)
        # Of equally common lanes, the dearest to insert is the best to spread.
        counts = Counter(
            sorted(lanes.values(), key=lambda each: not (isinstance(each, Lane) and each.number))
        )
        spread, count = counts.most_common(1)[0] if counts else (sources[0], 0)
        if vector and kept >= count:
            current = self.register(vector)
            lanes = {number: each for number, each in lanes.items() if each != Lane(vector, number)}
        else:
            current = self._spread(spread)
            lanes = {number: each for number, each in lanes.items() if each != spread}
        for number, source in lanes.items():
            uses, current = (current, self._scalar(source)), self._new_vector()
            self.emit("insert_w", current, uses, number)
        if self.out and self.out[-1].defs == (current,):
            self.out[-1].defs = (dest,)
        else:
            self.emit(self.machine.roles.move.name, dest, (current,))

    def _spread(self, source: Source) -> int:
        spread = self._new_vector()
        if isinstance(source, Lane):
            self.emit("splati_w", spread, (self.register(source.vector),), source.number)
        elif isinstance(source, Const | Undef):
            self.emit("ldi_w", spread, (), source.signed if isinstance(source, Const) else 0)
        else:
            self.emit("fill_w", spread, (self.register(source),))
        return spread
