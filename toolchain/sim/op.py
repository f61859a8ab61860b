"""An instruction, decoded for execution."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from toolchain.objects.code import instruction_text
from toolchain.objects.image import Encoded
from toolchain.target import registers
from toolchain.target.instructions import Instruction

if TYPE_CHECKING:
    from toolchain.sim.thread import Thread

# Does the instruction's work. A branch's returns its target if it is taken.
Handler = Callable[["Thread", "Op"], int | None]

# Two places after the registers: the carry flag, and the destination of an instruction that has none.
CARRY = registers.COUNT
NOWHERE = registers.COUNT + 1
FILE_SIZE = registers.COUNT + 2

CALLS = ("brlid", "brald")
INDIRECT_MOVES = ("MOVINDRD", "MOVINDWR")
_IMPATIENT = ("ATOMIC_ADD", "ATOMIC_FPADD")


class Op:
    __slots__ = (
        "a", "b", "branch_waits", "c", "dest", "has_delay_slot", "has_fallen_through", "is_branch",
        "is_plain", "latency", "moves_stack", "name", "pc", "reads", "row", "run", "runs", "targets",
        "translatable", "unawaited", "waits",
    )  # fmt: skip

    run: Handler

    def __init__(self, pc: int, row: Instruction, encoded: Encoded, latency: int) -> None:
        self.pc = pc
        self.row = row
        self.name = row.name
        _, self.a, self.b, self.c = encoded
        self.latency = latency
        self.dest = self.a if row.operands[0] == "d" and row.name != "MOVINDWR" else NOWHERE
        self.reads = self.operands("r")
        # The registers that it waits for, and those that it reads whether or not they are ready.
        self.waits, self.unawaited = self.reads, []
        if row.name in _IMPATIENT:
            self.waits, self.unawaited = [], self.reads
        elif "h" in row.operands:
            self.unawaited = self.operands("h")
        self.branch_waits: list[int] = []  # in a translated delay slot, which runs before its branch is timed
        # Whether `waits`, `dest` and `latency` say all about its timing.
        self.is_plain = not (self.unawaited or row.name in INDIRECT_MOVES or row.name in ("LOAD", "LOADIMM"))
        self.is_branch = row.unit == "BLT"
        self.has_delay_slot = self.is_branch and row.has_delay_slot
        self.moves_stack = False
        self.translatable = True
        self.runs = 0  # in the interpreter, since it was last translated
        self.has_fallen_through = False
        self.targets: list[int] = []  # where a branch has been seen to go

    def operands(self, letter: str) -> list[int]:
        values = (self.a, self.b, self.c)
        return [values[index] for index, each in enumerate(self.row.operands) if each == letter]

    def __str__(self) -> str:
        return instruction_text((self.row.opcode, self.a, self.b, self.c)).replace("\t", " ")
