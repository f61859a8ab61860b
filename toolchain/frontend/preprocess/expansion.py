"""Finds macro calls and rescans their replacements (C11 6.10.3.4), in time linear in the tokens made.

Unread tokens lie on a stack, and a replacement is pushed on top. A macro is disabled until a token from
below its replacement is read, which is gcc's reading of the cases that the standard leaves open.
"""

from collections.abc import Callable

from attrs import field

from toolchain.frontend.options import Standard
from toolchain.frontend.preprocess.lexer import MAX_TOKENS
from toolchain.frontend.preprocess.macros import Builtin, Macro, MacroTable
from toolchain.frontend.preprocess.substitution import Substitution, respaced
from toolchain.support.records import record
from toolchain.support.reporter import CompileError, FatalError, Reporter, note
from toolchain.support.tokens import Token

MAX_ARGUMENT_DEPTH = 150  # each level takes five of Python's thousand frames
MAX_CALL_TOKENS = 1_500_000
_CHARACTERS_PER_TOKEN = 32  # so that long tokens count for more


class _Painted(Token):
    """A macro's name that was met inside its own expansion, and so is never expanded."""


@record
class _Scan:
    """One pass over some tokens. `more` gives the text that follows them, past any directives."""

    unread: list[Token]  # the next one last
    more: Callable[[], list[Token]]
    open_macros: list[tuple[int, str]] = field(factory=list)  # where each replacement starts in `unread`


class Expander:
    def __init__(self, macros: MacroTable, standard: Standard, reporter: Reporter) -> None:
        self._macros = macros
        self._standard = standard
        self._reporter = reporter
        self._disabled: set[str] = set()
        self._depth = 0
        self._in_condition = False
        self._spent = 0
        self._spent_before_call = 0

    def expand(self, tokens: list[Token]) -> list[Token]:
        result: list[Token] = []
        self.expand_onto(result, tokens, list)
        return result

    def expand_onto(self, result: list[Token], tokens: list[Token], more: Callable[[], list[Token]]) -> None:
        """`more` may add to `result` too: a pragma among a macro's arguments comes just before the call."""
        macros = self._macros
        scan = _Scan(tokens[::-1], more)
        unread = scan.unread
        try:
            while unread:
                token = unread.pop()
                if token.text in macros:
                    token = self._painted_if_disabled(token, scan)
                    if type(token) is not _Painted and self._replace(token, scan):
                        continue
                result.append(token)
        finally:
            self._disabled.difference_update([name for _, name in scan.open_macros])

    def expand_condition(self, tokens: list[Token]) -> list[Token]:
        """Expand an `#if` line, in which `defined` protects its operand even if a macro produced it."""
        self._macros["defined"] = ""
        self._in_condition = True
        try:
            return self.expand(tokens)
        finally:
            self._in_condition = False
            del self._macros["defined"]

    def spend_on_file(self, token: Token, count: int) -> None:
        self._spent += count
        if self._spent > MAX_TOKENS:
            raise FatalError(
                token, f"the source with its headers and macros is past the limit of {MAX_TOKENS} tokens"
            )

    def _spend(self, call: Token, tokens: list[Token]) -> None:
        count = len(tokens) + sum([len(token.text) for token in tokens]) // _CHARACTERS_PER_TOKEN
        self.spend_on_file(call, count)
        if self._spent - self._spent_before_call > MAX_CALL_TOKENS:
            call = call.outermost
            raise FatalError(
                call, f"expanding macro '{call.text}' is past the limit of {MAX_CALL_TOKENS} tokens"
            )

    def _painted_if_disabled(self, name: Token, scan: _Scan) -> Token:
        """Called with a macro's name that has just been read."""
        self._close_finished(scan)
        return _paint(name) if name.text in self._disabled else name

    def _close_finished(self, scan: _Scan) -> None:
        while scan.open_macros and scan.open_macros[-1][0] > len(scan.unread):
            self._disabled.discard(scan.open_macros.pop()[1])

    def _replace(self, name: Token, scan: _Scan) -> bool:
        """Push the replacement of the call that starts with `name`, if one does."""
        unread = scan.unread
        if self._in_condition and name.text == "defined":
            _protect_operand(unread)
            return False
        if not self._depth and not scan.open_macros:
            self._spent_before_call = self._spent
        macro = self._macros.lookup(name.text)
        is_called = bool(unread) and unread[-1].kind == "("
        if isinstance(macro, Builtin):
            # A pragma in an argument takes effect where the argument ends up.
            if (macro.takes_operand and not is_called) or (self._depth and name.text == "_Pragma"):
                return False
            operand = self._read_arguments(name, scan, most=1)[0] if macro.takes_operand else []
            replacement = macro.compute(name, operand)
        elif macro.parameters is None or is_called:
            arguments = [] if macro.parameters is None else self._arguments(name, macro, scan)
            self._spend(name, macro.body)
            substitution = Substitution(macro, name, arguments, self.expand_argument, self._spend)
            replacement = substitution.replace(macro.body)
            scan.open_macros.append((len(unread), name.text))
            self._disabled.add(name.text)
        else:
            return False
        unread += reversed(replacement)
        if unread and (replacement or name.spaced):
            unread[-1] = respaced(unread[-1], name.spaced)
        return True

    def expand_argument(self, tokens: list[Token]) -> list[Token]:
        if self._macros.keys().isdisjoint([token.text for token in tokens]):
            return tokens
        if self._depth == MAX_ARGUMENT_DEPTH:
            message = f"macro calls are nested in arguments past the limit of {MAX_ARGUMENT_DEPTH}"
            raise FatalError(tokens[0], message)
        self._spend(tokens[0], tokens)
        self._depth += 1
        try:
            return self.expand(tokens)
        finally:
            self._depth -= 1

    def _arguments(self, name: Token, macro: Macro, scan: _Scan) -> list[list[Token]]:
        wanted = len(macro.parameters or ())
        arguments = self._read_arguments(name, scan, most=wanted if macro.variadic else 0)
        if arguments == [[]] and (wanted == 0 or (wanted == 1 and macro.variadic and self._standard.gnu)):
            return []
        if macro.variadic and len(arguments) == wanted - 1:
            if not macro.name.source.is_system:
                self._reporter.extension(name, "ISO C requires an argument for the '...' of a variadic macro")
        elif len(arguments) != wanted:
            least = wanted - macro.variadic
            takes = f"{'at least ' * macro.variadic}{least} argument{'s' * (least != 1)}"
            message = f"macro '{name.text}' takes {takes}, but was given {len(arguments)}"
            raise CompileError(name, message, note(macro.name, f"macro '{name.text}' is defined here"))
        return arguments

    def _read_arguments(self, name: Token, scan: _Scan, most: int) -> list[list[Token]]:
        """Read from `(` to `)`. Argument number `most`, if there is one, keeps its commas."""
        unread, macros = scan.unread, self._macros
        unread.pop()
        argument: list[Token] = []
        arguments = [argument]
        depth = 0
        while unread or self._refill(name, scan):
            token = unread.pop()
            kind = token.kind
            if kind == "(":
                depth += 1
            elif kind == ")":
                if not depth:
                    break
                depth -= 1
            elif kind == "," and not depth and len(arguments) != most:
                argument = []
                arguments.append(argument)
                continue
            elif token.text in macros:
                token = self._painted_if_disabled(token, scan)
            argument.append(token)
        self._close_finished(scan)
        return arguments

    def _refill(self, name: Token, scan: _Scan) -> bool:
        while scan.open_macros:
            self._disabled.discard(scan.open_macros.pop()[1])
        scan.unread += reversed(scan.more())
        if not scan.unread:
            raise CompileError(name, f"unterminated argument list invoking macro '{name.text}'")
        return True


def _paint(name: Token) -> Token:
    return _Painted(name.kind, name.text, name.source, name.offset, name.spaced, name.expanded_from)


def _protect_operand(unread: list[Token]) -> None:
    place = len(unread) - (2 if unread and unread[-1].kind == "(" else 1)
    if place >= 0:
        unread[place] = _paint(unread[place])
