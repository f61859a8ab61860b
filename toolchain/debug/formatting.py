"""Values as text, in gdb's look."""

import math
from itertools import groupby

from attrs import define

from toolchain.debug.executable import Executable
from toolchain.debug.types import ReferenceType, Types, spell
from toolchain.debug.values import OptimisedOut, Storage, Value, pointed_at
from toolchain.frontend.sema import types as c
from toolchain.support import floats
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import mask, signed

LETTERS = "xduotcfas"
OPTIMISED_OUT = "<optimized out>"
_MOST_ELEMENTS = 200
_MOST_SHOWN = 20_000  # scalars in one value
_MOST_REPEATS = 10
_ESCAPES = {7: r"\a", 8: r"\b", 9: r"\t", 10: r"\n", 11: r"\v", 12: r"\f", 13: r"\r", 92: r"\\"}


@define
class Formatter:
    executable: Executable
    types: Types
    storage: Storage
    letter: str = ""  # as in `print/x`
    _shown: int = 0

    def outermost(self, value: Value) -> str:
        """As `print` shows it: a pointer comes with its type, and what cannot be read is an error."""
        ctype = value.type
        text = self._text(value)
        is_plain = (
            self.letter or text == OPTIMISED_OUT or not isinstance(ctype, c.PointerType) or _is_string(ctype)
        )
        return text if is_plain else f"({spell(ctype)}) {text}"

    def inner(self, value: Value) -> str:
        try:
            return self._text(value)
        except ToolError as error:
            return f"<error: {error}>"

    def brief(self, value: Value) -> str:
        """As an argument in a backtrace."""
        shown = value.type.target if isinstance(value.type, ReferenceType) else value.type
        return self.inner(value) if shown.is_scalar or value.is_optimised_out else "..."

    def _text(self, value: Value) -> str:
        if value.is_optimised_out:
            return OPTIMISED_OUT
        match ctype := value.type:
            case c.RecordType():
                return self._record(value, ctype)
            case c.ArrayType():
                return self._array(value, ctype.element, ctype.length)
            case c.VectorType():
                return self._elements(value, ctype.element, ctype.lanes)
            case c.ComplexType(element=part):
                return f"{self._text(value.part(part, 0))} + {self._text(value.part(part, part.size))}i"
            case c.FunctionType():
                return f"{{{spell(ctype)}}} {self.code_address(value.pieces[0].address)}"
        try:
            return self._scalar(value) if ctype.is_scalar else "void"
        except OptimisedOut:
            return OPTIMISED_OUT

    def _record(self, value: Value, record: c.RecordType) -> str:
        if not record.is_complete:
            return "<incomplete type>"
        parts = []
        for field in record.fields:
            base = isinstance(field.type, c.RecordType) and field.type.tag
            label = f"{field.name} = " if field.name else f"<{base}> = " if base else ""
            parts.append(label + self._text(value.member(field)))
        return f"{{{', '.join(parts)}}}"

    def _array(self, value: Value, element: c.Type, length: int | None) -> str:
        if length is None:
            return f"{value.pieces[0].address:#x}"
        if element not in c.CHARACTERS or self.letter not in ("", "s"):
            return self._elements(value, element, length)
        data = self.storage.read(value).rstrip(b"\0")
        return _quoted(data[:_MOST_ELEMENTS], '"') + "..." * (len(data) > _MOST_ELEMENTS)

    def _elements(self, value: Value, element: c.Type, length: int) -> str:
        indices = (index for index in range(length) if self._shown < _MOST_SHOWN)
        texts = (self._text(value.part(element, index * element.size)) for index in indices)
        parts: list[str] = []
        done = 0
        for text, run in groupby(texts):
            count = sum(1 for _ in run)
            parts += [f"{text} <repeats {count} times>"] if count > _MOST_REPEATS else [text] * count
            done += count
            if len(parts) >= _MOST_ELEMENTS:
                break
        return f"{{{', '.join(parts)}{'...' * (done < length)}}}"

    def _scalar(self, value: Value) -> str:
        self._shown += 1
        ctype, number = value.type, self.storage.number(value)
        if self.letter not in ("", "s"):
            return self._lettered(value, number)
        if isinstance(number, float):
            return _real(number, ctype.size)
        if isinstance(ctype, c.PointerType):
            return self._pointer(ctype, number)
        if ctype is c.BOOL and number in (0, 1):
            return "true" if number else "false"
        if ctype in c.CHARACTERS:
            return _character(number)
        return self.types.enumerators.get(ctype, {}).get(number, str(number))

    def _lettered(self, value: Value, number: int | float) -> str:
        width = 8 * value.type.size
        if self.letter == "f":
            return _real(number, value.type.size) if isinstance(number, float) else str(number)
        bits = (int(number) if math.isfinite(number) else 0) & mask(width)
        match self.letter:
            case "d":
                return str(signed(bits, width))
            case "u":
                return str(bits)
            case "o":
                return f"0{bits:o}" if bits else "0"
            case "t":
                return f"{bits:b}"
            case "c":
                return _character(signed(bits & 255, 8))
        return f"{bits:#x}"

    def _pointer(self, ctype: c.PointerType, address: int) -> str:
        if isinstance(ctype, ReferenceType):
            is_deep = isinstance(ctype.target, c.RecordType) and self._shown > 1  # it may lead round
            return f"@{address:#x}: {'{...}' if is_deep else self.inner(pointed_at(ctype, address))}"
        if address and isinstance(ctype.target, c.FunctionType):
            return self.code_address(address)
        if address and _is_string(ctype):
            return f"{address:#x} {self.string_at(address)[0]}"
        return f"{address:#x}"

    def code_address(self, address: int) -> str:
        is_known = self.executable.places.function(address)
        return f"{address:#x} <{self.executable.describe(address)}>" if is_known else f"{address:#x}"

    def string_at(self, address: int) -> tuple[str, int]:
        """Its text, and how many bytes that covers."""
        data = bytearray()
        try:
            while len(data) < _MOST_ELEMENTS and (
                byte := self.storage.bits(pointed_at(c.STRING, address + len(data)))
            ):
                data.append(byte)
        except ToolError as error:
            return f"<error: {error}>", len(data) + 1
        is_cut = len(data) == _MOST_ELEMENTS
        return _quoted(data, '"') + "..." * is_cut, len(data) + (not is_cut)


def as_float(bits: int, size: int) -> str:
    return _real(floats.to_float(bits, 8 * size), size)


def _is_string(pointer: c.PointerType) -> bool:
    return pointer.target in c.CHARACTERS and not (
        pointer.quals & c.GLOBAL or isinstance(pointer, ReferenceType)
    )


def _real(number: float, size: int) -> str:
    return f"{number:.9g}" if size == 4 else f"{number:.17g}"


def _character(number: int) -> str:
    return f"""{number} {_quoted(bytes([number & 255]), "'")}"""


def _quoted(data: bytes | bytearray, mark: str) -> str:
    escapes = _ESCAPES | {ord(mark): f"\\{mark}"}
    letters = (escapes.get(byte) or (chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}") for byte in data)
    return f"{mark}{''.join(letters)}{mark}"
