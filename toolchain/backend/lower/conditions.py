"""Splits a branch on `a & b` or `a | b` into a branch on each, so that the first can spare the second.

A taken branch costs nothing here, so the merged form, which clang prefers, is never shorter.
"""

from toolchain.analysis.patterns import is_single_use
from toolchain.edit.rewiring import erase_unused
from toolchain.edit.sinking import sink_code
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import TRUE, Value


def run(function: Function) -> bool:
    if function.module.options.opt_level == "0":
        return False
    count = len(function.blocks)
    for block in function.blocks[:count]:
        if _is_merged(block.terminator):
            places: dict[Value, int] = {inst: index for index, inst in enumerate(block.insts)}
            pending = [block.terminator]
            while pending:
                pending += filter(_is_merged, _split(function, pending.pop(), places))
    if len(function.blocks) == count:
        return False
    sink_code(function)
    return True


def _is_merged(end: Inst) -> bool:
    if end.op is not ops.BRANCH or end.blocks[0] is end.blocks[1]:
        return False
    condition, _ = _without_negations(end.args[0])
    return isinstance(condition, Inst) and condition.op in (ops.AND, ops.OR) and is_single_use(condition)


def _without_negations(condition: Value) -> tuple[Value, bool]:
    """Also says whether there was an odd number."""
    is_negated = False
    while isinstance(condition, Inst) and condition.op is ops.XOR and condition.args[1] is TRUE:
        condition, is_negated = condition.args[0], not is_negated
    return condition, is_negated


def _split(function: Function, branch: Inst, places: dict[Value, int]) -> list[Inst]:
    """Tests the terms in the order in which they are computed, as given by `places`. Returns the branches."""
    merged, is_negated = _without_negations(branch.args[0])
    assert isinstance(merged, Inst)
    terms = sorted(_terms(merged), key=lambda term: places.get(term, -1))
    if_true, if_false = branch.blocks[::-1] if is_negated else branch.blocks
    likely = None if branch.likely is None else branch.likely != is_negated
    deciding = merged.op is ops.OR  # the value with which one term settles it
    early, late = (if_true, if_false) if deciding else (if_false, if_true)

    head = branch.block
    tests: list[Block] = [head, *(function.add_block() for _ in terms[1:])]
    late.rename_incoming(head, tests[-1])
    for phi in early.phis:
        for test in tests[1:]:
            phi.add_incoming(test, phi.incoming(head))
    head.unlink(branch)
    branches = []
    for term, test, onward in zip(terms, tests, [*tests[1:], late], strict=True):
        yes, no = (early, onward) if deciding else (onward, early)
        hint = likely if likely != deciding or onward is late else None
        branches.append(Builder(test, position=branch.position).branch(term, yes, no, hint))
    operands = branch.args
    branch.set_args(())
    erase_unused(operands)
    return branches


def _terms(merged: Inst) -> list[Value]:
    terms, pending = [], merged.args[::-1]
    while pending:
        term = pending.pop()
        if isinstance(term, Inst) and term.op is merged.op and is_single_use(term):
            pending += term.args[::-1]
        else:
            terms.append(term)
    return terms
