"""How names and strings are spelt in assembly."""

import re

from toolchain.target import registers

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_.$]*")


def symbol_name(name: str) -> str:
    return name if _PLAIN.fullmatch(name) and name not in registers.BY_NAME else quoted(name)


def section_name(kind: str, symbol: str) -> str:
    name = f".{kind}.{symbol}"
    return name if _PLAIN.fullmatch(name, 1) else quoted(name)


def with_offset(name: str, offset: int) -> str:
    return f"{name}{offset:+}" if offset else name


def quoted(text: str | bytes) -> str:
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    return '"' + re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % found[0][0], data).decode() + '"'
