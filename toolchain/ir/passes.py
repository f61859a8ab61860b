"""The rows of a pipeline. Each `run` returns True if it changed anything."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Generic, TypeVar, cast

from attrs import frozen

from toolchain.ir.module import Function, Module
from toolchain.ir.ops import Op

Subject = TypeVar("Subject")


@frozen(eq=False, repr=False)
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


def deferred(path: str, when: Callable[[Subject], object] | None = None) -> Callable[[Subject], bool]:
    """The `run` of a module in the package. Code for which `when` fails does not pay for importing it."""

    @cache
    def load() -> Callable[[Subject], bool]:
        return cast("Callable[[Subject], bool]", import_module(f"toolchain.{path}").run)

    return lambda subject: bool((when is None or when(subject)) and load()(subject))


def has_any(wanted: Collection[Op]) -> Callable[[Function | Module], bool]:
    """A test for whether code has one of these operations."""

    def test(subject: Function | Module) -> bool:
        functions = subject.functions if isinstance(subject, Module) else [subject]
        present = {inst.op for each in functions for block in each.blocks for inst in block.insts}
        return not present.isdisjoint(wanted)

    return test


def broken_rules(order: Iterable[Row[Subject]]) -> Iterator[str]:
    """What is wrong with running these rows in this order."""
    rows = list(order)
    first = {row.name: index for index, row in reversed(list(enumerate(rows)))}
    for row in dict.fromkeys(rows):
        for name in row.after:
            if first.get(name, -1) > first[row.name]:
                yield f"'{row.name}' must come after '{name}'"
