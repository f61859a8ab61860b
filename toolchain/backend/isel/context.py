"""What every selection rule shares: the registers of IR values, and the instructions made so far.

Selection runs backwards and on demand. Asking for a value's register is what gets its instruction selected,
so one that every user folds into itself costs nothing.
"""

from collections.abc import Sequence

from toolchain.backend.convention import Conventions
from toolchain.backend.mir.code import (
    UNDEFINED,
    Address,
    Immediate,
    MFunction,
    MInst,
    StackObject,
    add_immediates,
)
from toolchain.backend.mir.effects import Effect, usual_effect
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Symbol
from toolchain.ir.types import I1
from toolchain.ir.values import Const, Undef, Value
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import signed
from toolchain.support.source import Position
from toolchain.target.instruction import Instruction
from toolchain.target.registers import ZERO

_FREE_CASTS = frozenset({ops.BITCAST, ops.PTRTOINT, ops.INTTOPTR})
ADDITIONS = frozenset({ops.ADD, ops.PTRADD})
_MOST_STEPS = 8  # through additions, when looking for an offset to fold


def bare(value: Value) -> Value:
    """Registers have no types, so casts between words are nothing."""
    while type(value) is Inst and value.op in _FREE_CASTS:
        value = value.args[0]
    return value


class Context:
    def __init__(self, function: MFunction, conventions: Conventions) -> None:
        self.function = function
        self.machine = function.machine
        self.conventions = conventions
        self.wanted: dict[Value, int] = {}
        self.objects: dict[Value, StackObject] = {}
        self.masks: set[Value] = set()  # the i1 values held as -1 or 0; the others are 1 or 0
        self.out: list[MInst] = []
        self.position: Position | None = None
        self._literals: dict[Immediate, int] = {}

    def row(self, mnemonic: str) -> Instruction:
        row = self.machine.instructions[mnemonic]
        if row.needs and not self.machine.has(row):
            raise ToolError(
                f"'{self.function.name}' needs {mnemonic}, which this machine lacks", self.position
            )
        return row

    def emit(
        self,
        mnemonic: str,
        dest: int | None,
        uses: Sequence[int],
        imm: Immediate = 0,
        effect: Effect | None = None,
    ) -> None:
        """`effect` is for where more is known than the instruction's row tells."""
        row = self.row(mnemonic)
        # Of several results that it does not name, the first is the one wanted.
        dests = () if dest is None else (dest, *row.implicit_results[1:])
        self.out.append(
            MInst(row, dests, uses, imm, self.position, usual_effect(row) if effect is None else effect)
        )

    def compute(self, mnemonic: str, *uses: int, imm: Immediate = 0, effect: Effect | None = None) -> int:
        """Emit into a new register."""
        dest = self.function.new_register()
        self.emit(mnemonic, dest, uses, imm, effect)
        return dest

    def register(self, value: Value) -> int:
        found = self.wanted.get(value)
        if found is not None:
            return found
        if (known := self.immediate(value := bare(value))) is not None:
            return self.constant(known)
        return self.wanted.get(value) or self.wanted.setdefault(value, self.function.new_register())

    def select_vector(self, inst: Inst) -> bool:
        """Whether it is an operation on a vector, which `vectors.py` then has selected."""
        return False

    def source(self, value: Value) -> int:
        """The register for a move, which an undefined value does not need."""
        return UNDEFINED if isinstance(value, Undef) else self.register(value)

    def dest(self, value: Value) -> int:
        """Where to put a value that must be made even if nothing wants it."""
        return self.wanted.get(value) or self.function.new_register()

    def constant(self, value: Immediate) -> int:
        if value == 0:
            return ZERO
        found = self._literals.get(value)
        if found is None:
            found = self._literals[value] = self.function.new_register()
            self.function.literals[found] = value
        return found

    def immediate(self, value: Value) -> Immediate | None:
        """The value as a number, or as a symbol or stack object plus a number."""
        offset = 0
        for _ in range(_MOST_STEPS):
            if value in self.objects:
                return Address(self.objects[value], signed(offset))
            if type(value) is not Inst:
                if isinstance(value, Const):
                    return value.bits if value.type is I1 else signed(value.signed + offset)
                if isinstance(value, Symbol):
                    return Address(value, signed(offset))
                return 0 if isinstance(value, Undef) else None
            if value.op in ADDITIONS and isinstance(step := value.args[1], Const):
                offset += step.signed
            elif value.op not in _FREE_CASTS:
                return None
            value = value.args[0]
        return None

    def number(self, value: Value) -> int | None:
        value = bare(value)
        if isinstance(value, Const):
            return value.bits if value.type is I1 else value.signed
        return None

    def operand(self, value: Value) -> Immediate | None:
        """The value as an instruction's immediate, if it can be one."""
        known = self.immediate(value)
        return known if known is not None and self.function.base_for(known) == ZERO else None

    def address(self, value: Value) -> tuple[Value | None, Immediate]:
        """Split an address into what must be in a register, and an immediate."""
        known = self.immediate(value)
        if known is not None:
            return None, known
        offset: Immediate = 0
        for _ in range(_MOST_STEPS):
            value = bare(value)
            if not (isinstance(value, Inst) and value.op in ADDITIONS) or _steps_a_phi(value):
                break
            rest, part = value.args[0], self.operand(value.args[1])
            if part is None:
                rest, part = value.args[1], self.operand(value.args[0])
            if part is None or (total := add_immediates(offset, part)) is None:
                break
            value, offset = rest, total
        return value, offset


def _steps_a_phi(addition: Inst) -> bool:
    """Looking through such a step would keep the old value alive beside the new, and cost a copy."""
    source = addition.args[0]
    return isinstance(source, Inst) and source.op is ops.PHI and any(u.op is ops.PHI for u in addition.users)
