"""Runs the LALR tables over one external declaration.

PLY's own driver is slower, and cannot look at a token again. This one does after every action, since an
action may close a scope after the next identifier has been read, as in `for (int T;;) if (x) y; T z;`.
"""

from typing import Any, NamedTuple

from toolchain.frontend.parse.context import Mismatch, Rules, Scopes
from toolchain.frontend.parse.syntax import MAX_NESTING, Expression, ExternalDeclaration, Number, Unary
from toolchain.frontend.parse.tables import load_tables
from toolchain.support.records import record
from toolchain.support.reporter import FatalError
from toolchain.support.tokens import Token


class Parsed(NamedTuple):
    item: ExternalDeclaration | None
    end: int  # the index of the next token


@record
class Stuck:
    states: list[int]
    at: int  # the index of the token that cannot come next


class Automaton:
    def __init__(self, rules: Rules, scopes: Scopes) -> None:
        self._actions, self._gotos, productions = load_tables(list(rules))
        self._productions = [
            (*row, build) for row, build in zip(productions, (None, *rules.values()), strict=True)
        ]
        self._scopes = scopes
        # Where a chain of rules that only rename a symbol ends, by the two top states and the next token.
        self._chains: dict[tuple[int, int, str], int] = {}

    def run(self, tokens: list[Token], index: int) -> Parsed | Stuck:
        actions, gotos, productions, names = self._actions, self._gotos, self._productions, self._scopes.kinds
        states = [0]
        values: list[Any] = []
        token = tokens[index]
        kind = self.kind_of(token)
        if kind in ("identifier", "*", "("):
            states.append(actions[0]["implicit_int"])
            values.append(token)
        state = states[-1]
        while action := actions[state].get(kind):
            if action > 0:
                state = action
                states.append(state)
                values.append(token)
                if len(values) > MAX_NESTING:
                    raise FatalError(token, f"nesting is past the limit of {MAX_NESTING} open constructs")
                index += 1
                token = tokens[index]
            else:
                made, length, build = productions[-action]
                if build is None and length == 1:
                    chain = states[-2], state, kind
                    state = states[-1] = self._chains.get(chain) or self._follow(*chain)
                    continue
                start = len(values) - length
                try:
                    values[start:] = (build(*values[start:]) if build else values[start],)
                except Mismatch:
                    return Stuck(states, index)
                state = gotos[states[start]][made]
                states[start + 1 :] = (state,)
                if made == "elements":
                    index = _add_numbers(values[-1], tokens, index)
                    token = tokens[index]
            kind = token.kind
            if kind == "identifier":
                kind = names.get(token.text, kind)
        return Stuck(states, index) if action is None else Parsed(values[0], index)

    def _follow(self, below: int, top: int, kind: str) -> int:
        state = top
        while (action := self._actions[state].get(kind, 0)) < 0:
            made, length, build = self._productions[-action]
            if build or length != 1:
                break
            state = self._gotos[below][made]
        self._chains[below, top, kind] = state
        return state

    def kind_of(self, token: Token) -> str:
        return self._scopes.kinds.get(token.text, token.kind) if token.kind == "identifier" else token.kind

    def try_out(self, states: list[int], kinds: list[str]) -> int:
        """How many of these tokens could come next. No action runs."""
        states = states.copy()
        for count, kind in enumerate(kinds):
            while (action := self._actions[states[-1]].get(kind)) is not None and action <= 0:
                if action == 0:
                    return len(kinds)
                made, length, _ = self._productions[-action]
                del states[len(states) - length :]
                states.append(self._gotos[states[-1]][made])
            if action is None:
                return count
            states.append(action)
        return len(kinds)


def _add_numbers(elements: list[Expression], tokens: list[Token], index: int) -> int:
    """A short cut through a table: takes each `, NUMBER` or `, -NUMBER` before a comma. Returns the index."""
    while tokens[index].kind == ",":
        first = tokens[index + 1]
        is_negated = first.kind == "-"
        last = index + 1 + is_negated
        if tokens[last].kind != "number" or tokens[last + 1].kind != ",":
            break
        elements.append(Unary(first, Number(tokens[last])) if is_negated else Number(first))
        index = last + 1
    return index
