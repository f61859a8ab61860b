"""Debugging information as a tree with DWARF's names, and as the lines of text that IR and objects carry.

A line is a depth, a tag and attributes: `1 member name='x type=@-4 data_member_location=8`. A reference
counts lines from its own, so the lines of several files can simply be joined.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeAlias, TypeVar
from urllib.parse import quote, unquote

from attrs import Factory, define

from toolchain.support.records import record
from toolchain.support.source import Position, PrefixMap, remapped

T = TypeVar("T")

# DWARF's codes for how a base type is encoded, for the languages, and ours for a pointer to main memory.
BOOLEAN, COMPLEX, FLOAT, SIGNED, SIGNED_CHAR, UNSIGNED, UNSIGNED_CHAR = range(2, 9)
LANGUAGE_CXX, LANGUAGE_C = 0x04, 0x0C
MAIN_MEMORY = 1

COLUMNS = 1 << 16  # to a line, in an `ordinal`


@define
class Ranges:
    """Code addresses, each with the expression that holds there if this is a list of locations."""

    rows: list[tuple[range, bytes]]


Attribute: TypeAlias = "int | str | bytes | Ranges | Entry"


@record
class Entry:
    tag: str
    attributes: dict[str, Attribute] = Factory(dict)
    children: list[Entry] = Factory(list)

    def get(self, name: str, kind: type[T]) -> T | None:
        value = self.attributes.get(name)
        return value if isinstance(value, kind) else None

    def number(self, name: str) -> int:
        return self.get(name, int) or 0

    def text(self, name: str) -> str:
        return self.get(name, str) or ""

    @property
    def name(self) -> str:
        return self.text("name")

    @property
    def type(self) -> Entry | None:
        return self.get("type", Entry)

    def tagged(self, *tags: str) -> list[Entry]:
        return [child for child in self.children if child.tag in tags]


def entry(tag: str, **attributes: Attribute | None) -> Entry:
    """Without the attributes that are None, False or empty text."""
    given = {name: value for name, value in attributes.items() if value is not None and value is not False}
    return Entry(tag, {name: value for name, value in given.items() if value != ""})


def ordinal(position: Position) -> int:
    """A number that orders the positions in one file. It also names a symbol or a slot."""
    return position.line * COLUMNS + min(position.column, COLUMNS - 1)


def spans_text(numbers: Iterable[int]) -> str:
    """Rising numbers, as `3:6,9:10` for 3, 4, 5 and 9."""
    spans: list[list[int]] = []
    for number in numbers:
        if spans and spans[-1][1] == number:
            spans[-1][1] += 1
        else:
            spans.append([number, number + 1])
    return ",".join(f"{start}:{stop}" for start, stop in spans)


def spans_in(text: str) -> list[range]:
    pairs = (span.split(":") for span in text.split(","))
    return [range(int(start), int(stop)) for start, stop in pairs]


def walk(roots: Iterable[Entry]) -> Iterator[tuple[int, Entry]]:
    """Each entry with its depth, parents first."""
    pending = [(0, root) for root in roots][::-1]
    while pending:
        depth, current = pending.pop()
        yield depth, current
        pending += [(depth + 1, child) for child in reversed(current.children)]


def to_lines(roots: Iterable[Entry]) -> list[str]:
    rows = list(walk(roots))
    numbers = {each: number for number, (_, each) in enumerate(rows)}

    def spelt(value: Attribute, own_number: int) -> str:
        if isinstance(value, Entry):
            return f"@{numbers[value] - own_number}"
        if isinstance(value, str):
            return _quoted(value)
        assert isinstance(value, int)
        return str(int(value))

    lines = []
    for number, (depth, each) in enumerate(rows):
        attributes = (f" {name}={spelt(value, number)}" for name, value in each.attributes.items())
        lines.append(f"{depth} {each.tag}{''.join(attributes)}")
    return lines


def with_files_remapped(lines: list[str], prefixes: PrefixMap) -> list[str]:
    def moved(word: str) -> str:
        name, _, text = word.partition("='")
        return f"{name}={_quoted(remapped(_unquoted(text), prefixes))}" if name.endswith("file") else word

    return [" ".join(map(moved, line.split())) for line in lines]


def _quoted(text: str) -> str:
    return "'" + quote(text, safe="/:<>*&,()+", errors="surrogateescape")


def _unquoted(text: str) -> str:
    return unquote(text, errors="surrogateescape")


def from_lines(lines: Iterable[str]) -> list[Entry]:
    """Raises ValueError or LookupError if they are damaged."""
    rows = [line.split() for line in lines]
    entries = [Entry(row[1]) for row in rows]
    path = [Entry("")]
    for number, (depth, _, *attributes) in enumerate(rows):
        path[int(depth)].children.append(current := entries[number])
        path[int(depth) + 1 :] = [current]
        for name, _, text in (each.partition("=") for each in attributes):
            if text[0] == "'":
                current.attributes[name] = _unquoted(text[1:])
            else:
                current.attributes[name] = entries[number + int(text[1:])] if text[0] == "@" else int(text)
    return path[0].children
