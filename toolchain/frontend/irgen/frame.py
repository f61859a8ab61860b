"""The state of the function that is being generated."""

from abc import ABC, abstractmethod
from collections import defaultdict

from toolchain.frontend.irgen.location import Location
from toolchain.frontend.irgen.scopes import Scope, Scopes
from toolchain.frontend.irgen.symbols import Symbols
from toolchain.frontend.irgen.uninitialized import Accesses
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import Expr, Label, Place, Saved, Statement
from toolchain.frontend.sema.types import Type
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Slot
from toolchain.ir.module import Function
from toolchain.ir.types import PTR
from toolchain.ir.values import Value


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
        self.accesses = Accesses(self.build)
        self.addresses: dict[Variable, Value] = {}
        self.scopes = Scopes()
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
            scope = self.scopes.of_variables.get(variable)
            self.addresses[variable] = self._slot(variable.type, variable.alignment, variable.name, scope)
        return self.addresses[variable]

    def slot(self, ctype: Type) -> Value:
        """Room for a temporary, until the current block ends."""
        return self._slot(ctype, 0, "", self.scopes.current)

    def _slot(self, ctype: Type, alignment: int, name: str, scope: Scope | None) -> Value:
        alignment = alignment or ctype.alignment
        if ctype.runtime_size:
            return self.build.stack_alloc(self.value(ctype.runtime_size), alignment)
        slot = self._slots.emit(ops.ALLOCA, PTR, attr=Slot(ctype.size, alignment, name))
        if scope:
            self.scopes.of_slots[slot] = scope
        return slot

    def enter(self, block: Block) -> None:
        """Go on in that block, falling into it unless the current one has ended."""
        if not self.build.block.is_terminated:
            self.build.jump(block)
        self.build.block = block

    def after_exit(self) -> None:
        """The current block has ended, and whatever comes next needs one."""
        self.build.block = self.function.add_block()
