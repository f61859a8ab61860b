"""Sparse conditional constant propagation, after Wegman and Zadeck.

It assumes that a value is constant and a block unreachable until shown otherwise, so it sees through loops
and chains of branches in one go.
"""

from toolchain.analysis.evaluation import evaluate_with, target_for
from toolchain.edit.rewiring import make_jump
from toolchain.ir import ops
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const, Constant, Undef, Value


def run(function: Function) -> bool:
    solver = _Solver(function)
    changed = False
    for inst, value in solver.values.items():
        if value is not inst and isinstance(inst, Inst):
            inst.replace_with(value)
            changed = True
    for block in function.blocks:
        terminator = block.terminator
        if len(terminator.blocks) > 1 and block in solver.reached and isinstance(terminator.args[0], Const):
            make_jump(block, target_for(terminator, terminator.args[0]))
            changed = True
    if changed:
        remove_unreachable(function)
    return changed


class _Solver:
    """`values` maps an instruction to its constant, or to itself once it is known to vary."""

    def __init__(self, function: Function) -> None:
        self.values: dict[Value, Value] = {}
        self.reached: dict[Block, set[Block]] = {function.entry: set()}  # and from which predecessors
        self._work: list[Inst] = function.entry.insts[::-1]
        values, work = self.values, self._work
        while work:
            inst = work.pop()
            if inst.op is ops.PHI:
                self._visit_phi(inst)
            elif inst.blocks:
                self._visit_terminator(inst)
            elif inst.users and values.get(inst) is not inst:
                self._visit(inst)

    def _visit(self, inst: Inst) -> None:
        values = self.values
        first = inst.args[0] if inst.args else inst
        if values.get(first, first).users is None:
            self._lower(inst, evaluate_with(inst, values) or inst)
        else:
            self._lower(inst, inst)

    def _visit_phi(self, phi: Inst) -> None:
        values, edges = self.values, self.reached[phi.block]
        for pred, arg in zip(phi.blocks, phi.args, strict=True):
            if values.get(phi) is phi:
                break
            if pred in edges:
                self._meet(phi, arg)

    def _meet(self, phi: Inst, arg: Value) -> None:
        value = self.values.get(arg, arg)
        self._lower(phi, value if isinstance(value, Constant) and not isinstance(value, Undef) else phi)

    def _lower(self, inst: Inst, value: Value) -> None:
        old = self.values.get(inst)
        if old is None:
            self.values[inst] = value  # its users come later, and have yet to be visited
        elif old is not value and old is not inst:
            self.values[inst] = inst
            self._work += (user for user in inst.users if user in self.values)

    def _visit_terminator(self, terminator: Inst) -> None:
        block, targets = terminator.block, terminator.blocks
        self.values[terminator] = terminator
        if terminator.args and isinstance(
            value := self.values.get(terminator.args[0], terminator.args[0]), Const
        ):
            targets = [target_for(terminator, value)]
        for target in targets:
            edges = self.reached.get(target)
            if edges is None:
                self.reached[target] = {block}
                self._work += target.insts[::-1]
            elif block not in edges:
                edges.add(block)
                for phi in target.phis:
                    if self.values.get(phi, phi) is not phi:
                        self._meet(phi, phi.incoming(block))
