"""The Python text of a region as it is written, in which each register is a local variable.

The variable `rN` holds an integer or a float. When it holds a NaN, the register's bits are in the thread's
register file, `R`; so no bit pattern is ever lost, and leaving a region needs no knowledge of kinds.
"""

from typing import NamedTuple

from toolchain.sim.core.formulas import SOURCE_NAMES, WORD, Overflow
from toolchain.sim.core.meanings import Kind
from toolchain.sim.core.op import FILE_SIZE, Op, formula_operands
from toolchain.sim.translate.python.demand import Demand
from toolchain.target.registers import ZERO, registers_in

FILE_MASK = (1 << FILE_SIZE) - 1  # all but the temporaries
_VIEWS = {"int": "R", "float": "F"}
_LARGEST_QUICK = (1 << 30) - 1  # CPython compares integers up to this much faster than it masks them


class Knowledge(NamedTuple):
    """Sets of registers, one bit for each."""

    floats: int  # whose variable holds a float
    clean: int = 0  # whose value is in the register file too


class Source:
    def __init__(self, pinned: int, zero_is_constant: bool) -> None:
        """A `pinned` register lives in the register file, where an indirect move can reach it."""
        self.lines: list[str] = []
        self.indentation = ""
        self.used = self.written = 0
        self._pinned = pinned
        self._constant = zero_is_constant << ZERO
        self._floats = self._clean = 0

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(self._floats, self._clean)

    @knowledge.setter
    def knowledge(self, knowledge: Knowledge) -> None:
        self._floats, self._clean = knowledge

    @property
    def without_variables(self) -> int:
        return self._pinned | self._constant

    def add(self, line: str) -> None:
        self.lines.append(self.indentation + line)

    def open(self, header: str) -> None:
        self.add(header)
        self.indentation += " "

    def close(self) -> None:
        self.indentation = self.indentation[:-1]

    def is_zero(self, register: int) -> bool:
        return bool(self._constant >> register & 1)

    def kind(self, register: int) -> Kind:
        return "float" if (self._floats & ~self._pinned) >> register & 1 else "int"

    def read(self, register: int, kind: Kind) -> str:
        bit = 1 << register
        if bit & self._constant:
            return "0" if kind == "int" else "0.0"
        if bit & self._pinned:
            return f"{_VIEWS[kind]}[{register}]"
        self.used |= bit
        if self.kind(register) != kind:
            self.write_back(register)
            self._fetch(register, kind)
        return f"r{register}"

    def operands(self, op: Op, kind: Kind) -> dict[str, str]:
        """The text of each variable in an instruction's formula."""
        texts = [
            self.read(op.operands[place], kind) if is_register else str(op.operands[place])
            for place, is_register in formula_operands(op.row)
        ]
        return dict(zip(SOURCE_NAMES, texts, strict=False))

    def write(self, register: int, kind: Kind, value: str, nan_bits: str = "") -> None:
        """A float must be exact in single precision, and `nan_bits` is needed if it may be a NaN."""
        self.add(f"r{register} = {value}")
        if nan_bits:
            self.add(f"if r{register} != r{register}: R[{register}] = {nan_bits}")
        self._assigned(register, kind)

    def write_wrapped(self, register: int, value: str, overflow: Overflow) -> None:
        name = f"r{register}"
        self.add(f"{name} = {value}")
        if overflow.down and overflow.up:
            self.add(f"{name} &= {WORD}")
        elif overflow.down:
            self.add(f"if {name} < 0: {name} &= {WORD}")
        elif overflow.up:
            self.add(f"if {name} > {_LARGEST_QUICK}: {name} &= {WORD}")
        self._assigned(register, "int")

    def write_rounded(self, register: int, value: str, wanted: Kind) -> None:
        self.add(f"F[{register}] = {value}")
        self.refresh(register, wanted)

    def refresh(self, register: int, kind: Kind) -> None:
        """Take a value that has just been put into the register file."""
        self.written |= 1 << register
        self._clean |= 1 << register
        if not self._pinned >> register & 1:
            self._fetch(register, kind)

    def write_back(self, register: int) -> None:
        """Make sure that the register file has a register's value."""
        bit = 1 << register
        if not bit & (self._clean | self._constant):
            name = f"r{register}"
            if bit & self._floats:
                self.add(f"if {name} == {name}: F[{register}] = {name}")
            else:
                self.add(f"R[{register}] = {name}")
            self.used |= bit
            self._clean |= bit

    def drop_temporaries(self) -> None:
        self.used &= FILE_MASK
        self.written &= FILE_MASK
        self.knowledge = Knowledge(self._floats & FILE_MASK, self._clean & FILE_MASK)

    def start(self, demand: Demand) -> None:
        self.knowledge = Knowledge(demand.as_floats, self._pinned)

    def mismatch(self, demand: Demand) -> int:
        wrong = demand.as_floats & ~self._floats | demand.as_ints & self._floats
        return wrong & ~self.without_variables

    def convert(self, registers: int) -> None:
        for register in registers_in(registers):
            self.read(register, "int" if self.kind(register) == "float" else "float")

    def _assigned(self, register: int, kind: Kind) -> None:
        self._note(register, kind)
        self.written |= 1 << register
        self._clean &= ~(1 << register)
        if self._pinned >> register & 1:
            self.write_back(register)

    def _fetch(self, register: int, kind: Kind) -> None:
        self.add(f"r{register} = {_VIEWS[kind]}[{register}]")
        self._note(register, kind)

    def _note(self, register: int, kind: Kind) -> None:
        bit = 1 << register
        self._floats = self._floats | bit if kind == "float" else self._floats & ~bit
