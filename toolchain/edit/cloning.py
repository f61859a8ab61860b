"""Copying blocks, and mending SSA form once a value has several definitions."""

from collections.abc import Collection, Iterable, Mapping

from toolchain.analysis.evaluation import evaluate
from toolchain.analysis.flow import flow_of
from toolchain.edit.ssa import SsaVariable
from toolchain.ir import ops
from toolchain.ir.cfg import remove_unreachable, reverse_postorder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import VOID, TupleType
from toolchain.ir.values import Constant, Value

ValueMap = dict[Value, Value]


def copy_instructions(
    insts: Iterable[Inst], into: Block, anchor: Inst | None, values: ValueMap, may_fold: bool = True
) -> None:
    """Copy instructions that are neither phis nor terminators, folding those that become constant."""
    for inst in insts:
        args = [values.get(arg, arg) for arg in inst.args]
        folded = evaluate(inst, args) if may_fold else None
        values[inst] = folded or into.insert(
            Inst(inst.op, inst.type, args, inst.attr, (), inst.position), anchor
        )


def copy_blocks(
    function: Function, region: Collection[Block], values: ValueMap, may_fold: bool = True
) -> dict[Block, Block]:
    """Copy blocks that are listed after their dominators. An instruction already in `values` is left out.

    Edges among the blocks lead to the copies, and so do their phi inputs. Those from outside are left out.
    """
    copies = {block: function.add_block() for block in region}
    phis = []
    for block, copy in copies.items():
        *insts, terminator = block.insts
        count = 0
        for phi in block.phis:
            count += 1
            if phi not in values:
                values[phi] = twin = copy.insert(Inst(ops.PHI, phi.type, position=phi.position))
                phis.append((phi, twin))
        copy_instructions(
            (inst for inst in insts[count:] if inst not in values), copy, None, values, may_fold
        )
        _copy_terminator(terminator, copy, copies, values)
    for phi, twin in phis:
        for pred, arg in zip(phi.blocks, phi.args, strict=True):
            if pred in copies:
                twin.add_incoming(copies[pred], values.get(arg, arg))
    if marked := [(block, copy.terminator) for block, copy in copies.items() if block.marks]:
        from toolchain.edit.marks import copy_marks

        copy_marks(marked, values)
    return copies


def copy_function(function: Function, name: str) -> Function:
    """An internal one, which is in no module yet."""
    copy = Function(name, function.signature, "internal")
    copy.attributes, copy.position = function.attributes - {"used"}, function.position
    copy.args = [arg.part(arg.type, 0) for arg in function.args]
    copy_blocks(copy, reverse_postorder(function), dict(zip(function.args, copy.args, strict=True)))
    return copy


def _copy_terminator(inst: Inst, into: Block, copies: Mapping[Block, Block], values: ValueMap) -> None:
    args = [values.get(arg, arg) for arg in inst.args]
    targets = [copies.get(target, target) for target in inst.blocks]
    into.insert(Inst(inst.op, inst.type, args, inst.attr, targets, inst.position))
    for target in dict.fromkeys(inst.blocks):
        if target not in copies:
            for phi in target.phis:
                arg = phi.incoming(inst.block)
                phi.add_incoming(into, values.get(arg, arg))


def can_copy(region: Collection[Block]) -> bool:
    """Several results of one instruction cannot meet in a phi, so they must not outlive the region."""
    return not any(
        user.block not in region
        for block in region
        for inst in block.insts
        if isinstance(inst.type, TupleType)
        for user in inst.users
    )


class Duplicator:
    """Copies regions of one function. `finish` then sends each later use to the copy that reaches it.

    That needs the new dominator tree, so it is done once for all the copies. No block may be in two regions.
    """

    def __init__(self, function: Function, may_fold: bool = True) -> None:
        self.function = function
        self._may_fold = may_fold  # which can make constant expressions, and legal code has none
        self._definitions: dict[Inst, dict[Block, Value]] = {}
        self._region_of: dict[Block, Collection[Block]] = {}
        self._copies: list[tuple[dict[Block, Block], ValueMap]] = []

    def copy(self, region: Collection[Block], values: ValueMap) -> dict[Block, Block]:
        """As `copy_blocks`."""
        copies = copy_blocks(self.function, region, values, self._may_fold)
        self._copies.append((copies, values))
        for block, copy in copies.items():
            self._region_of[block] = region
            for inst in block.insts:
                if inst.users:
                    self._definitions.setdefault(inst, {block: inst})[copy] = values[inst]
        return copies

    def copy_for(self, region: Collection[Block], preds: Collection[Block]) -> dict[Block, Block]:
        """Copy a region, and send these predecessors of its first block to the copy instead.

        Every edge back to that first block, from the copy too, leads to the original.
        """
        head = next(iter(region))
        values: ValueMap = {}
        entry = self.function.add_block()
        for phi in head.phis:
            args = [phi.incoming(pred) for pred in preds]
            # A phi holds even a single input, which may itself be a value that `finish` must redirect.
            is_known = isinstance(args[0], Constant) and args.count(args[0]) == len(args)
            values[phi] = args[0] if is_known else entry.insert(Inst(ops.PHI, phi.type, args, None, preds))
        copies = self.copy(region, values)
        for latch in [pred for pred in head.preds if pred in copies]:
            copies[latch].terminator.replace_target(copies[head], head)
            for phi in head.phis:
                arg = phi.incoming(latch)
                phi.add_incoming(copies[latch], values.get(arg, arg))
        for pred in preds:
            head.remove_incoming(pred)
            pred.terminator.replace_target(head, entry)
        entry.insert(Inst(ops.JUMP, VOID, blocks=(copies[head],), position=head.terminator.position))
        return copies

    def finish(self) -> bool:
        """True if anything was copied."""
        if not self._region_of:
            return False
        flow = flow_of(self.function)
        reachable = flow.dominators.number
        variables = {}
        for inst, definitions in self._definitions.items():
            uses = self._outside_uses(inst, reachable)
            if uses:
                live = {block: value for block, value in definitions.items() if block in reachable}
                variables[inst] = variable = SsaVariable(flow, inst.type, live)
                for user, index, block in uses:
                    is_phi = user.op is ops.PHI
                    user.set_arg(index, variable.at_exit(block) if is_phi else variable.at_entry(block))
        if self.function.is_marked:
            from toolchain.edit.marks import redirect_marks

            redirect_marks(flow, self._region_of, self._copies, variables)
        remove_unreachable(self.function)
        return True

    def _outside_uses(self, inst: Inst, reachable: Collection[Block]) -> list[tuple[Inst, int, Block]]:
        region = self._region_of[inst.block]
        uses = []
        for user in inst.users:
            if user.op is ops.PHI or user.block not in region:
                for index, arg in enumerate(user.args):
                    block = user.blocks[index] if user.op is ops.PHI else user.block
                    if arg is inst and block not in region and block in reachable:
                        uses.append((user, index, block))
        return uses
