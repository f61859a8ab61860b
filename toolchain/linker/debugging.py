"""Joins each object's description of its source to where things ended up, and gives the image its DWARF."""

import copy
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator

from toolchain.linker.locations import Locator, constant_location, runs_of
from toolchain.linker.program import Program
from toolchain.linker.resolve import Definition
from toolchain.objects import dwarf_codes
from toolchain.objects.dwarf_frames import frame_section
from toolchain.objects.dwarf_info import write_entries
from toolchain.objects.image import CHECKSUMS_SECTION, Debugging, Image, ImageSymbol
from toolchain.objects.object_file import Section
from toolchain.objects.unwinding import Unwinder
from toolchain.support.debug_entries import LANGUAGE_C, Entry, Ranges, entry, from_lines, ordinal, walk
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import encode_text
from toolchain.support.version import VERSION
from toolchain.target.spelling import DEBUG_SECTION

_Key = tuple[str, str, int]


def with_debugging(image: Image, program: Program) -> Image:
    files = list(dict.fromkeys(position.file for _, position in image.lines if position))
    if not files:
        return image
    unit = entry("compile_unit", name=files[0], producer=f"trax-toolchain {VERSION}", language=LANGUAGE_C)
    unit.attributes |= {"stmt_list": 0, "low_pc": 0, "high_pc": len(image.code)}
    joiner = _Joiner(image, program, unit)
    for file, each in enumerate(program.objects):
        if section := each.object.section_named(DEBUG_SECTION):
            try:
                joiner.add(file, section)
            except (ValueError, LookupError, OverflowError, struct.error):
                raise ToolError(f"{each.name}: its debugging information is damaged") from None
    sections = write_entries(unit, files)
    sections[".debug_frame"] = frame_section(joiner.unwinder, joiner.functions)
    checksums = (f"{checksum} {file}\0" for file, checksum in joiner.checksums.items() if file in files)
    sections[CHECKSUMS_SECTION] = encode_text("".join(checksums))
    return image._replace(debugging=Debugging(files, sections))


class _Joiner:
    def __init__(self, image: Image, program: Program, unit: Entry) -> None:
        self.unwinder = Unwinder(image)
        self.functions: list[ImageSymbol] = []
        self.checksums: dict[str, int] = {}
        self._image = image
        self._program = program
        self._unit = unit
        self._by_place = {(each.name, each.address): each for each in image.functions()}
        self._inlined = {call.function for _, at in image.lines if at for call in at.inlined}

    def add(self, file: int, section: Section) -> None:
        roots = Entry("", children=from_lines(section.data.decode("ascii").split("\0")[:-1]))
        (placements,) = roots.tagged("placements")
        self._is_optimised = bool(placements.number("is_optimised"))
        self._addresses = dict(self._live_symbols(file))
        self._placed: defaultdict[_Key, list[Entry]] = defaultdict(list)
        for placement in placements.children:
            if placement.text("symbol") in self._addresses:
                self._placed[_key(placement)].append(placement)
        self._constants: defaultdict[str, list[Entry]] = defaultdict(list)
        for constant in roots.tagged("constant"):
            self._constants[constant.text("symbol")].append(constant)
        self._looped = {_key(each) for each in roots.tagged("looped")}
        self.checksums |= {each.text("decl_file"): each.number("checksum") for each in roots.tagged("source")}
        described = []
        for unit in roots.tagged("compile_unit"):
            if unit.number("language") != LANGUAGE_C:
                self._unit.attributes["language"] = unit.number("language")
            described += unit.children
        statics = [
            each for _, each in walk(described) if each.tag == "variable" and "symbol" in each.attributes
        ]
        # Under -flto, the copies of a header's static variable cannot be told apart.
        copies = Counter(
            (_key(each), each.text("symbol")) for each in statics if "external" not in each.attributes
        )
        for each in statics:
            if copies[_key(each), each.text("symbol")] <= 1:
                self._locate_static(each)
        kept = [made for each in described for made in self._instances(each)]
        _check(kept)
        self._unit.children += kept

    def _live_symbols(self, file: int) -> Iterator[tuple[str, int]]:
        program = self._program
        for symbol in program.objects[file].object.symbols:
            own = Definition(file, symbol)
            meant = own if symbol.binding == "local" else program.definitions.get(symbol.name)
            is_same = meant is not None and (meant.file == file or symbol.type == "object")
            if symbol.name and meant and is_same and (piece := program.piece_of(meant)) and piece.is_live:
                yield symbol.name, program.address_of(meant)

    def _locate_static(self, variable: Entry) -> None:
        """The optimiser may keep one in a register for a while, or move the stores to it."""
        placed = self._placed[_key(variable)]
        exact = [each for each in placed if each.text("symbol") == variable.text("symbol")]
        is_trusted = variable.number("is_faithful") or not self._is_optimised
        if is_trusted and len(placed := exact or placed) == 1:
            variable.attributes["location"] = dwarf_codes.at_address(
                self._addresses[placed[0].text("symbol")]
            )
        elif is_trusted and not placed and (initial := variable.text("initial")):
            variable.attributes["location"] = constant_location(initial)

    def _instances(self, described: Entry) -> Iterator[Entry]:
        """A function has one for each copy of its code, and one with no code if it was inlined."""
        if described.tag != "subprogram":
            yield described
            return
        for placement in self._placed.pop(_key(described), ()):
            name = placement.text("symbol")
            if function := self._by_place.get((name, self._addresses[name])):
                yield self._with_code(_copied(described), placement, function)
        if described.text("symbol") in self._inlined:
            abstract = _copied(described)
            abstract.attributes["linkage_name"] = described.text("symbol")
            yield abstract

    def _with_code(self, made: Entry, placement: Entry, function: ImageSymbol) -> Entry:
        self.functions.append(function)
        made.attributes |= {"low_pc": function.address, "high_pc": function.address + function.size}
        made.attributes["frame_base"] = bytes([dwarf_codes.OP_CALL_FRAME_CFA])
        if function.name != made.name:
            made.attributes["linkage_name"] = function.name
        if _key(made) in self._looped:
            made.attributes["is_looped"] = True
        if self._is_optimised:
            made.attributes["APPLE_optimized"] = True
        locator = Locator(self.unwinder, function, placement, self._constant_words(function.name))
        for _, each in walk(made.children):
            if each.tag in ("variable", "formal_parameter") and "symbol" not in each.attributes:
                home = None if self._is_optimised else locator.home(each)
                if location := home or locator.optimised(each, made):
                    each.attributes["location"] = location
        self._bound_blocks(made, function)
        return made

    def _constant_words(self, function: str) -> dict[int, int]:
        words = {}
        for constant in self._constants[function]:
            value = self._addresses.get(constant.text("address"), constant.get("value", int))
            if value is not None:
                words[constant.number("origin")] = value
        return words

    def _bound_blocks(self, subprogram: Entry, function: ImageSymbol) -> None:
        """Each instruction goes to the blocks that its position is in. Those of one macro all look alike."""
        ordinals = {}
        for address in range(function.address, function.address + function.size):
            position = self._image.position_at(address)
            position = position.inlined[-1].site if position and position.inlined else position
            if position and position.file == subprogram.text("decl_file"):
                ordinals[address] = ordinal(position)
        pending = [(subprogram, ordinals)]
        while pending:
            parent, free = pending.pop()
            for block in parent.tagged("lexical_block"):
                span = range(block.number("first"), block.number("last") + 1)
                own = {address: number for address, number in free.items() if number in span}
                if own:
                    block.attributes["ranges"] = Ranges(runs_of(dict.fromkeys(own, b"")))
                    free = {address: number for address, number in free.items() if address not in own}
                pending.append((block, own))


def _key(entry: Entry) -> _Key:
    """A copy of a symbol, and one that -flto has renamed, have suffixes."""
    return entry.text("symbol").partition(".")[0], entry.text("file"), entry.number("position")


def _copied(subprogram: Entry) -> Entry:
    """Nothing refers to what is inside a function."""
    root = copy.copy(subprogram)
    for _, each in walk([root]):
        each.attributes = dict(each.attributes)
        each.children = [copy.copy(child) for child in each.children]
    return root


def _check(entries: list[Entry]) -> None:
    """Assembly may have been edited. Raises ValueError unless this can be written."""
    every = {each for _, each in walk(entries)}
    for each in every:
        targets = [value for value in each.attributes.values() if isinstance(value, Entry)]
        if each.tag not in dwarf_codes.TAGS or not every.issuperset(targets):
            raise ValueError
