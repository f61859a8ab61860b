"""What the grammar's actions share: above all, which names are typedef names at this point."""

from collections.abc import Callable
from typing import TypeAlias

from toolchain.frontend.options import Standard
from toolchain.support.reporter import Reporter
from toolchain.support.tokens import Token

# Productions, each with what makes its value from those of its symbols. None passes on the first of them.
Rules: TypeAlias = dict[str, Callable[..., object] | None]

TYPEDEF_NAME = "typedef_name"


class Mismatch(Exception):
    """Raised by an action to say that the next token is a syntax error after all."""


class Scopes:
    """The token kind of each declared name. A scope is a mark in the list of what declarations hid."""

    def __init__(self) -> None:
        self.kinds = {"__builtin_va_list": TYPEDEF_NAME}
        self._hidden: list[tuple[str, str | None]] = []

    def declare(self, name: str, kind: str = "identifier") -> None:
        self._hidden.append((name, self.kinds.get(name)))
        self.kinds[name] = kind

    def open(self) -> int:
        return len(self._hidden)

    def close(self, mark: int) -> list[str]:
        """Returns the names that go out of scope."""
        names = []
        while len(self._hidden) > mark:
            name, kind = self._hidden.pop()
            names.append(name)
            if kind is None:
                del self.kinds[name]
            else:
                self.kinds[name] = kind
        return names


class Context:
    def __init__(self, standard: Standard, reporter: Reporter, packed: dict[Token, int]) -> None:
        self.reporter = reporter
        self.packed = packed
        self.scopes = Scopes()
        self.prototype_names: dict[Token, list[str]] = {}  # by the `(` of each parameter list
        self.extension_depth = 0  # how many `__extension__`s are open
        self.year = standard.year

    def extension(self, token: Token, what: str, since: int | None = None) -> None:
        """Note the use of something that ISO C lacks, or lacked before the year `since`."""
        if not self.extension_depth and (since is None or self.year < since):
            self.reporter.extension(token, f"ISO C{self.year % 100 if since else ''} does not allow {what}")


def one(item: object) -> list[object]:
    return [item]


def appended(items: list[object], *rest: object) -> list[object]:
    """The action of `list: list item` and of `list: list ',' item`."""
    items.append(rest[-1])
    return items


def second(*values: object) -> object:
    return values[1]


def nothing() -> None:
    return None
