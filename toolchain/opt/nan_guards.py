"""Drops the test that makes C's `fmin` and `fmax` prefer a number to a NaN, where one operand is never one.

Each is `select(funo(b, b), a, fmin(a, b))`, since the instruction gives `b` if either is a NaN.
The running bounds of a ray against a box start from numbers, and so stay numbers.
"""

import math

from toolchain.analysis.patterns import made_by
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import FloatType
from toolchain.ir.values import Const, Value, float_const
from toolchain.opt.editing import replace_and_tidy
from toolchain.opt.zero_signs import with_telling_signs

# These give a NaN only if one of their operands is one.
_CARRYING = frozenset({ops.PHI, ops.SELECT, ops.FNEG, ops.FABS, ops.FPEXT, ops.FPTRUNC})


def run(function: Function) -> bool:
    insts = function.instructions()
    guards = {inst: extreme for inst in insts if (extreme := _guarded(inst))}
    if not guards:
        return False
    numbers, telling = _never_nan(insts, guards), with_telling_signs(insts)
    fast_math = function.module.options.fast_math
    known = {inst: [_is_number(arg, numbers) for arg in extreme.args] for inst, extreme in guards.items()}
    changed = False
    for inst, extreme in guards.items():
        a_is_number, b_is_number = known[inst]
        if not inst.is_placed or not (a_is_number or b_is_number or fast_math):
            continue
        if a_is_number and not b_is_number:
            extreme = _from_number(extreme, Builder.before(inst), inst in telling and not fast_math)
        replace_and_tidy(inst, extreme)
        changed = True
    return changed


def _guarded(inst: Inst) -> Inst | None:
    """The `fmin` or `fmax` that this instruction guards."""
    if inst.op is not ops.SELECT or not isinstance(inst.type, FloatType):
        return None
    condition, a, result = inst.args
    test, extreme = made_by(condition, ops.FUNO), made_by(result, ops.FMIN) or made_by(result, ops.FMAX)
    if test and extreme and extreme.args[0] is a and all(arg is extreme.args[1] for arg in test.args):
        return extreme
    return None


def _from_number(extreme: Inst, build: Builder, keep_ties: bool) -> Inst:
    """The first operand is a number. Exchanging the two also changes which of 0.0 and -0.0 wins."""
    op, type_, (a, b) = extreme.op, extreme.type, extreme.args
    if not keep_ties:
        return build.emit(op, type_, (b, a))
    loser = float_const(type_, math.inf if op is ops.FMIN else -math.inf)
    return build.emit(op, type_, (a, build.binary(op, b, loser)))


def _is_number(value: Value, numbers: set[Inst]) -> bool:
    return not math.isnan(value.as_float) if isinstance(value, Const) else value in numbers


def _never_nan(insts: list[Inst], guards: dict[Inst, Inst]) -> set[Inst]:
    """Starts from every float and strikes out, so that a bound carried around a loop stays in."""

    def holds(inst: Inst) -> bool:
        if inst in guards:
            return any(_is_number(arg, numbers) for arg in guards[inst].args)
        if inst.op is ops.FMIN or inst.op is ops.FMAX:
            return _is_number(inst.args[1], numbers)
        if inst.op in _CARRYING:
            return all(_is_number(arg, numbers) for arg in inst.args if isinstance(arg.type, FloatType))
        return inst.op is ops.SITOFP or inst.op is ops.UITOFP

    pending = [inst for inst in insts if isinstance(inst.type, FloatType)]
    numbers = set(pending)
    while pending:
        inst = pending.pop()
        if inst in numbers and not holds(inst):
            numbers.remove(inst)
            pending += inst.users or ()
    return numbers
