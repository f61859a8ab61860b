"""How the type checker goes on after an error.

A check that cannot go on raises `CompileError`. The enclosing expression or declaration reports it and
becomes invalid, and whatever then needs its value raises `Cascade`, which is dropped in silence.
"""

from toolchain.support.reporter import CompileError, Reporter, note
from toolchain.support.tokens import Token


class Cascade(Exception):
    """A check met something whose error has been reported already."""


class ReportingErrors:
    """A `with` block that reports its error and lets the checker go on."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, CompileError):
            self._reporter.recover(error)
        return isinstance(error, (CompileError, Cascade))


def conflict(at: Token, earlier: Token) -> CompileError:
    return CompileError(at, f"redeclaration of '{at.text}'", note(earlier, "it was first declared here"))
