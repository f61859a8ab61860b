"""Places the marks of -g in a function, and finds the one that an instruction belongs to."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.dominance import Dominators
from toolchain.ir.marks import Kind, Mark, Term, VariableKey, is_same_line, is_within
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
    """Mark each run of instructions from one line."""
    dominators = Dominators(function)
    marked: defaultdict[Position, list[Block]] = defaultdict(list)  # by line
    for block in dominators.order:
        for inst, position, is_new in _runs(function, block):
            earlier = marked[position._replace(column=0)]
            if is_new and earlier and inst.op is ops.JUMP:
                continue  # it only joins two ways, and has the position of what was generated before it
            is_repeated = any(dominators.dominates(each, block) for each in reversed(earlier))
            kind: Kind = "within" if not is_new else "again" if is_repeated else "line"
            block.add_marks(inst, [Mark(kind, position, values_before(inst))])
            if not is_repeated:
                earlier.append(block)


def _runs(function: Function, block: Block) -> Iterator[tuple[Inst, Position, bool]]:
    """The first instruction of each, and whether it comes after another line.

    A call ends a run, and starts one if it could see a store of the run before.
    """
    before = [pred.terminator.position for pred in block.preds]
    is_open = has_stored = False
    for inst in block.insts:
        position = inst.position
        if inst.op is ops.PHI or not position or position == function.position:
            continue
        is_new = not all(each and each != function.position and is_within(each, position) for each in before)
        if is_new or not is_open or (has_stored and inst.op is ops.CALL):
            yield inst, position, is_new
            has_stored = False
        before = [position]
        is_open, has_stored = inst.op is not ops.CALL, has_stored or inst.op.effect == "writes"
