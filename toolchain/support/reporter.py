"""Collects a compilation's errors and warnings, each with the macros and includes that led to it."""

from bisect import bisect_left, bisect_right

from toolchain.support.diagnostics import Diagnostic, Severity, ToolError
from toolchain.support.files import source_line
from toolchain.support.records import record
from toolchain.support.source import Position
from toolchain.support.tokens import Source, Token
from toolchain.support.warnings import WarningPolicy

MAX_ERRORS = 50
_LONGEST_CHAIN = 10


class CompileError(ToolError):
    """An error at a token. Whoever can carry on catches it and hands it to `Reporter.recover`."""

    def __init__(self, token: Token, message: str, *notes: Diagnostic) -> None:
        diagnostic = _diagnostic("error", token, message, notes)
        super().__init__(message, diagnostic.position)
        self.diagnostics = [diagnostic]


class FatalError(CompileError):
    """An error after which there is no carrying on, such as a limit or a missing header."""


def note(token: Token, message: str) -> Diagnostic:
    return _diagnostic("note", token, message, ())


@record
class Suspicion:
    """A warning to give only if the code at `site` ends as a call of the double runtime, or of `routine`."""

    site: Position
    routine: str | None
    at: Token
    name: str
    message: str


class Reporter:
    """`diagnostics` holds what has not been shown yet. A refusal takes them all with it."""

    def __init__(self, policy: WarningPolicy | None = None) -> None:
        self.policy = policy or WarningPolicy()
        self.diagnostics: list[Diagnostic] = []
        self.suspicions: list[Suspicion] = []
        self.errors = 0
        self._seen: set[Diagnostic] = set()
        self._policy_changes: dict[Source, list[tuple[int, WarningPolicy]]] = {}
        self._pinned_policies: dict[Token, WarningPolicy] = {}

    def error(self, token: Token, message: str, *notes: Diagnostic) -> None:
        self.add(_diagnostic("error", token, message, notes))

    def recover(self, error: CompileError) -> None:
        self.add(error.diagnostics[0])

    def warning(self, token: Token, name: str, message: str, *notes: Diagnostic) -> None:
        """Valid but suspect code. `name` is the NAME of `-WNAME`, or empty if it has no flag."""
        self._warn(token, name, message, notes, breaks_standard=False)

    def late_warning(self, position: Position | None, name: str, message: str) -> None:
        """From a stage that has no tokens, and so follows the command line's policy alone."""
        if severity := self.policy.severity(name, breaks_standard=False):
            flag = f"-Werror={name}" if severity == "error" else f"-W{name}"
            self.add(
                Diagnostic(severity, f"{message} [{flag}]", position, position and source_line(position))
            )

    def violation(self, token: Token, name: str, message: str, *notes: Diagnostic) -> None:
        """Invalid code that gcc only warns about: an error under `-pedantic-errors`."""
        self._warn(token, name, message, notes, breaks_standard=True)

    def extension(self, token: Token, message: str, name: str = "pedantic") -> None:
        """A GNU extension: mentioned only under `-pedantic`, and never in a system header's macro."""
        if not token.source.is_system:
            self.violation(token, name, message)

    def add(self, diagnostic: Diagnostic) -> None:
        if diagnostic in self._seen:
            return
        self._seen.add(diagnostic)
        self.diagnostics.append(diagnostic)
        if diagnostic.severity == "error":
            self.errors += 1
            if self.errors == MAX_ERRORS:
                raise self.refusal(ToolError(f"stopping at the limit of {MAX_ERRORS} errors"))

    def refusal(self, last: ToolError | None = None) -> ToolError:
        """The exception that ends the compilation: everything so far, and then `last`."""
        diagnostics, self.diagnostics = self.diagnostics, []
        return ToolError.of(diagnostics + (last.diagnostics if last else []))

    def stop_if_errors(self) -> None:
        if self.errors:
            raise self.refusal()

    def change_policy(self, place: Token, policy: WarningPolicy) -> None:
        """Apply a policy to all that comes after `place`, in its file and in those that included it."""
        token: Token | None = place.outermost
        while token:
            changes = self._policy_changes.setdefault(token.source, [])
            # A pragma in a macro's body may follow one in its arguments, which lie further on.
            offset = max(token.offset, changes[-1][0]) if changes else token.offset
            changes.append((offset, policy))
            token = token.source.included_at

    def pin_policy(self, token: Token, policy: WarningPolicy) -> None:
        """Apply a policy to one token, whatever its place."""
        self._pinned_policies[token] = policy

    def policy_at(self, place: Token) -> WarningPolicy:
        if place in self._pinned_policies:
            return self._pinned_policies[place]
        token = place.outermost if self._policy_changes else None
        search = bisect_right
        while token:
            changes = self._policy_changes.get(token.source, [])
            if index := search(changes, token.offset, key=lambda change: change[0]):
                return changes[index - 1][1]
            # A change recorded at an `#include` was made inside it, which may be after `place`.
            token, search = token.source.included_at, bisect_left
        return self.policy

    def _warn(
        self, token: Token, name: str, message: str, notes: tuple[Diagnostic, ...], breaks_standard: bool
    ) -> None:
        severity = self.policy_at(token).severity(name, breaks_standard)
        if severity is None or token.outermost.source.is_system:
            return
        if name:
            promoted = severity == "error" and not (breaks_standard and self.policy.pedantic_errors)
            message += f" [-Werror={name}]" if promoted else f" [-W{name}]"
        self.add(_diagnostic(severity, token, message, notes))


def _diagnostic(severity: Severity, token: Token, message: str, notes: tuple[Diagnostic, ...]) -> Diagnostic:
    # The inside of a system header's macro is no business of the user's.
    while token.source.is_system and token.expanded_from:
        token = token.expanded_from
    calls = []
    call = token.expanded_from
    while call:
        calls.append(call)
        call = call.expanded_from
    del calls[_LONGEST_CHAIN // 2 : -_LONGEST_CHAIN // 2]
    expansions = [_at("note", call, f"in expansion of macro '{call.text}'") for call in calls]
    return _at(severity, token, message)._replace(notes=(*expansions, *notes), included_from=_includes(token))


def _at(severity: Severity, token: Token, message: str) -> Diagnostic:
    source, offset = token.source, token.offset
    position, line = source.position(offset), source.line_at(offset)
    is_spelt_there = line.startswith(token.text, position.column - 1)
    return Diagnostic(severity, message, position, line, width=len(token.text) if is_spelt_there else 1)


def _includes(token: Token) -> tuple[Position, ...]:
    chain: list[Position] = []
    directive = token.source.included_at
    while directive:
        chain.append(directive.position)
        directive = directive.source.included_at
    del chain[_LONGEST_CHAIN // 2 : -_LONGEST_CHAIN // 2]
    return tuple(chain)
