"""When each stack slot is alive: for as long as the block that it belongs to."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import field

from toolchain.frontend.sema.symbols import Variable
from toolchain.ir.code import Inst
from toolchain.support.records import record


@record
class Scope:
    """Blocks are numbered as they open, so those inside one have the numbers from its own to `last`."""

    first: int
    last: int = 0


@record
class Scopes:
    current: Scope | None = None
    of_variables: dict[Variable, Scope | None] = field(factory=dict)
    of_slots: dict[Inst, Scope] = field(factory=dict)  # a slot that has none is alive throughout
    _count: int = 0

    @contextmanager
    def block(self) -> Iterator[None]:
        outer = self.current
        self._count += 1
        self.current = scope = Scope(self._count)
        yield
        scope.last = self._count
        self.current = outer

    def lifetimes(self) -> dict[Inst, int]:
        """With a bit for each block, as `share_slots` takes them."""
        return {slot: (2 << scope.last) - (1 << scope.first) for slot, scope in self.of_slots.items()}
