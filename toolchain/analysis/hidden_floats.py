"""Finds the doubles that are really floats, and those that can be rounded to one without making them."""

import math
from collections.abc import Callable
from functools import cached_property

from attrs import frozen

from toolchain.analysis.bits import possible_bits, sign_bits
from toolchain.analysis.flow import flow_of
from toolchain.analysis.ranges import Ranges
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F32, F64
from toolchain.ir.values import Const, Undef, Value, float_const

# Rounding commutes with these.
_MOVING = (ops.PHI, ops.SELECT, ops.FNEG, ops.FABS, ops.COPYSIGN)
_MAXIMA = (ops.FMAX, ops.FMAXNUM)
_EXTREMES = (ops.FMIN, ops.FMINNUM, *_MAXIMA)
# Given floats, these give a float.
_EXACT_FUNCTIONS = ("floor", "ceil", "trunc", "round", "rint", "nearbyint", "fmod", "remainder")
# Given floats, these give the same float whether or not they round to double first.
_ROUNDED_ONCE = (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FSQRT)
_CONVERSIONS = (ops.SITOFP, ops.UITOFP)


@frozen
class _FixedPoint:
    """A whole multiple of `step`, which is a power of two, and no further from zero than `limit`."""

    limit: float
    step: float

    @property
    def fits_a_float(self) -> bool:
        return 2.0**-100 <= self.step <= 2.0**100 and self.limit <= self.step * 2**24


def is_word_conversion(value: Value) -> bool:
    """As a double, such an integer is exact."""
    return isinstance(value, Inst) and value.op in _CONVERSIONS and value.args[0].type.bits <= 32


class HiddenFloats:
    """Blocks must be in reverse postorder."""

    def __init__(self, function: Function) -> None:
        self._function = function
        doubles = [inst for inst in function.instructions() if inst.type is F64]
        self._fixed: dict[Value, _FixedPoint] = {}
        for inst in doubles:
            if (fixed := self._as_fixed_point(inst)) and fixed.fits_a_float:
                self._fixed[inst] = fixed
        self.exact = set(doubles)  # each has the value of some float
        _strike_out(self.exact, self._stays_exact)
        self.roundable = set(doubles)  # the same operation on rounded operands gives the rounded result
        _strike_out(self.roundable, self._stays_roundable)

    def is_exact(self, value: Value) -> bool:
        if isinstance(value, Const):
            return float_const(F32, value.as_float).as_float == value.as_float
        return isinstance(value, Undef) or value in self.exact

    def _stays_exact(self, inst: Inst) -> bool:
        if inst.op is ops.FPEXT or inst in self._fixed:
            return True
        keeps_floats = inst.op in _MOVING or inst.op in _EXTREMES
        if inst.op is ops.MATH:
            keeps_floats = inst.function_name in _EXACT_FUNCTIONS and self._may_call_float_form(inst)
        return keeps_floats and all(map(self.is_exact, _doubles_in(inst)))

    def _stays_roundable(self, inst: Inst) -> bool:
        if inst in self.exact or is_word_conversion(inst):
            return True
        if inst.op in _MOVING or (inst.op in _EXTREMES and _keeps_its_zeros(inst)):
            return all(isinstance(arg, (Const, Undef)) or arg in self.roundable for arg in _doubles_in(inst))
        rounds_once = inst.op in _ROUNDED_ONCE
        if inst.op is ops.MATH:  # under -ffast-math, `(float)sin(x)` of a float is `sinf(x)`
            is_close_enough = inst.function_name == "fdim" or self._function.module.options.fast_math
            rounds_once = is_close_enough and self._may_call_float_form(inst)
        return rounds_once and all(map(self.is_exact, inst.args))

    def _may_call_float_form(self, inst: Inst) -> bool:
        """`floorf` itself may be written with `floor`."""
        return self._function.name != f"{inst.function_name}f"

    def _as_fixed_point(self, inst: Inst) -> _FixedPoint | None:
        """Small integers, and what sums and products make of them, such as the pixel's centre `x + 0.5`."""
        if inst.op in _CONVERSIONS:
            return _FixedPoint(self._largest_magnitude(inst), 1) if inst.args[0].type.bits <= 64 else None
        if inst.op not in (ops.FADD, ops.FSUB, ops.FMUL):
            return None
        a, b = (_fixed_constant(arg) if isinstance(arg, Const) else self._fixed.get(arg) for arg in inst.args)
        if not (a and b and a.fits_a_float and b.fits_a_float):
            return None
        if inst.op is ops.FMUL:
            return _FixedPoint(a.limit * b.limit, a.step * b.step)
        return _FixedPoint(a.limit + b.limit, min(a.step, b.step))

    def _largest_magnitude(self, conversion: Inst) -> int:
        (whole,) = conversion.args
        low, high = self._ranges.of(whole, self._ranges.facts.at(conversion.block))
        if conversion.op is ops.SITOFP:
            return min(max(-low, high), 1 << whole.type.bits - sign_bits(whole))
        return min(high, possible_bits(whole)) if low >= 0 else possible_bits(whole)

    @cached_property
    def _ranges(self) -> Ranges:
        return Ranges(flow_of(self._function))


def _strike_out(members: set[Inst], belongs: Callable[[Inst], bool]) -> None:
    """Leave the largest set whose members all belong, so that a value carried round a loop can stay."""
    pending = list(members)
    while pending:
        inst = pending.pop()
        if inst in members and not belongs(inst):
            members.remove(inst)
            pending += inst.users


def _doubles_in(inst: Inst) -> list[Value]:
    return [arg for arg in inst.args if arg.type is F64]


def _fixed_constant(constant: Const) -> _FixedPoint | None:
    if not math.isfinite(constant.as_float):
        return None
    numerator, denominator = constant.as_float.as_integer_ratio()
    return _FixedPoint(abs(constant.as_float), (numerator & -numerator or 1) / denominator)


def _keeps_its_zeros(extreme: Inst) -> bool:
    """Rounding can make a tie, which goes to the second operand. That shows only between 0.0 and -0.0."""
    if extreme.op in _MAXIMA and extreme.args[1] is float_const(F64, 0.0):
        return True
    constants = [arg.as_float for arg in extreme.args if isinstance(arg, Const)]
    return any(abs(number) >= 2.0**-126 for number in constants)
