"""Gives a loop's divisions by run-time constants a second version, for when those are powers of two.

The sizes of images, textures and tables usually are. Then an integer division is a shift, and a float
division is exactly a product. One branch chooses the version for a whole run of divisions.
"""

from collections.abc import Container
from functools import reduce

from toolchain.analysis.loops import Loop
from toolchain.edit.rewiring import erase_unused, flow_with_preheaders, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F32, I32
from toolchain.ir.values import Constant, Value, float_const, i32
from toolchain.support import floats

_LONGEST_RUN = 32
_MOST_RUNS = 16


def run(function: Function) -> bool:
    if not (function.machine.features.hard_float and function.machine.features.barrel_shift):
        return False
    runs = []
    for block, innermost in reachable_flow(function).loops.innermost.items():
        loop = _outermost(innermost)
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


def _outermost(loop: Loop) -> Loop:
    while loop.parent:
        loop = loop.parent
    return loop


def _divisor(inst: Inst, inside: Container[Block]) -> Value | None:
    """The integer that this divides by, if it is the same all through the loop."""
    divisor = inst.args[-1] if inst.args else None
    if inst.op is ops.FDIV and inst.type is F32 and isinstance(divisor, Inst) and divisor.op is ops.SITOFP:
        divisor = divisor.args[0]
    elif inst.op is not ops.SDIV and inst.op is not ops.UDIV:
        return None
    assert divisor
    is_fixed = divisor.block not in inside if isinstance(divisor, Inst) else not isinstance(divisor, Constant)
    return divisor if is_fixed and divisor.type is I32 else None


def _remainder_of(inst: Inst) -> Inst | None:
    """The division, if this is `x - x / y * y`."""
    match inst:
        case Inst(op=ops.SUB, args=[x, Inst(op=ops.MUL, args=[a, b])]):
            for quotient, y in ((a, b), (b, a)):
                if (
                    isinstance(quotient, Inst)
                    and quotient.op in (ops.SDIV, ops.UDIV)
                    and quotient.args == [x, y]
                ):
                    return quotient
    return None


def _run_in(block: Block, inside: Container[Block]) -> list[Inst]:
    """From the block's first such division to the last one, or remainder, that is near it."""
    insts: list[Inst] = []
    length = 0
    for inst in block.insts:
        if _divisor(inst, inside) or (insts and _remainder_of(inst) in insts):
            length = len(insts) + 1
        if length:
            if (
                len(insts) == _LONGEST_RUN
                or inst.op.effect in ("opaque", "terminator")
                or inst.op is ops.ADDC
            ):
                break
            insts.append(inst)
    return insts[:length]


class _Versions:
    def __init__(self, insts: list[Inst], inside: Container[Block], ahead: Builder) -> None:
        self._insts = insts
        self._ahead = ahead  # before the loop
        self._divisors = {inst: divisor for inst in insts if (divisor := _divisor(inst, inside))}
        # The branch that chooses can also see to it that one dividend is not negative.
        self._natural = insts[0].args[0] if insts[0].op is ops.SDIV else None

    def make(self, function: Function) -> None:
        head, last = self._insts[0].block, self._insts[-1]
        assert last.next
        tail, usual, quick = (
            split_before(function, last.next),
            split_before(function, self._insts[0]),
            function.add_block(),
        )
        build = Builder(head, position=last.position)
        build.branch(self._choice(build), quick, usual, likely=True)
        Builder(usual, position=last.position).jump(tail)
        build.block = quick
        copies: dict[Value, Value] = {}
        for inst in self._insts:
            build.position = inst.position
            copies[inst] = self._quickly(build, inst, copies)
        build.jump(tail)
        for inst in self._insts:
            if later := [user for user in inst.users if user.block is not usual]:
                phi = Builder(tail, position=inst.position).phi(
                    inst.type, [(quick, copies[inst]), (usual, inst)]
                )
                for user in later:
                    user.set_args([phi if arg is inst else arg for arg in user.args])
        erase_unused(copies.values())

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

    def _quickly(self, build: Builder, inst: Inst, copies: dict[Value, Value]) -> Value:
        ahead, args = self._ahead, [copies.get(arg, arg) for arg in inst.args]
        if (division := _remainder_of(inst)) in self._divisors and division and self._is_natural(division):
            return build.binary(ops.AND, args[0], ahead.binary(ops.ADD, division.args[1], i32(-1)))
        if inst not in self._divisors:
            return build.emit(inst.op, inst.type, args, inst.attr)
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

    def _is_natural(self, division: Inst) -> bool:
        return division.op is ops.UDIV or division.args[0] is self._natural
