"""Turns the preprocessor's tokens into the grammar's terminals (translation phase 7)."""

from toolchain.frontend.options import Standard
from toolchain.frontend.parse.keywords import BASIC_TYPES, INTRODUCED, QUALIFIERS, keywords
from toolchain.frontend.parse.packing import Packing
from toolchain.support.reporter import CompileError, Reporter
from toolchain.support.tokens import Token

_IN_ENUM_BASE = frozenset({"identifier", *BASIC_TYPES, *QUALIFIERS})


def prepare(
    tokens: list[Token], standard: Standard, reporter: Reporter
) -> tuple[list[Token], dict[Token, int]]:
    """The tokens without pragmas, and the `#pragma pack` in force at each `}` that has one."""
    kinds = keywords(standard)
    terminals: list[Token] = []
    packing = Packing(reporter)
    packed: dict[Token, int] = {}
    has_attributes = False
    for token in tokens:
        kind = token.kind
        if kind == "identifier":
            token.kind = kinds.get(token.text, kind)
            if token.text in INTRODUCED and standard.year < INTRODUCED[token.text]:
                reporter.extension(token, f"'{token.text}' is not in ISO C{standard.year % 100}")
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
    return terminals, packed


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
