"""System V archives, as GNU `ar` writes them: with a symbol index, long names, and no dates or owners."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolchain.objects import elf
from toolchain.objects.object_codec import exported_symbols
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import encode_text

MAGIC = b"!<arch>\n"
_THIN_MAGIC = b"!<thin>\n"
_HEADER = struct.Struct("16s12s6s6s8s10s2s")  # name, date, owner, group, mode, size, end mark
_END_MARK = b"`\n"
_INDEX, _LONG_NAMES = b"/", b"//"


class Member(NamedTuple):
    name: str
    data: bytes

    @property
    def is_object(self) -> bool:
        """An archive may hold any file. One that is named as an object must be a sound one."""
        return self.data.startswith(elf.MAGIC) or self.name.endswith((".o", ".obj"))

    def name_in(self, archive: str) -> str:
        return f"{archive}({self.name})"


def is_archive(data: bytes) -> bool:
    return data.startswith(MAGIC[:2])


def write_archive(members: Sequence[Member]) -> bytes:
    long_names = bytearray()
    entries = []
    for member in members:
        name = encode_text(member.name) + b"/"
        if len(name) > 16:
            name, long_name = b"/%d" % len(long_names), name
            long_names += long_name + b"\n"
        entries.append(_entry(name, member.data))
    names_entry = _entry(_LONG_NAMES, bytes(long_names)) if long_names else b""
    return b"".join([MAGIC, _index(members, entries, len(names_entry)), names_entry, *entries])


def _entry(name: bytes, data: bytes) -> bytes:
    header = b"%-16s%-12d%-6d%-6d%-8o%-10d" % (name, 0, 0, 0, 0o644, len(data))
    return header + _END_MARK + data + b"\n" * (len(data) % 2)


def _index(members: Sequence[Member], entries: list[bytes], gap: int) -> bytes:
    """The symbol index, for other tools. `gap` bytes lie between it and the first member."""
    if not members:
        return b""
    names, offsets, offset = bytearray(), [], 0
    for member, entry in zip(members, entries, strict=True):
        for symbol in exported_symbols(member.data, member.name) if member.is_object else ():
            names += encode_text(symbol.name) + b"\0"
            offsets.append(offset)
        offset += len(entry)
    names += bytes(len(names) % 2)
    first = len(MAGIC) + _HEADER.size + 4 + 4 * len(offsets) + len(names) + gap
    table = struct.pack(f">{len(offsets) + 1}I", len(offsets), *(first + each for each in offsets))
    return _entry(_INDEX, table + names)


def read_archive(data: bytes, name: str) -> list[Member]:
    """The index is checked but never trusted, since nothing guards the names in it."""
    if data.startswith(_THIN_MAGIC):
        raise ToolError(f"{name}: thin archives are not supported; make it without the 'T' modifier")
    if not data.startswith(MAGIC):
        raise ToolError(
            f"{name}: not an archive, or a truncated one" if data else f"{name}: the file is empty"
        )
    members: dict[int, Member] = {}
    index, long_names = bytes(4), b""
    try:
        for offset, label, content in _entries(data):
            if label == _INDEX:
                index = content
            elif label == _LONG_NAMES:
                long_names = content
            else:
                members[offset] = Member(_member_name(label, long_names), content)
        (count,) = struct.unpack_from(">I", index)
        elf.require(members.keys() >= set(struct.unpack_from(f">{count}I", index, 4)))
    except (ValueError, struct.error):
        raise ToolError(f"{name}: the archive is truncated or corrupted") from None
    return list(members.values())


def _entries(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    offset = len(MAGIC)
    while offset < len(data):
        label, *_, size, mark = _HEADER.unpack_from(data, offset)
        start = offset + _HEADER.size
        end = start + int(size)
        elf.require(mark == _END_MARK and start <= end <= len(data))
        yield offset, label.rstrip(), data[start:end]
        offset = end + end % 2


def _member_name(label: bytes, long_names: bytes) -> str:
    if label.startswith(b"/"):
        start = int(label[1:])
        label = long_names[start : long_names.index(b"/\n", start)]
    elf.require(label and b"\0" not in label)
    return label.removesuffix(b"/").decode("utf-8", "surrogateescape")
