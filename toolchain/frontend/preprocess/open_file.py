"""An open source file: how far it has been read, and which of its conditional groups are being skipped."""

from collections.abc import Callable

from toolchain.frontend.preprocess.headers import Header
from toolchain.frontend.preprocess.lexer import Chunk
from toolchain.support.records import record
from toolchain.support.reporter import CompileError, note
from toolchain.support.tokens import Source, Token

OPENERS = ("if", "ifdef", "ifndef")
ALTERNATIVES = ("elif", "elifdef", "elifndef", "else")


@record
class _Conditional:
    began: Token
    was_skipping: bool
    is_settled: bool  # no later group may be taken
    seen_else: bool = False


class OpenFile:
    def __init__(self, header: Header, source: Source, chunks: list[Chunk]) -> None:
        self.header = header
        self.source = source
        self.chunks = iter(chunks)
        self.skipping = False
        self._conditionals: list[_Conditional] = []

    def enter_group(self, directive: Token, holds: Callable[[], bool]) -> None:
        """Obey one of `OPENERS` or `ALTERNATIVES`. `holds` is called only if the answer matters."""
        if directive.text in OPENERS:
            self._conditionals.append(_Conditional(directive, self.skipping, is_settled=self.skipping))
        conditional = self._innermost(directive)
        self.skipping = True
        if conditional.seen_else:
            began = note(conditional.began, "the conditional began here")
            raise CompileError(directive, f"#{directive.text} after #else", began)
        conditional.seen_else = directive.text == "else"
        if not conditional.is_settled and holds():
            conditional.is_settled = True
            self.skipping = False

    def leave_conditional(self, directive: Token) -> None:
        self.skipping = self._innermost(directive).was_skipping
        self._conditionals.pop()

    def check_closed(self) -> None:
        if self._conditionals:
            began = self._conditionals[-1].began
            raise CompileError(began, f"unterminated #{began.text}")

    def _innermost(self, directive: Token) -> _Conditional:
        if not self._conditionals:
            raise CompileError(directive, f"#{directive.text} without #if")
        return self._conditionals[-1]


def include_guard(chunks: list[Chunk]) -> str | None:
    """The macro of an `#ifndef` that covers a whole file, which need not be read while that is defined."""
    if not chunks or chunks[0].directive_end is None:
        return None
    first = chunks[0].tokens
    if len(first) != 3 or first[1].text != "ifndef":
        return None
    depth = 0
    for chunk in chunks:
        if chunk.directive_end is not None and len(chunk.tokens) > 1:
            name = chunk.tokens[1].text
            depth += (name in OPENERS) - (name == "endif")
            if depth == 0 or (depth == 1 and name in ALTERNATIVES):
                return first[2].text if depth == 0 and chunk is chunks[-1] else None
    return None
