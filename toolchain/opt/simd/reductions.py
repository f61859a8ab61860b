"""The values that trips hand on to one another, and that each lane can keep for itself until the end."""

from typing import NamedTuple

from toolchain.analysis.counters import is_invariant
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_single_use
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.ops import Op
from toolchain.ir.types import IntType, Type
from toolchain.ir.values import Value, const, float_const

_OPERATIONS = (
    *(ops.ADD, ops.MUL, ops.AND, ops.OR, ops.XOR),
    *(ops.FADD, ops.FMUL, ops.FMIN, ops.FMAX, ops.FMINNUM, ops.FMAXNUM),
)
_SUBTRACTIONS = {ops.SUB: ops.ADD, ops.FSUB: ops.FADD}
# Each comparison that can choose a minimum or a maximum, and the strict one that chooses alike.
ORDERINGS = {
    ops.SLT: ops.SLT, ops.SLE: ops.SLT, ops.SGT: ops.SGT, ops.SGE: ops.SGT,
    ops.ULT: ops.ULT, ops.ULE: ops.ULT, ops.UGT: ops.UGT, ops.UGE: ops.UGT,
    ops.FLT: ops.FLT, ops.FLE: ops.FLT, ops.FGT: ops.FGT, ops.FGE: ops.FGT,
}  # fmt: skip


class Reduction(NamedTuple):
    """`op` joins two lanes. A comparison keeps the first if it holds: with the second, or with `flag`."""

    op: Op
    flag: Value | None = None  # what some trips set the variable to

    def identity(self, type_: Type) -> Value | None:
        """None where joining a value twice does no harm."""
        if self.op in (ops.FADD, ops.FMUL):
            return float_const(type_, -0.0 if self.op is ops.FADD else 1.0)
        return const(type_, self.op is ops.MUL) if self.op in (ops.ADD, ops.XOR, ops.MUL) else None

    def join(self, build: Builder, a: Value, b: Value) -> Value:
        if self.op in _OPERATIONS:
            return build.binary(self.op, a, b)
        return build.select(build.compare(self.op, a, self.flag or b), a, b)


def dependants(phi: Inst, loop: Loop) -> list[Inst]:
    """The phi, and all that the loop computes from it."""
    chain = [phi]
    for member in chain:
        chain += [user for user in member.users if user.block in loop and user not in chain]
    return chain


def reduction_of(chain: list[Inst], loop: Loop) -> Reduction | None:
    """If the value goes only into more of one operation, and through choices, back to its phi."""
    phi, *others = chain
    if phi.incoming(loop.latches[0]) not in chain or any(inst.block is loop.header for inst in others):
        return None
    found = {step for inst in others for step in _steps(inst, chain, loop)}
    return found.pop() if len(found) == 1 else None


def _steps(inst: Inst, chain: list[Inst], loop: Loop) -> list[Reduction | None]:
    """What one instruction does to the value: nothing, a step of a reduction, or with None anything else."""
    inside = [arg in chain for arg in inst.args]
    if inst.op in ORDERINGS:
        return [_extreme(inst) if sum(inside) == 1 else None]
    if inst.op is ops.SELECT and inside[0]:
        test = inst.args[0]
        return [] if isinstance(test, Inst) and test.op in ORDERINGS else [None]
    if inst.op is ops.PHI or inst.op is ops.SELECT:
        given = [arg for arg in inst.args[inst.op is ops.SELECT :] if arg not in chain]
        is_flag = isinstance(inst.type, IntType) and all(is_invariant(each, loop) for each in given)
        return [Reduction(ops.EQ, each) if is_flag else None for each in given]
    op = _SUBTRACTIONS.get(inst.op, inst.op)
    is_step = inside == [True, False] or (inside == [False, True] and op is inst.op)
    return [Reduction(op) if is_step and op in _OPERATIONS else None]


def _extreme(test: Inst) -> Reduction | None:
    """If all that it does is choose one of its own operands."""
    choice = next(iter(test.users), test)
    if not is_single_use(test) or choice.op is not ops.SELECT or set(choice.args[1:]) != set(test.args):
        return None
    return Reduction(ORDERINGS[test.op if choice.args[1] is test.args[0] else ops.SWAPPED[test.op]])
