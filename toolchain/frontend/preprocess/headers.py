"""Finds the file that an `#include` names, in gcc's order."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from toolchain.frontend.options import Options
from toolchain.frontend.preprocess.lexer import spell
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


class HeaderName(NamedTuple):
    token: Token
    name: str
    quoted: bool
    rest: list[Token]  # whatever follows it


class Header(NamedTuple):
    path: str
    is_system: bool = False
    next_folder: int = 0  # where an `#include_next` in it resumes the search


def read_header_name(directive: Token, tokens: list[Token]) -> HeaderName:
    close = next((index for index, token in enumerate(tokens) if token.kind == ">"), None)
    if tokens and tokens[0].kind == "string" and tokens[0].text[0] == '"':
        header = HeaderName(tokens[0], tokens[0].text[1:-1], True, tokens[1:])
    elif close and tokens[0].kind == "<":
        name = spell(tokens[1:close])
        header = HeaderName(tokens[0].with_text("string", f"<{name}>"), name, False, tokens[close + 1 :])
    else:
        raise CompileError(
            tokens[0] if tokens else directive, f"'{directive.text}' expects \"FILE\" or <FILE>"
        )
    if not header.name:
        raise CompileError(tokens[0], f"empty file name in '{directive.text}'")
    return header


class SearchPath:
    def __init__(self, options: Options) -> None:
        system = {os.path.abspath(folder) for folder in options.system_paths}
        user = [folder for folder in options.include_paths if os.path.abspath(folder) not in system]
        self._folders = [(folder, False) for folder in (*options.quote_paths, *dict.fromkeys(user))]
        self._folders += [(folder, True) for folder in dict.fromkeys(options.system_paths)]
        self._first_for_brackets = len(options.quote_paths)

    def find(self, name: str, quoted: bool, includer: Header, resume: bool = False) -> Header | None:
        """`resume` asks for `#include_next`'s search."""
        start = 0 if quoted else self._first_for_brackets
        if resume:
            start = max(start, includer.next_folder)
        elif quoted or os.path.isabs(name):
            path = os.path.join(os.path.dirname(includer.path), name)
            if _is_readable_kind(path):
                return includer._replace(path=path)
        for index, (folder, is_system) in enumerate(self._folders[start:], start):
            if _is_readable_kind(path := os.path.join(folder, name)):
                return Header(path, is_system, index + 1)
        return None

    def neighbours(self, name: str, includer: Header) -> Iterator[str]:
        """The names of the headers that lie where a missing one was looked for."""
        folder = os.path.dirname(name)
        for root in (os.path.dirname(includer.path), *(root for root, _ in self._folders)):
            with suppress(OSError, ValueError):
                for entry in sorted(os.listdir(os.path.join(root, folder) or ".")):
                    if entry.lower().endswith(".h"):
                        yield os.path.join(folder, entry)


def _is_readable_kind(path: str) -> bool:
    """Pipes and devices are left out, since reading one may never end."""
    return os.path.isfile(path) or path == os.devnull
