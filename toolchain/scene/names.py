"""How one scene file names a material or another file."""

import os
import re
import unicodedata

from toolchain.support.files import encode_text

# Exporters put '#' into names, as in "Material #25", so it may or may not start a comment.
_UNNUMBERED_COMMENT = re.compile(r"(?<=.)\s*#(?!\d+\b).*")
_ONE_OF_SEVERAL = re.compile(r'"[^"]*"|(?:\\ |\S)+')
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_LONGEST_NAME = 4096


def readings(text: str) -> list[str]:
    """The names that the text may stand for, longest first: all of it, and what comes before each '#'."""
    cuts = [match.start() for match in re.finditer("#", text[:_LONGEST_NAME])]
    return [text, *(text[:cut].rstrip() for cut in reversed(cuts) if cut)]


def without_comment(text: str) -> str:
    return _UNNUMBERED_COMMENT.sub("", text)


def several_names(text: str) -> list[str]:
    return _ONE_OF_SEVERAL.findall(without_comment(text))


def folded(name: str) -> str:
    """The same for names that differ only in case, in how accents are composed, or in being Latin-1."""
    if _NOT_UTF8.search(name):
        name = encode_text(name).decode("latin-1")
    return unicodedata.normalize("NFD", name.strip('"')).casefold()


def find_file(text: str, folder: str) -> str | None:
    """As its author's computer would find it; failing that, by the longest end of its path in `folder`."""
    for name in readings(text):
        name = name.strip('"')[:_LONGEST_NAME]
        parts = name.replace("\\", "/").split("/")
        ways = [("/" if name.startswith("/") else folder, parts)]
        ways += [(folder, parts[first:]) for first in range(1, len(parts))]
        # A backslash may also escape a blank, or be half of a character in Shift JIS.
        ways.append((folder, name.replace("\\ ", " ").split("/")))
        for start, steps in ways:
            if path := _follow(start, steps):
                return path
    return None


def _follow(path: str, steps: list[str]) -> str | None:
    for step in steps:
        if step in ("", "."):
            continue
        if not os.path.exists(os.path.join(path, step)):
            try:
                step = min(name for name in os.listdir(path or ".") if folded(name) == folded(step))
            except (OSError, ValueError):
                return None
        path = os.path.join(path, step)
    return path if os.path.isfile(path) else None
