"""Sections while they are being filled, and the kind that a name implies."""

import re

from attrs import Factory

from toolchain.objects.code import INSTRUCTION_BYTES
from toolchain.objects.image import Line
from toolchain.objects.object_file import SectionKind
from toolchain.support.records import record

_KINDS_BY_NAME: dict[SectionKind, str] = {
    "code": r"text|gnu\.linkonce\.t",
    "rodata": r"rodata|rdata|sdata2|data\.rel\.ro|gnu\.linkonce\.r",
    "data": r"s?data|gnu\.linkonce\.d",
    "bss": r"s?bss|gnu\.linkonce\.b",
    "init": r"init_array|ctors",
    "fini": r"fini_array|dtors",
    "note": r"trax\.ir|m?debug\w*|note|comment|eh_frame|gcc_except_table",
}
_NAME_PATTERN = r"\.(?:{})(?:\.|$)".format("|".join(f"(?P<{k}>{v})" for k, v in _KINDS_BY_NAME.items()))

# How `.section` spells each kind, for a name that does not imply it.
FLAGS: dict[SectionKind, str] = {
    "code": '"ax"',
    "rodata": '"a"',
    "data": '"aw"',
    "bss": '"aw", @nobits',
    "note": '""',
}


def implied_kind(name: str) -> SectionKind | None:
    match = re.match(_NAME_PATTERN, name)
    return next((kind for kind in _KINDS_BY_NAME if match[kind]), None) if match else None


def flagged_kind(flags: str, has_no_bits: bool) -> SectionKind:
    if "x" in flags:
        return "code"
    if has_no_bits:
        return "bss"
    return "data" if "w" in flags else "rodata" if "a" in flags else "note"


@record
class Expansion:
    """A name that became two instructions."""

    mnemonic: str
    address: int  # of the second
    line: int


@record
class OpenSection:
    name: str
    kind: SectionKind
    data: bytearray = Factory(bytearray)
    zeros: int = 0  # all that a "bss" section holds
    alignment: int = 1  # in addresses
    lines: list[Line] = Factory(list)
    expansions: list[Expansion] = Factory(list)

    @property
    def size(self) -> int:
        return len(self.data) + self.zeros

    @property
    def address(self) -> int:
        """That of the next thing to be added."""
        return len(self.data) // INSTRUCTION_BYTES if self.kind == "code" else self.size
