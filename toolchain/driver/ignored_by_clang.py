"""Finds the pragmas and attributes of C++ that change a result, and that neither clang nor we would obey."""

import re

from toolchain.frontend import refusals

_NAMES = "optimize|copy|symver|no_reorder|scalar_storage_order"
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_PRAGMA = r"^ *#pragma (?P<pragma>(?:GCC optimize|scalar_storage_order|float_control|clang fp|STDC)\b.*)"
# gcc obeys these spellings: with a semicolon, or with a push's label last.
_MISSPELT = r"pragma\s+(pack|weak|redefine_extname)\b(?:[^\n;/]*;|\s*\(\s*push\s*,\s*\d\w*\s*,)"
_ATTRIBUTES = r"(?P<attributes>__attribute(?:__)?\s*\(\((?:[^()]|\([^()]*\))*|\[\[[^][]*gnu[^][]*\]\])"
_ATTRIBUTE = rf"(?:[(,]|::)\s*(?:__)?({_NAMES})(?:__)?\s*(?:\(([^()]*)\)|(?=[,\]]|$))"


def may_have_any(source: str) -> bool:
    """A quick look at a file's own text, which spares most programs a run of the preprocessor."""
    has_pragma = "ragma" in source and re.search(r"optimize|storage_order|float_control|\bfp\b|FENV", source)
    has_attribute = re.search(r"__attribute|gnu::", source) and re.search(_NAMES, source)
    return bool(has_pragma or has_attribute or re.search(_MISSPELT, source))


def first_refusal(preprocessed: str, fast_math: bool) -> str | None:
    if match := re.search(f"^ *#{_MISSPELT}", preprocessed, re.MULTILINE):
        return f"clang would ignore this '#pragma {match[1]}'; put no ';' after it, and no label last"
    for match in re.finditer(f"{_PRAGMA}|{_ATTRIBUTES}|{_STRING}", preprocessed, re.MULTILINE):
        if pragma := match["pragma"]:
            words = re.findall(rf"{_STRING}|\w+|\S", pragma)
            if message := refusals.of_pragma(f"#pragma {pragma}", words, fast_math):
                return message
        for name, arguments in re.findall(_ATTRIBUTE, match["attributes"] or ""):
            if name != "optimize":
                return f"the '{name}' attribute is not supported"
            if message := refusals.of_optimize([arguments], fast_math):
                return message
    return None
