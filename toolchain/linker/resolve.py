"""Choose the archive members that a program needs, and one definition for each global name.

All objects are read before any archive is searched, and every archive is searched for every name, so their
order matters only where two offer the same symbol: the earlier one wins.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from toolchain.linker.features import strictest_features
from toolchain.linker.inputs import ArchiveInput, Input, ObjectInput
from toolchain.linker.options import LinkOptions
from toolchain.objects.object_file import ABSOLUTE, COMMON, UNDEFINED, Symbol
from toolchain.support.demangle import demangle
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.target.entries import ENTRIES
from toolchain.target.features import Features

START_UP = "<start-up>"
COMMAND_LINE = "<command line>"
MAX_ERRORS = 20
NO_FILE = -1


class Definition(NamedTuple):
    file: int  # an index into the link's objects, or NO_FILE for a number that the linker gives
    symbol: Symbol

    @classmethod
    def number(cls, name: str, value: int) -> "Definition":
        return cls(NO_FILE, Symbol(name, ABSOLUTE, value & 0xFFFFFFFF, binding="global"))


class Extraction(NamedTuple):
    wanted_by: str
    member: str
    symbol: str


class Resolution(NamedTuple):
    objects: list[ObjectInput]
    definitions: dict[str, Definition]
    offered: list[str]  # by the archives, whether taken or not
    undefined: list[str]  # wanted, not weakly, and defined nowhere
    requested: list[str]  # every name that a library could be asked for, defined or not
    entry: str  # empty if an object is a whole program
    extractions: list[Extraction]
    features: Features


def resolve(inputs: Sequence[Input], options: LinkOptions) -> Resolution:
    """A name that stays undefined is no error yet: the code that wants it may be dropped."""
    resolver = _Resolver([each for each in inputs if isinstance(each, ArchiveInput)], options)
    for each in inputs:
        if isinstance(each, ObjectInput):
            resolver.add(each)
        elif each.whole_archive:
            for index in range(len(each.members)):
                resolver.extract(each, index, "--whole-archive", "")
    entry = resolver.entry()
    resolver.wanted += [(name, COMMAND_LINE) for name in options.kept_names()]
    resolver.wanted += [(entry, START_UP)] if entry else []
    undefined = resolver.search()
    resolver.refuse_duplicates()
    resolver.apply_defsyms()
    features = strictest_features(resolver.objects, options.features)
    return Resolution(
        resolver.objects,
        resolver.definitions,
        [*resolver.providers],
        undefined,
        [*resolver.requested],
        entry,
        resolver.extractions,
        features,
    )


def _strength(symbol: Symbol) -> int:
    return 0 if symbol.binding == "weak" else 1 if symbol.section == COMMON else 2


def _redirected(file: ObjectInput, redirections: dict[str, str]) -> ObjectInput:
    symbols = list(file.object.symbols)
    for index, symbol in enumerate(symbols):
        if symbol.section == UNDEFINED and symbol.name in redirections:
            symbols[index] = symbol._replace(name=redirections[symbol.name])
    return file._replace(object=file.object._replace(symbols=symbols))


class _Resolver:
    def __init__(self, archives: list[ArchiveInput], options: LinkOptions) -> None:
        self.options = options
        self.objects: list[ObjectInput] = []
        self.definitions: dict[str, Definition] = {}
        self.extractions: list[Extraction] = []
        self.wanted: deque[tuple[str, str]] = deque()  # a name, and who wants it
        self.requested: dict[str, None] = {}
        self._assigned = {defsym.name for defsym in options.defsyms}
        self._redirections = options.redirections()
        self.providers = {name: archive for archive in reversed(archives) for name in archive.providers}
        self._variables = {name: archive for archive in reversed(archives) for name in archive.variables}
        self._origins: dict[int, ArchiveInput] = {}  # of the objects that are members
        self._extracted: set[tuple[int, int]] = set()
        self._duplicates: list[tuple[str, str, str]] = []

    def add(self, file: ObjectInput) -> None:
        if self._redirections:
            file = _redirected(file, self._redirections)
        self.objects.append(file)
        for symbol in file.object.symbols:
            if symbol.is_exported and symbol.name not in self._assigned:
                self._define(Definition(len(self.objects) - 1, symbol))
                if symbol.section == COMMON:
                    self.wanted.append((symbol.name, file.name))
            elif symbol.section == UNDEFINED and symbol.binding == "global":
                self.wanted.append((symbol.name, file.name))
        if any(section.kind == "fini" for section in file.object.sections):
            self.requested["exit"] = None
            if "exit" in self.providers:
                self.wanted.append(("exit", START_UP))

    def _define(self, new: Definition) -> None:
        name = new.symbol.name
        old = self.definitions.get(name)
        if old is None or _strength(new.symbol) > _strength(old.symbol):
            self.definitions[name] = new
        elif new.symbol.section == old.symbol.section == COMMON:
            larger = new if new.symbol.size > old.symbol.size else old
            alignment = max(new.symbol.value, old.symbol.value)
            self.definitions[name] = larger._replace(symbol=larger.symbol._replace(value=alignment))
        elif _strength(new.symbol) == 2:
            self._duplicates.append((name, self.objects[old.file].name, self.objects[new.file].name))

    def extract(self, archive: ArchiveInput, index: int, wanted_by: str, name: str) -> None:
        if (id(archive), index) not in self._extracted:
            self._extracted.add((id(archive), index))
            self._origins[len(self.objects)] = archive
            member = archive.extract(index)
            self.extractions.append(Extraction(wanted_by, member.name, name))
            self.add(member)

    def entry(self) -> str:
        if any(each.object.whole_program for each in self.objects):
            return ""
        if self.options.entry:
            return self.options.entry
        usual = self._usual_entry()
        return self._redirections.get(usual, usual)

    def _usual_entry(self) -> str:
        for known in (self.definitions, self._assigned, self.providers):
            for name in ENTRIES:
                if name in known:
                    return name
        return "main"

    def search(self) -> list[str]:
        """Extract members until none is wanted, and return the names that none defines."""
        missing: dict[str, None] = {}
        while self.wanted:
            name, wanted_by = self.wanted.popleft()
            self.requested[name] = None
            archive = self.providers.get(name)
            if self._is_common(name):
                if owner := self._variables.get(name):
                    self.extract(owner, owner.variables[name], wanted_by, name)
            elif name in self._assigned or self._is_settled(name, archive):
                continue
            elif archive:
                self.definitions.pop(name, None)
                self.extract(archive, archive.providers[name], wanted_by, name)
            else:
                missing[name] = None
        return [name for name in missing if name not in self.definitions]

    def _is_common(self, name: str) -> bool:
        """As with GNU ld, such a symbol takes its value from a member that has one."""
        return name in self.definitions and self.definitions[name].symbol.section == COMMON

    def _is_settled(self, name: str, provider: ArchiveInput | None) -> bool:
        """A weak definition that came along with another symbol does not hide an earlier archive's."""
        if not (known := self.definitions.get(name)):
            return False
        origin = self._origins.get(known.file)
        if known.symbol.binding != "weak" or not origin or not provider or origin is provider:
            return True
        return origin.whole_archive or (id(provider), provider.providers[name]) in self._extracted

    def refuse_duplicates(self) -> None:
        if duplicates := self._duplicates[:MAX_ERRORS]:
            readable = demangle(name for name, _, _ in duplicates)
            message = "multiple definition of '{}': duplicate symbol in {} and in {}"
            raise ToolError.of(
                [Diagnostic("error", message.format(readable[name], *files)) for name, *files in duplicates]
            )

    def apply_defsyms(self) -> None:
        for name, offset, base in self.options.defsyms:
            if not base:
                self.definitions[name] = Definition.number(name, offset)
            elif known := self.definitions.get(base):
                if known.symbol.section == COMMON:
                    raise ToolError(f"--defsym: '{name}' cannot be based on the common symbol '{base}'")
                value = (known.symbol.value + offset) & 0xFFFFFFFF
                symbol = known.symbol._replace(name=name, value=value, size=0, binding="global", frame=None)
                self.definitions[name] = Definition(known.file, symbol)
