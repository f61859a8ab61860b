"""The files given to a link."""

from collections.abc import Sequence
from typing import NamedTuple

from toolchain.objects import elf
from toolchain.objects.archive import Member, is_archive, read_archive
from toolchain.objects.object_codec import exported_symbols, read_object
from toolchain.objects.object_file import ObjectFile


class ObjectInput(NamedTuple):
    name: str
    object: ObjectFile
    is_member: bool = False  # of an archive


class ArchiveInput(NamedTuple):
    name: str
    members: Sequence[Member]
    providers: dict[str, int]  # the first member that defines each symbol
    variables: dict[str, int]  # the first that defines each as data, and neither weakly nor as common
    whole_archive: bool = False

    def extract(self, index: int) -> ObjectInput:
        member = self.members[index]
        name = member.name_in(self.name)
        return ObjectInput(name, read_object(member.data, name), is_member=True)


Input = ObjectInput | ArchiveInput


def read_input(name: str, data: bytes, whole_archive: bool = False) -> Input:
    if is_archive(data):
        return archive_input(name, read_archive(data, name), whole_archive)
    return ObjectInput(name, read_object(data, name))


def archive_input(name: str, members: Sequence[Member], whole_archive: bool = False) -> ArchiveInput:
    objects = [member for member in members if member.is_object]
    providers: dict[str, int] = {}
    variables: dict[str, int] = {}
    for index, member in enumerate(objects):
        for symbol in exported_symbols(member.data, member.name_in(name)):
            providers.setdefault(symbol.name, index)
            if symbol.binding == "global" and symbol.type != "function" and symbol.section != elf.SHN_COMMON:
                variables.setdefault(symbol.name, index)
    return ArchiveInput(name, objects, providers, variables, whole_archive)
