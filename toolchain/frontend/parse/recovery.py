"""Explains a syntax error, and mends the tokens so that parsing can go on without a cascade.

The explanation is the one token whose insertion lets the parse get furthest (after Burke and Fisher).
Where no small change is convincing, the rest of the external declaration is dropped.
"""

from attrs import evolve

from toolchain.frontend.parse.automaton import Automaton, Stuck
from toolchain.frontend.parse.context import TYPEDEF_NAME, Context
from toolchain.frontend.parse.keywords import BASIC_TYPES, QUALIFIERS, STORAGE_CLASSES
from toolchain.frontend.parse.syntax import ExternalDeclaration, FunctionDefinition
from toolchain.frontend.standard_names import header_hint
from toolchain.support.diagnostics import ToolError
from toolchain.support.reporter import note
from toolchain.support.spelling import closest, did_you_mean
from toolchain.support.tokens import Token

_LOOK_AHEAD = 8
_CONVINCING = 4
_MOST_ERRORS = 20  # each costs another parse of its declaration

# What may be missing, by its token kind, the likeliest first.
_MISSING = {
    ";": "';'", "number": "expression", ")": "')'", "]": "']'", ",": "','", "}": "'}'", ":": "':'",
    "identifier": "identifier", "(": "'('", "{": "'{'", "=": "'='", "while": "'while'",
    "string": "string literal", "int": "type name",
}  # fmt: skip
_KEYWORDS = (
    *STORAGE_CLASSES, *QUALIFIERS, "inline", "struct", "union", "enum",
    "return", "goto", "else", "case", "switch", "while", "for",
)  # fmt: skip
_OPENERS = {")": "(", "]": "[", "}": "{"}


class Recovery:
    def __init__(self, tokens: list[Token], automaton: Automaton, context: Context) -> None:
        self._tokens = tokens
        self._automaton = automaton
        self._context = context
        self._excused: set[str] = set()  # names that an earlier error may have left undeclared
        self._last_error = -_CONVINCING
        self._errors = 0
        self._guesses: list[Token] = []  # in this declaration, whose tree may then not be what the user meant
        self._is_lost = False  # so that later declarations may lack the names that they use

    def recover(self, start: int, stuck: Stuck) -> int:
        """Report an error in the external declaration at `start`. Returns where to parse from next."""
        self._errors += 1
        if self._errors > _MOST_ERRORS:
            raise self._context.reporter.refusal(
                ToolError(f"stopping at the limit of {_MOST_ERRORS} syntax errors")
            )
        if self._mend_keyword(start, stuck.at):
            return start
        if (place := self._unknown_type(start, stuck.at)) is not None:
            self._assume_type(place)
            return start
        is_consequence = stuck.at < self._last_error + _CONVINCING - 1
        self._last_error = stuck.at
        if not is_consequence and self._explain(start, stuck):
            return start
        self._is_lost = True
        return self._skip(start, stuck.at)

    def checkable_part(self, item: ExternalDeclaration, start: int) -> ExternalDeclaration | None:
        """As much of a parsed declaration as can be type-checked without a cascade."""
        guesses, self._guesses = self._guesses, []
        if guesses and isinstance(item, FunctionDefinition):
            head = self._tokens[start : self._tokens.index(item.body.token, start) + 1]
            if not any(guess in head or guess.kind in ("{", "}") for guess in guesses):
                item, guesses = evolve(item, body=evolve(item.body, items=())), []
        self._is_lost |= bool(guesses)
        return None if self._is_lost else item

    def _skip(self, start: int, at: int) -> int:
        """The index of the token after the external declaration that has an error at `at`."""
        tokens = self._tokens
        depth = 0
        for index in range(start, len(tokens) - 1):
            token = tokens[index]
            self._excused.add(token.text)
            depth += (token.kind == "{") - (token.kind == "}")
            # Braces may be what is wrong, so wait also for something that starts in the first column.
            is_end = index >= at and depth <= 0 and token.kind in (";", "}")
            if is_end and tokens[index + 1].position.column == 1 and tokens[index + 1].kind not in ("{", "}"):
                return index + 1
        return len(tokens) - 1

    def _mend_keyword(self, start: int, at: int) -> bool:
        """Report and replace an undeclared name near `at`, if it is close to a keyword that fits there."""
        tokens = self._tokens
        for index in range(max(start, at - 2), at + 1):
            token = tokens[index]
            if token.kind != "identifier" or token.text in self._context.scopes.kinds:
                continue
            if keyword := closest(token.text, _KEYWORDS):
                kinds = [self._automaton.kind_of(each) for each in tokens[start : at + 2]]
                kinds[index - start] = keyword
                if self._automaton.try_out([0], kinds) == len(kinds):
                    message = f"unknown name '{token.text}'; did you mean '{keyword}'?"
                    self._context.reporter.error(token, message)
                    tokens[index] = token.with_text(keyword, keyword)
                    self._guesses.append(tokens[index])
                    return True
        return False

    def _unknown_type(self, start: int, at: int) -> int | None:
        """The index of an undeclared name that is used as a type: `T x`, `T *x`, `(T *)` or `(T) x`."""
        tokens = self._tokens
        before = at - 1
        while before > start and tokens[before].kind in ("*", ")"):
            before -= 1
        for index in (at, before):
            token = tokens[index]
            if index < start or token.kind != "identifier" or token.text in self._context.scopes.kinds:
                continue
            # A name at the end of a line, or after a type, more likely lacks its `;`.
            if index > start and token.position.line != tokens[index + 1].position.line:
                continue
            if tokens[index - 1].kind in (*BASIC_TYPES, "identifier", "*", "}") and index > start:
                continue
            kinds = [self._automaton.kind_of(each) for each in tokens[start : at + 2]]
            kinds[index - start] = self._kind_as_type(index)
            if self._automaton.try_out([0], kinds) == len(kinds):
                return index
        return None

    def _kind_as_type(self, index: int) -> str:
        """Before `int`, an unknown name is a misspelt modifier."""
        return "const" if self._tokens[index + 1].kind in BASIC_TYPES else TYPEDEF_NAME

    def _assume_type(self, index: int) -> None:
        tokens = self._tokens
        token, name = tokens[index], tokens[index].text
        if name not in self._excused:
            self._context.reporter.error(token, f"unknown type name '{name}'{self._hint(name, index)}")
        kind = self._kind_as_type(index)
        self._is_lost |= kind != TYPEDEF_NAME
        for later in range(index, len(tokens)):
            if tokens[later].text == name and tokens[later].kind == "identifier":
                tokens[later] = tokens[later].with_text(kind, name)

    def _hint(self, name: str, index: int) -> str:
        if hint := header_hint(name):
            return hint
        for before, token in zip(self._tokens[:index], self._tokens[1:], strict=False):
            if token.text == name and before.kind in ("struct", "union", "enum"):
                return f"; did you mean '{before.kind} {name}'?"
        types = [each for each, kind in self._context.scopes.kinds.items() if kind == TYPEDEF_NAME]
        return did_you_mean(name, [*types, *BASIC_TYPES])

    def _explain(self, start: int, stuck: Stuck) -> bool:
        """Report the error. Returns whether a missing token has been put in."""
        tokens, at, reporter = self._tokens, stuck.at, self._context.reporter
        token, previous = tokens[at], tokens[at - 1]
        if token.kind == "else" and previous.kind in (";", "{", "}"):
            reporter.error(token, "'else' without a previous 'if'")
            return False
        if at == start:
            reporter.error(token, f"expected a declaration before {_describe(token)}")
            return False
        ahead = [self._automaton.kind_of(each) for each in tokens[at : at + _LOOK_AHEAD]]
        reach = {kind: self._automaton.try_out(stuck.states, [kind, *ahead]) for kind in _MISSING}
        missing = max(reach, key=lambda kind: reach[kind])
        statement_end = ahead.index(";") + 1 if ";" in ahead else len(ahead)
        if token.kind == "end" or reach[missing] <= min(_CONVINCING, statement_end):
            self._report_missing(self._wanted_instead(stuck, ahead, reach), start, at)
            return False
        self._report_missing(missing, start, at)
        tokens.insert(at, previous.with_text(missing, "0" if missing == "number" else missing))
        if missing != ";" or (token.position.line == previous.position.line and token.kind != "}"):
            self._guesses.append(tokens[at])
        return True

    def _wanted_instead(self, stuck: Stuck, ahead: list[str], reach: dict[str, int]) -> str:
        """What to say was expected, where no insertion helps."""
        allowed = [kind for kind in _MISSING if reach[kind]] or [";"]
        if ahead[0] == "end":
            return "}" if "}" in allowed else allowed[0]
        return max(
            allowed, key=lambda kind: min(self._automaton.try_out(stuck.states, [kind, *ahead[1:]]), 3)
        )

    def _report_missing(self, missing: str, start: int, at: int) -> None:
        token, previous = self._tokens[at], self._tokens[at - 1]
        where = "at end of input" if token.kind == "end" else f"before {_describe(token)}"
        message = f"expected {_MISSING[missing]} {where}"
        opener = self._opener(missing, start, at)
        notes = (note(opener, f"to match this '{opener.text}'"),) if opener else ()
        if token.kind == "end" or missing in (";", ")", "]", ",", ":"):
            # Point at the gap, which may be on an earlier line than the token that revealed it.
            if not previous.expanded_from:
                token = Token(missing, " ", previous.source, previous.offset + len(previous.text))
            elif token.kind == "end":
                token = previous
        self._context.reporter.error(token, message, *notes)

    def _opener(self, closer: str, start: int, at: int) -> Token | None:
        depth = 0
        for token in reversed(self._tokens[start:at] if closer in _OPENERS else []):
            depth += (token.kind == closer) - (token.kind == _OPENERS[closer])
            if depth < 0:
                return token
        return None


def _describe(token: Token) -> str:
    return {"number": "numeric constant", "string": "string constant", "character": token.text}.get(
        token.kind, f"'{token.text}'"
    )
