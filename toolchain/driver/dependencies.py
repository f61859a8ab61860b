"""Rules that tell make which headers an object was built from."""

import re
from collections.abc import Sequence

from toolchain.support.diagnostics import ToolError


def make_rule(targets: Sequence[str], source: str, headers: Sequence[str], phony_headers: bool) -> str:
    """`targets` are quoted already. A phony rule keeps make going when its header has been removed."""
    quoted = [quote(header.removeprefix("./")) for header in headers]
    prerequisites = quoted if source == "-" else [quote(source), *quoted]
    rule = f"{' '.join(targets)}: " + " \\\n ".join(prerequisites) + "\n"
    return rule + "".join(f"{header}:\n" for header in quoted if phony_headers)


def quote(path: str) -> str:
    """A file's name as make reads it back."""
    if re.search(r"[\x00-\x08\n-\x1f;=|]|\\$", path):
        raise ToolError(f"a make rule cannot name the file {path!r}")
    return re.sub(r"(\\*)([ \t#:])", r"\1\1\\\2", path).replace("$", "$$")
