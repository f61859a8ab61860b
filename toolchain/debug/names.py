"""What names mean in a frame: variables first, then the file's names, then the image's bare symbols."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from toolchain.debug.executable import Executable
from toolchain.debug.frames import Frame
from toolchain.debug.locations import bound, locate
from toolchain.debug.types import NOWHERE, RECORD_KEYWORDS, ReferenceType, Types
from toolchain.debug.values import Piece, Storage, Value, pointed_at
from toolchain.frontend.sema import types as c
from toolchain.frontend.sema.symbols import Enumerator, Typedef
from toolchain.support.debug_entries import LANGUAGE_CXX, Entry

_TAGS = (*RECORD_KEYWORDS, "enumeration_type")


class Binding(NamedTuple):
    """An object or a function. A condition keeps this, and finds the value again in each frame."""

    type: c.Type
    find: Callable[[Frame | None, Storage], Value]
    has_varying_type: bool = False  # so that it serves for one stop only


Meaning = Binding | Typedef | Enumerator


class Names:
    def __init__(self, executable: Executable) -> None:
        self.types = Types()
        self._executable = executable
        self._is_cxx = executable.unit.number("language") == LANGUAGE_CXX
        self._globals: defaultdict[str, list[Entry]] = defaultdict(list)
        self._enumerators: dict[str, tuple[Entry, Entry]] = {}
        for entry in executable.unit.children:
            self._globals[entry.name].append(entry)
            self._enumerators |= {each.name: (entry, each) for each in entry.tagged("enumerator")}

    def meaning(self, name: str, frame: Frame | None) -> Meaning | None:
        if "::" in name:
            return self._qualified(name, frame)
        scopes = frame.scopes() if frame else []
        if found := _named(name, (each for scope in scopes for each in scope.children)):
            return self._meaning_of(found, frame)
        if (this := _named("this", scopes[-1].children if scopes else ())) and (
            member := self._member(this, name)
        ):
            return member
        if found := self._nearest(name, frame, ("variable", "typedef", *_TAGS * self._is_cxx)):
            return self._meaning_of(found, frame)
        if name in self._enumerators:
            enum, enumerator = self._enumerators[name]
            ctype = self.types.of(enum).type
            assert isinstance(ctype, c.EnumType)
            return Enumerator(NOWHERE, ctype, enumerator.number("const_value"), ctype)
        return self._symbol(name)

    def visible(self, frame: Frame | None) -> set[str]:
        own = (each.name for scope in (frame.scopes() if frame else []) for each in scope.children)
        functions = (each.name for each in self._executable.functions if not each.name.startswith("_"))
        return {*own, *self._globals, *self._enumerators, *functions} - {""}

    def _qualified(self, name: str, frame: Frame | None) -> Meaning | None:
        """C++'s. Only variables are described with their scopes."""
        last = name.rpartition("::")[2]
        variables = [each for each in self._globals.get(last, ()) if each.tag == "variable"]
        paths = {each: f"::{each.text('description') or last}" for each in variables}
        exact = [each for each, path in paths.items() if path in (name, f"::{name}")]
        if found := exact or [each for each, path in paths.items() if path.endswith(f"::{name}")]:
            return self._meaning_of(_nearest_of(found, frame), frame)
        return None if variables else self._symbol(name) or self.meaning(last, None)

    def tagged(self, tag: str, frame: Frame | None) -> c.RecordType | c.EnumType | None:
        found = self._nearest(tag, frame, _TAGS)
        ctype = self.types.of(found).type
        return ctype if isinstance(ctype, c.RecordType | c.EnumType) else None

    def _measured(self, entry: Entry, frame: Frame | None) -> c.Type | None:
        return self.types.measured(entry.type, lambda each: bound(each, frame.activation)) if frame else None

    def variable(self, entry: Entry, frame: Frame | None) -> Value:
        ctype = self._measured(entry, frame) or self.types.of(entry.type).type
        return Value(
            ctype, locate(entry, ctype.size, frame.activation if frame else None, self._executable.marks)
        )

    def _nearest(self, name: str, frame: Frame | None, tags: tuple[str, ...]) -> Entry | None:
        found = [each for each in self._globals.get(name, ()) if each.tag in tags]
        return _nearest_of(found, frame) if found else None

    def _meaning_of(self, entry: Entry, frame: Frame | None) -> Meaning:
        if entry.tag not in ("variable", "formal_parameter"):
            return Typedef(NOWHERE, self.types.of(entry))
        measured = self._measured(entry, frame)
        ctype = measured or self.types.of(entry.type).type
        return _followed(Binding(ctype, lambda frame, storage: self.variable(entry, frame), bool(measured)))

    def _member(self, this: Entry, name: str) -> Binding | None:
        pointer = self.types.of(this.type).type
        if not (isinstance(pointer, c.PointerType) and isinstance(pointer.target, c.RecordType)):
            return None
        if not (path := pointer.target.members.get(name)):
            return None

        def find(frame: Frame | None, storage: Storage) -> Value:
            value = pointed_at(pointer, storage.bits(self.variable(this, frame)))
            for field in path:
                value = value.member(field)
            return value

        return _followed(Binding(path[-1].type, find))

    def in_memory(self, name: str, frame: Frame | None) -> Value | None:
        """A global variable's home, even if optimised code may have a newer value elsewhere."""
        described, bare = self._nearest(name, frame, ("variable",)), self._symbol(name)
        if not (described and bare):
            return None
        return bare.find(frame, Storage()).part(self.types.of(described.type).type, 0)

    def _symbol(self, name: str) -> Binding | None:
        """Data that nothing describes is taken as words."""
        executable = self._executable
        if functions := executable.functions_named(name):
            described = executable.subprogram(functions[0])
            ctype: c.Type = self.types.of_function(described) if described else c.FunctionType(c.INT, None)
            piece = Piece("code", functions[0].address, 0)
        elif symbol := next(
            (each for each in executable.image.symbols if each.name == name and each.size), None
        ):
            ctype = c.INT if symbol.size == c.WORD else c.ArrayType(c.UCHAR, symbol.size)
            piece = Piece("local", symbol.address, symbol.size)
        else:
            return None
        return Binding(ctype, lambda frame, storage: Value(ctype, [piece]))


def _nearest_of(entries: list[Entry], frame: Frame | None) -> Entry:
    """Several files may each have one. The frame's own file comes first, and then what is exported."""
    file = frame.position.file if frame and frame.position else ""

    def nearness(entry: Entry) -> tuple[bool, ...]:
        facts = entry.attributes
        is_unqualified = "::" not in entry.text("description")
        return facts.get("decl_file") == file, is_unqualified, "external" in facts, "declaration" not in facts

    return max(entries, key=nearness)


def _named(name: str, entries: Iterable[Entry]) -> Entry | None:
    return next((each for each in entries if each.name == name), None)


def _followed(binding: Binding) -> Binding:
    reference = binding.type
    if not isinstance(reference, ReferenceType):
        return binding
    return Binding(
        reference.target,
        lambda frame, storage: pointed_at(reference, storage.bits(binding.find(frame, storage))),
    )
