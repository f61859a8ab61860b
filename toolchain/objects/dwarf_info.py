"""A tree of debugging entries as DWARF 4's sections, and back. An image has one compilation unit."""

import struct
from collections.abc import Iterator

from toolchain.objects import dwarf_codes as codes
from toolchain.objects.dwarf import Cursor
from toolchain.objects.elf import require
from toolchain.objects.image import Debugging
from toolchain.support.debug_entries import Attribute, Entry, Ranges, walk
from toolchain.support.files import encode_text
from toolchain.support.leb128 import signed_leb128, unsigned_leb128

_HEADER = struct.Struct("<IHIB")  # length, version, where its abbreviations are, and an address's size
_LONGEST_LISTED = 0xFFFF  # bytes of an expression
_RANGE = struct.Struct("<2I")
_LISTS = {"location": ".debug_loc", "ranges": ".debug_ranges"}
_OPERATIONS = {code: (name, kinds) for name, (code, kinds) in codes.OPERATIONS.items()}


def write_entries(unit: Entry, files: list[str]) -> dict[str, bytes]:
    """Adds to `files`, the line table's. Attributes that DWARF lacks are left out."""
    return _Writer(files).write(unit)


class _Writer:
    def __init__(self, files: list[str]) -> None:
        self._files = files
        self._info = bytearray(_HEADER.size)
        self._lists = {section: bytearray() for section in _LISTS.values()}
        self._abbreviations: dict[bytes, int] = {}
        self._references: dict[int, Entry] = {}  # by where each is to be filled in

    def write(self, unit: Entry) -> dict[str, bytes]:
        info = self._info
        offsets = {}
        open_parents = 0
        for depth, each in walk([unit]):
            info += bytes(open_parents - depth)
            offsets[each] = len(info)
            self._entry(each)
            open_parents = depth + bool(each.children)
        info += bytes(open_parents)
        for place, target in self._references.items():
            struct.pack_into("<I", info, place, offsets[target])
        _HEADER.pack_into(info, 0, len(info) - 4, 4, 0, 4)
        abbreviations = b"".join(unsigned_leb128(code) + text for text, code in self._abbreviations.items())
        lists = {section: bytes(data) for section, data in self._lists.items() if data}
        return {".debug_abbrev": abbreviations + b"\0", ".debug_info": bytes(info), **lists}

    def _entry(self, entry: Entry) -> None:
        known = {name: value for name, value in entry.attributes.items() if name in codes.ATTRIBUTES}
        encoded = {name: self._encoded(name, value) for name, value in known.items()}
        shape = unsigned_leb128(codes.TAGS[entry.tag]) + bytes([bool(entry.children)])
        for name, (form, _) in encoded.items():
            shape += unsigned_leb128(codes.ATTRIBUTES[name]) + bytes([form])
        code = self._abbreviations.setdefault(shape + bytes(2), len(self._abbreviations) + 1)
        self._info += unsigned_leb128(code)
        for name, (_, data) in encoded.items():
            if isinstance(target := known[name], Entry):
                self._references[len(self._info)] = target
            self._info += data

    def _encoded(self, name: str, value: Attribute) -> tuple[int, bytes]:
        match value:
            case Entry():
                return codes.REFERENCE, bytes(4)
            case Ranges():
                return codes.SECTION_OFFSET, struct.pack("<I", self._add_list(name, value))
            case bytes():
                return codes.EXPRESSION, unsigned_leb128(len(value)) + value
            case str() if name.endswith("_file"):
                if value not in self._files:
                    self._files.append(value)
                return codes.UNSIGNED, unsigned_leb128(self._files.index(value) + 1)
            case str():
                return codes.STRING, encode_text(value).replace(b"\0", b"") + b"\0"
        if name in codes.FLAGS:
            return codes.PRESENT, b""
        if name in ("low_pc", "high_pc", "stmt_list"):
            return codes.SECTION_OFFSET if name == "stmt_list" else codes.ADDRESS, struct.pack("<I", value)
        return (codes.SIGNED, signed_leb128(value)) if value < 0 else (codes.UNSIGNED, unsigned_leb128(value))

    def _add_list(self, name: str, ranges: Ranges) -> int:
        section = self._lists[_LISTS[name]]
        start = len(section)
        for addresses, expression in ranges.rows:
            if len(expression) > _LONGEST_LISTED:
                continue
            section += _RANGE.pack(addresses.start, addresses.stop)
            if name == "location":
                section += struct.pack("<H", len(expression)) + expression
        section += bytes(_RANGE.size)
        return start


def read_entries(debugging: Debugging) -> Entry:
    """Reads what `write_entries` writes. Raises ValueError, LookupError or struct.error if it is damaged."""
    shapes = dict(_abbreviations(Cursor(debugging.sections[".debug_abbrev"], 0)))
    cursor = Cursor(debugging.sections[".debug_info"], _HEADER.size)
    entries: dict[int, Entry] = {}
    references: list[tuple[Entry, str, int]] = []
    path = [Entry("")]
    while cursor.offset < len(cursor.data):
        offset = cursor.offset
        if not (code := cursor.number()):
            path.pop()
            continue
        tag, has_children, forms = shapes[code]
        entry = entries[offset] = Entry(tag)
        for name, form in forms:
            if form == codes.REFERENCE:
                references.append((entry, name, cursor.word()))
            else:
                entry.attributes[name] = _read_value(cursor, name, form, debugging)
        path[-1].children.append(entry)
        if has_children:
            path.append(entry)
    for entry, name, offset in references:
        entry.attributes[name] = entries[offset]
    (unit,) = path[0].children
    return unit


def operations_in(expression: bytes) -> Iterator[tuple[str, list[int], bytes]]:
    """Each one's name, its numbers and its block. Raises ValueError or LookupError if it is damaged."""
    cursor = Cursor(expression, 0)
    while cursor.offset < len(expression):
        name, kinds = _OPERATIONS[cursor.take(1)[0]]
        numbers = [cursor.word() if kind == "a" else cursor.number(signed=kind == "s") for kind in kinds]
        yield name, numbers, cursor.take(numbers[0]) if kinds == "b" else b""


def _abbreviations(cursor: Cursor) -> Iterator[tuple[int, tuple[str, bool, list[tuple[str, int]]]]]:
    tags = {code: name for name, code in codes.TAGS.items()}
    names = {code: name for name, code in codes.ATTRIBUTES.items()}
    while code := cursor.number():
        tag, has_children, forms = tags[cursor.number()], bool(cursor.number()), []
        while (pair := (cursor.number(), cursor.number())) != (0, 0):
            forms.append((names[pair[0]], pair[1]))
        yield code, (tag, has_children, forms)


def _read_value(cursor: Cursor, name: str, form: int, debugging: Debugging) -> Attribute:
    match form:
        case codes.PRESENT:
            return True
        case codes.STRING:
            return cursor.string()
        case codes.EXPRESSION:
            return cursor.take(cursor.number())
        case codes.SECTION_OFFSET if name in _LISTS:
            return _read_list(Cursor(debugging.sections[_LISTS[name]], cursor.word()), name == "location")
        case codes.SECTION_OFFSET | codes.ADDRESS:
            return cursor.word()
    require(form in (codes.SIGNED, codes.UNSIGNED))
    number = cursor.number(signed=form == codes.SIGNED)
    return debugging.files[number - 1] if name.endswith("_file") else number


def _read_list(cursor: Cursor, has_expressions: bool) -> Ranges:
    rows = []
    while (addresses := range(cursor.word(), cursor.word())).stop:
        length = int.from_bytes(cursor.take(2), "little") if has_expressions else 0
        rows.append((addresses, cursor.take(length)))
    return Ranges(rows)
