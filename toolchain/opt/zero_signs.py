"""Drops the additions of 0.0 that strict arithmetic keeps, where nothing can tell -0.0 from 0.0 afterward.

A sum that starts from zero, or a ray from the origin, mostly ends in a comparison, a square or a conversion.
"""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const, Value

# If operands differ only in the signs of zeros, so do these results.
_PASSING = frozenset({
    ops.FADD, ops.FSUB, ops.FMUL, ops.FMIN, ops.FMAX, ops.FNEG, ops.FSQRT, ops.PHI, ops.SELECT,
})  # fmt: skip
_BLIND = frozenset({ops.FABS, ops.FPTOSI, ops.FPTOUI})


def run(function: Function) -> bool:
    insts = function.instructions()
    sums = [inst for inst in insts if (inst.op is ops.FADD or inst.op is ops.FSUB) and _has_zero(inst)]
    if not sums:
        return False
    telling = with_telling_signs(insts)
    needless = [inst for inst in sums if inst not in telling]
    for inst in needless:
        x, y = inst.args
        if _is_zero(y):
            inst.replace_with(x)
        else:
            inst.replace_with(y if inst.op is ops.FADD else Builder.before(inst).unary(ops.FNEG, y))
    return bool(needless)


def _is_zero(value: Value) -> bool:
    return isinstance(value, Const) and value.as_float == 0


def _has_zero(inst: Inst) -> bool:
    return any(map(_is_zero, inst.args))


def with_telling_signs(insts: list[Inst]) -> set[Value]:
    """The values for which -0.0 and 0.0 may lead to different behaviour."""
    pending: list[Value] = []
    for inst in insts:
        op = inst.op
        if op is ops.FDIV:
            pending.append(inst.args[1])
        elif op not in _PASSING and op not in _BLIND and op.shape != "float-compare":
            pending += inst.args
    telling: set[Value] = set()
    while pending:
        value = pending.pop()
        if isinstance(value, Inst) and value not in telling:
            telling.add(value)
            if (value.op in _PASSING or value.op is ops.FDIV) and not _absorbs_signs(value):
                pending += value.args
    return telling


def _absorbs_signs(inst: Inst) -> bool:
    if inst.op is ops.FADD or inst.op is ops.FSUB:
        return any(isinstance(arg, Const) and arg.as_float != 0 for arg in inst.args)
    return inst.op is ops.FMUL and inst.args[0] is inst.args[1]
