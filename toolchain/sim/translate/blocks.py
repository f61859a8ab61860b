"""Cuts a set of instructions into blocks, and decides which of them need a label, for both translators.

Under each label hangs a tree of the blocks that have no other way in. A thread enters a tree only if its turn
has room for the longest way through, and is stepped for the rest. So a turn ends at the same instruction
whatever has been translated, and into whichever language.
"""

from collections import Counter
from collections.abc import Collection

from attrs import Factory, define

from toolchain.sim.core.meanings import Action, Branch
from toolchain.sim.core.op import Op
from toolchain.sim.core.program import Program
from toolchain.target.registers import STACK_POINTER

# A block with one way in is written inside its predecessor's `if`, and Python limits indentation.
_MAX_NESTING = 30
_END_A_TURN = (Action.END_THREAD, Action.AWAIT_BARRIER)


@define(eq=False)
class Block:
    start: int
    body: list[Op] = Factory(list)
    branch: Op | None = None
    slot: Op | None = None
    successors: list[int] = Factory(list)  # in the region or not
    has_label: bool = False
    reach: int = 0  # the most instructions that run from its start before the next label

    @property
    def ops(self) -> list[Op]:
        return [*self.body, *(op for op in (self.branch, self.slot) if op)]


def is_computed(branch: Op) -> bool:
    return branch.label is None


def meaning_of(branch: Op) -> Branch:
    assert isinstance(branch.meaning, Branch)
    return branch.meaning


def is_jump_without_slot(branch: Op) -> bool:
    """Our compiler's idiom: the stack pointer is never zero."""
    tests_stack_pointer = meaning_of(branch).condition == "a" and branch.a == STACK_POINTER
    return tests_stack_pointer and not branch.has_delay_slot and not branch.has_fallen_through


def continuation(op: Op) -> int:
    return op.pc + 2 if op.has_delay_slot else op.pc + 1


def successors(op: Op) -> list[int]:
    """A computed branch is taken to go only where it has gone before. The way past a condition is last."""
    if not op.is_branch:
        return [op.pc + 1]
    targets = op.targets if op.label is None else [op.label]
    is_conditional = op.row.flow == "branch" and not is_jump_without_slot(op)
    return [*targets, continuation(op)] if is_conditional else list(targets)


def can_translate_alone(op: Op) -> bool:
    """Whether it is as its row and its meaning say."""
    is_odd_branch = op.is_branch and (op.dest in op.reads or not isinstance(op.meaning, Branch))
    return not (op.is_flawed or is_odd_branch)


def can_translate(program: Program, pc: int) -> bool:
    # Instruction 0 clears r0, and a region that writes r0 cannot take it as a constant.
    if not 0 < pc < program.size:
        return False
    op = program[pc]
    if not can_translate_alone(op) or op.meaning in _END_A_TURN:
        return False
    if op.meaning is Action.READ_CLOCK:  # a region times its instructions after they have run
        return False
    if op.label is not None and not 0 < op.label < program.size:
        return False
    return not op.has_delay_slot or (not program[pc + 1].is_branch and can_translate(program, pc + 1))


def build(program: Program, members: Collection[int], entries: Collection[int] = ()) -> dict[int, Block]:
    """The blocks by address, in that order. A delay slot comes with its branch, member or not.

    Each of `entries` gets a label, for the ways in that the members do not show.
    """
    ops = [program[pc] for pc in sorted(members)]
    leaders = {pc for op in ops if op.is_branch for pc in successors(op)} | set(entries)
    leaders.update(continuation(op) for op in ops if op.is_branch)
    slots = {op.pc + 1 for op in ops if op.has_delay_slot}
    blocks: dict[int, Block] = {}
    block: Block | None = None
    for op in ops:
        if op.pc in slots and op.pc not in leaders:
            continue
        if block is None or block.branch or op.pc in leaders or block.successors != [op.pc]:
            block = blocks[op.pc] = Block(op.pc, has_label=op.pc in entries)
        if op.is_branch:
            block.branch = op
            block.slot = program[op.pc + 1] if op.has_delay_slot else None
        else:
            block.body.append(op)
        block.successors = successors(op)
    _place_labels(blocks)
    for block in reversed(blocks.values()):
        inner = [blocks[pc].reach for pc in block.successors if pc in blocks and not blocks[pc].has_label]
        block.reach = len(block.ops) + max(inner, default=0)
    return blocks


def _place_labels(blocks: dict[int, Block]) -> None:
    ways_in = Counter(pc for block in blocks.values() for pc in block.successors)
    for block in blocks.values():
        branch = block.branch
        is_far = branch is not None and (is_computed(branch) or branch.row.flow == "call")
        block.has_label |= ways_in[block.start] != 1
        for pc in block.successors:
            if pc in blocks and (is_far or pc <= block.start):
                blocks[pc].has_label = True
    nesting: dict[int, int] = {}
    for block in blocks.values():
        block.has_label |= nesting.get(block.start, 0) > _MAX_NESTING
        depth = 0 if block.has_label else nesting[block.start]
        nesting.update((pc, depth + 1) for pc in block.successors)
