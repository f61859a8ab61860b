"""`soft-float`: a floating-point operation that the machine lacks becomes a call, by libgcc's name for it.

First it removes what it can: constants fold, and single precision or inline code takes a call's place.
Values keep their types. `legalize-integers` later moves a double as two words.
"""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Inst
from toolchain.ir.fold import fold
from toolchain.ir.module import Function
from toolchain.ir.types import F32, I32, Type, integer
from toolchain.ir.values import Value, i32
from toolchain.legalize import conversions, float_compounds, maths, single_precision, table
from toolchain.legalize.editing import call_routine, sweep

# How a comparison routine's result is compared with zero. Each gives what makes this false for a NaN.
_VERDICTS = {
    ops.FEQ: ops.EQ, ops.FNE: ops.NE, ops.FUNO: ops.NE,
    ops.FLT: ops.SLT, ops.FLE: ops.SLE, ops.FGT: ops.SGT, ops.FGE: ops.SGE,
}  # fmt: skip


def run(function: Function) -> bool:
    remove_unreachable(function)
    _cheapen(function)
    while work := table.work_for(table.SOFT_FLOAT, function):  # an expansion makes simpler operations
        for inst, rule in work:
            inst.replace_with(_lower(function, inst, rule))
    return True


def _cheapen(function: Function) -> None:
    """At -O0 each operation stays, so that a routine of the program's own sees it."""
    options = function.module.options
    is_optimising = options.opt_level != "0"
    for inst, _ in table.work_for(table.SOFT_FLOAT, function):
        folded = fold(inst.op, inst.type, inst.args) if is_optimising else None
        if cheaper := folded or maths.simple_power(function, inst):
            inst.replace_with(cheaper)
    if is_optimising:
        single_precision.narrow(function)
    sweep(function)
    if options.inlines_routines and options.features.hard_float:
        maths.avoid_calls(function)


def _lower(function: Function, inst: Inst, rule: table.Rule) -> Value:
    build = Builder.before(inst)
    if rule.action == "library":
        return _call(function, build, inst)
    if inst.op.shape == "cast":
        return conversions.BY_ACTION[rule.action](build, inst)
    return float_compounds.expand(inst, may_be_nan=not function.module.options.fast_math)


def _call(function: Function, build: Builder, inst: Inst) -> Value:
    op, args, source = inst.op, inst.args, inst.args[0].type
    if op is ops.MATH:
        suffix = "f" if inst.type is F32 else ""
        return call_routine(function, build, inst.function_name + suffix, args, inst.type)
    if op in (ops.SITOFP, ops.UITOFP):
        whole = build.resize(args[0], _word_or_two(source), signed=op is ops.SITOFP)
        return call_routine(function, build, table.routine_for(op, inst.type, whole.type), [whole], inst.type)
    if op in (ops.FPTOSI, ops.FPTOUI):
        type_ = _word_or_two(inst.type)
        return build.resize(
            call_routine(function, build, table.routine_for(op, source, type_), args, type_), inst.type
        )
    if op in _VERDICTS:
        return build.compare(
            _VERDICTS[op], call_routine(function, build, table.routine_for(op, source), args, I32), i32(0)
        )
    return call_routine(function, build, table.routine_for(op, source), args, inst.type)


def _word_or_two(type_: Type) -> Type:
    return integer(32 if type_.bits <= 32 else 64)
