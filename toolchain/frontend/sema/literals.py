"""Numbers, characters and strings, with their types (C11 6.4.4, 6.4.5)."""

import re

from toolchain.frontend.parse import syntax
from toolchain.frontend.preprocess.literals import (
    IntegerLiteral,
    character_value,
    code_units,
    integer_literal,
    prefix_of,
)
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.typed import Expr, FloatConstant, IntConstant, StringLiteral, VectorLiteral
from toolchain.frontend.sema.types import (
    BOOL,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LLONG,
    LONG,
    LONG_DOUBLE,
    NULL_POINTER,
    UCHAR,
    UINT,
    ULLONG,
    ULONG,
    USHORT,
    WCHAR,
    ArrayType,
    IntegerType,
    complex_of,
)
from toolchain.support import floats
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token

_INTEGER_TYPES = (INT, UINT, LONG, ULONG, LLONG, ULLONG)
_UNIT_TYPES = {"": CHAR, "u8": CHAR, "u": USHORT, "U": UINT, "L": WCHAR}
_FLOAT_TYPES = {"": DOUBLE, "f": FLOAT, "l": LONG_DOUBLE}
_DECIMAL = r"([0-9]*)\.?([0-9]*)(?:e([-+]?)([0-9]*))?(.*)"
_HEXADECIMAL = r"0x([0-9a-f]*)\.?([0-9a-f]*)(?:p([-+]?)([0-9]*))?(.*)"
_SIGNIFICANT_DIGITS = 800  # beyond these, rounding needs to know only that there are more
_OUT_OF_RANGE = 5000  # an exponent, of 2 or of 10


def named_constant(cx: Context, node: syntax.NamedConstant) -> Expr:
    word = node.token.text
    return IntConstant(NULL_POINTER if word == "nullptr" else BOOL, node.token, int(word == "true"))


def number(cx: Context, node: syntax.Number) -> Expr:
    token = node.token
    if token.text.isdecimal() or not (mark := re.search("[ijIJ](?=[uUlLfF]*$)", token.text)):
        return _real_number(cx, token)
    cx.extension(token, "imaginary constants are a GNU extension")
    size = _real_number(cx, token.with_text("number", token.text[: mark.start()] + token.text[mark.end() :]))
    return VectorLiteral(complex_of(size.type), token, [type(size)(size.type, token, 0), size])


def _real_number(cx: Context, token: Token) -> IntConstant | FloatConstant:
    literal = integer_literal(token, cx.reporter, cx.is_c23)
    if literal is None:
        return _floating(cx, token)
    if literal.value <= INT.maximum and not (literal.is_unsigned or literal.longs):
        return IntConstant(INT, token, literal.value)
    return IntConstant(_integer_type(cx, literal, token), token, literal.value)


def _integer_type(cx: Context, literal: IntegerLiteral, token: Token) -> IntegerType:
    if literal.longs == 2:
        cx.needs_standard(1999, token, "'long long' constants", "long-long")
    for ctype in _INTEGER_TYPES[2 * literal.longs :]:
        if ctype.signed:
            is_allowed = not literal.is_unsigned
        else:
            in_c89 = ctype is ULONG and cx.options.standard.year < 1999
            is_allowed = literal.is_unsigned or not literal.is_decimal or in_c89
        if is_allowed and literal.value <= ctype.maximum:
            return ctype
    cx.violation(token, "", "integer constant is so large that it is unsigned")
    return ULLONG


def _floating(cx: Context, token: Token) -> FloatConstant:
    text = token.text.lower().replace("'", "")
    is_hexadecimal = text.startswith("0x")
    match = re.match(_HEXADECIMAL if is_hexadecimal else _DECIMAL, text)
    assert match
    whole, fraction, sign, exponent, suffix = match.groups()
    if not (whole or fraction):
        raise CompileError(token, "floating constant has no digits")
    if exponent == "":
        raise CompileError(token, "exponent has no digits")
    if is_hexadecimal:
        if exponent is None:
            raise CompileError(token, "hexadecimal floating constants require an exponent")
        cx.needs_standard(1999, token, "hexadecimal floating constants")
    if suffix not in _FLOAT_TYPES:
        raise CompileError(token, f"invalid suffix '{token.text[-len(suffix) :]}' on floating constant")
    ctype = FLOAT if cx.options.single_precision_constants and not suffix else _FLOAT_TYPES[suffix]
    power = int(f"{sign or ''}0{(exponent or '').lstrip('0')[:12]}")
    digits = (whole + fraction).lstrip("0")
    bits = _rounded(digits, len(fraction), power, is_hexadecimal, ctype.width)
    if bits == floats.infinity(ctype.width):
        report = cx.violation if cx.wants("pedantic") else cx.warning
        report(token, "overflow", f"floating constant exceeds the range of '{ctype.name}'")
    elif digits and not bits:
        cx.warning(token, "overflow", "floating constant truncated to zero")
    return FloatConstant(ctype, token, bits)


def _rounded(digits: str, fraction_digits: int, power: int, is_hexadecimal: bool, width: int) -> int:
    if len(digits) > _SIGNIFICANT_DIGITS:
        fraction_digits -= len(digits) - _SIGNIFICANT_DIGITS - 1
        digits = digits[:_SIGNIFICANT_DIGITS] + ("1" if digits[_SIGNIFICANT_DIGITS:].strip("0") else "0")
    significand = int(digits or "0", 16 if is_hexadecimal else 10)
    power -= 4 * fraction_digits if is_hexadecimal else fraction_digits
    scale: int = (2 if is_hexadecimal else 10) ** min(abs(power), _OUT_OF_RANGE)
    if power >= 0:
        return floats.from_ratio(significand * scale, 1, width)
    return floats.from_ratio(significand, scale, width)


def character(cx: Context, node: syntax.Character) -> Expr:
    prefix = prefix_of(node.token)
    ctype = {"": INT, "u8": UCHAR}.get(prefix) or _UNIT_TYPES[prefix]
    return IntConstant(ctype, node.token, character_value(node.token, cx.reporter))


def string(cx: Context, node: syntax.String) -> StringLiteral:
    prefix = ""
    for piece in node.pieces:
        own = prefix_of(piece)
        if prefix and own not in ("", prefix):
            raise CompileError(piece, f"cannot join string literals with the prefixes '{prefix}' and '{own}'")
        prefix = prefix or own
    element = _UNIT_TYPES[prefix]
    units = [unit for piece in node.pieces for unit in code_units(piece, element.width, cx.reporter)] + [0]
    data = (
        bytes(units) if element is CHAR else b"".join(unit.to_bytes(element.size, "little") for unit in units)
    )
    return StringLiteral(ArrayType(element, len(units)), node.token, data)


def text_of(literal: StringLiteral) -> str:
    return literal.data[:-1].decode("utf-8", "surrogateescape")


def plain_string(cx: Context, node: syntax.Expression, what: str) -> str:
    """The text of a string that the compiler itself reads, such as a symbol's name."""
    literal = cx.expression(node)
    if not (isinstance(literal, StringLiteral) and literal.type.alignment == 1):
        raise CompileError(node.token, f"{what} must be a narrow string literal")
    return text_of(literal)
