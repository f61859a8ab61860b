"""Turns the preprocessor's tokens into the grammar's terminals (translation phase 7)."""

import re

from toolchain.frontend.options import Standard
from toolchain.frontend.parse.keywords import INTRODUCED, keywords
from toolchain.support.reporter import Reporter
from toolchain.support.tokens import Token

_PACK = r"#pragma pack ?\( ?(push|pop)?(?: ?, ?[A-Za-z_]\w*)?(?: ?,? ?(\w+))? ?\)"
_ALIGNMENTS = {"0": None, "1": 1, "2": 2, "4": 4, "8": 8, "16": 16}


def prepare(
    tokens: list[Token], standard: Standard, reporter: Reporter
) -> tuple[list[Token], dict[Token, int]]:
    """The tokens without pragmas, and the `#pragma pack` in force at each `}` that has one."""
    kinds = keywords(standard)
    terminals = []
    packing: list[int | None] = [None]
    packed: dict[Token, int] = {}
    for token in tokens:
        kind = token.kind
        if kind == "identifier":
            token.kind = kinds.get(token.text, kind)
            if token.text in INTRODUCED and standard.year < INTRODUCED[token.text]:
                reporter.extension(token, f"'{token.text}' is not in ISO C{standard.year % 100}")
        elif kind == "}":
            if packing[-1]:
                packed[token] = packing[-1]
        elif kind == "pragma":
            _obey_pack(token, packing, reporter)
            continue
        elif kind in ("stray", "#", "##"):
            reporter.error(token, _describe_stray(token.text))
        terminals.append(token)
    return terminals, packed


def _obey_pack(pragma: Token, packing: list[int | None], reporter: Reporter) -> None:
    if not re.match(r"#pragma pack\b", pragma.text):
        return
    match = re.fullmatch(_PACK, pragma.text)
    if match is None or (match[2] or "0") not in _ALIGNMENTS:
        reporter.warning(pragma, "pragmas", "ignoring a malformed '#pragma pack'; it takes 1, 2, 4, 8 or 16")
    elif match[1] == "push":
        packing.append(_ALIGNMENTS[match[2]] if match[2] else packing[-1])
    elif match[1] is None:
        packing[-1] = _ALIGNMENTS[match[2] or "0"]
    elif len(packing) > 1:
        packing.pop()
    else:
        reporter.warning(pragma, "pragmas", "'#pragma pack(pop)' has no matching push")


def _describe_stray(text: str) -> str:
    from unicodedata import name

    first = text[0]
    if first in "\"'":
        return f"missing terminating {first} character"
    if first.isascii() and first.isprintable():
        return f"stray '{text}' in program"
    if "\udc80" <= first <= "\udcff":
        byte = ord(first) & 0xFF
        guess = name(bytes([byte]).decode("cp1252", "ignore") or "\0", "").lower()
        return f"stray byte {byte:#04x} in program, which is not UTF-8" + (
            guess and f" (in Windows-1252, a {guess})"
        )
    described = f"U+{ord(first):04X} ({name(first, 'control character').lower()})"
    if "QUOTATION MARK" in name(first, ""):
        return f"stray {described} in program; use a straight quote in place of this curly quote"
    return f"stray {described} in program"
