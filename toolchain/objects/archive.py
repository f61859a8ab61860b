"""Archives. We write GNU `ar`'s format, with a symbol index, long names, and no dates or owners.

We also read BSD's, those with a 64-bit index, and thin ones, which only name their members' files.
"""

import os
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolchain.objects import elf
from toolchain.objects.object_codec import exported_symbols
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import encode_text, read_bytes

MAGIC = b"!<arch>\n"
THIN_MAGIC = b"!<thin>\n"
_HEADER = struct.Struct("16s12s6s6s8s10s2s")  # name, date, owner, group, mode, size, end mark
_END_MARK = b"`\n"
_INDEX, _LONG_NAMES = b"/", b"//"
_INDEX_WORDS = {_INDEX: "I", b"/SYM64/": "Q"}
_BSD_LONG_NAME = b"#1/"  # and the length of the name, which starts the content
_BSD_INDEX = "__.SYMDEF"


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
    """`name` is its path. GNU's index is checked but never trusted, since nothing guards the names in it."""
    if not data.startswith((MAGIC, THIN_MAGIC)):
        raise ToolError(
            f"{name}: not an archive, or a truncated one" if data else f"{name}: the file is empty"
        )
    try:
        return list(_members_by_offset(data, name).values())
    except (ValueError, KeyError, struct.error):
        raise ToolError(f"{name}: the archive is truncated or corrupted") from None


def _members_by_offset(data: bytes, path: str) -> dict[int, Member]:
    members = {}
    indexed: set[int] = set()
    long_names = b""
    nested: dict[str, dict[int, Member]] = {}
    for offset, label, content in _entries(data):
        if label in _INDEX_WORDS:
            indexed = _indexed_offsets(content, _INDEX_WORDS[label])
        elif label == _LONG_NAMES:
            long_names = content
        elif data.startswith(THIN_MAGIC):
            members[offset] = _thin_member(label, long_names, path, nested)
        else:
            member = _stored_member(label, long_names, content)
            if not member.name.startswith(_BSD_INDEX):
                members[offset] = member
    elf.require(members.keys() >= indexed)
    return members


def _entries(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    offset = len(MAGIC)
    while offset < len(data):
        label, *_, size, mark = _HEADER.unpack_from(data, offset)
        label = label.rstrip()
        is_stored = data.startswith(MAGIC) or label in (*_INDEX_WORDS, _LONG_NAMES)
        start = offset + _HEADER.size
        end = start + int(size) if is_stored else start
        elf.require(mark == _END_MARK and start <= end <= len(data))
        yield offset, label, data[start:end]
        offset = end + end % 2


def _indexed_offsets(index: bytes, word: str) -> set[int]:
    (count,) = struct.unpack_from(f">{word}", index)
    return set(struct.unpack_from(f">{count + 1}{word}", index)[1:])


def _stored_member(label: bytes, long_names: bytes, content: bytes) -> Member:
    length = label.removeprefix(_BSD_LONG_NAME)
    if label.startswith(_BSD_LONG_NAME) and length:
        name, content = content[: int(length)], content[int(length) :]
        if content.startswith(elf.MAGIC):  # macOS counts its padding as content
            content = content.rstrip(b"\n")
        return Member(_decoded_name(name.rstrip(b"\0")), content)
    return Member(_member_name(label, long_names), content)


def _thin_member(
    label: bytes, long_names: bytes, archive: str, nested: dict[str, dict[int, Member]]
) -> Member:
    """A label `/NAME:OFFSET` is a member of an ordinary archive. `nested` keeps those that have been read."""
    label, _, inner_offset = label.removesuffix(b"/").rstrip().partition(b":")
    name = _member_name(label, long_names)
    path = os.path.join(os.path.dirname(archive) or ".", name)
    if not os.path.isfile(path):
        raise ToolError(f"{archive}: this thin archive needs the file '{path}', which is missing")
    if not inner_offset:
        return Member(name, read_bytes(path))
    if path not in nested:
        data = read_bytes(path)
        elf.require(data.startswith(MAGIC))
        nested[path] = _members_by_offset(data, path)
    return nested[path][int(inner_offset)]


def _member_name(label: bytes, long_names: bytes) -> str:
    if label.startswith(b"/"):
        start = int(label[1:])
        label = long_names[start : long_names.index(b"/\n", start)]
    return _decoded_name(label.removesuffix(b"/"))


def _decoded_name(name: bytes) -> str:
    elf.require(name and b"\0" not in name)
    return name.decode("utf-8", "surrogateescape")
