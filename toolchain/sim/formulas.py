"""What each computing instruction and each branch does, as Python text.

The interpreter's handlers and the translator's output are both made from these rows. In a formula, `{a}` and
`{b}` are the sources in order, registers or immediates. An integer is held unsigned. A float is computed in
double precision and rounded as it is stored into the register file, which is exact (see support/floats.py).
"""

import math
from typing import Literal, NamedTuple

from toolchain.support import floats

Kind = Literal["int", "float"]

WORD = 0xFFFFFFFF
SIGN = 0x80000000


class Formula(NamedTuple):
    sources: Kind
    result: Kind
    text: str
    # For a result that is one of the sources, and so needs no rounding: its bits when it is a NaN, in which
    # `{a}` and `{b}` are the sources' bits. A Python float would turn a signalling NaN into a quiet one.
    nan_bits: str = ""
    carry: str = ""  # the new carry flag; `{carry}` is the old one
    unwrapped: str = ""  # the result before it is cut to 32 bits, which it seldom needs


def _integer(text: str, carry: str = "") -> Formula:
    return Formula("int", "int", text, carry=carry)


def _wrapping(text: str) -> Formula:
    return Formula("int", "int", f"{text} & 0xFFFFFFFF", unwrapped=text)


def _float(text: str, nan_bits: str = "") -> Formula:
    return Formula("float", "float", text, nan_bits)


def _comparison(condition: str) -> Formula:
    return Formula("float", "int", f"1 if {condition} else 0")


# Where the signs differ, the unsigned order is reversed. Flipping the sign bits would be slower.
_SIGNED_LESS = "({a} < {b} if {a} ^ {b} < 0x80000000 else {a} > {b})"

_ROWS = {
    "MOV LOADIMM": _integer("{a}"),
    "ADD ADDI": _wrapping("{a} + {b}"),
    "SUB": _wrapping("{a} - {b}"),
    "RSUB RSUBI CMP": _wrapping("{b} - {a}"),
    "CMPU": _integer("{b} - {a} & 0x7FFFFFFF | (0x80000000 if {a} > {b} else 0)"),
    "ADDK": _integer("{a} + {b} & 0xFFFFFFFF", "{a} + {b} >> 32"),
    "ADDKC": _integer("{a} + {b} + {carry} & 0xFFFFFFFF", "{a} + {b} + {carry} >> 32"),
    "MUL MULI": _wrapping("{a} * {b}"),
    "BITAND ANDI": _integer("{a} & {b}"),
    "BITOR ORI": _integer("{a} | {b}"),
    "BITXOR XORI": _integer("{a} ^ {b}"),
    "ANDN": _integer("{a} & ~{b}"),
    "bsll bslli BITSLEFT": _wrapping("{a} << ({b} & 31)"),
    "bsrl bsrli BITSRIGHT": _integer("{a} >> ({b} & 31)"),
    "bsra bsrai": _integer(
        "{a} >> ({b} & 31) if {a} < 0x80000000 else {a} - 0x100000000 >> ({b} & 31) & 0xFFFFFFFF"
    ),
    "srl": _integer("{a} >> 1", "{a} & 1"),
    "sra": _integer("{a} >> 1 | {a} & 0x80000000", "{a} & 1"),
    "sext8": _integer("{a} & 255"),
    "EQ": _integer("0xFFFFFFFF if {a} == {b} else 0"),
    "NE": _integer("0xFFFFFFFF if {a} != {b} else 0"),
    "LT": _integer(f"0xFFFFFFFF if {_SIGNED_LESS} else 0"),
    "LE": _integer(f"0xFFFFFFFF if {_SIGNED_LESS} or {{a}} == {{b}} else 0"),
    "FPADD": _float("{a} + {b}"),
    "FPSUB": _float("{a} - {b}"),
    "FPRSUB": _float("{b} - {a}"),
    "FPMUL": _float("{a} * {b}"),
    "FPDIV": _float("{a} / {b} if {b} else divide({a}, {b})"),
    "FPINV": _float("1.0 / {a} if {a} else divide(1.0, {a})"),
    "FPSQRT": _float("sqrt({a}) if {a} >= 0.0 else square_root({a})"),
    "FPINVSQRT": _float("inverse_root({a})"),
    "FPMIN": _float("{a} if {a} < {b} else {b}", "{b}"),
    "FPMAX": _float("{a} if {a} > {b} else {b}", "{b}"),
    "FPNEG": _float("-{a}", "{a} ^ 0x80000000"),
    "FPEQ": _comparison("{a} == {b}"),
    "FPNE": _comparison("{a} != {b}"),
    "FPLT": _comparison("{a} < {b}"),
    "FPLE": _comparison("{a} <= {b}"),
    "FPGT": _comparison("{a} > {b}"),
    "FPGE": _comparison("{a} >= {b}"),
    "FPUN": _comparison("{a} != {a} or {b} != {b}"),
    "FPCONV": Formula("int", "float", "{a} if {a} < 0x80000000 else {a} - 0x100000000"),
    "INTCONV": Formula(
        "float", "int", "int({a}) & 0xFFFFFFFF if -2147483648.0 <= {a} < 2147483648.0 else 0x80000000"
    ),
}
FORMULAS = {name: formula for names, formula in _ROWS.items() for name in names.split()}


class Branch(NamedTuple):
    """Here `{a}`, `{b}` and `{c}` are all three operands, and `{slot}` is the delay slot's address."""

    condition: str
    target: str


_SIGN_TESTS = {
    "eq": "not {a}",
    "ne": "{a}",
    "lt": "{a} >= 0x80000000",
    "le": "not 0 < {a} < 0x80000000",
    "gt": "0 < {a} < 0x80000000",
    "ge": "{a} < 0x80000000",
}
BRANCHES = {
    **{f"b{name}{form}": Branch(test, "{b}") for name, test in _SIGN_TESTS.items() for form in ("id", "d")},
    "BLT": Branch(_SIGNED_LESS, "{c}"),
    "BET": Branch("{a} == {b}", "{c}"),
    "BNZ": Branch("{a}", "{c}"),
    "brid": Branch("", "{a}"),
    "brad": Branch("", "{a}"),
    "JMPREG": Branch("", "{a}"),
    "brd": Branch("", "{a} + {slot} & 0xFFFFFFFF"),
    "brlid": Branch("", "{b}"),
    "brald": Branch("", "{b}"),
    "rtsd": Branch("", "{a} + (({b} ^ 0x80000000) - 0x80000000) // 4 - 1 & 0xFFFFFFFF"),
}


def helpers() -> dict[str, object]:
    """The names that formulas use."""
    single = memoryview(bytearray(4)).cast("f")

    def inverse_root(value: float) -> float:
        single[0] = math.sqrt(value) if value >= 0.0 else floats.square_root(value)
        return 1.0 / single[0] if value else floats.divide(1.0, value)

    return {
        "sqrt": math.sqrt,
        "divide": floats.divide,
        "square_root": floats.square_root,
        "inverse_root": inverse_root,
    }
