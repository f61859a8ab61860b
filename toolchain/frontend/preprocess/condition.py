"""Evaluates the expanded expression of an `#if`, in 64 bits (C11 6.10.1), by operator precedence."""

import operator
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from toolchain.frontend.preprocess.literals import character_value, integer_literal, prefix_of
from toolchain.support.integers import divide, remainder, signed
from toolchain.support.reporter import CompileError, Reporter
from toolchain.support.tokens import Token

_LEVELS = ("( ?", ",", ":", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {kind: level for level, kinds in enumerate(_LEVELS) for kind in kinds.split()}
_PREFIX = len(_LEVELS)

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
}  # fmt: skip
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
}  # fmt: skip


class _Value(NamedTuple):
    """A fault travels with the value, since it is no fault in an operand that is not evaluated."""

    number: int
    unsigned: bool = False
    divided_by_zero: Token | None = None
    violation: tuple[Token, str] | None = None


def evaluate(
    directive: Token, tokens: list[Token], macros: Container[str], reporter: Reporter, is_c23: bool
) -> int:
    if not tokens:
        raise CompileError(directive, f"#{directive.text} with no expression")
    result = _Evaluator(macros, reporter, is_c23).run(tokens)
    if result.divided_by_zero:
        raise CompileError(result.divided_by_zero, f"division by zero in #{directive.text}")
    if result.violation:
        token, fault = result.violation
        name = "pedantic" if token.kind == "," else ""
        reporter.violation(token, name, f"{fault} in preprocessor expression")
    return result.number


class _Evaluator:
    def __init__(self, macros: Container[str], reporter: Reporter, is_c23: bool) -> None:
        self._is_c23 = is_c23
        self._macros = macros
        self._reporter = reporter
        self._values: list[_Value] = []
        self._operators: list[tuple[int, Token]] = []

    def run(self, tokens: list[Token]) -> _Value:
        rest = iter(tokens)
        wants_operand = True
        for token in rest:
            if not wants_operand:
                self._infix(token)
                wants_operand = token.kind != ")"
            elif token.kind in ("(", "+", "-", "~", "!"):
                self._operators.append((0 if token.kind == "(" else _PREFIX, token))
            else:
                self._values.append(self._operand(token, rest))
                wants_operand = False
        if wants_operand:
            raise CompileError(tokens[-1], f"expected a value after '{tokens[-1].text}'")
        self._close(None, tokens[-1])
        return self._values[0]

    def _operand(self, token: Token, rest: Iterator[Token]) -> _Value:
        if token.text == "defined":
            return _Value(int(_defined_name(token, rest) in self._macros))
        if token.text in ("true", "false") and self._is_c23:
            return _Value(int(token.text == "true"))
        if token.kind == "identifier":
            self._reporter.warning(token, "undef", f"'{token.text}' is not defined, and evaluates to 0")
            return _Value(0)
        if token.kind == "character":
            return _Value(character_value(token, self._reporter), prefix_of(token) in ("u", "U"))
        if token.kind != "number":
            raise CompileError(token, f"expected a value in preprocessor expression, found '{token.text}'")
        literal = integer_literal(token, self._reporter, self._is_c23)
        if literal is None:
            raise CompileError(token, "floating constant in preprocessor expression")
        if literal.value >= 2**63 and literal.is_decimal and not literal.is_unsigned:
            self._reporter.violation(token, "", "integer constant is so large that it is unsigned")
        return _Value(literal.value, literal.is_unsigned or literal.value >= 2**63)

    def _infix(self, token: Token) -> None:
        if token.kind == ")":
            self._close("(", token)
        elif token.kind == ":":
            self._close("?", token)
            self._operators.append((_PRECEDENCE[":"], token))
        elif token.kind in _PRECEDENCE and token.kind != "(":
            self._reduce(_PRECEDENCE["||" if token.kind == "?" else token.kind])
            self._operators.append((_PRECEDENCE[token.kind], token))
        else:
            raise CompileError(token, f"missing binary operator before '{token.text}'")

    def _close(self, opening: str | None, closing: Token) -> None:
        self._reduce(1)
        found = self._operators.pop()[1] if self._operators else None
        if found and found.kind != opening:
            raise CompileError(found, f"'{found.text}' has no '{')' if found.kind == '(' else ':'}' after it")
        if opening and not found:
            raise CompileError(closing, f"'{closing.text}' has no '{opening}' before it")

    def _reduce(self, least: int) -> None:
        values = self._values
        while self._operators and self._operators[-1][0] >= least:
            level, token = self._operators.pop()
            if level == _PREFIX:
                values[-1] = _unary(token, values[-1])
            elif token.kind == ":":
                condition, then, otherwise = values[-3:]
                chosen = then if condition.number else otherwise
                values[-3:] = [
                    _result(chosen.number, then.unsigned or otherwise.unsigned, token, condition, chosen)
                ]
            else:
                values[-2:] = [_binary(token, values[-2], values[-1])]


def _defined_name(defined: Token, rest: Iterator[Token]) -> str:
    name = next(rest, None)
    parenthesized = name is not None and name.kind == "("
    if parenthesized:
        name = next(rest, None)
    if name is None or name.kind != "identifier":
        raise CompileError(name or defined, "operator 'defined' requires an identifier")
    if parenthesized and next(rest, name).kind != ")":
        raise CompileError(name, "missing ')' after 'defined'")
    return name.text


def _result(number: int, unsigned: bool, token: Token, *evaluated: _Value) -> _Value:
    wrapped = number % 2**64 if unsigned else signed(number, 64)
    overflows = wrapped != number and not unsigned
    violation = (token, "integer overflow") if overflows else None
    divided = None
    for operand in evaluated:
        divided = divided or operand.divided_by_zero
        violation = violation or operand.violation
    return _Value(wrapped, unsigned, divided, violation)


def _unary(token: Token, value: _Value) -> _Value:
    if token.kind == "!":
        return _result(not value.number, False, token, value)
    number = {"+": value.number, "-": -value.number, "~": ~value.number}[token.kind]
    return _result(number, value.unsigned, token, value)


def _binary(token: Token, left: _Value, right: _Value) -> _Value:
    kind = token.kind
    if kind in ("&&", "||"):
        if bool(left.number) == (kind == "||"):
            return _result(kind == "||", False, token, left)
        return _result(bool(right.number), False, token, left, right)
    if kind == ",":
        return _result(right.number, right.unsigned, token, left, right)._replace(
            violation=(token, "comma operator")
        )
    if kind in ("<<", ">>"):
        count = min(abs(right.number), 64)
        number = left.number << count if (kind == "<<") == (right.number >= 0) else left.number >> count
        return _result(number, left.unsigned, token, left, right)
    unsigned = left.unsigned or right.unsigned
    a, b = (left.number % 2**64, right.number % 2**64) if unsigned else (left.number, right.number)
    if kind in _COMPARISONS:
        return _result(_COMPARISONS[kind](a, b), False, token, left, right)
    if kind in _ARITHMETIC:
        return _result(_ARITHMETIC[kind](a, b), unsigned, token, left, right)
    if b == 0:
        return _Value(0, unsigned, divided_by_zero=token)
    return _result(divide(a, b) if kind == "/" else remainder(a, b), unsigned, token, left, right)
