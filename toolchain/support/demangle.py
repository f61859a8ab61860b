"""Readable C++ names, through `c++filt` where it is installed."""

import re
from collections.abc import Iterable

_TIMEOUT_SECONDS = 10


def demangle(names: Iterable[str]) -> dict[str, str]:
    """Each name as a person would write it. One that is not C++'s, or cannot be read, stays as it is."""
    readable = {name: name for name in names}
    mangled = [name for name in readable if re.fullmatch(r"_Z[\w.$]+", name, re.ASCII)]
    if mangled and len(answers := _ask_filter(mangled)) == len(mangled):
        readable.update(zip(mangled, answers, strict=True))
    return readable


def plain_name(readable: str) -> str:
    """Without C++'s parameters, or the suffix of a copy or of a static function."""
    head, parenthesis, _ = readable.replace("(anonymous namespace)::", "").rpartition("(")
    return head if parenthesis else readable.partition(".")[0] or readable


def is_called(readable: str, name: str) -> bool:
    plain = plain_name(readable)
    return name in (readable, plain) or plain.endswith((f"::{name}", f" {name}"))


def _ask_filter(names: list[str]) -> list[str]:
    import subprocess

    question = "".join(f"{name}\n" for name in names).encode()
    try:
        answer = subprocess.run(
            ["c++filt", "-n"], input=question, capture_output=True, timeout=_TIMEOUT_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return answer.stdout.decode(errors="replace").splitlines()
