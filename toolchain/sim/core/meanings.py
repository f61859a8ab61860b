"""What each instruction does. The interpreter and both translators are made from this table.

Its operands, units and effects are in its row, in `target/`. No other file of the simulator has mnemonics.

A formula is an expression in Python's syntax that is parsed, and so can be written out in any language.
`a`, `b` and `c` are the operands that are not results, in order: registers, immediates or labels. Integers
come unsigned, arithmetic on them is exact, and a result is cut to 32 bits. Python computes floats in double
precision and rounds the result to single, which is exact for one operation (see support/floats.py).
Arithmetic on floats is spelt with the functions of formulas.py, since of two NaNs the first must survive.
"""

from enum import Enum, auto
from typing import TYPE_CHECKING, Literal, NamedTuple

from attrs import frozen

from toolchain.target import registers

if TYPE_CHECKING:
    from toolchain.target.extension import CustomInstruction

Kind = Literal["int", "float"]

# In a thread's register file. Lane k of a register is k strides after it.
TEMPORARY = registers.COUNT + 2
LANE_STRIDE = 512


@frozen
class Formula:
    """An instruction that only computes its result."""

    sources: Kind
    result: Kind
    text: str
    carry: str = ""  # the new carry flag; in either text `carry` is the old one
    # For a float that is one of the sources, and so needs no rounding: its bits when it is a NaN, from the
    # sources' bits. A double would turn a signalling NaN into a quiet one.
    nan_bits: str = ""


@frozen
class Branch:
    """`slot` is the address after the branch, which a call also gets as its result."""

    condition: str  # empty if it is always taken
    target: str


class Action(Enum):
    """What no formula can say. One unit of the chip has a handler for each."""

    HINT = auto()
    END_THREAD = auto()
    DIVIDE = auto()
    READ_INDIRECT = auto()
    WRITE_INDIRECT = auto()
    TOGGLE_STOPWATCH = auto()
    READ_CLOCK = auto()
    LOAD_LOCAL = auto()
    STORE_LOCAL = auto()
    LOAD = auto()
    STORE = auto()
    ADD_TO_MEMORY = auto()
    PROBE_CACHE = auto()
    INCREMENT_GLOBAL = auto()
    DECREMENT_GLOBAL = auto()
    READ_GLOBAL = auto()
    WRITE_GLOBAL = auto()
    ADD_TO_GLOBAL = auto()
    COUNT_THREAD = auto()
    AWAIT_BARRIER = auto()
    ACQUIRE = auto()
    RELEASE = auto()
    DRAW_RANDOM = auto()
    PRINT_REGISTER = auto()
    PRINT_FORMATTED = auto()
    MOVE_IF_SET = auto()
    MOVE_IF_CLEAR = auto()
    LOAD_SIGNED = auto()
    LOAD_LANES = auto()
    STORE_LANES = auto()
    ACCESS_LEFT = auto()
    ACCESS_RIGHT = auto()
    IF_FLAG = auto()
    UNLESS_FLAG = auto()
    JUMP_AND_LINK = auto()
    ADD_CHECKED = auto()
    TRAP_IF_EQUAL = auto()
    WIDEN_FLOAT = auto()


class Subroutine(NamedTuple):
    """An instruction from a machine file, whose body is a program of the others."""

    instruction: "CustomInstruction"


class Assignment(NamedTuple):
    """Each text is an index into the register file, with `{n}` for operand n, or after `#` a number."""

    target: str
    formula: Formula
    sources: tuple[str, ...]


class Assignments(NamedTuple):
    """An instruction that computes several words, such as a vector's lanes, one after another."""

    steps: tuple[Assignment, ...]
    divisions: tuple[tuple[str, ...], ...] = ()  # the dividends and divisors to check first


Meaning = Formula | Branch | Action | Subroutine | Assignments


def _integer(text: str, carry: str = "") -> Formula:
    return Formula("int", "int", text, carry=carry)


def _float(text: str, nan_bits: str = "") -> Formula:
    return Formula("float", "float", text, nan_bits=nan_bits)


def _comparison(condition: str) -> Formula:
    return Formula("float", "int", f"1 if {condition} else 0")


COPY = _integer("a")
SUM = _integer("a + b")
DIFFERENCE = _integer("a - b")

_TABLE: dict[str, Meaning] = {
    "NOP": Action.HINT,
    "HALT": Action.END_THREAD,
    "MOV LOADIMM": COPY,
    "MOVINDRD": Action.READ_INDIRECT,
    "MOVINDWR": Action.WRITE_INDIRECT,
    # Integers
    "ADD ADDI": SUM,
    "SUB": DIFFERENCE,
    "RSUB RSUBI CMP": _integer("b - a"),
    "CMPU": _integer("(b - a) & 0x7FFFFFFF | (0x80000000 if a > b else 0)"),
    "ADDK": _integer("a + b", carry="(a + b) >> 32"),
    "ADDKC": _integer("a + b + carry", carry="(a + b + carry) >> 32"),
    "MUL MULI": _integer("a * b"),
    "DIV": Action.DIVIDE,
    "BITAND ANDI": _integer("a & b"),
    "BITOR ORI": _integer("a | b"),
    "BITXOR XORI": _integer("a ^ b"),
    "ANDN": _integer("a & ~b"),
    "bsll bslli BITSLEFT": _integer("a << (b & 31)"),
    "bsrl bsrli BITSRIGHT": _integer("a >> (b & 31)"),
    "bsra bsrai": _integer("signed(a) >> (b & 31)"),
    "srl": _integer("a >> 1", carry="a & 1"),
    "sra": _integer("a >> 1 | a & 0x80000000", carry="a & 1"),
    "sext8": _integer("a & 255"),
    "EQ": _integer("0xFFFFFFFF if a == b else 0"),
    "NE": _integer("0xFFFFFFFF if a != b else 0"),
    "LT": _integer("0xFFFFFFFF if signed_less(a, b) else 0"),
    "LE": _integer("0 if signed_less(b, a) else 0xFFFFFFFF"),
    # Floats
    "FPADD": _float("add(a, b)"),
    "FPSUB": _float("subtract(a, b)"),
    "FPRSUB": _float("subtract(b, a)"),
    "FPMUL": _float("multiply(a, b)"),
    "FPDIV": _float("divide(a, b)"),
    "FPINV": _float("divide(1.0, a)"),
    "FPSQRT": _float("sqrt(a)"),
    "FPINVSQRT": _float("inverse_sqrt(a)"),
    "FPMIN": _float("a if a < b else b", nan_bits="b"),
    "FPMAX": _float("a if a > b else b", nan_bits="b"),
    "FPNEG": _float("-a", nan_bits="a ^ 0x80000000"),
    "FPEQ": _comparison("a == b"),
    "FPNE": _comparison("a != b"),
    "FPLT": _comparison("a < b"),
    "FPLE": _comparison("a <= b"),
    "FPGT": _comparison("a > b"),
    "FPGE": _comparison("a >= b"),
    "FPUN": _comparison("a != a or b != b"),
    "FPCONV": Formula("int", "float", "signed(a)"),
    "INTCONV": Formula("float", "int", "truncate(a) if -2147483648.0 <= a < 2147483648.0 else -0x80000000"),
    "RAND": Action.DRAW_RANDOM,
    # Memories
    "LW LWI lhui lbu lbui": Action.LOAD_LOCAL,
    "SW SWI sh shi sb sbi": Action.STORE_LOCAL,
    "LOAD": Action.LOAD,
    "STORE": Action.STORE,
    "ATOMIC_FPADD": Action.ADD_TO_MEMORY,
    "LOADL1": Action.PROBE_CACHE,
    # Branches
    "beqid beqd": Branch("not a", "b"),
    "bneid bned": Branch("a", "b"),
    "bltid bltd": Branch("a >= 0x80000000", "b"),
    "bleid bled": Branch("not 0 < a < 0x80000000", "b"),
    "bgtid bgtd": Branch("0 < a < 0x80000000", "b"),
    "bgeid bged": Branch("a < 0x80000000", "b"),
    "BLT": Branch("signed_less(a, b)", "c"),
    "BET": Branch("a == b", "c"),
    "BNZ": Branch("a", "c"),
    "brid brad JMPREG brlid brald": Branch("", "a"),
    "brd": Branch("", "a + slot"),
    "rtsd": Branch("", "a + ((signed(b) >> 2) - 1)"),
    # Global registers
    "ATOMIC_INC": Action.INCREMENT_GLOBAL,
    "ATOMIC_DEC": Action.DECREMENT_GLOBAL,
    "GLOBAL_READ": Action.READ_GLOBAL,
    "GLOBAL_STORE": Action.WRITE_GLOBAL,
    "ATOMIC_ADD": Action.ADD_TO_GLOBAL,
    "INC_RESET": Action.COUNT_THREAD,
    "BARRIER": Action.AWAIT_BARRIER,
    "SEM_ACQ": Action.ACQUIRE,
    "SEM_REL": Action.RELEASE,
    # Output
    "PRINT": Action.PRINT_REGISTER,
    "PRINTF": Action.PRINT_FORMATTED,
    "PROF": Action.TOGGLE_STOPWATCH,
    "CLOCK": Action.READ_CLOCK,
}
MEANINGS = {name: meaning for names, meaning in _TABLE.items() for name in names.split()}


# simtrax reads their second operand as a register, though it means nothing.
READ_UNUSED_OPERAND = ("BNZ", "RAND", "PROF")
