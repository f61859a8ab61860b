"""Machine code on its way to assembly.

It is in SSA form, with virtual registers, until it is rewritten with their places. A register is a number: a
physical one is its raw index, and virtual ones start at FIRST_VIRTUAL.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from attrs import Factory, define, evolve, field

from toolchain.backend.mir.effects import PURE, READS_LOCAL, Effect, usual_effect
from toolchain.backend.mir.pseudo import JUMP
from toolchain.ir.module import Function, Symbol, Variable
from toolchain.ir.values import Value
from toolchain.support.integers import signed
from toolchain.support.records import record
from toolchain.support.source import Position
from toolchain.target import registers
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine

if TYPE_CHECKING:
    from toolchain.backend.mir.notes import Note, Tracking

FIRST_VIRTUAL = registers.COUNT
VECTOR_BYTES = 4 * registers.LANES
UNDEFINED = registers.BY_NAME["$TAB"]  # as the source of a move: any value will do


@define(eq=False, repr=False)
class StackObject:
    size: int
    align: int = 4
    name: str = ""
    offset: int = 0  # from the frame's base, once the frame is laid out


class JumpTable:
    """A run of jumps. It is code, so that it takes nothing from the local store."""


class Address(NamedTuple):
    """An immediate that is known only after frame layout or linking."""

    base: Symbol | StackObject | JumpTable
    offset: int = 0


Immediate = int | Address


def add_immediates(a: Immediate, b: Immediate) -> Immediate | None:
    if isinstance(a, Address):
        return None if isinstance(b, Address) else Address(a.base, signed(a.offset + b))
    return Address(b.base, signed(a + b.offset)) if isinstance(b, Address) else signed(a + b)


class Rematerialized(NamedTuple):
    """A constant that is kept nowhere, and is made wherever it is needed."""

    value: Immediate
    is_vector: bool = False  # with the value in each lane


Place = int | StackObject | Rematerialized


@define(eq=False, repr=False)
class MInst:
    """`defs` and `uses` are the row's results and sources, in order. A tied operand is in both."""

    op: Instruction
    defs: Sequence[int] = ()
    uses: Sequence[int] = ()
    imm: Immediate = 0
    position: Position | None = None
    effect: Effect = Factory(lambda inst: usual_effect(inst.op), takes_self=True)
    clobbers: int = 0  # a bit for each register that it destroys without naming it
    # A transfer moves its uses to these registers, and its definitions from these.
    fixed_uses: tuple[int, ...] = ()
    fixed_defs: tuple[int, ...] = ()
    callee: Symbol | None = None
    text: str = ""  # of inline assembly, with its operands filled in
    note: Note | None = None  # under -g, what was where before it when the frame was laid out

    def copy(self) -> MInst:
        return evolve(self)


@record
class Phi:
    dest: int
    sources: dict[MBlock, int] = Factory(dict)


@record
class MBlock:
    """`end` leaves the block. A conditional branch has two `targets`: if taken, and if not."""

    frequency: float  # expected runs for one call of the function
    phis: list[Phi] = Factory(list)
    insts: list[MInst] = Factory(list)
    end: MInst = field(init=False)
    slot: MInst | None = None  # what fills the delay slot of `end`
    targets: list[MBlock] = Factory(list)
    chance: float = 1.0  # of going to the first target
    # These two hold while the code is in SSA form.
    idom: MBlock | None = None
    loop: MLoop | None = None

    @classmethod
    def jumping_to(cls, target: MBlock, frequency: float, position: Position | None) -> MBlock:
        block = cls(frequency, targets=[target])
        block.end = MInst(JUMP, position=position)
        return block

    @property
    def is_conditional(self) -> bool:
        return self.end.op.flow == "branch"

    def edge_chance(self, target: MBlock) -> float:
        if not self.is_conditional:
            return 1 / len(self.targets)
        return self.chance if target is self.targets[0] else 1 - self.chance

    def edge_frequency(self, target: MBlock) -> float:
        return self.frequency * self.edge_chance(target)

    def retarget(self, replacements: dict[MBlock, MBlock]) -> None:
        self.targets = [replacements.get(target, target) for target in self.targets]

    def take_end_of(self, other: MBlock) -> None:
        """Leave as the other block does."""
        self.end, self.slot = other.end.copy(), other.slot and other.slot.copy()
        self.targets, self.chance = list(other.targets), other.chance


@record
class MLoop:
    header: MBlock
    parent: MLoop | None


@record
class MFunction:
    source: Function
    machine: Machine
    blocks: list[MBlock] = Factory(list)  # in reverse postorder while in SSA form; the entry is always first
    is_ssa: bool = True
    register_count: int = FIRST_VIRTUAL
    # These registers only stand for a number, and have no definition: each move from one makes it afresh.
    literals: dict[int, Immediate] = Factory(dict)
    constants: dict[int, Immediate] = Factory(dict)  # the registers that are defined as constants
    vectors: set[int] = Factory(set)  # the registers of which all lanes count
    returns_twice: bool = False  # whether a call in it may

    # Masks of physical registers.
    allocatable: int = 0
    vector_bank: int = 0  # those of them that are kept for vectors
    callee_saved: int = 0  # its callers expect to find these as they left them
    intact: int = 0  # those of them that stay so without the prologue's help
    clobbers: int = 0  # what a call of it destroys, once it has a frame

    # What allocation decides: the place of each register by its number, and the saves around each call.
    places: list[Place] = Factory(list)
    caller_saves: dict[MInst, dict[int, Place]] = Factory(dict)

    base: int = registers.STACK_POINTER  # what stack objects are addressed from
    objects: list[StackObject] = Factory(list)
    incoming: dict[int, StackObject] = Factory(dict)  # by word of the caller's argument area
    homes: dict[Value, StackObject] = Factory(dict)  # of the IR's slots, and of arguments in memory
    selected: dict[Value, int] = Factory(dict)  # the registers of the IR's values
    tracking: Tracking | None = None  # under -g
    argument_registers: list[int] = Factory(list)  # by word
    allocated: StackObject = Factory(lambda: StackObject(0))  # the last one made at run time
    outgoing_size: int = 0
    frame_size: int = 0
    below_frame: int = 0  # the bytes that inline assembly pushes

    @property
    def name(self) -> str:
        return self.source.name

    def new_register(self) -> int:
        self.register_count += 1
        return self.register_count - 1

    def new_object(self, size: int, align: int = 4, name: str = "") -> StackObject:
        self.objects.append(created := StackObject(size, align, name))
        return created

    def is_vector(self, place: Place) -> bool:
        if isinstance(place, int):
            return place in self.vectors or bool(self.vector_bank >> place & 1)
        return place.is_vector if isinstance(place, Rematerialized) else place.size == VECTOR_BYTES

    def new_slot(self, is_vector: bool) -> StackObject:
        """For a register's value."""
        return self.new_object(VECTOR_BYTES if is_vector else 4)

    def incoming_word(self, word: int) -> StackObject:
        return self.incoming.setdefault(word, StackObject(4))

    def base_for(self, value: Immediate) -> int:
        """The register that an immediate is relative to."""
        on_stack = isinstance(value, Address) and isinstance(value.base, StackObject)
        return self.base if on_stack else registers.ZERO

    def may_speculate(self, inst: MInst) -> bool:
        """Whether it is harmless on a path that does not want its result."""
        address = inst.imm
        if inst.effect != READS_LOCAL or not isinstance(address, Address):
            return inst.effect == PURE
        whole = address.base
        if not (isinstance(whole, StackObject) or (isinstance(whole, Variable) and whole.is_final)):
            return False
        is_inside = 0 <= address.offset <= whole.size - inst.op.access_bytes
        return is_inside and inst.uses[0] == self.base_for(address)

    def materialize(self, dest: int, value: Immediate, position: Position | None) -> MInst:
        if self.machine.lanes and isinstance(value, int) and self.is_vector(dest):
            return MInst(self.machine.lanes.splat, (dest,), (), value, position)
        add = self.machine.roles.add_immediate
        return MInst(add, (dest,), (self.base_for(value),), value, position, PURE)

    def predecessors(self) -> dict[MBlock, list[MBlock]]:
        preds: dict[MBlock, list[MBlock]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for target in dict.fromkeys(block.targets):
                preds[target].append(block)
        return preds
