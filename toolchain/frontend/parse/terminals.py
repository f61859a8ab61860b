"""Turns the preprocessor's tokens into the grammar's terminals (translation phase 7)."""

from toolchain.frontend.options import Standard
from toolchain.frontend.parse.keywords import BASIC_TYPES, INTRODUCED, QUALIFIERS, keywords
from toolchain.frontend.parse.packing import Packing
from toolchain.support.reporter import CompileError, Reporter
from toolchain.support.tokens import Token

_MUST_TAIL = ("musttail", "__musttail__")
_IN_ENUM_BASE = frozenset({"identifier", *BASIC_TYPES, *QUALIFIERS})


def prepare(
    tokens: list[Token], standard: Standard, reporter: Reporter
) -> tuple[list[Token], dict[Token, int]]:
    """The tokens without pragmas, and the `#pragma pack` in force at each `}` that has one."""
    kinds = keywords(standard)
    terminals: list[Token] = []
    packing = Packing(reporter)
    packed: dict[Token, int] = {}
    has_attributes = has_must_tail = False
    for token in tokens:
        kind = token.kind
        if kind == "identifier":
            token.kind = kinds.get(token.text, kind)
            if token.text in INTRODUCED and standard.year < INTRODUCED[token.text]:
                reporter.extension(token, f"'{token.text}' is not in ISO C{standard.year % 100}")
            has_must_tail |= token.text in _MUST_TAIL
            if token.text == "_BitInt":
                reporter.error(token, "'_BitInt' is not supported")
        elif kind == "}":
            if packing.alignment:
                packed[token] = packing.alignment
        elif kind == "[":
            has_attributes |= bool(terminals) and terminals[-1].kind == "["
        elif kind == "{" or (kind == ";" and standard.year >= 2023):
            _mark_enum_base(terminals)
        elif kind == "pragma":
            packing.obey(token)
            continue
        elif kind in ("stray", "#", "##"):
            reporter.error(token, _describe_stray(token.text))
        terminals.append(token)
    if has_attributes:
        from toolchain.frontend.parse.standard_attributes import respelt

        try:
            terminals = respelt(terminals, reporter)
        except CompileError as error:
            reporter.recover(error)
    return _with_tail_returns(terminals) if has_must_tail else terminals, packed


def _with_tail_returns(tokens: list[Token]) -> list[Token]:
    """`__attribute__((musttail)) return` becomes one terminal, since it starts as a declaration does."""
    terminals: list[Token] = []
    for token in tokens:
        before = terminals[-6:] if token.kind == "return" else []
        if len(before) == 6 and before[0].kind == "__attribute__" and before[3].text in _MUST_TAIL:
            del terminals[-6:]
            token.kind = "tail_return"
        terminals.append(token)
    return terminals


def _mark_enum_base(terminals: list[Token]) -> None:
    """If these end in `enum e : short`, bracket the type. One token cannot tell it from a bit-field."""
    colon = len(terminals) - 1
    while colon > 0 and terminals[colon].kind in _IN_ENUM_BASE:
        colon -= 1
    if 0 < colon < len(terminals) - 1 and terminals[colon].kind == ":":
        before = [token.kind for token in terminals[max(colon - 2, 0) : colon]]
        if before[-1] == "enum" or before == ["enum", "identifier"]:
            terminals[colon].kind = "start_of_base"
            terminals.append(terminals[-1].with_text("end_of_base", ""))


def _describe_stray(text: str) -> str:
    from unicodedata import name

    first = text[0]
    if first in "\"'":
        return f"missing terminating {first} character"
    if first.isascii() and first.isprintable():
        return f"stray '{text}' in program"
    if "\udc80" <= first <= "\udcff":
        return f"stray byte {ord(first) & 0xFF:#04x} in program, which is not UTF-8"
    described = f"U+{ord(first):04X} ({name(first, 'control character').lower()})"
    if "QUOTATION MARK" in name(first, ""):
        return f"stray {described} in program; use a straight quote in place of this curly quote"
    return f"stray {described} in program"
