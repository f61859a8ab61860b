"""What the passes in `variables/` note of a function under -g. No other pass reads it."""

from __future__ import annotations

from attrs import Factory

from toolchain.analysis.addresses import root_of
from toolchain.backend.mir.code import Address, MBlock, MFunction, MInst, StackObject
from toolchain.ir.code import Block, Inst
from toolchain.ir.marks import ANY_MEMORY, Mark
from toolchain.ir.module import Variable
from toolchain.ir.values import Value
from toolchain.support.records import record
from toolchain.support.source import Position

# What an instruction can write: a register, an object in the frame, a variable, or ANY_MEMORY.
Storage = int | StackObject | Value
Holdings = dict[Storage, frozenset[int]]  # the virtual registers whose latest value each place has


@record
class Origin:
    """Of an IR instruction. The instructions of a block are numbered in order."""

    inst: Inst
    position: Position
    number: int
    mark: Mark | None  # the last before it
    lines: tuple[Mark, ...]  # the lines that have started in this block, and that the mark is a part of
    span: range  # the numbers from that mark up to the next


@record
class Note:
    origin: Origin | None
    is_at_home: bool  # whether it is still in its origin's block
    holdings: Holdings
    stale: frozenset[Storage]  # the memory that is ahead of the source or behind it
    writes: frozenset[Storage]
    text: object  # equal for instructions that do the same
    previous: list[Note] = Factory(list)  # the last few in its block
    follows: set[object] = Factory(set)  # the texts of the last few on any path


@record
class Tracking:
    """What is known before the virtual registers are replaced."""

    blocks: list[Block]  # in the order of the machine's
    origins: dict[int, Origin] = Factory(dict)  # by the identity of the position
    homes: dict[MBlock, Block] = Factory(dict)
    results: dict[MInst, list[int]] = Factory(dict)
    at_entry: dict[MBlock, list[tuple[Storage, int]]] = Factory(dict)  # the places of phis and arguments
    aliases: dict[int, int] = Factory(dict)  # the source of each register that is only a copy
    stores: dict[MInst, tuple[int, Storage]] = Factory(dict)  # the source's: each one's number and object

    def origin_of(self, inst: MInst) -> Origin | None:
        return self.origins.get(id(inst.position))


def object_at(code: MFunction, address: Value) -> Storage:
    root = root_of(address) or ANY_MEMORY
    return root if isinstance(root, Variable) else code.homes.get(root, ANY_MEMORY)


def slot_of(inst: MInst) -> StackObject | None:
    base = inst.imm.base if isinstance(inst.imm, Address) else None
    return base if isinstance(base, StackObject) else None
