"""What we take from metadata: source positions, hints on branches and loops, and nodes for -g."""

import re
from itertools import pairwise
from typing import NamedTuple

from toolchain.llvm.scanner import Scanner, text_of
from toolchain.support.source import InlinedCall, Position, abridged

_LIKELY_RATIO = 20


class Node(NamedTuple):
    """As `!DIBasicType(name: "int", size: 32)`. A field that it lacks is empty, or 0."""

    words: list[str]
    fields: dict[str, str]

    @property
    def kind(self) -> str:
        return next((word[1:] for word in self.words if word.startswith("!DI")), "")

    @property
    def tag(self) -> str:
        return self.word("tag").removeprefix("DW_TAG_")

    @property
    def symbol(self) -> str:
        return self.text("linkageName") or self.text("name") or "??"

    def word(self, name: str) -> str:
        return self.fields.get(f"{name}:", "")

    def text(self, name: str) -> str:
        return text_of(self.word(name)) if self.word(name).endswith('"') else ""

    def integer(self, name: str) -> int:
        return int(self.word(name)) if re.fullmatch("-?[0-9]{1,20}", self.word(name)) else 0

    def number(self, name: str) -> int:
        return max(self.integer(name), 0)

    def has(self, flag: str) -> bool:
        return flag in self.words


class Metadata:
    """A node is read only when something asks for it, and whatever is not understood is left out."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._starts: dict[str, int] = {}
        self._positions: dict[str, Position | None] = {}
        self._nested: dict[str, Position | None] = {}
        self._files: dict[str, str] = {}

    def define(self) -> None:
        """Note where `!N = ...` is."""
        self._starts[self._scanner.token] = self._scanner.index

    def node(self, reference: str) -> Node:
        return Node(self._words(reference), self._fields(reference))

    def items(self, reference: str) -> list[str]:
        """Of a list."""
        return [word for word in self._words(reference)[2:] if word == "null" or word[1:].isdecimal()]

    def attached(self, kind: str, index: int) -> str:
        """The node that the line of the token at `index` gives as its `!dbg` or `!prof`; empty if none."""
        tokens = self._scanner.tokens
        line = tokens[index : self._scanner.end_of_line(index)] if self._starts else []
        return tokens[index + line.index(kind) + 1] if kind in line else ""

    def position(self, node: str) -> Position | None:
        """Of a DILocation or a DISubprogram."""
        if node not in self._positions:
            fields = self._fields(node)
            line, column = (_number(fields.get(name, "")) for name in ("line:", "column:"))
            file = line and self._file(node if "file:" in fields else fields.get("scope:", ""))
            self._positions[node] = Position(file, line, column) if file else None
        return self._positions[node]

    def inlined_at(self, location: str) -> list[str]:
        """A DILocation, and those of the calls that it was inlined through."""
        chain: dict[str, None] = {}
        while location and location not in chain:
            chain[location] = None
            location = self._fields(location).get("inlinedAt:", "")
        return list(chain)

    def subprogram(self, scope: str) -> str:
        """The one that a location, a variable or a block is in; empty if none."""
        passed = set()
        while scope and scope not in passed and (node := self.node(scope)).kind != "DISubprogram":
            passed.add(scope)
            scope = node.word("scope")
        return "" if scope in passed else scope

    def nested_position(self, location: str) -> Position | None:
        """As `position`, with the calls that LLVM has inlined."""
        if location not in self._nested:
            calls = []
            for inner, site in pairwise(self.inlined_at(location)):
                name = self.node(self.subprogram(inner)).symbol
                calls.append(InlinedCall(name, self.position(site) or Position(self._file_of(site))))
            own = self.position(location)
            self._nested[location] = own and own._replace(inlined=abridged(tuple(calls)))
        return self._nested[location]

    def _file_of(self, location: str) -> str:
        return self._file(self._fields(location).get("scope:", ""))

    def likely_way(self, node: str) -> bool | None:
        words = self._words(node)
        weights = [_number(word) for word in words if word.isdecimal()]
        if (
            '!"branch_weights"' not in words
            or len(weights) != 2
            or max(weights) <= _LIKELY_RATIO * min(weights)
        ):
            return None
        return weights[0] > weights[1]

    def _file(self, scope: str) -> str:
        if scope not in self._files:
            name = self._fields(self._fields(scope).get("file:", "")).get("filename:", "")
            self._files[scope] = text_of(name) if name.endswith('"') else ""
        return self._files[scope]

    def _words(self, node: str) -> list[str]:
        start = self._starts.get(node)
        return [] if start is None else self._scanner.tokens[start : self._scanner.end_of_line(start)]

    def _fields(self, node: str) -> dict[str, str]:
        words = self._words(node)
        return {name: value for name, value in pairwise(words) if name.endswith(":")}


def _number(word: str) -> int:
    return int(word) if word.isdecimal() and len(word) <= 10 and int(word) < 2**31 + 1 else 0
