"""The maths functions that need no call of their own: roundings, squares, and a sine beside a cosine."""

from collections.abc import Callable

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F32, I32, I64
from toolchain.ir.values import Const, Value, const, float_const, i32
from toolchain.legalize.editing import call_routine, sweep
from toolchain.support.floats import sign_bit

SINE_AND_COSINE = "__trax_sincosf"

_ONE = float_const(F32, 1.0)
_JUST_UNDER_HALF = float_const(F32, 0.5 - 2.0**-25)
_LEAST_ALWAYS_WHOLE = float_const(F32, 2.0**23)
_HIGHEST_MULTIPLIED_POWER = 256


def simple_power(function: Function, inst: Inst) -> Value | None:
    """A square is a product, as in the library. Under -ffast-math, so is any small whole or half power."""
    if inst.op is not ops.MATH or inst.function_name != "pow" or not isinstance(inst.args[-1], Const):
        return None
    build, base, exponent = Builder.before(inst), inst.args[0], inst.args[-1].as_float
    is_small = 0 < abs(exponent) <= _HIGHEST_MULTIPLIED_POWER and (2 * exponent).is_integer()
    if exponent != 2 and not (is_small and function.module.options.fast_math):
        return None
    whole, half = divmod(int(2 * abs(exponent)), 2)
    power = _whole_power(build, base, whole) if whole else build.unary(ops.FSQRT, base)
    if whole and half:
        power = build.binary(ops.FMUL, power, build.unary(ops.FSQRT, base))
    return power if exponent > 0 else build.binary(ops.FDIV, float_const(inst.type, 1.0), power)


def _whole_power(build: Builder, base: Value, count: int) -> Value:
    power = base
    for digit in f"{count:b}"[1:]:
        power = build.binary(ops.FMUL, power, power)
        if digit == "1":
            power = build.binary(ops.FMUL, power, base)
    return power


def avoid_calls(function: Function) -> None:
    """Trades size for speed, and takes the float units."""
    for inst in function.instructions():
        if inst.op is not ops.MATH or inst.type is not F32 or not inst.is_placed:
            continue
        if inst.function_name in ROUNDINGS:
            _round_inline(inst)
        elif inst.function_name in ("sin", "cos"):
            _share_angle(function, inst)
    sweep(function)


def _share_angle(function: Function, first: Inst) -> None:
    """One call gives the same bits as two. `first` is the earliest in its block to use the angle."""
    (angle,) = first.args
    takers = [
        user
        for user in angle.users or ()
        if user.op is ops.MATH and user.function_name in ("sin", "cos") and user.block is first.block
    ]
    if len({taker.function_name for taker in takers}) < 2:
        return
    build = Builder.before(first)
    both = call_routine(function, build, SINE_AND_COSINE, [angle], I64)
    words = {"sin": build.binary(ops.LSHR, both, const(I64, 32)), "cos": both}
    values = {name: build.cast(ops.BITCAST, build.resize(word, I32), F32) for name, word in words.items()}
    for taker in takers:
        taker.replace_with(values[taker.function_name])


def _round_inline(inst: Inst) -> None:
    """A result that is only wanted as an `int` need not be right for -0, NaN or large numbers."""
    build, (x,) = Builder.before(inst), inst.args
    if inst.function_name in _TO_INTEGER:
        for user in list(inst.users or ()):
            if user.op is ops.FPTOSI and user.type is I32:
                user.replace_with(_TO_INTEGER[inst.function_name](build, x))
    inst.replace_with(ROUNDINGS[inst.function_name](build, x))


def _truncated(build: Builder, x: Value) -> Value:
    return build.cast(ops.FPTOSI, x, I32)


def _integer_beside(build: Builder, x: Value, overshoots: ops.Op, step: ops.Op) -> Value:
    whole = _truncated(build, x)
    is_past = build.compare(overshoots, build.cast(ops.SITOFP, whole, F32), x)
    return build.binary(step, whole, build.cast(ops.ZEXT, is_past, I32))


def _integer_below(build: Builder, x: Value) -> Value:
    return _integer_beside(build, x, ops.FGT, ops.SUB)


def _integer_above(build: Builder, x: Value) -> Value:
    return _integer_beside(build, x, ops.FLT, ops.ADD)


def _as_floor(build: Builder, whole: Value, x: Value) -> Value:
    """Holding it between x - 1 and x leaves a true floor alone, and gives x for -0, NaN and large numbers."""
    above = build.binary(ops.FMAX, build.cast(ops.SITOFP, whole, F32), build.binary(ops.FSUB, x, _ONE))
    return build.binary(ops.FMIN, above, x)


def _floor(build: Builder, x: Value) -> Value:
    return _as_floor(build, _integer_below(build, x), x)


def _ceil(build: Builder, x: Value) -> Value:
    return build.unary(ops.FNEG, _floor(build, build.unary(ops.FNEG, x)))


def _trunc(build: Builder, x: Value) -> Value:
    size = build.unary(ops.FABS, x)
    return _signed_as(build, _as_floor(build, _truncated(build, size), size), x)


def _round(build: Builder, x: Value) -> Value:
    """Adding a whole half would carry the float just under a half up to 1."""
    size = build.binary(ops.FADD, build.unary(ops.FABS, x), _JUST_UNDER_HALF)
    return _signed_as(build, _as_floor(build, _truncated(build, size), size), x)


def _rint(build: Builder, x: Value) -> Value:
    """Adding 2^23 rounds the fraction away. A number that has none gets 0 instead."""
    size, limit = build.unary(ops.FABS, x), _bits(build, _LEAST_ALWAYS_WHOLE)
    has_fraction = build.cast(ops.SEXT, build.compare(ops.SLT, _bits(build, size), limit), I32)
    shift = build.cast(ops.BITCAST, build.binary(ops.AND, has_fraction, limit), F32)
    return _signed_as(build, build.binary(ops.FSUB, build.binary(ops.FADD, size, shift), shift), x)


def _signed_as(build: Builder, size: Value, x: Value) -> Value:
    sign = build.binary(ops.AND, _bits(build, x), i32(sign_bit(32)))
    return build.cast(ops.BITCAST, build.binary(ops.OR, _bits(build, size), sign), F32)


def _bits(build: Builder, x: Value) -> Value:
    return build.cast(ops.BITCAST, x, I32)


_Expansions = dict[str, Callable[[Builder, Value], Value]]
_TO_INTEGER: _Expansions = {"floor": _integer_below, "ceil": _integer_above, "trunc": _truncated}
ROUNDINGS: _Expansions = {
    "floor": _floor, "ceil": _ceil, "trunc": _trunc, "round": _round, "rint": _rint, "nearbyint": _rint,
}  # fmt: skip
