"""Places the marks of -g in a function, and finds the one that an instruction belongs to."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.dominance import Dominators
from toolchain.ir.marks import Mark, Term, VariableKey, frames_in_common, is_same_line
from toolchain.ir.module import Function
from toolchain.support.source import Position


def marks_in(block: Block) -> Iterator[Mark]:
    for marks in (block.marks or {}).values():
        yield from marks


def mark_before(inst: Inst) -> Mark | None:
    """The one that it belongs to."""
    marks, anchor = inst.block.marks or {}, inst
    while marks and anchor not in marks and anchor.prev:
        anchor = anchor.prev
    mark = marks[anchor][-1] if anchor in marks else None
    return mark if mark and inst.position and is_same_line(inst.position, mark.position) else None


def place_marks(function: Function, values_before: Callable[[Inst], Mapping[VariableKey, Term]]) -> None:
    """Mark each run of instructions from one line. In an inlined call, it may start a caller's too."""
    dominators = Dominators(function)
    marked: defaultdict[Position, list[Block]] = defaultdict(list)  # by line
    for block in dominators.order:
        for inst, position, unchanged in _runs(function, block):
            values = values_before(inst)
            if unchanged > len(position.inlined):
                block.add_marks(inst, [Mark("within", position, values)])
            for depth in range(unchanged, len(position.inlined) + 1):
                start = position.at_depth(depth)
                earlier = marked[start._replace(column=0)]
                if earlier and inst.op is ops.JUMP:
                    break  # it only joins two ways, and has the position of what was generated before it
                is_repeated = any(dominators.dominates(each, block) for each in reversed(earlier))
                block.add_marks(inst, [Mark("again" if is_repeated else "line", start, values)])
                if not is_repeated:
                    earlier.append(block)


def _runs(function: Function, block: Block) -> Iterator[tuple[Inst, Position, int]]:
    """The first instruction of each, and how many nested functions are still at the line that they were at.

    A call ends a run, and starts one if it could see a store of the run before.
    """
    before = [pred.terminator.position for pred in block.preds]
    is_open = has_stored = False
    for inst in block.insts:
        position = inst.position
        if inst.op is ops.PHI or not position or position == function.position:
            continue
        goes_on = is_open and before[0] and is_same_line(before[0], position)
        if not goes_on or (has_stored and inst.op is ops.CALL):
            common = (
                frames_in_common(at, position) if at and at != function.position else 0 for at in before
            )
            yield inst, position, min(common, default=0)
            has_stored = False
        before = [position]
        is_open, has_stored = inst.op is not ops.CALL, has_stored or inst.op.effect == "writes"
