"""A function's labels and jumps (C11 6.8.6): where each may go, and which scopes it ends."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from toolchain.frontend.sema import folding
from toolchain.frontend.sema.errors import ReportingErrors, conflict
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import (
    NONSTANDARD,
    Assign,
    Block,
    Case,
    Evaluate,
    Expr,
    Goto,
    Label,
    Load,
    Primitive,
    Statement,
    Switch,
)
from toolchain.frontend.sema.types import UINT, VOID, VOID_POINTER
from toolchain.ir import ops
from toolchain.support.records import record
from toolchain.support.reporter import CompileError, Reporter, note
from toolchain.support.spelling import did_you_mean
from toolchain.support.tokens import Token


@record
class Guard:
    """Code that no jump may enter: a variably modified name's scope, or a statement expression.

    Or else the scope of a variable with a `cleanup`, which as in gcc a jump may enter.
    """

    outer: Guard | None
    at: Token
    array: Variable | None
    cleanup: Expr | None


class Target(NamedTuple):
    label: Label
    guard: Guard | None


@record
class _Named:
    label: Label
    guard: Guard | None = None
    is_defined: bool = False
    is_used: bool = False


class Jumps:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self.innermost: Guard | None = None
        self.breaks: list[Target] = []
        self.continues: list[Target] = []
        self.switches: list[tuple[Switch, Guard | None]] = []
        self.name_scopes: list[dict[str, _Named]] = [{}]  # the function's, then each `__label__`'s
        self._defined: list[_Named] = []
        self._gotos: list[tuple[Goto, Guard | None, _Named]] = []
        # The address of a label is a number from 1, and `goto *` is a switch, one for each guard.
        self._addresses: dict[_Named, int] = {}
        self._dispatches: dict[Guard | None, tuple[Label, Switch]] = {}

    def guard(self, at: Token, array: Variable | None = None, cleanup: Expr | None = None) -> None:
        self.innermost = Guard(self.innermost, at, array, cleanup)

    def keep_arrays(self) -> None:
        """What `alloca` gives lasts until the function returns, and so must the arrays below it."""
        guard = self.innermost
        while guard:
            if guard.array:
                guard.array.outlives_its_scope = True
            guard = guard.outer

    def cleanups_to(self, guard: Guard | None) -> list[Expr]:
        return _cleanups(self.innermost, guard)

    def end_block(self, block: Block, guard: Guard | None) -> None:
        block.statements += map(Evaluate, self.cleanups_to(guard))
        block.releases = _first_array(self.innermost, guard)
        self.innermost = guard

    def declare_local(self, names: list[Token]) -> None:
        scope: dict[str, _Named] = {}
        self.name_scopes.append(scope)
        for name in names:
            if name.text in scope:
                raise conflict(name, scope[name.text].label.at)
            scope[name.text] = _Named(Label(name))

    def define(self, name: Token, may_be_unused: bool) -> Label:
        named = self._named(name)
        if named.is_defined:
            raise CompileError(
                name, f"duplicate label '{name.text}'", note(named.label.at, "it was first defined here")
            )
        named.is_defined, named.guard, named.label.at = True, self.innermost, name
        named.is_used |= may_be_unused
        self._defined.append(named)
        return named.label

    def goto(self, name: Token) -> Goto:
        named = self._named(name)
        named.is_used = True
        jump = Goto(name, named.label)
        self._gotos.append((jump, self.innermost, named))
        return jump

    def address(self, name: Token) -> Expr:
        named = self._named(name)
        named.is_used = True
        number = self._addresses.setdefault(named, len(self._addresses) + 1)
        return folding.integer(number, name, VOID_POINTER, NONSTANDARD)

    def computed_goto(self, at: Token, address: Expr) -> Statement:
        rest: list[Statement]
        if self.innermost in self._dispatches:
            label, switch = self._dispatches[self.innermost]
            rest = [Goto(at, label)]
        else:
            label, switch = self._dispatches[self.innermost] = (
                Label(at),
                Switch(at, Load(folding.temporary(UINT, at))),
            )
            rest = [label, switch, Evaluate(Primitive(VOID, at, ops.UNREACHABLE, ()))]
        assert isinstance(switch.value, Load)
        return Block(at, [Evaluate(Assign(at, switch.value.place, folding.convert(address, UINT))), *rest])

    def leave(self, at: Token) -> Goto:
        """`break` or `continue`."""
        targets = self.breaks if at.kind == "break" else self.continues
        if not targets:
            raise CompileError(at, f"'{at.kind}' is not within a loop{' or a switch' * (at.kind == 'break')}")
        label, guard = targets[-1]
        return Goto(at, label, _first_array(self.innermost, guard), self.cleanups_to(guard))

    def enclosing_switch(self, at: Token) -> Switch:
        if not self.switches:
            raise CompileError(at, f"'{at.kind}' label is not within a switch")
        switch, guard = self.switches[-1]
        _check_entry(at, guard, self.innermost)
        return switch

    def finish(self) -> None:
        for jump, guard, named in self._gotos:
            with ReportingErrors(self._reporter):
                self._check_defined(named, jump.at)
                _check_entry(jump.at, guard, named.guard)
                jump.releases, jump.cleanups = _first_array(guard, named.guard), _cleanups(guard, named.guard)
        for named in self._addresses:
            with ReportingErrors(self._reporter):
                self._check_defined(named, named.label.at)
        for guard, (_, switch) in self._dispatches.items():
            self._fill_dispatch(switch, guard)
        for named in self._defined:
            if not named.is_used:
                self._reporter.warning(
                    named.label.at, "unused-label", f"label '{named.label.at.text}' defined but not used"
                )

    def _check_defined(self, named: _Named, at: Token) -> None:
        if not named.is_defined:
            hint = did_you_mean(at.text, [each.label.at.text for each in self._defined])
            raise CompileError(at, f"label '{at.text}' is used but not defined{hint}")

    def _fill_dispatch(self, switch: Switch, guard: Guard | None) -> None:
        """As in gcc, a computed jump runs no cleanup."""
        at = switch.at
        switch.body = body = Block(at, [])
        for named, number in self._addresses.items():
            if not _barrier(guard, named.guard):
                switch.cases.append(Case(number, number, case := Label(at), at))
                body.statements += case, Goto(at, named.label, _first_array(guard, named.guard))

    def _named(self, name: Token) -> _Named:
        scope = next((each for each in reversed(self.name_scopes) if name.text in each), self.name_scopes[0])
        return scope.setdefault(name.text, _Named(Label(name)))


def _outwards(guard: Guard | None) -> Iterator[Guard]:
    while guard:
        yield guard
        guard = guard.outer


def _left(source: Guard | None, target: Guard | None) -> list[Guard]:
    """The guards that a jump leaves, innermost first."""
    if source is target:
        return []
    kept = set(_outwards(target))
    return list(takewhile(lambda guard: guard not in kept, _outwards(source)))


def _first_array(source: Guard | None, target: Guard | None) -> Variable | None:
    return next((guard.array for guard in reversed(_left(source, target)) if guard.array), None)


def _cleanups(source: Guard | None, target: Guard | None) -> list[Expr]:
    return [guard.cleanup for guard in _left(source, target) if guard.cleanup]


def _barrier(source: Guard | None, target: Guard | None) -> Guard | None:
    return next((guard for guard in _left(target, source) if not guard.cleanup), None)


def _check_entry(at: Token, source: Guard | None, target: Guard | None) -> None:
    if barrier := _barrier(source, target):
        what = f"the scope of '{barrier.at.text}', whose size is not a constant"
        if barrier.at.kind == "(":
            what = "a statement expression"
        raise CompileError(at, f"cannot jump into {what}", note(barrier.at, "it starts here"))
