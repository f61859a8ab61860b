"""The words that decorate types, values and instructions. A few change the meaning; the rest are mere hints.

Each version of LLVM adds hints, so any word that is not known to matter is taken for one.
"""

from attrs import field

from toolchain.ir.sections import is_named_section, is_ordinary_section
from toolchain.llvm.scanner import Scanner, text_of, unsupported
from toolchain.llvm.types import Type, TypeReader, starts_type
from toolchain.support.records import record

_REFUSED = frozenset((
    "gc", "ifunc", "inalloca", "naked", "nest", "preallocated", "prefix", "prologue", "swifterror",
    "swiftself", '"interrupt"', '"instrument-function-entry"', '"instrument-function-entry-inlined"',
    '"trap-func-name"',
))  # fmt: skip
# The second kind come from `#pragma clang section`.
_SECTIONS = (
    "section", '"bss-section"', '"data-section"', '"implicit-section-name"', '"relro-section"',
    '"rodata-section"',
)  # fmt: skip
_CONSTANTS = frozenset(
    ("true", "false", "null", "undef", "poison", "zeroinitializer", "none", "splat", "asm", "blockaddress")
)


@record
class Attributes:
    words: set[str] = field(factory=set)
    byval: Type | None = None
    sret: Type | None = None
    align: int = 0
    section: str = ""


class AttributeReader:
    def __init__(self, scanner: Scanner, types: TypeReader, operations: frozenset[str]) -> None:
        """`operations` are the words that begin a constant expression."""
        self._scanner = scanner
        self._types = types
        self._values = _CONSTANTS | operations
        self._groups: dict[str, set[str]] = {}

    def read(self) -> Attributes:
        """Read up to a type, a value or punctuation."""
        scanner = self._scanner
        attributes = Attributes()
        while (token := scanner.token)[:1].isalpha() and not (
            starts_type(token) or token in self._values or token.startswith(('c"', "f0x", "u0x", "s0x"))
        ):
            self._read_one(attributes)
        return attributes

    def read_trailing(self) -> Attributes:
        """Read to the end of the line, or to the `{` of a function or the `}` of a group."""
        scanner = self._scanner
        attributes = Attributes()
        end = scanner.end_of_line(scanner.index - 1)
        while scanner.index < end and scanner.token not in ("{", "}"):
            if scanner.accept("personality"):
                self._skip_personality(end)
            elif scanner.token[0] == "#":
                attributes.words |= self._groups.get(scanner.take(), set())
            elif scanner.token[0].isalpha() or scanner.token[0] == '"':
                self._read_one(attributes)
            else:
                scanner.accept("!")
                scanner.skip_group()
        return attributes

    def define_group(self) -> None:
        """Read `attributes #N = { ... }`."""
        scanner = self._scanner
        scanner.expect("attributes")
        name = scanner.take()
        scanner.expect("=")
        scanner.expect("{")
        self._groups[name] = self.read_trailing().words

    def _skip_personality(self, end: int) -> None:
        """It matters only to `invoke`, which is refused where it stands."""
        while self._scanner.index < end and self._scanner.token != "{":
            self._scanner.skip_group()

    def _read_one(self, attributes: Attributes) -> None:
        scanner = self._scanner
        if scanner.token == "addrspace":
            self._types.read_address_space()
            return
        word = scanner.take()
        attributes.words.add(word)
        if word in _REFUSED:
            raise unsupported(repr(word.strip('"')))
        if word in _SECTIONS:
            scanner.accept("=")
            name = text_of(scanner.take())
            if word == "section" and is_named_section(name):
                attributes.section = name
            elif not is_ordinary_section(name):
                raise unsupported(f"the 'section' named '{name}'")
        elif word[0] == '"' and scanner.accept("="):
            scanner.take()
        elif word in ("byval", "sret"):
            scanner.expect("(")
            setattr(attributes, word, self._types.read())
            scanner.expect(")")
        elif word == "align" and scanner.token.isdecimal():
            attributes.align = scanner.alignment()
        elif word == "cc":
            scanner.count()
        elif scanner.token == "(":
            scanner.skip_group()
