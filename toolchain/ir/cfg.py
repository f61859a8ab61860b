"""Walking and editing a function's control-flow graph."""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import undef
from toolchain.support.graphs import postorder


def reverse_postorder(function: Function) -> list[Block]:
    """The reachable blocks, each before its successors but for back edges, and a first target first."""
    return postorder([function.entry], lambda block: reversed(block.succs))[::-1]


def remove_unreachable(function: Function) -> bool:
    """Delete the blocks that cannot run, and leave the rest in reverse postorder. True if any went."""
    order = reverse_postorder(function)
    changed = len(order) != len(function.blocks)
    if changed:
        reachable = set(order)
        for block in function.blocks:
            if block not in reachable:
                _empty(block)
    function.blocks = order
    return changed


def _empty(block: Block) -> None:
    if block.is_terminated:
        for succ in dict.fromkeys(block.succs):
            succ.remove_incoming(block)
    for inst in block.insts:
        inst.replace_with(undef(inst.type))


def split_before(function: Function, inst: Inst, takes_marks: bool = False) -> Block:
    """Move `inst` and all after it to a new block. The old block is left without a terminator."""
    head, tail = inst.block, function.add_block()
    if not takes_marks:  # what goes in its place is the start of its line
        head.move_marks(inst, None)
    tail.take_rest(inst)
    for succ in dict.fromkeys(tail.succs):
        succ.rename_incoming(head, tail)
    return tail


def split_edge(function: Function, source: Block, target: Block) -> Block:
    """Put a new block on the edges from `source` to `target`."""
    middle = function.add_block()
    source.terminator.replace_target(target, middle)
    Builder(middle, position=source.terminator.position).jump(target)
    target.rename_incoming(source, middle)
    return middle


def forget_history(function: Function) -> None:
    """Order uses and predecessors by the text alone, so that a function behaves alike once read back."""
    function.flow = None
    insts = function.instructions()
    for value in (*function.args, *insts):
        value.users = {}
    for block in function.blocks:
        block.preds = {}
    for inst in insts:
        for arg in inst.args:
            users = arg.users
            if users is not None:
                users[inst] = users.get(inst, 0) + 1
        if inst.blocks and inst.op is not ops.PHI:
            inst.block.count_edges(inst.blocks, 1)
