"""Reads LLVM's debug records, in either spelling: `call void @llvm.dbg.value(...)` and `#dbg_value(...)`."""

from collections.abc import Iterator
from typing import NamedTuple

from toolchain.ir.code import Block, Inst
from toolchain.ir.debugging import successor
from toolchain.ir.values import Value
from toolchain.llvm.function import Body
from toolchain.llvm.metadata import Metadata
from toolchain.llvm.operands import OperandReader
from toolchain.llvm.scanner import ReadError

_KINDS = {
    prefix + kind: kind for prefix in ("@llvm.dbg.", "#dbg_") for kind in ("declare", "value", "assign")
}


class Record(NamedTuple):
    kind: str  # `declare` gives an address for good, and `value` a value from here on
    value: Value | None
    variable: str
    expression: list[str]
    location: str


class Located(NamedTuple):
    inst: Inst
    location: str  # the last that was given


Events = dict[Block, list[Record | Located]]


def events_of(body: Body, operands: OperandReader, metadata: Metadata) -> Events:
    """The records and the instructions of each block that can run, in order."""
    function, lines, names = body
    operands.local = names.use
    events: Events = {block: [] for block in function.blocks}
    location = ""
    for (block, previous, start), following in zip(lines, [*lines[1:], None], strict=True):
        if block not in events:
            continue
        if record := _record(start, operands):
            events[block].append(record)
            continue
        own = metadata.attached("!dbg", start)
        location = own if metadata.position(own) else location
        last = following[1] if following and following[0] is block else block.last
        events[block] += [Located(inst, location) for inst in _between(block, previous, last)]
    return events


def _between(block: Block, previous: Inst | None, last: Inst | None) -> Iterator[Inst]:
    inst = previous
    while inst is not last and (inst := inst.next if inst else block.first):
        yield inst


def _record(start: int, operands: OperandReader) -> Record | None:
    scanner = operands.scanner
    words = scanner.tokens[start : scanner.end_of_line(start)]
    opening = next((index for index, word in enumerate(words[:4]) if word in _KINDS), None)
    nodes = [word for word in words if word[0] == "!" and word[1:].isdecimal()]
    if opening is None or "!DIExpression" not in words or len(nodes) < 2:
        return None
    rest = words[words.index("!DIExpression") + 2 :]
    expression = [word for word in rest[: [*rest, ")"].index(")")] if word != ","]
    scanner.index = start + opening + 2
    scanner.accept("metadata")
    try:
        value = successor(operands.typed_scalar())
    except ReadError:  # as for a list of several values
        value = None
    return Record(_KINDS[words[opening]], value, nodes[0], expression, nodes[-1])
