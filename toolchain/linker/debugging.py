"""Joins each object's description of its source to where things ended up, and gives the image its DWARF."""

import struct
from collections import Counter, defaultdict
from collections.abc import Iterator

from toolchain.linker.locations import Locator, constant_location, tracked_in
from toolchain.linker.program import Program
from toolchain.linker.resolve import Definition
from toolchain.linker.scopes import copied, fill_in
from toolchain.objects.dwarf_codes import TAGS, operation
from toolchain.objects.dwarf_frames import frame_section
from toolchain.objects.dwarf_info import write_entries
from toolchain.objects.image import CHECKSUMS_SECTION, MARKS_SECTION, Debugging, Image, ImageSymbol
from toolchain.objects.marks import ALL_MEMORY, Kind, Row, write_marks
from toolchain.objects.object_file import Section
from toolchain.objects.unwinding import Unwinder
from toolchain.support.debug_entries import LANGUAGE_C, Entry, entry, from_lines, walk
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
    sections |= {MARKS_SECTION: write_marks(joiner.marks)} if joiner.marks else {}
    return image._replace(debugging=Debugging(files, sections))


class _Joiner:
    def __init__(self, image: Image, program: Program, unit: Entry) -> None:
        self.unwinder = Unwinder(image)
        self.functions: list[ImageSymbol] = []
        self.checksums: dict[str, int] = {}
        self.marks: list[Row] = []
        self._image = image
        self._program = program
        self._unit = unit
        self._by_place = {(each.name, each.address): each for each in image.functions()}
        self._inlined = {
            call.function.partition(".")[0] for _, at in image.lines if at for call in at.inlined
        }

    def add(self, file: int, section: Section) -> None:
        roots = Entry("", children=from_lines(section.data.decode("ascii").split("\0")[:-1]))
        (placements,) = roots.tagged("placements")
        self._is_optimised = any(each.number("is_optimised") for each in roots.children)  # by us or by LLVM
        self._addresses = dict(self._live_symbols(file))
        self._placed: defaultdict[_Key, list[Entry]] = defaultdict(list)
        for placement in placements.children:
            if placement.text("symbol") in self._addresses:
                self._placed[_key(placement)].append(placement)
        self._constants: defaultdict[str, list[Entry]] = defaultdict(list)
        for constant in roots.tagged("constant"):
            self._constants[constant.text("symbol")].append(constant)
        self._looped = {_key(each) for each in roots.tagged("looped")}
        self._unwritten = {_key(each) for each in roots.tagged("unwritten")}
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
        self._origins: defaultdict[str, list[Entry]] = defaultdict(list)  # of the calls that were inlined
        for each in described:
            if each.tag == "subprogram" and (name := _key(each)[0]) in self._inlined:
                self._origins[name].append(origin := copied(each))
                origin.children = [child for child in origin.children if child.tag != "bound"]
                origin.attributes |= {"linkage_name": each.text("symbol"), "inline": True}
        kept = [made for each in described for made in self._instances(each)]
        kept += [origin for origins in self._origins.values() for origin in origins]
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
        """The optimiser may put off the stores to one, as its marks then say, or drop them all."""
        placed = self._placed[_key(variable)]
        exact = [each for each in placed if each.text("symbol") == variable.text("symbol")]
        is_faithful = variable.number("is_faithful") or not self._is_optimised
        if not is_faithful and (not variable.number("is_marked") or _key(variable) in self._unwritten):
            return
        if len(placed := exact or placed) == 1:
            variable.attributes["location"] = operation("addr", self._addresses[placed[0].text("symbol")])
            variable.attributes |= {} if is_faithful else {"APPLE_optimized": True}
        elif not placed and (initial := variable.text("initial")):
            variable.attributes["location"] = constant_location(initial)

    def _instances(self, described: Entry) -> Iterator[Entry]:
        """A function has one for each copy of its code."""
        if described.tag != "subprogram":
            yield described
            return
        for placement in self._placed.pop(_key(described), ()):
            name = placement.text("symbol")
            if function := self._by_place.get((name, self._addresses[name])):
                yield self._with_code(copied(described), placement, function)

    def _with_code(self, made: Entry, placement: Entry, function: ImageSymbol) -> Entry:
        self.functions.append(function)
        addresses = range(function.address, function.address + function.size)
        made.attributes |= {"low_pc": addresses.start, "high_pc": addresses.stop}
        made.attributes["frame_base"] = operation("call_frame_cfa")
        if function.name != made.name:
            made.attributes["linkage_name"] = function.name
        if _key(made) in self._looped:
            made.attributes["is_looped"] = True
        if self._is_optimised:
            made.attributes["APPLE_optimized"] = True
            self._add_marks(placement, function)
        constants = self._constant_words(function.name)
        locator = Locator(self.unwinder, function, placement, self._addresses, constants)
        positions = {address: at for address in addresses if (at := self._image.position_at(address))}
        fill_in(made, positions, locator, self._origin)
        return made

    def _constant_words(self, function: str) -> dict[int, int]:
        words = {}
        for constant in self._constants[function]:
            value = self._addresses.get(constant.text("address"), constant.get("value", int))
            if value is not None:
                words[constant.number("origin")] = value
        return words

    def _add_marks(self, placement: Entry, function: ImageSymbol) -> None:
        for each, span in tracked_in(placement, "stop", function):
            self.marks.append(
                Row(Kind[each.text("kind").upper()], span.start, span.stop, each.number("hidden"))
            )
        stale = [(each.text("symbol"), span) for each, span in tracked_in(placement, "stale", function)]
        if placement.number("size") != function.size:
            stale = [("", range(function.address, function.address + function.size))]
        for name, span in stale:
            start = max(span.start, function.address + 1)  # on entry, nothing has been put off
            self.marks.append(Row(Kind.STALE, start, span.stop, self._addresses.get(name, ALL_MEMORY)))

    def _origin(self, symbol: str, file: str) -> Entry | None:
        """Under -flto, several files may have a static function of one name."""
        found = self._origins.get(symbol.partition(".")[0], [])
        in_file = [each for each in found if each.text("decl_file") == file]
        return in_file[0] if in_file else found[0] if len(found) == 1 else None


def _key(entry: Entry) -> _Key:
    """A copy of a symbol, and one that -flto has renamed, have suffixes."""
    return entry.text("symbol").partition(".")[0], entry.text("file"), entry.number("position")


def _check(entries: list[Entry]) -> None:
    """Assembly may have been edited. Raises ValueError unless this can be written."""
    every = {each for _, each in walk(entries)}
    for each in every:
        targets = [value for value in each.attributes.values() if isinstance(value, Entry)]
        if each.tag not in TAGS or not every.issuperset(targets):
            raise ValueError
