"""Turns the preprocessor's tokens into the grammar's terminals (translation phase 7)."""

from toolchain.frontend.options import Standard
from toolchain.frontend.parse.keywords import INTRODUCED, keywords
from toolchain.frontend.parse.packing import Packing
from toolchain.support.reporter import Reporter
from toolchain.support.tokens import Token


def prepare(
    tokens: list[Token], standard: Standard, reporter: Reporter
) -> tuple[list[Token], dict[Token, int]]:
    """The tokens without pragmas, and the `#pragma pack` in force at each `}` that has one."""
    kinds = keywords(standard)
    terminals = []
    packing = Packing(reporter)
    packed: dict[Token, int] = {}
    for token in tokens:
        kind = token.kind
        if kind == "identifier":
            token.kind = kinds.get(token.text, kind)
            if token.text in INTRODUCED and standard.year < INTRODUCED[token.text]:
                reporter.extension(token, f"'{token.text}' is not in ISO C{standard.year % 100}")
        elif kind == "}":
            if packing.alignment:
                packed[token] = packing.alignment
        elif kind == "pragma":
            packing.obey(token)
            continue
        elif kind in ("stray", "#", "##"):
            reporter.error(token, _describe_stray(token.text))
        terminals.append(token)
    return terminals, packed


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
