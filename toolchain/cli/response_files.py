"""Replaces each `@FILE` argument by the words in that file, with gcc's quoting rules."""

import os
from itertools import pairwise

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text, refuse_overwrite

MAX_FILES = 2000


def expand(arguments: list[str]) -> list[str]:
    """As in gcc, an argument that names no file is kept as it is."""
    expanded = []
    pending = arguments[::-1]
    paths = []
    while pending:
        argument = pending.pop()
        if not (argument.startswith("@") and os.path.exists(argument[1:])):
            expanded.append(argument)
            continue
        paths.append(argument[1:])
        if len(paths) > MAX_FILES:
            raise ToolError(
                f"past the limit of {MAX_FILES} response files; does '{argument[1:]}' name itself?"
            )
        text = read_text(argument[1:])
        if "\0" in text:
            raise ToolError(f"response file '{argument[1:]}' is not text")
        pending.extend(reversed(_split(text)))
    for flag, value in pairwise(expanded if paths else ()):
        if flag == "-o":
            refuse_overwrite(value, paths)
    return expanded


def _split(text: str) -> list[str]:
    words = []
    word: list[str] | None = None
    quote = ""
    characters = iter(text + "\n")
    for character in characters:
        if character.isspace() and not quote:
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
