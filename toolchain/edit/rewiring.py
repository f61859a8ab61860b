"""Small edits that several passes make: erasing what is unused, and changing edges."""

from collections.abc import Iterable, Sequence

from toolchain.analysis.flow import Flow, flow_of
from toolchain.analysis.patterns import is_removable
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value, undef


def reachable_flow(function: Function) -> Flow:
    """The flow of a function, after dropping the blocks that cannot run: they may break the rules of SSA."""
    flow = flow_of(function)
    if len(flow.dominators.order) != len(function.blocks):
        remove_unreachable(function)
        flow = flow_of(function)
    return flow


def erase_unused(values: Iterable[Value]) -> None:
    """Erase those that nothing needs, and then the operands that this leaves unused."""
    pending = list(values)
    while pending:
        value = pending.pop()
        if not value.users and isinstance(value, Inst) and value.is_placed and is_removable(value):
            pending += value.args
            value.erase()


def erase_dead_code(function: Function) -> bool:
    """Keep only what some side effect needs, so that unused cycles of phis go too."""
    insts = function.instructions()
    pending = [inst for inst in insts if not inst.op.is_pure and not is_removable(inst)]
    needed = set(pending)
    while pending:
        for arg in pending.pop().args:
            if arg not in needed and isinstance(arg, Inst):
                needed.add(arg)
                pending.append(arg)
    if len(needed) == len(insts):
        return False
    for inst in insts:
        if inst not in needed:
            inst.erase()
    return True


def erase_with_operands(inst: Inst) -> None:
    operands = inst.args
    inst.erase()
    erase_unused(operands)


def replace_and_tidy(inst: Inst, value: Value) -> None:
    inst.replace_uses(value)
    erase_with_operands(inst)


def keep_only_edge(block: Block, target: Block) -> None:
    """End the block with a jump to this successor."""
    terminator = block.terminator
    for succ in dict.fromkeys(terminator.blocks):
        if succ is not target:
            succ.remove_incoming(block)
    terminator.erase()
    Builder(block, position=terminator.position).jump(target)


def make_jump(block: Block, target: Block) -> None:
    """`keep_only_edge`, and erase the condition if nothing else needs it."""
    operands = block.terminator.args
    keep_only_edge(block, target)
    erase_unused(operands)


def funnel(function: Function, preds: Sequence[Block], target: Block) -> Block:
    """A new block through which these predecessors now reach `target`."""
    middle = function.add_block()
    build = Builder(middle, position=preds[0].terminator.position)
    chosen = set(preds)
    for phi in target.phis:
        incoming = list(zip(phi.blocks, phi.args, strict=True))
        moved = [pair for pair in incoming if pair[0] in chosen]
        kept = [pair for pair in incoming if pair[0] not in chosen]
        same = all(value is moved[0][1] for _, value in moved)
        kept.append((middle, moved[0][1] if same else build.phi(phi.type, moved)))
        phi.blocks = [block for block, _ in kept]
        phi.set_args(value for _, value in kept)
    for pred in preds:
        pred.terminator.replace_target(target, middle)
    build.jump(target)
    return middle


def flow_with_preheaders(function: Function) -> Flow:
    """Give each loop a single way in, from a block that goes nowhere else."""
    flow = reachable_flow(function)
    number, added = flow.dominators.number, False
    for loop in flow.loops.inner_first:
        header = loop.header
        entries = [pred for pred in header.preds if number[pred] < number[header]]
        if len(entries) > 1 or entries[0].terminator.op is not ops.JUMP:
            funnel(function, entries, header)
            added = True
    return flow_of(function) if added else flow


def absorb_successor(block: Block) -> bool:
    """Merge in the block that it jumps to, if nothing else does. That is left empty."""
    jump = block.terminator
    if jump.op is not ops.JUMP:
        return False
    succ = jump.blocks[0]
    if len(succ.preds) > 1 or succ is block:
        return False
    jump.erase()
    for phi in succ.phis:
        phi.replace_with(undef(phi.type) if phi.args[0] is phi else phi.args[0])
    block.take_rest(succ.first_non_phi)
    for following in dict.fromkeys(block.succs):
        following.rename_incoming(succ, block)
    return True
