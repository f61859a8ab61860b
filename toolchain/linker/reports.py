"""What a link can tell of itself: the map, why each member came, and the use of memory and stack."""

from collections.abc import Iterator
from itertools import pairwise

from toolchain.linker.capacity import describe_chain
from toolchain.linker.link import Linked
from toolchain.linker.resolve import START_UP
from toolchain.linker.symbols import output_sections, symbols_of
from toolchain.objects.code import INSTRUCTION_BYTES
from toolchain.objects.image import ImageSymbol
from toolchain.support.demangle import demangle
from toolchain.support.diagnostics import printable


def why_extract(linked: Linked) -> str:
    """In lld's format: three columns, separated by tabs."""
    extractions = linked.resolution.extractions
    readable = demangle(each.symbol for each in extractions)
    rows = [
        ("reference", "extracted", "symbol"),
        *((by, member, readable[name]) for by, member, name in extractions),
    ]
    return "".join("\t".join(map(printable, row)) + "\n" for row in rows)


def link_map(linked: Linked) -> str:
    readable = demangle(symbol.name for symbol in linked.image.symbols)
    lines = [
        "Addresses and sizes count instructions in .text, and bytes of the local store elsewhere.",
        "",
        f"{'Address':>10} {'Size':>8}  Output section / input section / symbol",
        *(f"{address:10} {size:8}  {text}" for address, size, text in _map_rows(linked, readable)),
        "",
        *_memory_lines(linked),
    ]
    return _text(lines)


def _map_rows(linked: Linked, readable: dict[str, str]) -> Iterator[tuple[int, int, str]]:
    image, layout = linked.image, linked.layout
    ends = [0, layout.constants_end, layout.variables_end, layout.zeros_end]
    spans = [(0, len(image.code)), *((start, end - start) for start, end in pairwise(ends))]
    for (section, pieces), span in zip(output_sections(layout).items(), spans, strict=True):
        yield *span, section
        rows = [
            (each.address, each.size, f"    {START_UP}:({each.name})") for each in _generated(linked, section)
        ]
        for piece in pieces:
            file = linked.program.objects[piece.file].name
            rows.append((piece.address, piece.section.extent, f"    {file}:({piece.section.name})"))
            rows += [
                (each.address, each.size, f"        {readable[each.name]}")
                for each in symbols_of(piece, section)
            ]
        yield from sorted(rows, key=lambda row: row[0])


def _generated(linked: Linked, section: str) -> list[ImageSymbol]:
    """The functions that lie outside all input sections."""
    first, last = linked.layout.code[0], linked.layout.code[-1]
    inputs = range(first.address, last.address + last.section.extent)
    return [
        each for each in linked.image.functions() if each.section == section and each.address not in inputs
    ]


def discarded_sections(linked: Linked) -> str:
    unused = [each for each in linked.program.pieces() if not each.is_live and each.section.kind != "note"]
    objects = linked.program.objects
    return _text(
        [
            f"removing unused section '{each.section.name}' in file '{objects[each.file].name}'"
            for each in unused
        ]
    )


def memory_usage(linked: Linked) -> str:
    return _text(_memory_lines(linked))


def stack_usage(linked: Linked) -> str:
    bound = "at least" if linked.stack.checks else "at most"
    return _text([f"the stack takes {bound} {_stack_bytes(linked)} bytes", *_stack_lines(linked)])


def _stack_bytes(linked: Linked) -> int:
    """A whole program puts its stack where it likes."""
    return linked.layout.stack_bytes(linked.stack.depth) if linked.program.entry else 0


def _memory_lines(linked: Linked) -> list[str]:
    layout, count = linked.layout, len(linked.image.code)
    stack = _stack_bytes(linked)
    used = layout.zeros_end + stack
    parts = {
        "constants": layout.constants_end,
        "variables": layout.zeros_end - layout.constants_end,
        "stack": stack,
    }
    return [
        "Memory region         Used Size  Region Size  %age Used",
        f"{'code':>16}: {count * INSTRUCTION_BYTES:11} B  ({count} instructions)",
        f"{'local store':>16}: {used:11} B {layout.local_size:10} B {used / layout.local_size:10.2%}",
        *(f"{name:>16}: {size:11} B" for name, size in parts.items()),
        *_stack_lines(linked),
    ]


def _stack_lines(linked: Linked) -> list[str]:
    unbounded = dict.fromkeys((check.function.name, check.reason) for check in linked.stack.checks)
    readable = demangle(name for name, _ in unbounded)
    reasons = [f"the stack is unbounded: '{readable[name]}' {reason}" for name, reason in unbounded]
    return [*describe_chain(linked.stack), *reasons]


def _text(lines: list[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
