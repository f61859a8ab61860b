"""Replaces each `@FILE` argument by the words in that file, with gcc's quoting rules."""

import os

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text

MAX_FILES = 2000


def expand(arguments: list[str]) -> list[str]:
    """As in gcc, an argument that names no file is kept as it is."""
    expanded = []
    pending = arguments[::-1]
    count = 0
    while pending:
        argument = pending.pop()
        if not (argument.startswith("@") and os.path.exists(argument[1:])):
            expanded.append(argument)
            continue
        count += 1
        if count > MAX_FILES:
            raise ToolError(
                f"past the limit of {MAX_FILES} response files; does '{argument[1:]}' name itself?"
            )
        text = read_text(argument[1:])
        if "\0" in text:
            raise ToolError(f"response file '{argument[1:]}' is not text")
        pending.extend(reversed(_split(text)))
    return expanded


def _split(text: str) -> list[str]:
    words = []
    word: list[str] | None = None
    quote = ""
    characters = iter(text + "\n")
    for character in characters:
        if character in " \t\n\r\v\f" and not quote:
            if word is not None:
                words.append("".join(word))
            word = None
            continue
        word = word or []
        if character == "\\":
            word.append(next(characters, ""))
        elif character == quote:
            quote = ""
        elif character in "'\"" and not quote:
            quote = character
        else:
            word.append(character)
    return words if word is None else [*words, "".join(word).removesuffix("\n")]
