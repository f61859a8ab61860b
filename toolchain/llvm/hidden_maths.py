"""Keeps LLVM's optimiser from the maths functions whose last bit depends on the library.

It would fold them with the host's library, and turn one into another. Under other names they are just pure
functions to it. The exact ones, such as `sqrt` and `floor`, stay in its sight.
"""

import re

from toolchain.ir.maths import ERRNO_READERS

_INEXACT = (
    "a?cosh?|a?sinh?|a?tanh?|atan2|cbrt|erfc?|exp|exp10|exp2|expm1|hypot|[lt]gamma|log|log10|log1p|log2|powi?|"
    "sincos|cabs"
)
_HIDDEN = "trax.hidden."
_QUOTED = '"[^"]*"'  # matched so that nothing inside it is


def hide_maths(text: str) -> str:
    return _renamed(text, rf"(?=(?:llvm\.(?:{_INEXACT})\.|(?:{_INEXACT})[fl]?(?![-\w.$])))", _HIDDEN)


def reveal_maths(text: str) -> str:
    return _renamed(text, re.escape(_HIDDEN), "")


def observes_errno(text: str) -> bool:
    return re.search(rf"@(?:{'|'.join(ERRNO_READERS)})(?![-\w.$])", text) is not None


def _renamed(text: str, old_start: str, new_start: str) -> str:
    """Of globals and their comdats."""
    pattern = rf"{_QUOTED}|(?<![-\w.$])([@$]){old_start}"
    return re.sub(pattern, lambda match: match[1] + new_start if match[1] else match[0], text)
