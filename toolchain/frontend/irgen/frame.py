"""The state of the function that is being generated."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from typing import TYPE_CHECKING

from toolchain.frontend.irgen.symbols import Symbols
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import Expr, Label, Saved, Statement
from toolchain.frontend.sema.types import BIGGEST_ALIGNMENT, Type
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Slot
from toolchain.ir.module import Function
from toolchain.ir.types import I32, PTR
from toolchain.ir.values import Value, i32

if TYPE_CHECKING:
    from toolchain.frontend.irgen.memory import Location
    from toolchain.frontend.sema.typed import Place


class Frame(ABC):
    """Values, places and statements nest in each other. The abstract methods close that circle.

    Code that nothing can reach is generated all the same, since it may hold a label, and removed at the end.
    """

    def __init__(self, function: Function, symbols: Symbols) -> None:
        self.function = function
        self.symbols = symbols
        self._slots = Builder(function.add_block())
        self.build = Builder(function.add_block())
        self._slots.anchor = self._slots.jump(self.build.block)
        self.addresses: dict[Variable, Value] = {}
        self.stack_marks: dict[Variable, Value] = {}  # the stack pointer before each variable-length array
        self.saved: dict[Saved, Value] = {}
        self.labels: defaultdict[Label, Block] = defaultdict(function.add_block)
        self.result_pointer: Value | None = None

    @abstractmethod
    def value(self, expr: Expr) -> Value:
        """A scalar or a vector, or the address of a struct or union in the local store."""

    @abstractmethod
    def locate(self, place: Place) -> Location: ...

    @abstractmethod
    def store(self, target: Location, expr: Expr) -> None:
        """Evaluate into an object that the expression does not read."""

    @abstractmethod
    def run(self, statement: Statement) -> None: ...

    def address_of(self, variable: Variable) -> Value:
        if variable not in self.addresses:
            self.addresses[variable] = self.slot(variable.type, variable.alignment, variable.name)
        return self.addresses[variable]

    def slot(self, ctype: Type, alignment: int = 0, name: str = "") -> Value:
        alignment = alignment or ctype.alignment
        if ctype.runtime_size:
            return self._allocate(self.value(ctype.runtime_size), alignment)
        return self._slots.emit(ops.ALLOCA, PTR, attr=Slot(ctype.size, alignment, name))

    def _allocate(self, size: Value, alignment: int) -> Value:
        build = self.build
        if alignment <= BIGGEST_ALIGNMENT:
            return build.emit(ops.STACK_ALLOC, PTR, (size,))
        room = build.emit(ops.STACK_ALLOC, PTR, (build.binary(ops.ADD, size, i32(alignment)),))
        negated = build.binary(ops.SUB, i32(0), build.cast(ops.PTRTOINT, room, I32))
        return build.ptradd(room, build.binary(ops.AND, negated, i32(alignment - 1)))

    def enter(self, block: Block) -> None:
        """Go on in that block, falling into it unless the current one has ended."""
        if not self.build.block.is_terminated:
            self.build.jump(block)
        self.build.block = block

    def after_exit(self) -> None:
        """The current block has ended, and whatever comes next needs one."""
        self.build.block = self.function.add_block()
