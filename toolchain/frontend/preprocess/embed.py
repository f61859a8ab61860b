"""C23's `#embed` and `__has_embed`: a file's bytes as a list of numbers."""

from collections.abc import Callable

from toolchain.frontend.preprocess.headers import HeaderName
from toolchain.frontend.preprocess.lexer import MAX_TOKENS
from toolchain.support.reporter import CompileError, FatalError
from toolchain.support.tokens import Token

MAX_BYTES = MAX_TOKENS // 2
_PARAMETERS = ("limit", "prefix", "suffix", "if_empty")
_NOT_FOUND, _FOUND, _EMPTY = range(3)

Evaluate = Callable[[Token, list[Token]], int]


def embedded(name: HeaderName, path: str, evaluate: Evaluate) -> list[Token]:
    parameters = _parameters(name.rest)
    for word, (at, _) in parameters.items():
        if word not in _PARAMETERS:
            raise CompileError(at, f"unknown '#embed' parameter '{word}'")
    data = _read(name, path, _limit(parameters, evaluate))
    if len(data) > MAX_BYTES:
        raise FatalError(name.token, f"'{name.name}' is past the limit of {MAX_BYTES} bytes for '#embed'")

    def given(word: str) -> list[Token]:
        return parameters[word][1] if word in parameters else []

    if not data:
        return given("if_empty")
    numbers = [name.token.with_text("number", str(byte)) for byte in range(256)]
    tokens = [name.token.with_text(",", ",")] * (2 * len(data) - 1)
    tokens[::2] = [numbers[byte] for byte in data]
    return [*given("prefix"), *tokens, *given("suffix")]


def status(name: HeaderName, path: str | None, evaluate: Evaluate) -> int:
    parameters = _parameters(name.rest)
    if path is None or not parameters.keys() <= {*_PARAMETERS}:
        return _NOT_FOUND
    return _FOUND if _read(name, path, min(_limit(parameters, evaluate), 1)) else _EMPTY


def _parameters(tokens: list[Token]) -> dict[str, tuple[Token, list[Token]]]:
    """Where each is named, and what its parentheses hold."""
    parameters = {}
    index = 0
    while index < len(tokens):
        at, word = tokens[index], tokens[index].text.strip("_")
        index += 1
        if [each.kind for each in tokens[index : index + 3]] == [":", ":", "identifier"]:
            word, index = f"{word}::{tokens[index + 2].text}", index + 3
        end = _past_parentheses(tokens, index)
        if at.kind != "identifier" or (end == index and word in _PARAMETERS) or word in parameters:
            raise CompileError(at, "expected parameters such as 'limit(4)', each at most once")
        parameters[word], index = (at, tokens[index + 1 : end - 1]), end
    return parameters


def _past_parentheses(tokens: list[Token], start: int) -> int:
    if start == len(tokens) or tokens[start].kind != "(":
        return start
    depth = 0
    for index in range(start, len(tokens)):
        depth += (tokens[index].kind == "(") - (tokens[index].kind == ")")
        if not depth:
            return index + 1
    raise CompileError(tokens[start], "this '(' has no ')' after it")


def _limit(parameters: dict[str, tuple[Token, list[Token]]], evaluate: Evaluate) -> int:
    limit = evaluate(*parameters["limit"]) if "limit" in parameters else MAX_BYTES + 1
    if limit < 0:
        raise CompileError(parameters["limit"][0], "the 'limit' of an '#embed' is negative")
    return min(limit, MAX_BYTES + 1)


def _read(name: HeaderName, path: str, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except OSError as error:
        raise FatalError(name.token, f"{path}: {error.strerror}") from None
