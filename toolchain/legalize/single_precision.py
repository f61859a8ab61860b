"""Doing in single precision the double operations that provably give the same bits.

A sum, difference, product, quotient or root of floats, rounded to double and then to float, is the correctly
rounded float, since 53 >= 2 * 24 + 2 (Figueroa, "When is double rounding innocuous?").
"""

from toolchain.analysis.bits import possible_bits, sign_bits
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F32, F64
from toolchain.ir.values import Const, Value, const, float_const
from toolchain.legalize.maths import ROUNDINGS

_ROUNDED_ONCE = (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FSQRT)
# Given floats, these give a float exactly.
_EXACT = (ops.FNEG, ops.FABS, ops.FMIN, ops.FMAX)
_EXACT_FUNCTIONS = (*ROUNDINGS, "copysign", "fmin", "fmax", "fmod")
_SIGNIFICAND_BITS = 24


def equivalent(function: Function, inst: Inst) -> Value | None:
    """What can replace `inst`, emitted before it. Visit operands first, so that whole chains shrink."""
    build, op = Builder.before(inst), inst.op
    if op is ops.FPTRUNC:
        return _rounded(build, inst.args[0]) or _approximated(function, build, inst.args[0])
    if inst.args[0].type is not F64:
        return None
    if op.shape == "float-compare":
        return _compare(build, op, *inst.args)
    is_exact = op in _EXACT
    if op is ops.MATH:  # `floorf` itself may be written with `floor`
        is_exact = inst.attr in _EXACT_FUNCTIONS and function.name != inst.attr + "f"
    if is_exact and (args := _as_floats(build, inst.args)):
        return build.cast(ops.FPEXT, build.emit(op, F32, args, inst.attr), F64)
    if op in (ops.FPTOSI, ops.FPTOUI) and (args := _as_floats(build, inst.args)):
        return build.cast(op, args[0], inst.type)
    return None


def _as_float(build: Builder, value: Value) -> Value | None:
    """A float with exactly the value of this double."""
    match value:
        case Const():
            single = float_const(F32, value.as_float)
            return single if single.as_float == value.as_float else None
        case Inst(op=ops.FPEXT, args=[single]):
            return single
        case Inst(op=ops.SITOFP | ops.UITOFP, args=[whole]) if _is_short(whole, value.op is ops.SITOFP):
            return build.cast(value.op, whole, F32)
    return None


def _is_short(whole: Value, signed: bool) -> bool:
    bits = whole.type.bits - sign_bits(whole) if signed else possible_bits(whole).bit_length()
    return bits <= _SIGNIFICAND_BITS


def _as_floats(build: Builder, values: list[Value]) -> list[Value] | None:
    singles = [single for value in values if (single := _as_float(build, value))]
    return singles if len(singles) == len(values) else None


def _rounded(build: Builder, value: Value) -> Value | None:
    """The float nearest to this double."""
    if single := _as_float(build, value):
        return single
    if not isinstance(value, Inst):
        return None
    if value.op in (ops.SITOFP, ops.UITOFP) and value.args[0].type.bits <= 32:  # exact as a double
        return build.cast(value.op, value.args[0], F32)
    if value.op in _ROUNDED_ONCE and (args := _as_floats(build, value.args)):
        return build.compute(value.op, F32, *args)
    return _rounded_choice(value) if value.op in (ops.SELECT, ops.PHI) else None


def _approximated(function: Function, build: Builder, value: Value) -> Value | None:
    """Under -ffast-math, `(float)sin(x)` of a float is `sinf(x)`."""
    if not (function.module.options.fast_math and isinstance(value, Inst) and value.op is ops.MATH):
        return None
    args = function.name != value.attr + "f" and _as_floats(build, value.args)
    return build.emit(ops.MATH, F32, args, value.attr) if args else None


def _rounded_choice(choice: Inst) -> Value | None:
    """As in `float y = x < 0 ? 0.0 : x`."""
    args = []
    for arg in choice.args:
        if isinstance(arg, Const) and arg.type is F64:
            arg = float_const(F32, arg.as_float)
        elif isinstance(arg, Inst) and arg.op is ops.FPEXT:
            arg = arg.args[0]
        elif arg.type is F64:
            return None
        args.append(arg)
    return Builder.before(choice).emit(choice.op, F32, args, blocks=choice.blocks)


def _compare(build: Builder, op: ops.Op, a: Value, b: Value) -> Value | None:
    if isinstance(a, Const):
        op, a, b = ops.SWAPPED[op], b, a
    left = _as_float(build, a)
    if left is None:
        return None
    if right := _as_float(build, b):
        return build.compare(op, left, right)
    if not isinstance(b, Const) or b.as_float != b.as_float or op.commutative:
        return None
    # The constant lies between two floats, so `x < 0.1` is `x <= the float below 0.1`.
    if op in (ops.FLT, ops.FLE):
        return build.compare(ops.FLE, left, _neighbour(b.as_float, above=False))
    return build.compare(ops.FGE, left, _neighbour(b.as_float, above=True))


def _neighbour(number: float, above: bool) -> Const:
    nearest = float_const(F32, number)
    if (nearest.as_float > number) == above:
        return nearest
    away_from_zero = above == (number > 0)
    return const(F32, nearest.bits + (1 if away_from_zero else -1))
