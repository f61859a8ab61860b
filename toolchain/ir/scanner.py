"""The words of IR text, a line at a time, and the types and literals that they spell."""

import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from toolchain.ir import types
from toolchain.ir.printer import PLAIN_NAME
from toolchain.ir.types import FloatType, Type
from toolchain.ir.values import Const, const, float_const
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.source import Position

T = TypeVar("T")

_WORD = re.compile(r'@?"[^"]*"|;.*|->|[%@]?[\w.$+=-]+|\S')
_FIXED_TYPES = {each.name: each for each in (types.I32, types.F32, types.F64, types.PTR, types.GPTR)}
_MAX_DIGITS = 2000


class Scanner:
    """A cursor in one line. `next` is the coming word, or empty at the end."""

    def __init__(self, file: str, number: int, text: str) -> None:
        self._file, self._number, self._text = file, number, text
        self._words: list[str] = [word for word in _WORD.findall(text) if word[0] != ";"] + ["", ""]
        self._index = 0
        self.next = self._words[0]

    @property
    def after_next(self) -> str:
        return self._words[self._index + 1]

    @property
    def opens_body(self) -> bool:
        return self._words[-3] == "{"

    def fail(self, message: str, back: int = 0) -> NoReturn:
        """Point at the coming word, or `back` words before it."""
        starts = [found.start() for found in _WORD.finditer(self._text)] + [len(self._text)]
        column = starts[max(self._index - back, 0)] + 1
        raise ToolError(message, Position(self._file, self._number, column), self._text)

    def error(self, message: str) -> Diagnostic:
        """About the line as a whole."""
        column = len(self._text) - len(self._text.lstrip()) + 1
        return Diagnostic("error", message, Position(self._file, self._number, column), self._text)

    def expected(self, what: str) -> NoReturn:
        self.fail(f"expected {what}, " + (f"not '{self.next}'" if self.next else "but the line ends"))

    def take(self, what: str = "more") -> str:
        word = self.next or self.expected(what)
        self._index += 1
        self.next = self._words[self._index]
        return word

    def accept(self, word: str) -> bool:
        return self.next == word and bool(self.take())

    def expect(self, word: str) -> None:
        if not self.accept(word):
            self.expected(f"'{word}'")

    def finish(self) -> None:
        if self.next:
            self.expected("the end of the line")

    def separated(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def enclosed(self, opening: str, item: Callable[[], T], closing: str) -> list[T]:
        self.expect(opening)
        items = [] if self.next == closing else self.separated(item)
        self.expect(closing)
        return items

    def number(self, limit: int | None = 2**32 - 1) -> int:
        if not re.fullmatch(r"[0-9]+", self.next) or len(self.next) > _MAX_DIGITS:
            self.expected("a number")
        if limit is not None and int(self.next) > limit:
            self.fail(f"{self.next} is past the limit of {limit}")
        return int(self.take())

    def labelled(self, label: str) -> int:
        self.expect(label)
        return self.number()

    def data(self) -> bytes:
        if len(self.next) < 2 or self.next[0] != '"':
            self.expected("a string")
        return _unquote(self.take())

    def string(self) -> str:
        return self.data().decode(errors="surrogateescape")

    def symbol_name(self) -> str:
        if self.next.startswith('@"') and len(self.next) > 3:
            return _unquote(self.take()[1:]).decode(errors="surrogateescape")
        if not re.fullmatch("@" + PLAIN_NAME, self.next):
            self.expected("a symbol")
        return self.take()[1:]

    @property
    def at_type(self) -> bool:
        word = self.next
        return word in _FIXED_TYPES or word == "<" or (word[:1] == "i" and word[1:].isdecimal())

    def type(self) -> Type:
        if not self.accept("<"):
            return self._scalar_type()
        count = self.number(types.MAX_LANES) or self.fail("a vector needs a lane", back=1)
        self.expect("x")
        lane = self._scalar_type()
        self.expect(">")
        return types.vector(lane, count)

    def _scalar_type(self) -> Type:
        if self.next in _FIXED_TYPES:
            return _FIXED_TYPES[self.take()]
        if not re.fullmatch(r"i[1-9][0-9]{0,8}", self.next):
            self.expected("a type")
        if int(self.next[1:]) > types.MAX_INTEGER_BITS:
            self.fail(f"'{self.next}' is past the limit of {types.MAX_INTEGER_BITS} bits")
        return types.integer(int(self.take()[1:]))

    def result_type(self) -> Type:
        if self.next == "(":
            return types.result_type(tuple(self.enclosed("(", self.type, ")")))
        return self.type()

    def scalar(self, type_: Type) -> Const:
        """A number. A float is written in decimal, or as its bits in hexadecimal."""
        word = self.take("an operand")
        try:
            if isinstance(type_, FloatType) and not word.startswith("0x"):
                return float_const(type_, float(word))
            value = int(word, 0)
        except ValueError:
            self.fail(f"expected an operand of type {type_}, not '{word}'", back=1)
        if not -(1 << type_.bits) <= 2 * value < 2 << type_.bits:
            self.fail(f"{word} does not fit in {type_}", back=1)
        return const(type_, value)


def _unquote(word: str) -> bytes:
    data = word[1:-1].encode(errors="surrogateescape")
    return re.sub(rb"\\([0-9a-fA-F]{2})", lambda found: bytes([int(found[1], 16)]), data)
