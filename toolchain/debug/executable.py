"""What an image says of its source: functions, lines and names, and where to stop for each."""

import struct
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from toolchain.debug.marks import Marks
from toolchain.objects.dwarf_info import read_entries
from toolchain.objects.image import CHECKSUMS_SECTION, MARKS_SECTION, VENEER_SUFFIX, Image, ImageSymbol
from toolchain.objects.marks import Row, read_marks
from toolchain.objects.unwinding import Unwinder
from toolchain.sim.core.places import Places
from toolchain.support.debug_entries import Entry
from toolchain.support.demangle import is_called, plain_name
from toolchain.support.diagnostics import ToolError
from toolchain.support.source import InlinedCall, Position

# Addresses to stop at, each with how many of the calls inlined there have not been entered yet.
Sites = dict[int, int]


class Executable:
    def __init__(self, image: Image, warn: Callable[[str], object]) -> None:
        self.image = image
        self.places = Places(image)
        self.unwinder = Unwinder(image)
        self.unit = Entry("compile_unit")
        self.checksums: dict[str, int] = {}
        marks: list[Row] = []
        if image.debugging:
            try:
                self.unit = read_entries(image.debugging)
                rows = image.debugging.sections[CHECKSUMS_SECTION].decode(errors="surrogateescape")
                pairs = (row.split(" ", 1) for row in rows.split("\0")[:-1])
                marks = read_marks(image.debugging.sections.get(MARKS_SECTION, b""))
                self.checksums = {file: int(checksum) for checksum, file in pairs}
            except (ValueError, LookupError, struct.error):
                warn("the debugging information is damaged, so there are lines but no variables")
        self.marks = Marks(marks, self.places)
        self.functions = [each for each in image.functions() if not each.name.endswith(VENEER_SUFFIX)]
        subprograms = self.unit.tagged("subprogram")
        self._with_code = {each.number("low_pc"): each for each in subprograms if "low_pc" in each.attributes}
        self._inlined = {
            each.text("linkage_name"): each for each in subprograms if "low_pc" not in each.attributes
        }

    def subprogram(self, function: ImageSymbol | None) -> Entry | None:
        return self._with_code.get(function.address) if function else None

    def inlined_subprogram(self, name: str) -> Entry | None:
        return self._inlined.get(name)

    def is_optimised(self, function: ImageSymbol | None) -> bool:
        """Without a description, it may be."""
        subprogram = self.subprogram(function)
        return not subprogram or "APPLE_optimized" in subprogram.attributes

    def is_veneer(self, pc: int) -> bool:
        function = self.places.function(pc)
        return bool(function and not 0 <= pc - function.address < function.size)

    def describe(self, pc: int) -> str:
        """As `main+3`."""
        function = self.places.function(pc)
        offset = f"{pc - function.address:+}" if function and pc != function.address else ""
        return f"{plain_name(self.places.name(pc))}{offset}"

    @cached_property
    def files(self) -> list[str]:
        return list(dict.fromkeys(at.file for _, position in self.image.lines for at in chain(position)))

    def file_named(self, name: str) -> str:
        if not self.files:
            raise ToolError("No line numbers are known: compile with -g.")
        found = [file for file in self.files if file == name or f"/{file}".endswith(f"/{name}")]
        if not found:
            raise ToolError(f"No source file named {name}.")
        return name if name in found else found[0]

    def functions_named(self, name: str) -> list[ImageSymbol]:
        """The description has C++'s short names even where there is no `c++filt`."""
        described = {address for address, each in self._with_code.items() if each.name == name}
        return [
            each
            for each in self.functions
            if each.address in described or is_called(self.places.name(each.address), name)
        ]

    def function_sites(self, name: str) -> Sites:
        """Of each copy, and of each call that was inlined."""
        sites: Sites = {}
        for function in self.functions_named(name):
            sites |= self.body_of(function)
        calls: dict[tuple[ImageSymbol, tuple[InlinedCall, ...]], None] = {}
        for function, address, position in self._rows():
            for depth, frame in enumerate(self.places.frames(address)[:-1]):
                if is_called(frame.function, name):
                    calls[function, position.inlined[depth:]] = None
        for function, call in calls:
            sites |= self._first(function, call, lambda position: True, self.marks.stops) or self._first(
                function, call, lambda position: True
            )
        if not sites:
            raise ToolError(f'Function "{name}" not defined.')
        return sites

    def body_of(self, function: ImageSymbol) -> Sites:
        """Without optimisation, that is after the arguments have been stored."""
        start = self.places.position(function.address)
        if not self.is_optimised(function) and (sites := self._first(function, (), lambda at: at != start)):
            return sites
        flow = self.unwinder.flow(function)
        comes_round = any(function.address in targets for targets in flow.successors.values())
        entries = flow.entries[:1] if comes_round else flow.entries
        return {address: len(chain(self.places.position(address))[1:]) for address in entries}

    def line_sites(self, file: str, line: int) -> Sites:
        """Of that line, or of the next that has code. Optimised code says where its lines start."""
        copies: defaultdict[int, dict[tuple[ImageSymbol, tuple[InlinedCall, ...]], None]] = defaultdict(dict)
        for function, _, position in self._rows():
            for depth, at in enumerate(chain(position)):
                is_heading = not position.inlined[depth:] and self._is_heading(function, at)
                if at.file == file and at.line >= line and (is_heading or not self.marks.covers(function)):
                    copies[at.line][function, position.inlined[depth:]] = None
        marked = {number: sites for number, sites in self.marks.lines_in(file).items() if number >= line}
        if not (copies or marked):
            raise ToolError(f'No line {line} in file "{file}".')
        found = Position(file, min([*copies, *marked]))
        sites = {
            address: hidden
            for address, hidden in marked.get(found.line, {}).items()
            if (self.places.function(address), ()) not in copies[found.line]
        }
        for function, calls in copies[found.line]:
            if not calls and self._is_heading(function, found):
                sites |= self.body_of(function)
            else:
                sites |= self._first(function, calls, lambda at: at[:2] == found[:2])
        return sites

    def _is_heading(self, function: ImageSymbol, at: Position) -> bool:
        described = self.subprogram(function)
        return bool(described and (described.text("decl_file"), described.number("decl_line")) == at[:2])

    def _rows(self) -> Iterator[tuple[ImageSymbol, int, Position]]:
        for address, position in self.image.lines:
            if position and (function := self.places.function(address)) and not self.is_veneer(address):
                yield function, address, position

    def _first(
        self,
        function: ImageSymbol,
        calls: tuple[InlinedCall, ...],
        is_wanted: Callable[[Position], bool],
        among: Collection[int] | None = None,
    ) -> Sites:
        """The ways into some code in one inlined call. A delay slot counts only if there is no other."""
        flow = self.unwinder.flow(function)
        matching: Sites = {}
        for address in flow.successors if among is None else flow.successors.keys() & among:
            position = self.places.position(address)
            depth = len(position.inlined) - len(calls) if position else -1
            is_in_call = position and depth >= 0 and position.inlined[depth:] == calls
            if is_in_call and not self.is_veneer(address) and is_wanted(chain(position)[depth]):
                matching[address] = depth
        matching = {each: depth for each, depth in matching.items() if each not in flow.branches} or matching
        reached = list(flow.entries)
        seen = set(reached)
        for address in reached:
            following = [] if address in matching else flow.successors[address]
            reached += [each for each in following if each not in seen]
            seen.update(following)
        first = {self._likeness(address) for address in seen if address in matching}
        has_copies = self.is_optimised(function)  # as when a loop is unrolled
        starts = {address for address in matching if address - 1 not in matching or address in flow.joins}
        return {
            address: depth
            for address, depth in sorted(matching.items())
            if address in seen or (has_copies and address in starts and self._likeness(address) in first)
        }

    def _likeness(self, address: int) -> object:
        return self.places.position(address), self.image.code[address][0]


def chain(position: Position | None) -> list[Position]:
    """It, and the site of each call that it was inlined through."""
    return [position, *(call.site for call in position.inlined)] if position else []
