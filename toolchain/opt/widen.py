"""Carries a `char` or a `short` through a phi as a word that is already extended, if its users want it so.

It is then extended where it is made, which often costs nothing, and a narrow counter is like any other.
"""

from collections.abc import Container

from toolchain.analysis.demanded_bits import DemandedBits
from toolchain.analysis.loops import Loops
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I8, I16, I32
from toolchain.ir.values import Value

_EXTENSIONS = (ops.ZEXT, ops.SEXT)
_SIGNED = (ops.SEXT, ops.SLT, ops.SLE, ops.SGT, ops.SGE)


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    phis = [phi for block in flow.dominators.order for phi in block.phis if phi.type in (I8, I16)]
    demanded = DemandedBits(user for phi in phis for user in phi.users if user.op in _EXTENSIONS)
    wanted = {phi: op for phi in phis if (op := _wanted_extension(phi, demanded, flow.loops))}
    pending = list(wanted.items())
    widened: dict[Inst, tuple[Inst, ops.Op]] = {}
    # The phis that feed one are widened alike, or else the value would be extended between them.
    for phi, op in pending:
        if phi not in widened and not _takes_from_inner_loop(phi, wanted, flow.loops):
            widened[phi] = Builder.before(phi).phi(I32), op
            pending += [(arg, op) for arg in phi.args if isinstance(arg, Inst) and arg.op is ops.PHI]
    phis = [phi for phi in phis if phi in widened]
    for phi in phis:
        wide, op = widened[phi]
        for pred, arg in zip(phi.blocks, phi.args, strict=True):
            wide.add_incoming(pred, _extended(arg, op, pred))
    for phi in phis:
        _replace(phi, *widened[phi])
    return bool(phis)


def _wanted_extension(phi: Inst, demanded: DemandedBits, loops: Loops) -> ops.Op | None:
    """By a vote of the users that read past its width, and run about as often as it does."""
    signs = [
        user.op in _SIGNED
        for user in phi.users
        if loops.depth(user.block) >= loops.depth(phi.block) and _reads_extended(user, phi, demanded)
    ]
    if not signs:
        return None
    return ops.SEXT if 2 * sum(signs) > len(signs) else ops.ZEXT


def _takes_from_inner_loop(phi: Inst, wanted: Container[Inst], loops: Loops) -> bool:
    """Whether an input would then be extended more often than the phi runs, for its sake alone."""
    depth = loops.depth(phi.block)
    for arg in phi.args:
        if isinstance(arg, Inst) and arg.op is not ops.LOAD and loops.depth(arg.block) > depth:
            inner = [each for each in (arg, *arg.users) if loops.depth(each.block) > depth]
            if not any(each in wanted for each in inner):
                return True
    return False


def _reads_extended(user: Inst, phi: Inst, demanded: DemandedBits) -> bool:
    if user.op in _EXTENSIONS:
        return demanded.of(user) >> phi.type.bits > 0
    return user.op.shape == "int-compare" or user.op is ops.SWITCH


def _extended(value: Value, op: ops.Op, pred: Block) -> Value:
    """Next to its definition, where other users can share it."""
    anchor = pred.terminator
    if isinstance(value, Inst) and value.next:
        anchor = value.block.first_non_phi if value.op is ops.PHI else value.next
    return Builder.before(anchor).cast(op, value, I32)


def _replace(phi: Inst, wide: Inst, op: ops.Op) -> None:
    for user in list(phi.users):
        if user.op is op and user.type is I32:
            user.replace_with(wide)
    phi.replace_with(Builder.before(phi.block.first_non_phi).cast(ops.TRUNC, wide, phi.type))
