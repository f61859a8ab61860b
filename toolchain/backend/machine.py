"""Machine code on its way to assembly.

It is in SSA form, with virtual registers, until allocation. A register is a number: a physical one is its raw
index, and virtual ones start at FIRST_VIRTUAL. An operation is a mnemonic, or a pseudo-operation from here.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from toolchain.ir.module import Function, Symbol
from toolchain.support.source import Position
from toolchain.target import instructions, registers

FIRST_VIRTUAL = registers.COUNT
UNDEFINED = registers.BY_NAME["$TAB"]  # as the source of a move: any value will do

# These four stand for parallel moves between virtual registers and fixed ones. `imm` is a Transfer.
ENTER = ".enter"  # defines the return address, then the arguments
CALL = ".call"  # uses the arguments, then an indirect callee; defines the results
TAIL_CALL = ".tail-call"  # uses the return address, then the arguments
RETURN = ".return"  # uses the return address, then the results

JUMP = ".jump"
TABLE = ".table"  # goes to an address in the JumpTable `imm`, which has an entry for each target
WAIT = ".wait"  # reads one or two registers, only to wait for them

# What holds an instruction in place, from the least to the most.
PURE = 0  # nothing, so it may run early
TRAPS = 1  # it must not run on a path where it did not
READS_LOCAL = 2
WRITES_LOCAL = 3
READS_MAIN = 4
ORDERED = 5  # it keeps its order with every access to a memory that it may write
CARRY = 6  # it reads or writes the carry flag
IMMOVABLE = 7  # nothing moves past it
# What `analysis.threads.is_observable` finds is given one of these. No two such change places, or run early.
OBSERVABLE = (READS_MAIN, ORDERED)

LATENCY = {row.name: row.latency for row in instructions.INSTRUCTIONS if row.latency > 1}
LONG_LATENCY = instructions.LATENCIES["FPINV"]


class StackObject:
    __slots__ = ("align", "name", "offset", "size")

    def __init__(self, size: int, align: int = 4, name: str = "") -> None:
        self.size = size
        self.align = align
        self.name = name
        self.offset = 0  # from the frame's base, once the frame is laid out


class JumpTable:
    """A run of jumps. It is code, so that it takes nothing from the local store."""


class Address(NamedTuple):
    """An immediate that is known only after frame layout or linking."""

    base: Symbol | StackObject | JumpTable
    offset: int = 0


Immediate = int | Address


class Transfer(NamedTuple):
    """The registers that a pseudo-operation's uses go to and its definitions come from."""

    to: tuple[int, ...] = ()
    results: tuple[int, ...] = ()
    callee: Symbol | None = None
    clobbers: int = 0  # a bit for each register


class MInst:
    __slots__ = ("defs", "effect", "imm", "op", "position", "uses")

    def __init__(
        self,
        op: str,
        defs: Sequence[int] = (),
        uses: Sequence[int] = (),
        imm: Any = 0,
        effect: int = PURE,
        position: Position | None = None,
    ) -> None:
        self.op = op
        self.defs = defs
        self.uses = uses
        self.imm = imm
        self.effect = effect
        self.position = position

    def __repr__(self) -> str:
        return f"<{self.op} {list(self.defs)} {list(self.uses)} {self.imm}>"

    def copy(self) -> MInst:
        return MInst(self.op, self.defs, self.uses, self.imm, self.effect, self.position)


class Phi(NamedTuple):
    dest: int
    sources: dict[MBlock, int]


class MBlock:
    """`end` leaves the block. A conditional branch has two `targets`: if taken, and if not."""

    __slots__ = ("chance", "end", "frequency", "idom", "insts", "loop", "phis", "slot", "targets")
    end: MInst

    def __init__(self, frequency: float) -> None:
        self.frequency = frequency  # expected runs for one call of the function
        self.phis: list[Phi] = []
        self.insts: list[MInst] = []
        self.slot: MInst | None = None  # what fills the delay slot of `end`
        self.targets: list[MBlock] = []
        self.chance = 1.0  # of going to the first target
        # These two hold until allocation.
        self.idom: MBlock | None = None
        self.loop: MLoop | None = None

    @classmethod
    def jumping_to(cls, target: MBlock, frequency: float, position: Position | None) -> MBlock:
        block = cls(frequency)
        block.end = MInst(JUMP, position=position)
        block.targets = [target]
        return block

    @property
    def is_conditional(self) -> bool:
        return len(self.targets) == 2 and self.end.op != TABLE

    def edge_frequency(self, target: MBlock) -> float:
        if not self.is_conditional:
            return self.frequency / len(self.targets)
        return self.frequency * (self.chance if target is self.targets[0] else 1 - self.chance)

    def retarget(self, replacements: dict[MBlock, MBlock]) -> None:
        self.targets = [replacements.get(target, target) for target in self.targets]


class MLoop:
    __slots__ = ("header", "parent")

    def __init__(self, header: MBlock, parent: MLoop | None) -> None:
        self.header = header
        self.parent = parent


class MFunction:
    def __init__(self, source: Function) -> None:
        self.source = source
        self.blocks: list[MBlock] = []  # in reverse postorder until allocation; the entry is always first
        self.register_count = FIRST_VIRTUAL
        # A loose register holds a constant and has no definition: each move from it makes the value afresh.
        self.loose: dict[int, Immediate] = {}
        self.constants: dict[int, Immediate] = {}  # the registers that are defined as constants
        self.intact = 0  # the caller's registers that are left as they were, without the prologue's help
        self.returns_twice = False  # whether a call in it may

        self.base = registers.STACK_POINTER  # what stack objects are addressed from
        self.objects: list[StackObject] = []
        self.incoming: dict[int, StackObject] = {}  # by word of the caller's argument area
        self.allocated = StackObject(0)  # the last run-time allocation, from the stack pointer
        self.outgoing_size = 0
        self.frame_size = 0

    def new_register(self) -> int:
        self.register_count += 1
        return self.register_count - 1

    def new_object(self, size: int, align: int = 4, name: str = "") -> StackObject:
        self.objects.append(created := StackObject(size, align, name))
        return created

    def incoming_word(self, word: int) -> StackObject:
        return self.incoming.setdefault(word, StackObject(4))

    def base_for(self, value: Immediate) -> int:
        """The register that an immediate is relative to."""
        on_stack = isinstance(value, Address) and isinstance(value.base, StackObject)
        return self.base if on_stack else registers.ZERO

    def materialize(self, dest: int, value: Immediate, position: Position | None) -> MInst:
        # LOADIMM can crash simtrax 2014.
        return MInst("ADDI", (dest,), (self.base_for(value),), value, PURE, position)

    def predecessors(self) -> dict[MBlock, list[MBlock]]:
        preds: dict[MBlock, list[MBlock]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for target in dict.fromkeys(block.targets):
                preds[target].append(block)
        return preds
