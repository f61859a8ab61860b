"""A function's labels and jumps (C11 6.8.6): where each may go, and which variable-length arrays it frees."""

from __future__ import annotations

from typing import NamedTuple

from attrs import define

from toolchain.frontend.sema.errors import ReportingErrors, conflict
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import Goto, Label, Switch
from toolchain.support.reporter import CompileError, Reporter, note
from toolchain.support.spelling import did_you_mean
from toolchain.support.tokens import Token


@define(eq=False, repr=False)
class Guard:
    """Code that no jump may enter: a variably modified name's scope, or a statement expression."""

    outer: Guard | None
    at: Token
    array: Variable | None


class Target(NamedTuple):
    label: Label
    guard: Guard | None


@define(eq=False, repr=False)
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

    def guard(self, at: Token, array: Variable | None = None) -> None:
        self.innermost = Guard(self.innermost, at, array)

    def keep_arrays(self) -> None:
        """What `alloca` gives lasts until the function returns, and so must the arrays below it."""
        guard = self.innermost
        while guard:
            if guard.array:
                guard.array.outlives_its_scope = True
            guard = guard.outer

    def leave_to(self, guard: Guard | None) -> Variable | None:
        """End a block. The result is the first array that goes with it."""
        inner, self.innermost = self.innermost, guard
        return _first_array(inner, guard)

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

    def leave(self, at: Token) -> Goto:
        """`break` or `continue`."""
        targets = self.breaks if at.kind == "break" else self.continues
        if not targets:
            raise CompileError(at, f"'{at.kind}' is not within a loop{' or a switch' * (at.kind == 'break')}")
        return Goto(at, targets[-1].label, releases=_first_array(self.innermost, targets[-1].guard))

    def enclosing_switch(self, at: Token) -> Switch:
        if not self.switches:
            raise CompileError(at, f"'{at.kind}' label is not within a switch")
        switch, guard = self.switches[-1]
        _check_entry(at, guard, self.innermost)
        return switch

    def finish(self) -> None:
        for jump, guard, named in self._gotos:
            with ReportingErrors(self._reporter):
                if not named.is_defined:
                    hint = did_you_mean(jump.at.text, [each.label.at.text for each in self._defined])
                    raise CompileError(jump.at, f"label '{jump.at.text}' is used but not defined{hint}")
                _check_entry(jump.at, guard, named.guard)
                jump.releases = _first_array(guard, named.guard)
        for named in self._defined:
            if not named.is_used:
                self._reporter.warning(
                    named.label.at, "unused-label", f"label '{named.label.at.text}' defined but not used"
                )

    def _named(self, name: Token) -> _Named:
        scope = next((each for each in reversed(self.name_scopes) if name.text in each), self.name_scopes[0])
        return scope.setdefault(name.text, _Named(Label(name)))


def _first_array(inner: Guard | None, outer: Guard | None) -> Variable | None:
    array = None
    while inner and inner is not outer:
        array, inner = inner.array or array, inner.outer
    return array


def _check_entry(at: Token, source: Guard | None, target: Guard | None) -> None:
    while source and source is not target:
        source = source.outer
    if target and source is not target:
        what = f"the scope of '{target.at.text}', whose size is not a constant"
        if target.at.kind == "(":
            what = "a statement expression"
        raise CompileError(at, f"cannot jump into {what}", note(target.at, "it starts here"))
