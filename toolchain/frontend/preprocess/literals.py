"""The values of integer, character and string literals, which `#if` and the type checker both need."""

import re
from typing import NamedTuple

from toolchain.support.reporter import CompileError, Reporter
from toolchain.support.tokens import Token

UNIT_BITS = {"": 8, "u8": 8, "u": 16, "U": 32, "L": 32}  # by a literal's prefix

_INTEGER = r"(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|([0-9]+))(.*)"
_FLOATING = r"0[xX][0-9a-fA-F]*[.pP]|[0-9]*[.eE]"
_ESCAPE = r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]*)|(u[0-9a-fA-F]{0,4}|U[0-9a-fA-F]{0,8})|(.))"
_SIMPLE_ESCAPES = dict(zip("abefnrtvE\\'\"?", b"\a\b\x1b\f\n\r\t\v\x1b\\'\"?", strict=True))
_LONGEST_DECIMAL = 4000  # Python refuses to convert much more


class IntegerLiteral(NamedTuple):
    value: int  # below 2**64
    is_decimal: bool
    is_unsigned: bool  # has the suffix `u`
    longs: int  # how many `l`s its suffix has


def integer_literal(token: Token, reporter: Reporter, is_c23: bool) -> IntegerLiteral | None:
    """What a number token means, or None if it is a floating constant."""
    text = token.text
    if text.isdecimal() and len(text) < 10 and (text[0] != "0" or text == "0") and text.isascii():
        return IntegerLiteral(int(text), True, False, 0)
    if "'" in text:
        text = _without_separators(token)
    match = re.match(_INTEGER, text)
    if match is None or re.match(_FLOATING, text):
        return None
    hexadecimal, binary, digits, suffix = match.groups()
    length = suffix[1:] if suffix.startswith(("u", "U")) else suffix.removesuffix("u").removesuffix("U")
    if length not in ("", "l", "L", "ll", "LL") or len(suffix) > len(length) + 1:
        raise CompileError(token, f"invalid suffix '{suffix}' on integer constant")
    base = 16 if hexadecimal else 2 if binary else 8 if digits[0] == "0" else 10
    if base == 8 and (wrong := re.search("[89]", digits)):
        raise CompileError(token, f"invalid digit '{wrong[0]}' in octal constant")
    if binary and not is_c23:
        reporter.extension(token, "binary constants are a GNU extension")
    value = int(hexadecimal or binary or digits[-_LONGEST_DECIMAL:], base)
    if value >> 64:
        reporter.violation(token, "", "integer constant is too large for its type")
    return IntegerLiteral(value % 2**64, base == 10, length != suffix, len(length))


def _without_separators(token: Token) -> str:
    digit = "[0-9a-fA-F]" if token.text[:2] in ("0x", "0X") else "[0-9]"
    text = re.sub(f"(?<={digit})'(?={digit})", "", token.text)
    if "'" in text:
        raise CompileError(token, "a digit separator must stand between two digits")
    return text


def prefix_of(token: Token) -> str:
    """The `L`, `u`, `U` or `u8` of a character or string literal, if any."""
    return token.text[: token.text.index(token.text[-1])]


def code_units(token: Token, bits: int, reporter: Reporter) -> list[int]:
    """A literal's text in UTF-8, UTF-16 or UTF-32, with no final null."""
    body = token.text[len(prefix_of(token)) + 1 : -1]
    units = []
    done = 0
    if bits > 8 and re.search("[\udc80-\udcff]", body):
        raise CompileError(
            token, "a wide literal cannot hold a byte that is not UTF-8; save the file as UTF-8"
        )
    if "\\" in body:
        for escape in re.finditer(_ESCAPE, body):
            units += _encode(body[done : escape.start()], bits) + _escaped(escape, token, bits, reporter)
            done = escape.end()
    return units + _encode(body[done:], bits)


def character_value(token: Token, reporter: Reporter) -> int:
    """A character constant's value. Plain `char` and `wchar_t` are signed."""
    prefix = prefix_of(token)
    bits = UNIT_BITS[prefix]
    units = code_units(token, bits, reporter)
    if not units:
        raise CompileError(token, "empty character constant")
    if len(units) > (1 if prefix else 4):
        reporter.warning(token, "", "character constant too long for its type")
    elif len(units) > 1:
        reporter.warning(token, "multichar", "multi-character character constant")
    if prefix in ("u", "U", "u8"):
        return units[-1]
    data = units[-1].to_bytes(4, "big") if prefix else bytes(units[-4:])
    return int.from_bytes(data, "big", signed=len(data) in (1, 4))


def _encode(text: str, bits: int) -> list[int]:
    if bits == 8:
        return list(text.encode("utf-8", "surrogateescape"))
    units: list[int] = []
    for point in map(ord, text):
        if point >> bits:
            units += (0xD7C0 + (point >> 10), 0xDC00 + (point & 0x3FF))
        else:
            units.append(point)
    return units


def _escaped(escape: re.Match[str], token: Token, bits: int, reporter: Reporter) -> list[int]:
    octal, hexadecimal, universal, other = escape.groups()
    if universal:
        return _encode(universal_character(universal, token), bits)
    if other in _SIMPLE_ESCAPES:
        if other in "eE":
            reporter.extension(token, f"non-ISO-standard escape sequence '\\{other}'")
        return [_SIMPLE_ESCAPES[other]]
    if other:
        reporter.violation(token, "", f"unknown escape sequence '\\{other}'")
        return _encode(other, bits)
    if not (octal or hexadecimal):
        raise CompileError(token, "'\\x' used with no following hex digits")
    value = int(octal, 8) if octal else int(hexadecimal, 16)
    if value >> bits:
        reporter.violation(token, "", f"{'octal' if octal else 'hex'} escape sequence out of range")
    return [value % 2**bits]


def universal_character(name: str, token: Token) -> str:
    """The character for `uXXXX` or `UXXXXXXXX`, as C11 6.4.3 allows."""
    if len(name) != (5 if name[0] == "u" else 9):
        raise CompileError(token, f"incomplete universal character name '\\{name}'")
    point = int(name[1:], 16)
    if (point < 0xA0 and chr(point) not in "$@`") or 0xD800 <= point <= 0xDFFF or point > 0x10FFFF:
        raise CompileError(token, f"'\\{name}' is not a valid universal character")
    return chr(point)
