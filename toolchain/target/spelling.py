"""How names and strings are spelt in assembly, so that they read back."""

import re

from toolchain.support.files import encode_text
from toolchain.support.source import Position
from toolchain.target import registers

# The assembler keeps names like these out of an object, unless they are declared global.
PRIVATE_PREFIXES = (".L", "$")
DEBUG_SECTION = ".debug_trax"  # the lines of support/debug_entries.py
_PLAIN = re.compile(r"(?:[A-Za-z_$]|\.[A-Za-z_.$])[\w.$]*", re.ASCII)


def spell(name: str) -> str:
    """A symbol's or a section's name, in quotes where it needs them."""
    return name if _PLAIN.fullmatch(name) and name not in registers.BY_NAME else quote(name)


def quote(text: str | bytes) -> str:
    data = encode_text(text) if isinstance(text, str) else text
    return '"' + re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % found[0][0], data).decode() + '"'


def location(position: Position, files: dict[str, int]) -> str:
    """A `.loc` line. `files` has the numbers for `.file`, and gains any that it lacks."""

    def numbers(place: Position) -> str:
        return f"{files.setdefault(place.file, len(files) + 1)} {place.line} {place.column}"

    calls = (f" inlined {spell(function)} {numbers(site)}" for function, site in position.inlined)
    return f"\t.loc\t{numbers(position)}{''.join(calls)}"


def with_offset(name: str, offset: int) -> str:
    return f"{name}{offset:+}" if offset else name
