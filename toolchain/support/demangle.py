"""Readable C++ names, through `c++filt` where it is installed."""

import re
from collections.abc import Iterable

_TIMEOUT_SECONDS = 10
_OPERATOR = r"\boperator(?:<=>|<<?=?|>>?=?|->)[ ]?"  # whose signs are no brackets


def demangle(names: Iterable[str]) -> dict[str, str]:
    """Each name as a person would write it. One that is not C++'s, or cannot be read, stays as it is."""
    readable = {name: name for name in names}
    mangled = [name for name in readable if re.fullmatch(r"_Z[\w.$]+", name, re.ASCII)]
    if mangled and len(answers := _ask_filter(mangled)) == len(mangled):
        readable.update(zip(mangled, answers, strict=True))
    return readable


def plain_name(readable: str) -> str:
    """Without C++'s parameters and a template's result, or the suffix of a copy or of a static function."""
    text = readable.replace("(anonymous namespace)::", "")
    if (start := _outline(text).rfind("(")) < 0:
        return readable.partition(".")[0] or readable
    head = re.sub(r"\boperator\b.*", "", _outline(text[:start]))
    result = re.match(r".*(?<!\))[ ](?!const\b)", head) if text[:start].endswith(">") else None
    return text[result.end() if result else 0 : start]


def is_called(readable: str, name: str) -> bool:
    """The name may leave out outer scopes, and templates' arguments."""
    plain = plain_name(readable)
    bare = re.sub(r"<_*>", "", _outline(plain))
    return name == readable or any(f"::{each}".endswith(f"::{name}") for each in (plain, bare))


def _outline(text: str) -> str:
    """With `_` for each character inside brackets."""
    parts, depth = [], 0
    for word in re.findall(_OPERATOR + "|.", text):
        depth -= word in ">)}" and depth > 0
        parts.append("_" * len(word) if depth else word)
        depth += word in "<({"
    return "".join(parts)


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
