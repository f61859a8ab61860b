"""Doing in single precision the double operations that provably give the same bits.

A sum, difference, product, quotient or root of floats, rounded to double and then to float, is the correctly
rounded float, since 53 >= 2 * 24 + 2 (Figueroa, "When is double rounding innocuous?").

Each double that can be rounded without making it gets a float twin. What can use a twin does, and the
caller sweeps away whichever of the two is left unused.
"""

from toolchain.analysis.hidden_floats import HiddenFloats, is_word_conversion
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F32, F64, I1
from toolchain.ir.values import Const, Undef, Value, const, float_const, undef

# The extension of a twin is one call. These would take at least that; the others only move bits.
_COSTLY = (ops.MATH, ops.FMIN, ops.FMAX, ops.FMINNUM, ops.FMAXNUM, ops.FADD, ops.FSUB, ops.FMUL)


def narrow(function: Function) -> None:
    """Blocks must be in reverse postorder."""
    insts = function.instructions()
    if any(inst.type is F64 for inst in insts):
        narrower = _Narrower(HiddenFloats(function))
        narrower.make_twins(insts)
        replacements = {inst: value for inst in insts if (value := narrower.replacement(inst))}
        for inst, value in reversed(replacements.items()):  # users first, since a value may be a later key
            inst.replace_with(value)


class _Narrower:
    def __init__(self, floats: HiddenFloats) -> None:
        self._floats = floats
        self._twins: dict[Value, Value] = {}

    def make_twins(self, insts: list[Inst]) -> None:
        doubles = [inst for inst in insts if inst in self._floats.roundable]
        for inst in doubles:
            build = Builder.before(inst)
            if inst.op is ops.FPEXT:
                self._twins[inst] = inst.args[0]
            elif inst.op is ops.PHI:
                self._twins[inst] = build.phi(F32)
            else:
                self._twins[inst] = build.emit(inst.op, F32, list(map(self._rounded, inst.args)), inst.attr)
        for phi in doubles:
            if phi.op is ops.PHI and isinstance(twin := self._twins[phi], Inst):
                for pred, value in zip(phi.blocks, phi.args, strict=True):
                    twin.add_incoming(pred, self._rounded(value))

    def replacement(self, inst: Inst) -> Value | None:
        build, op = Builder.before(inst), inst.op
        if op in _COSTLY and inst in self._floats.exact:
            return build.cast(ops.FPEXT, self._twins[inst], F64)
        if not inst.args or inst.args[0].type is not F64:
            return None
        if op is ops.FPTRUNC:
            return self._twins.get(inst.args[0])
        if op in (ops.FPTOSI, ops.FPTOUI) and self._floats.is_exact(inst.args[0]):
            return build.cast(op, self._rounded(inst.args[0]), inst.type)
        return self._compare(build, op, *inst.args) if op.shape == "float-compare" else None

    def _rounded(self, value: Value) -> Value:
        if value.type is not F64:
            return value
        if isinstance(value, Const):
            return float_const(F32, value.as_float)
        return undef(F32) if isinstance(value, Undef) else self._twins[value]

    def _compare(self, build: Builder, op: ops.Op, a: Value, b: Value) -> Value | None:
        is_exact = self._floats.is_exact
        if isinstance(a, Const):
            op, a, b = ops.SWAPPED[op], b, a
        # An integer is rounded only where it is far beyond such a constant, and stays so.
        is_far_if_rounded = is_word_conversion(a) and isinstance(b, Const) and abs(b.as_float) < 2**23
        if not (is_exact(a) or is_far_if_rounded):
            return None
        left = self._rounded(a)
        if is_exact(b):
            return build.compare(op, left, self._rounded(b))
        if not isinstance(b, Const) or b.as_float != b.as_float or op is ops.FUNO:
            return None
        # The constant lies between two floats, so `x < 0.1` is `x <= the float below 0.1`.
        if op in (ops.FLT, ops.FLE):
            return build.compare(ops.FLE, left, _neighbour(b.as_float, above=False))
        if op in (ops.FGT, ops.FGE):
            return build.compare(ops.FGE, left, _neighbour(b.as_float, above=True))
        return const(I1, op is ops.FNE)


def _neighbour(number: float, above: bool) -> Const:
    nearest = float_const(F32, number)
    if (nearest.as_float > number) == above:
        return nearest
    away_from_zero = above == (number > 0)
    return const(F32, nearest.bits + (1 if away_from_zero else -1))
