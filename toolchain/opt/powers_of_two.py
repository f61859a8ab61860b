"""Gives a loop's divisions by run-time constants a second version, for when those are powers of two.

The sizes of images, textures and tables usually are. Then an integer division is a shift, and a float
division is exactly a product. One branch chooses the version for a whole run of divisions.
"""

from collections.abc import Container
from functools import reduce

from toolchain.analysis.patterns import with_constant
from toolchain.analysis.short_numbers import TO_FLOAT, remainder_of
from toolchain.edit.rewiring import flow_with_preheaders, reachable_flow
from toolchain.edit.versions import add_version, run_from
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F32, I32
from toolchain.ir.values import Constant, Value, float_const, i32
from toolchain.support import floats

_MOST_RUNS = 16


def run(function: Function) -> bool:
    if not (function.machine.features.hard_float and function.machine.features.barrel_shift):
        return False
    runs = []
    for block, innermost in reachable_flow(function).loops.innermost.items():
        loop = innermost.outermost
        if insts := _run_in(block, loop.blocks):
            runs.append((insts, loop))
    del runs[_MOST_RUNS:]
    if runs:
        parents = flow_with_preheaders(function).dominators.parent
        insides = {loop: set(loop.blocks) for _, loop in runs}  # which grow by the blocks that are made
        anchors = [parents[loop.header].terminator for _, loop in runs]
        for (insts, loop), anchor in zip(runs, anchors, strict=True):
            block_count, inside = len(function.blocks), insides[loop]
            if any(_divisor(inst, inside) for inst in insts):  # an earlier run may have hidden a conversion
                _Versions(insts, inside, Builder.before(anchor)).make(function)
            inside.update(function.blocks[block_count:])
    return bool(runs)


def _divisor(inst: Inst, inside: Container[Block]) -> Value | None:
    """The integer that this divides by, if it is the same all through the loop."""
    divisor = inst.args[-1] if inst.args else None
    if inst.op is ops.FDIV and inst.type is F32 and isinstance(divisor, Inst) and divisor.op in TO_FLOAT:
        divisor = divisor.args[0]
    elif inst.op is not ops.SDIV and inst.op is not ops.UDIV:
        return None
    assert divisor
    is_fixed = divisor.block not in inside if isinstance(divisor, Inst) else not isinstance(divisor, Constant)
    return divisor if is_fixed and divisor.type is I32 else None


def _divides(inst: Inst, inside: Container[Block]) -> bool:
    """A division by a constant comes along, so that `reciprocal` can check the whole run at once."""
    return bool(_divisor(inst, inside) or with_constant(inst, ops.SDIV))


def _run_in(block: Block, inside: Container[Block]) -> list[Inst]:
    """From the block's first such division to the last one, or remainder, that is near it."""
    first = next((inst for inst in block.insts if _divisor(inst, inside)), None)
    insts = run_from(first) if first else []
    while insts and not (_divides(insts[-1], inside) or remainder_of(insts[-1]) in insts):
        insts.pop()
    return insts


class _Versions:
    def __init__(self, insts: list[Inst], inside: Container[Block], ahead: Builder) -> None:
        self._insts = insts
        self._ahead = ahead  # before the loop
        self._divisors = {inst: divisor for inst in insts if (divisor := _divisor(inst, inside))}
        # The branch that chooses can also see to it that one dividend is not negative.
        is_signed = insts[0].op is ops.SDIV
        converts = insts[0].op is ops.UDIV and any(inst.op is ops.UITOFP for inst in insts)
        self._natural = insts[0].args[0] if is_signed or converts else None

    def make(self, function: Function) -> None:
        add_version(function, self._insts, self._choice, self._quickly)

    def _choice(self, build: Builder) -> Value:
        ahead = self._ahead
        faults = []
        for divisor in dict.fromkeys(self._divisors.values()):
            below = ahead.binary(ops.ADD, divisor, i32(-1))
            is_not_positive = ahead.binary(ops.LSHR, ahead.binary(ops.OR, divisor, below), i32(31))
            faults += [ahead.binary(ops.AND, divisor, below), is_not_positive]
        all_are = ahead.compare(ops.EQ, reduce(lambda a, b: ahead.binary(ops.OR, a, b), faults), i32(0))
        if self._natural is None:
            return all_are
        return build.compare(ops.SLT, ahead.select(all_are, i32(-1), i32(2**31 - 1)), self._natural)

    def _quickly(self, build: Builder, inst: Inst, args: list[Value]) -> Value | None:
        ahead = self._ahead
        if (division := remainder_of(inst)) in self._divisors and division and self._is_natural(division):
            return build.binary(ops.AND, args[0], ahead.binary(ops.ADD, division.args[1], i32(-1)))
        if inst.op is ops.UITOFP and self._is_part_of_natural(inst.args[0]):
            return build.cast(ops.SITOFP, args[0], inst.type)
        if inst not in self._divisors:
            return None
        divisor, dividend = self._divisors[inst], args[0]
        as_float = ahead.cast(ops.SITOFP, divisor, F32)
        if inst.op is ops.FDIV:
            return build.binary(ops.FMUL, dividend, ahead.binary(ops.FDIV, float_const(F32, 1.0), as_float))
        exponent = ahead.binary(
            ops.LSHR, ahead.cast(ops.BITCAST, as_float, I32), i32(floats.FRACTION_BITS[32])
        )
        count = ahead.binary(ops.ADD, exponent, i32(-floats.EXPONENT_BIAS[32]))
        if self._is_natural(inst):
            return build.binary(ops.LSHR, dividend, count)
        bias = build.binary(
            ops.AND, build.binary(ops.ASHR, dividend, i32(31)), ahead.binary(ops.ADD, divisor, i32(-1))
        )
        return build.binary(ops.ASHR, build.binary(ops.ADD, dividend, bias), count)

    def _is_part_of_natural(self, value: Value) -> bool:
        """Whether it is the quotient or the remainder of the dividend that was checked."""
        division = (remainder_of(value) or value) if isinstance(value, Inst) else None
        return division in self._divisors and division is not None and division.args[0] is self._natural

    def _is_natural(self, division: Inst) -> bool:
        return division.op is ops.UDIV or division.args[0] is self._natural
