"""-Wformat: whether the arguments of `printf` and its kin suit the format."""

import re
from collections.abc import Iterator

from toolchain.frontend.sema import types
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Format
from toolchain.frontend.sema.typed import Expr, string_at
from toolchain.frontend.sema.types import CHAR, GLOBAL, INT, VOID, FloatType, IntegerType, PointerType, Type

_CONVERSION = r"%[-+ #0']*(\*|\d*)(?:\.(\*|\d*))?(hh|ll|[hljztL]?)(.?)"
_INTEGERS = {
    "": INT, "hh": types.SCHAR, "h": types.SHORT, "l": types.LONG, "ll": types.LLONG, "j": types.LLONG,
    "z": INT, "t": INT,
}  # fmt: skip


def check(cx: Context, style: Format, arguments: list[Expr]) -> None:
    if style.text > len(arguments) or (data := string_at(source := arguments[style.text - 1])) is None:
        return
    rest = iter(arguments[style.first_argument - 1 :])
    for spelling, wanted in _expectations(data.partition(b"\0")[0].decode(errors="surrogateescape")):
        if wanted is None:
            return cx.warning(source.at, "format", f"invalid conversion '{spelling}' in the format")
        expects = f"format '{spelling}' expects an argument of type {quoted(wanted)}"
        if (argument := next(rest, None)) is None:
            return cx.warning(source.at, "format", f"{expects}, but there is none left")
        if not _suits(argument.type, wanted):
            cx.warning(argument.at, "format", f"{expects}, but this has type {quoted(argument.type)}")
    if extra := next(rest, None):
        cx.warning(extra.at, "format-extra-args", "too many arguments for the format")


def _expectations(text: str) -> Iterator[tuple[str, Type | None]]:
    for match in re.finditer(_CONVERSION, text, re.DOTALL):
        width, precision, length, letter = match.groups()
        yield from [(match[0], INT)] * (width, precision).count("*")
        if match[0] != "%%":
            yield match[0], _wanted(length, letter)


def _wanted(length: str, letter: str) -> Type | None:
    integer = _INTEGERS.get(length)
    if letter and letter in "diouxX" and integer:
        integer = integer if integer.rank >= INT.rank else INT
        return integer if letter in "di" else types.UNSIGNED_OF[integer]
    if letter and letter in "aAeEfFgG" and length in ("", "l", "L"):
        return types.LONG_DOUBLE if length == "L" else types.DOUBLE
    if letter == "n" and integer:
        return PointerType(integer)
    others = {
        "c": INT,
        "lc": INT,
        "s": PointerType(CHAR),
        "ls": PointerType(types.WCHAR),
        "p": types.VOID_POINTER,
    }
    return others.get(length + letter)


def _suits(given: Type, wanted: Type) -> bool:
    if isinstance(given, PointerType) and isinstance(wanted, PointerType):
        return wanted.target is VOID or (not given.quals & GLOBAL and _suits(given.target, wanted.target))
    if isinstance(given, IntegerType) and isinstance(wanted, IntegerType):
        return given.rank == wanted.rank
    return isinstance(given, FloatType) and given is wanted
