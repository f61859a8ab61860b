"""The rows of a pipeline. Each `run` returns True if it changed anything."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from attrs import frozen

from toolchain.ir.module import Function, Module

Subject = TypeVar("Subject")


@frozen(eq=False)
class Row(Generic[Subject]):
    name: str
    run: Callable[[Subject], bool]
    summary: str
    after: tuple[str, ...] = ()  # the passes that must have run before it, if they run at all
    is_required: bool = False  # code would be wrong without it, so it cannot be disabled
    # For --verify-each: given the subject before the pass, this returns a check to make after it.
    checker: Callable[[Subject], Callable[[], None]] | None = None


class Pass(Row[Function]):
    """Runs on each function that has a body."""


class ModulePass(Row[Module]):
    """Runs once on the whole module."""


def broken_rules(order: Iterable[Row[Subject]]) -> Iterator[str]:
    """What is wrong with running these rows in this order."""
    rows = list(order)
    first = {row.name: index for index, row in reversed(list(enumerate(rows)))}
    for row in dict.fromkeys(rows):
        for name in row.after:
            if first.get(name, -1) > first[row.name]:
                yield f"'{row.name}' must come after '{name}'"
