"""Respells C23's `[[attributes]]` as GNU's, which the grammar knows. In C, nothing else starts with `[[`."""

from toolchain.support.reporter import CompileError, Reporter
from toolchain.support.tokens import Token

_AS_GNU = {
    "deprecated": "deprecated", "maybe_unused": "unused", "nodiscard": "warn_unused_result",
    "noreturn": "noreturn", "_Noreturn": "noreturn",
}  # fmt: skip
_HINTS = ("fallthrough", "reproducible", "unsequenced")
_VENDORS = ("gnu", "clang")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def respelt(tokens: list[Token], reporter: Reporter) -> list[Token]:
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        start = index
        attributes: list[Token] = []
        while [each.kind for each in tokens[index : index + 2]] == ["[", "["]:
            end = _closer(tokens, index + 1)
            if tokens[end + 1].kind != "]":
                raise CompileError(tokens[end + 1], "expected ']]' at the end of the attributes")
            attributes += _group(tokens[index], _listed(tokens, index + 2, end), reporter)
            index = end + 2
        if index == start:
            result.append(tokens[index])
            index += 1
        elif attributes:
            index = _place(attributes, result, tokens, index)
    return result


def _place(attributes: list[Token], result: list[Token], tokens: list[Token], index: int) -> int:
    """GNU's go after a label, and may not stand between a name and its brackets. Gives the next index."""
    following = [each.kind for each in tokens[index : index + 2]]
    if following == ["identifier", ":"] and result and result[-1].kind in (";", "{", "}", ":", ")", "else"):
        result += [*tokens[index : index + 2], *attributes]
        return index + 2
    if following[0] in ("(", "[") and result and result[-1].kind == "identifier":
        name = result.pop()
        result += [name.with_text("(", "("), *attributes, name, name.with_text(")", ")")]
    else:
        result += attributes
    return index


def _closer(tokens: list[Token], opening: int) -> int:
    awaited = []
    for index in range(opening, len(tokens)):
        kind = tokens[index].kind
        if kind in _CLOSERS:
            awaited.append(_CLOSERS[kind])
        elif kind in (*_CLOSERS.values(), "end") and kind != awaited.pop():
            break
        if not awaited:
            return index
    raise CompileError(tokens[opening], f"this '{tokens[opening].text}' in an attribute is not closed")


def _listed(tokens: list[Token], index: int, end: int) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    while index < end:
        last = _closer(tokens, index) if tokens[index].kind in _CLOSERS else index
        if tokens[index].kind == ",":
            items.append([])
        else:
            items[-1] += tokens[index : last + 1]
        index = last + 1
    return [item for item in items if item]


def _group(at: Token, items: list[list[Token]], reporter: Reporter) -> list[Token]:
    def marks(text: str) -> list[Token]:
        return [at.with_text(each, each) for each in text.split()]

    listed = [token for item in items if (gnu := _as_gnu(item, reporter)) for token in (*gnu, *marks(","))]
    return [*marks("__attribute__ ( ("), *listed[:-1], *marks(") )")] if listed else []


def _as_gnu(item: list[Token], reporter: Reporter) -> list[Token]:
    has_vendor = [each.kind for each in item[1:3]] == [":", ":"]
    first, *arguments = item[3:] if has_vendor and item[3:] else item
    is_called = bool(arguments) and arguments[0].kind == "(" and arguments[-1].kind == ")"
    if not first.text.isidentifier() or (arguments and not is_called):
        raise CompileError(first, "expected the name of an attribute, and perhaps its arguments")
    name = _bare(first.text)
    if has_vendor and _bare(item[0].text) in _VENDORS:
        return [first, *arguments]
    if not has_vendor and name in _AS_GNU:
        return [first.with_text("identifier", _AS_GNU[name]), *arguments]
    if has_vendor or name not in _HINTS:
        vendor = f"{item[0].text}::" if has_vendor else ""
        reporter.warning(first, "attributes", f"'{vendor}{first.text}' attribute ignored")
    return []


def _bare(name: str) -> str:
    return name[2:-2] if name.startswith("__") and name.endswith("__") else name
