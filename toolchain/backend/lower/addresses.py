"""Adds up before a loop the invariant terms of an address, so that an indexed load or store does the rest."""

from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import made_by, with_constant
from toolchain.edit.rewiring import erase_unused, flow_with_preheaders, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst, Local
from toolchain.ir.module import Function
from toolchain.ir.types import PTR
from toolchain.ir.values import Value

_MOST_TERMS = 4
_REGISTERS_PER_SUM = 10  # so a loop's sums take a tenth of the machine's at most

Terms = tuple[Value, ...]  # a pointer, and then integers
Plan = dict[Inst, tuple[Value, Terms]]  # for each access, the one term that varies and the others


def run(function: Function) -> bool:
    if function.module.options.opt_level == "0":
        return False
    plans = {loop.header: _plan(loop, function) for loop in reachable_flow(function).loops.inner_first}
    if not any(plans.values()):
        return False
    parents = flow_with_preheaders(function).dominators.parent
    replaced: list[Value] = []
    for header, plan in plans.items():
        sums: dict[Terms, Value] = {}
        for access, (varying, fixed) in plan.items():
            if fixed not in sums:
                sums[fixed] = _sum(Builder.before(parents[header].terminator), fixed)
            terms = (varying, sums[fixed]) if varying.type is PTR else (sums[fixed], varying)
            replaced.append(access.args[0])
            access.set_arg(0, _sum(Builder.before(access), terms))
    erase_unused(replaced)
    return True


def _plan(loop: Loop, function: Function) -> Plan:
    groups: dict[Inst, Plan] = {}  # by the sum that would no longer be needed
    for block in loop.own_blocks:
        for inst in block.insts:
            if inst.op in (ops.LOAD, ops.STORE) and inst.args[0].type is PTR:
                terms, innermost = _terms(inst.args[0], loop)
                varying = [term for term in terms if _is_in(term, loop)]
                fixed = tuple(term for term in terms if term not in varying)
                # Numbers and symbols alone already add up to an immediate.
                if innermost and len(varying) == 1 and any(isinstance(term, Local) for term in fixed):
                    groups.setdefault(innermost, {})[inst] = varying[0], fixed

    plan: Plan = {}
    sums: set[Terms] = set()
    for innermost, group in groups.items():
        more = sums | {fixed for _, fixed in group.values()}
        is_affordable = len(more) * _REGISTERS_PER_SUM <= function.machine.features.registers
        gains = len(more) - len(sums) <= _MOST_TERMS and any(len(fixed) > 1 for _, fixed in group.values())
        if gains and is_affordable and _serves_only(innermost, group):
            plan |= group
            sums = more
    return plan


def _terms(address: Value, loop: Loop) -> tuple[Terms, Inst | None]:
    """Also the first addition in the loop that makes the address."""
    offsets: list[Value] = []
    innermost = None
    while (
        (addition := made_by(address, ops.PTRADD)) and _is_in(addition, loop) and len(offsets) < _MOST_TERMS
    ):
        if any(user.op is ops.PHI for user in addition.users):
            break
        innermost, (address, offset) = addition, addition.args
        parts = with_constant(offset, ops.ADD) if _is_in(offset, loop) else None
        offsets[:0] = parts or (offset,)
    return (address, *offsets), innermost


def _serves_only(addition: Inst, accesses: Plan, depth: int = 0) -> bool:
    """Whether it is used only as an address of these, directly or through more additions."""
    for user in addition.users:
        if user in accesses and addition not in user.args[1:]:
            continue
        if user.op is not ops.PTRADD or depth == _MOST_TERMS or not _serves_only(user, accesses, depth + 1):
            return False
    return True


def _is_in(value: Value, loop: Loop) -> bool:
    return isinstance(value, Inst) and value.block in loop


def _sum(build: Builder, terms: Terms) -> Value:
    total = terms[0]
    for term in terms[1:]:
        total = build.emit(ops.PTRADD if total.type is PTR else ops.ADD, total.type, (total, term))
    return total
