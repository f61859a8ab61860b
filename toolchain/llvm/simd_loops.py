"""`#pragma omp simd` in C++. clang keeps only that a loop has it, so the rest is read from the sources."""

import re
from itertools import pairwise

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst, Simd
from toolchain.ir.module import Module
from toolchain.ir.simd import ORDERING_PRAGMA, UNORDERED_ONLY, start_life, stays_scalar
from toolchain.ir.values import Value
from toolchain.llvm.metadata import Metadata
from toolchain.llvm.scanner import Scanner, text_of
from toolchain.support.files import source_lines
from toolchain.support.source import Position

SIMD_LOOP = '!"llvm.loop.parallel_accesses"'
_LONGEST_PRAGMA = 20  # continued lines


class SimdLoops:
    def __init__(self, scanner: Scanner, metadata: Metadata) -> None:
        self._metadata = metadata
        self._has_any = SIMD_LOOP in scanner.tokens
        pairs = pairwise(scanner.tokens) if self._has_any else ()
        files = {text_of(name) for field, name in pairs if field == "filename:" and name.endswith('"')}
        self._orders_trips = any(
            re.match(ORDERING_PRAGMA, line) for file in files for line in source_lines(file)
        )

    def mark(self, module: Module, test: Inst, loop: str) -> None:
        """Gives the branch of a loop's test the hint that the `!llvm.loop` node asks for."""
        parts = self._metadata.items(loop)[1:]
        if not any(self._metadata.node(part).has(SIMD_LOOP) for part in parts):
            return
        if self._orders_trips:
            module.remarks.append(stays_scalar(test.position, UNORDERED_ONLY))
        else:
            test.hints = test.hints._replace(simd=self._kind(parts))

    def start_life(self, build: Builder, slot: Value) -> None:
        """A `private` clause's copy starts before the loop, where a mark would have the trips share it."""
        if not (self._has_any and isinstance(slot, Inst) and slot.op is ops.ALLOCA):
            return
        if not _pragma_at(build.position):
            start_life(build, slot, slot.allocation.size)

    def _kind(self, parts: list[str]) -> Simd:
        """The loop's place is the line of its pragma."""
        start = next(filter(None, map(self._metadata.position, parts)), None)
        return "reduction" if re.search(r"\breduction\s*\(", _pragma_at(start)) else "exact"


def _pragma_at(position: Position | None) -> str:
    """Its continued lines are joined, and its comments dropped. Empty if there is none."""
    lines = source_lines(position.file)[position.line - 1 :][:_LONGEST_PRAGMA] if position else ()
    text = re.sub(r"/\*.*?\*/|//.*", " ", "\n".join(lines).replace("\\\n", ""))
    found = re.match(r"[ \t]*#[ \t]*pragma\b.*", text)
    return found[0] if found else ""
