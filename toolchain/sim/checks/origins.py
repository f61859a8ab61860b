"""Where a value that was never written came from: a variable, an allocation or a register."""

import struct
from functools import cached_property
from typing import NamedTuple

from toolchain.objects.dwarf_info import operations_in, read_entries
from toolchain.sim.checks.wording import place_of
from toolchain.sim.core.places import Places
from toolchain.support.debug_entries import Entry, Ranges, walk

_DEEPEST_TYPE = 100


class Area(NamedTuple):
    """A function's frame, or a block from `malloc`."""

    calls: tuple[int, ...]  # the instruction that made it, and for a block then its callers
    base: int  # the top of a frame, or the start of a block
    is_frame: bool


class Origin(NamedTuple):
    area: Area | None = None
    address: int | None = None  # None for a register
    reader: int = 0  # the instruction that first loaded it


class Origins:
    def __init__(self, places: Places) -> None:
        self._places = places

    def describe(self, origin: Origin) -> str:
        area, address, _ = origin
        if address is None:
            return "a register that was never set; at -O0 with -g its variable can be named"
        if not area:
            return f"local address {address}, which is in no variable"
        if not area.is_frame:
            return f"byte {address - area.base} of the block allocated {place_of(self._places, area.calls)}"
        if found := self._variable(origin):
            variable, offset = found
            name = variable.name + (_path(variable.type, offset) or "")
            return f"'{name}', declared at {variable.text('decl_file')}:{variable.number('decl_line')}"
        return f"the frame of {self._places.name(area.calls[0])}; at -O0 with -g its variable can be named"

    def is_padding(self, origin: Origin) -> bool:
        found = self._variable(origin)
        return bool(found and _path(found[0].type, found[1]) is None)

    def _variable(self, origin: Origin) -> tuple[Entry, int] | None:
        """With the offset in it. Of several that share a slot, one that is in scope is likeliest."""
        area, address, reader = origin
        function = self._places.function(area.calls[0]) if area and area.is_frame else None
        if not (area and function and address and function.address in self._subprograms):
            return None
        found = None
        for _, scope in walk([self._subprograms[function.address]]):
            ranges = scope.get("ranges", Ranges)
            is_open = bool(ranges and any(reader in addresses for addresses, _ in ranges.rows))
            for variable in scope.tagged("variable", "formal_parameter"):
                if (start := _address_of(variable, area.base)) is not None:
                    offset = address - start
                    if 0 <= offset < _size(variable.type) and (is_open or not found):
                        found = variable, offset
        return found

    @cached_property
    def _subprograms(self) -> dict[int, Entry]:
        debugging = self._places.image.debugging
        try:
            described = read_entries(debugging).tagged("subprogram") if debugging else []
        except (ValueError, LookupError, struct.error):
            return {}
        return {each.number("low_pc"): each for each in described if "low_pc" in each.attributes}


def _address_of(variable: Entry, frame: int) -> int | None:
    try:
        operations = [each[:2] for each in operations_in(variable.get("location", bytes) or b"")]
    except (ValueError, LookupError):
        return None
    match operations:
        case [("fbreg", [offset])]:
            return frame + offset
        case [("fbreg", [offset]), ("plus_uconst", [room]), ("consts", [mask]), ("and", _)]:  # as a vector's
            return frame + offset + room & mask
    return None


def _bare(ctype: Entry | None) -> Entry:
    for _ in range(_DEEPEST_TYPE):
        if ctype and ctype.tag in ("typedef", "const_type", "volatile_type"):
            ctype = ctype.type
    return ctype or Entry("")


def _size(ctype: Entry | None) -> int:
    count = 1
    for _ in range(_DEEPEST_TYPE):
        if (ctype := _bare(ctype)).tag == "array_type":
            count, ctype = count * ctype.children[0].number("count"), ctype.type
    return count * _bare(ctype).number("byte_size")


def _path(ctype: Entry | None, offset: int) -> str | None:
    """As `.corners[2].x`. None if that byte is padding."""
    path = ""
    for _ in range(_DEEPEST_TYPE):
        ctype = _bare(ctype)
        if ctype.tag == "array_type":
            index, offset = divmod(offset, _size(ctype.type) or 1)
            path, ctype = f"{path}[{index}]", ctype.type
        elif members := ctype.tagged("member", "inheritance"):
            if not (
                member := next(
                    (each for each in members if 0 <= offset - _start(each) < _size(each.type)), None
                )
            ):
                return None
            path, ctype, offset = (
                path + f".{member.name}" * bool(member.name),
                member.type,
                offset - _start(member),
            )
        else:
            break
    return path


def _start(member: Entry) -> int:
    return member.number("data_member_location") + member.number("data_bit_offset") // 8
