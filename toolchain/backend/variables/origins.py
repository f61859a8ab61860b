"""Under -g, lets each machine instruction be traced to an IR instruction, and so to its mark.

Each IR instruction gets a position object of its own, which later passes hand on like any other.
"""

from toolchain.analysis.flow import flow_of
from toolchain.backend.mir.code import MFunction
from toolchain.backend.mir.notes import Origin, Tracking
from toolchain.edit.marks import settle
from toolchain.ir.code import Block
from toolchain.ir.marks import ANY_MEMORY, Mark, is_within
from toolchain.support.source import Position


def run(code: MFunction) -> bool:
    settle(code.source)
    dominators = flow_of(code.source).dominators
    code.tracking = tracking = Tracking(dominators.order)
    last_marks: dict[Block | None, Mark | None] = {None: None}
    for block in dominators.order:
        last_marks[block] = _stamp(block, last_marks[dominators.parent.get(block)], tracking.origins)
    return False


def _stamp(block: Block, inherited: Mark | None, origins: dict[int, Origin]) -> Mark | None:
    """Returns its last mark. A block that a pass has made goes on with its dominator's."""
    mark = inherited and Mark("within", inherited.position, inherited.values, (ANY_MEMORY,))
    marks = block.marks or {}
    ends = iter([*(number for number, inst in enumerate(block.insts) if inst in marks), len(block.insts)])
    span = range(next(ends))
    lines: tuple[Mark, ...] = ()
    for number, inst in enumerate(block.insts):
        if inst in marks:
            mark, span = marks[inst][-1], range(number, next(ends))
            for each in marks[inst]:
                lines = _lines_at(each, lines)
        if inst.position:
            inst.position = position = Position(*inst.position)
            origins[id(position)] = Origin(inst, position, number, mark, lines, span)
    return mark


def _lines_at(mark: Mark, lines: tuple[Mark, ...]) -> tuple[Mark, ...]:
    lines = tuple(each for each in lines if is_within(mark.position, each.position))
    if mark.kind == "within":
        return lines
    return (*(each for each in lines if len(each.position.inlined) < len(mark.position.inlined)), mark)
