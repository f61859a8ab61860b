"""Cuts a set of instructions into the blocks of a region, and decides which of them need a label."""

from collections import Counter
from collections.abc import Collection

from toolchain.sim.formulas import BRANCHES
from toolchain.sim.op import CALLS, Op
from toolchain.sim.program import Program
from toolchain.target.registers import STACK_POINTER

# A block with one way in is written inside its predecessor's `if`, and Python limits indentation.
_MAX_NESTING = 30


class Block:
    __slots__ = ("body", "branch", "has_label", "slot", "start", "successors")

    def __init__(self, start: int) -> None:
        self.start = start
        self.body: list[Op] = []
        self.branch: Op | None = None
        self.slot: Op | None = None
        self.successors: list[int] = []  # in the region or not
        self.has_label = False

    @property
    def ops(self) -> list[Op]:
        return [*self.body, *(op for op in (self.branch, self.slot) if op)]


def is_computed(branch: Op) -> bool:
    return "l" not in branch.row.operands


def is_jump_without_slot(branch: Op) -> bool:
    """Our compiler's idiom: the stack pointer is never zero."""
    return branch.name == "BNZ" and branch.a == STACK_POINTER and not branch.has_fallen_through


def continuation(op: Op) -> int:
    return op.pc + 2 if op.has_delay_slot else op.pc + 1


def successors(op: Op) -> list[int]:
    """A computed branch is taken to go only where it has gone before. The way past a condition is last."""
    if not op.is_branch:
        return [op.pc + 1]
    targets = op.targets if is_computed(op) else op.operands("l")
    is_conditional = BRANCHES[op.name].condition and not is_jump_without_slot(op)
    return [*targets, continuation(op)] if is_conditional else list(targets)


def can_translate(program: Program, pc: int) -> bool:
    # Instruction 0 clears r0, and a region that writes r0 cannot take it as a constant.
    if not 0 < pc < program.size or not (op := program[pc]).translatable:
        return False
    if op.is_branch and not is_computed(op) and not 0 < op.operands("l")[0] < program.size:
        return False
    if op.name == "brald" and op.a == op.b:
        return False
    return not op.has_delay_slot or (program[pc + 1].translatable and not program[pc + 1].is_branch)


def build(program: Program, members: Collection[int]) -> dict[int, Block]:
    """The blocks by address, in that order. A delay slot comes with its branch, member or not."""
    ops = [program[pc] for pc in sorted(members)]
    leaders = {pc for op in ops if op.is_branch for pc in successors(op)}
    leaders.update(continuation(op) for op in ops if op.is_branch)
    slots = {op.pc + 1 for op in ops if op.has_delay_slot}
    blocks: dict[int, Block] = {}
    block: Block | None = None
    for op in ops:
        if op.pc in slots and op.pc not in leaders:
            continue
        if block is None or block.branch or op.pc in leaders or block.successors != [op.pc]:
            block = blocks[op.pc] = Block(op.pc)
        if op.is_branch:
            block.branch, block.slot = op, program[op.pc + 1] if op.has_delay_slot else None
        else:
            block.body.append(op)
        block.successors = successors(op)
    _place_labels(blocks)
    return blocks


def _place_labels(blocks: dict[int, Block]) -> None:
    ways_in = Counter(pc for block in blocks.values() for pc in block.successors)
    for block in blocks.values():
        branch = block.branch
        is_far = branch is not None and (is_computed(branch) or branch.name in CALLS)
        block.has_label |= ways_in[block.start] != 1
        for pc in block.successors:
            if pc in blocks and (is_far or pc <= block.start):
                blocks[pc].has_label = True
    nesting: dict[int, int] = {}
    for block in blocks.values():
        block.has_label |= nesting.get(block.start, 0) > _MAX_NESTING
        depth = 0 if block.has_label else nesting[block.start]
        nesting.update((pc, depth + 1) for pc in block.successors)
