"""Builds one macro call's replacement: arguments, `#`, `##` and `__VA_OPT__` (C11 6.10.3.1 to 6.10.3.3)."""

from collections.abc import Callable

from attrs import field

from toolchain.frontend.preprocess.lexer import escape, kind_of, spell
from toolchain.frontend.preprocess.macros import Macro, end_of_option
from toolchain.support.records import record
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


def respaced(token: Token, spaced: bool) -> Token:
    if token.spaced == spaced:
        return token
    return type(token)(token.kind, token.text, token.source, token.offset, spaced, token.expanded_from)


@record
class Substitution:
    """`arguments` lacks its last entry if a call left the variable arguments out altogether."""

    _macro: Macro
    _call: Token
    _arguments: list[list[Token]]
    _expand: Callable[[list[Token]], list[Token]]
    _spend: Callable[[Token, list[Token]], None]
    _expanded: dict[int, list[Token]] = field(init=False, factory=dict)

    def replace(self, body: list[Token]) -> list[Token]:
        parameters = self._macro.parameters or {}
        call, has_operators = self._call, self._macro.has_operators
        result: list[Token] = []
        owed_space = False  # left by a parameter that was replaced by nothing
        left_is_empty = True  # the standard's placemarker
        index = 0
        while index < len(body):
            token = body[index]
            pasting = token.kind == "##"
            if has_operators:
                piece, index = self._operand(body, index + pasting, pasting)
            else:
                index += 1
                if token.text not in parameters:
                    spaced, owed_space = token.spaced or owed_space, False
                    result.append(Token(token.kind, token.text, token.source, token.offset, spaced, call))
                    continue
                piece = self._expanded_argument(parameters[token.text])
            self._spend(call, piece)
            if pasting and not left_is_empty:
                self._paste_onto(result, piece, body[index - 1])
            elif piece:
                result.append(respaced(piece[0], owed_space or (token.spaced and not pasting)))
                result += piece[1:]
                owed_space = left_is_empty = False
            else:
                owed_space |= token.spaced and not pasting
                left_is_empty = True
        return result

    def _operand(self, body: list[Token], index: int, after_paste: bool) -> tuple[list[Token], int]:
        """What the body's next operand becomes, and the index that follows it."""
        token, parameters = body[index], self._macro.parameters
        if token.kind == "##":
            return [], index
        if parameters is not None:
            if token.kind == "#":
                operand, index = self._operand(body, index + 1, after_paste=True)
                return [self._placed(token).with_text("string", _stringize(operand, self._call))], index
            if token.text in parameters:
                place = parameters[token.text]
                is_raw = after_paste or (index + 1 < len(body) and body[index + 1].kind == "##")
                return self._argument(place) if is_raw else self._expanded_argument(place), index + 1
            if token.text == "__VA_OPT__" and self._macro.variadic:
                end = end_of_option(body, index)
                is_wanted = self._expanded_argument(len(parameters) - 1)
                return self.replace(body[index + 2 : end]) if is_wanted else [], end + 1
        return [self._placed(token)], index + 1

    def _paste_onto(self, result: list[Token], piece: list[Token], operand: Token) -> None:
        left, parameters = result[-1], self._macro.parameters or {}
        if left.kind == "," and self._macro.variadic and parameters.get(operand.text) == len(parameters) - 1:
            # GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
            if len(self._arguments) < len(parameters):
                result.pop()
            result += piece
        elif piece:
            text = left.text + piece[0].text
            kind = kind_of(text)
            if kind is None or kind == "stray":
                message = f"pasting '{left.text}' and '{piece[0].text}' does not give a valid token"
                raise CompileError(left, message)
            result[-1] = left.with_text(kind, text)
            self._spend(self._call, result[-1:])
            result += piece[1:]

    def _placed(self, token: Token) -> Token:
        return Token(token.kind, token.text, token.source, token.offset, token.spaced, self._call)

    def _argument(self, place: int) -> list[Token]:
        return self._arguments[place] if place < len(self._arguments) else []

    def _expanded_argument(self, place: int) -> list[Token]:
        if place not in self._expanded:
            self._expanded[place] = self._expand(self._argument(place))
        return self._expanded[place]


def _stringize(tokens: list[Token], call: Token) -> str:
    escaped = [
        token.with_text("string", escape(token.text)) if token.text[-1] in "\"'" else token
        for token in tokens
    ]
    literal = f'"{spell(escaped)}"'
    if kind_of(literal) != "string":
        raise CompileError(call, f"'#' does not give a valid string literal in '{call.text}'")
    return literal
