"""Instructions and blocks. Edits go through their methods, which keep uses and predecessors right."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from attrs import define, field

from toolchain.ir import ops
from toolchain.ir.ops import Op
from toolchain.ir.signature import Signature
from toolchain.ir.types import Type
from toolchain.ir.values import Value, undef
from toolchain.support.source import Position
from toolchain.target.intrinsics import Intrinsic

if TYPE_CHECKING:
    from toolchain.ir.marks import Mark


class Slot(NamedTuple):
    """What an `alloca` reserves. The name is the variable's, for messages."""

    size: int
    align: int = 4
    name: str = ""

    def with_room_for(self, other: Slot) -> Slot:
        larger = other if other.size > self.size else self
        return larger._replace(align=max(self.align, other.align))


class Assembly(NamedTuple):
    """What an `asm` runs. In the text, `%N` is the Nth of its results followed by its operands."""

    text: str
    constraints: tuple[
        str, ...
    ]  # of each: `r`, `i`, a register, or the number of a result that it is tied to
    clobbers: tuple[str, ...] = ()  # registers, and `memory`
    is_volatile: bool = False


# What `#pragma omp simd` allows: with "reduction", floats may be joined in another order.
Simd = Literal["exact", "reduction"]


class BranchHints(NamedTuple):
    likely: bool | None = None  # the value that the condition is expected to have
    unroll: int | None = None  # how many times to unroll the loop that it leaves; 0 once that is done
    simd: Simd | None = None  # the trips of the loop that it leaves may run side by side


LONGEST_UNROLL = 65534  # which asks for all the trips, if they can be counted
_NO_HINTS = BranchHints()

# What an instruction holds besides its operands. `Inst` has a property for each use.
Attr = Slot | Assembly | BranchHints | Signature | Intrinsic | tuple[int, ...] | str | int | bool | None


class Local(Value):
    """A value that one function defines. `users` counts how often each instruction has it as an operand.

    `heir` tells the marks of -g what became of it: the value that replaced it, a tuple of the parts that it
    was split into, or the list of operands that it had when it was erased. The first of these stands.
    """

    __slots__ = ("heir", "users")
    users: dict[Inst, int]
    heir: Value | tuple[Value, ...] | list[Value] | None

    def __init__(self, type_: Type) -> None:
        self.type = type_
        self.users = {}
        self.heir = None

    def note_change(self, heir: Value | None = None) -> None:
        """It will no longer give what it gave, which is now in `heir` or nowhere."""
        self.heir = self.heir or heir or undef(self.type)

    def replace_uses(self, new: Value) -> None:
        self.heir = self.heir or new
        users, self.users = self.users, {}
        new_users = new.users
        for user, count in users.items():
            args = user.args
            index = -1
            for _ in range(count):
                index = args.index(self, index + 1)
                args[index] = new
            if new_users is not None:
                new_users[user] = new_users.get(user, 0) + count


class Argument(Local):
    """Under -g, `origin` numbers its first word among those that the source passed. Otherwise it is 0."""

    __slots__ = ("origin",)

    def __init__(self, type_: Type, origin: int = 0) -> None:
        super().__init__(type_)
        self.origin = origin

    def part(self, type_: Type, word: int) -> Argument:
        """A new one, for this one's bytes from that word on."""
        return Argument(type_, self.origin and self.origin + word)


class Inst(Local):
    """One operation. `ops.py` says what `args` and `blocks` hold for each."""

    __slots__ = ("args", "attr", "block", "blocks", "next", "op", "position", "prev")
    block: Block  # set on insertion

    def __init__(
        self,
        op: Op,
        type_: Type,
        args: Iterable[Value] = (),
        attr: Attr = None,
        blocks: Iterable[Block] = (),
        position: Position | None = None,
    ) -> None:
        self.op = op
        self.type = type_
        self.args = [*args]
        self.attr = attr
        self.blocks = [*blocks]
        self.position = position
        self.users = {}
        self.heir = None
        self.prev: Inst | None = None
        self.next: Inst | None = None
        for arg in self.args:
            users = arg.users
            if users is not None:
                users[self] = users.get(self, 0) + 1

    def __repr__(self) -> str:
        return f"<{self.op} {self.type}>"

    @property
    def is_placed(self) -> bool:
        """False before insertion and after erasure."""
        return self.prev is not None or (hasattr(self, "block") and self.block.first is self)

    @property
    def allocation(self) -> Slot:
        """Of an `alloca`."""
        assert isinstance(self.attr, Slot)
        return self.attr

    @property
    def signature(self) -> Signature:
        """Of a `call`, with a parameter for each argument."""
        assert isinstance(self.attr, Signature)
        return self.attr

    @property
    def intrinsic(self) -> Intrinsic:
        """The row of an `intrinsic`."""
        assert isinstance(self.attr, Intrinsic)
        return self.attr

    @property
    def assembly(self) -> Assembly:
        """Of an `asm`."""
        assert isinstance(self.attr, Assembly)
        return self.attr

    @property
    def function_name(self) -> str:
        """Of a `math`: the C name of the double function."""
        assert isinstance(self.attr, str)
        return self.attr

    @property
    def result_index(self) -> int:
        """Of an `extract`."""
        assert isinstance(self.attr, int)
        return self.attr

    @property
    def cases(self) -> tuple[int, ...]:
        """Of a `switch`: the unsigned bits that lead to each block after the default."""
        return cast("tuple[int, ...]", self.attr)

    @property
    def lane_indices(self) -> tuple[int, ...]:
        """Of a `shuffle`: where each lane comes from, in the first operand followed by the second."""
        return cast("tuple[int, ...]", self.attr)

    @property
    def bounds(self) -> tuple[int, int] | None:
        """Of a `ptradd`: the offsets from its pointer between which every access by way of it stays."""
        return cast("tuple[int, int] | None", self.attr)

    @property
    def hints(self) -> BranchHints:
        """Of a `branch`."""
        return self.attr if isinstance(self.attr, BranchHints) else _NO_HINTS

    @hints.setter
    def hints(self, hints: BranchHints) -> None:
        self.attr = hints

    @property
    def likely(self) -> bool | None:
        return self.hints.likely

    @property
    def is_volatile(self) -> bool:
        return self.attr is True

    @property
    def has_side_effects(self) -> bool:
        """Whether it must stay even if nothing uses it."""
        effect = self.op.effect
        if effect == "reads":
            return self.is_volatile
        if self.op is ops.INTRINSIC:
            return self.intrinsic.effect != "pure"
        if self.op is ops.ASM:
            return self.assembly.is_volatile or "memory" in self.assembly.clobbers
        return effect != "pure" and effect != "traps"

    @property
    def access_size(self) -> int:
        """The bytes that a load or a store touches."""
        return ops.NARROW_SIZES.get(self.op) or (self if self.op is ops.LOAD else self.args[1]).type.size

    def set_arg(self, index: int, value: Value) -> None:
        self._drop_use(self.args[index])
        self.args[index] = value
        self._add_use(value)

    def set_args(self, values: Iterable[Value]) -> None:
        values = list(values)
        for arg in self.args:
            self._drop_use(arg)
        self.args = values
        for arg in values:
            self._add_use(arg)

    def replace_with(self, value: Value) -> None:
        self.replace_uses(value)
        self.erase()

    def erase(self) -> None:
        """Remove it for good. Its users must be replaced or erased too."""
        self.heir = self.heir or self.args
        self.block.unlink(self)
        for arg in self.args:
            if arg.users:
                arg.users.pop(self, None)
        self.args = []

    def move_before(self, anchor: Inst) -> None:
        self.block.unlink(self)
        anchor.block.insert(self, anchor)

    def incoming(self, pred: Block) -> Value:
        return self.args[self.blocks.index(pred)]

    def add_incoming(self, pred: Block, value: Value) -> None:
        self.blocks.append(pred)
        self.args.append(value)
        self._add_use(value)

    def remove_incoming(self, pred: Block) -> None:
        index = self.blocks.index(pred)
        del self.blocks[index]
        self._drop_use(self.args.pop(index))

    def replace_target(self, old: Block, new: Block) -> None:
        count = old.preds.pop(self.block)
        new.preds[self.block] = new.preds.get(self.block, 0) + count
        index = -1
        for _ in range(count):
            index = self.blocks.index(old, index + 1)
            self.blocks[index] = new

    def _add_use(self, value: Value) -> None:
        users = value.users
        if users is not None:
            users[self] = users.get(self, 0) + 1

    def _drop_use(self, value: Value) -> None:
        users = value.users
        if users is not None:
            if users[self] == 1:
                del users[self]
            else:
                users[self] -= 1


@define(eq=False, repr=False)
class Block:
    """A linked list of instructions: phis, then the rest, then a terminator.

    `preds` counts the edges from each predecessor, and follows terminators as they come and go.
    """

    first: Inst | None = None
    last: Inst | None = None
    preds: dict[Block, int] = field(factory=dict)
    marks: dict[Inst | None, list[Mark]] | None = None  # by the instruction that follows them, if one does
    _snapshot: list[Inst] | None = None

    @property
    def insts(self) -> list[Inst]:
        """A read-only snapshot, so the block may change while a loop walks it."""
        if self._snapshot is None:
            self._snapshot = snapshot = []
            inst = self.first
            while inst is not None:
                snapshot.append(inst)
                inst = inst.next
        return self._snapshot

    @property
    def phis(self) -> list[Inst]:
        phis = []
        inst = self.first
        while inst is not None and inst.op is ops.PHI:
            phis.append(inst)
            inst = inst.next
        return phis

    @property
    def first_non_phi(self) -> Inst:
        inst = self.first
        while inst is not None and inst.op is ops.PHI:
            inst = inst.next
        assert inst is not None
        return inst

    @property
    def is_terminated(self) -> bool:
        return self.last is not None and self.last.op.is_terminator

    @property
    def terminator(self) -> Inst:
        assert self.last is not None
        return self.last

    @property
    def succs(self) -> list[Block]:
        """The terminator's targets, with repeats. Read-only."""
        assert self.last is not None
        return self.last.blocks

    def insert(self, inst: Inst, before: Inst | None = None) -> Inst:
        """Place a new or unlinked instruction, by default at the end."""
        prev = self.last if before is None else before.prev
        inst.block, inst.prev, inst.next = self, prev, before
        if prev is None:
            self.first = inst
        else:
            prev.next = inst
        if before is None:
            self.last = inst
        else:
            before.prev = inst
        self._snapshot = None
        if inst.op.is_terminator:
            self.count_edges(inst.blocks, 1)
        if self.marks:
            self.move_marks(before, inst)
        return inst

    def unlink(self, inst: Inst) -> None:
        """Take an instruction out, keeping its operands, so that it can be inserted elsewhere."""
        prev, following = inst.prev, inst.next
        if prev is None:
            self.first = following
        else:
            prev.next = following
        if following is None:
            self.last = prev
        else:
            following.prev = prev
        inst.prev = inst.next = self._snapshot = None
        if inst.op.is_terminator:
            self.count_edges(inst.blocks, -1)
        if self.marks:
            self.move_marks(inst, following)

    def take_rest(self, first: Inst) -> None:
        """Move here an instruction of another block and all that follow it, with their marks."""
        source = first.block
        moving: Inst | None = first
        while moving is not None:
            following = moving.next
            marks = source.marks and source.marks.pop(moving, None)
            source.unlink(moving)
            self.insert(moving)
            if marks:
                self.add_marks(moving, marks)
            moving = following

    def add_marks(self, before: Inst | None, marks: list[Mark]) -> None:
        """After any that are there."""
        self.marks = self.marks or {}
        self.marks.setdefault(before, []).extend(marks)

    def move_marks(self, old: Inst | None, new: Inst | None) -> None:
        """Ahead of any that are there."""
        if self.marks and old in self.marks:
            self.marks[new] = self.marks.pop(old) + self.marks.get(new, [])

    def count_edges(self, targets: list[Block], change: int) -> None:
        for target in targets:
            count = target.preds.get(self, 0) + change
            if count:
                target.preds[self] = count
            else:
                del target.preds[self]

    def rename_incoming(self, old: Block, new: Block) -> None:
        """Tell this block's phis that what came from `old` now comes from `new`."""
        for phi in self.phis:
            phi.blocks[phi.blocks.index(old)] = new

    def remove_incoming(self, pred: Block) -> None:
        for phi in self.phis:
            phi.remove_incoming(pred)
