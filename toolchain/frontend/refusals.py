"""The pragmas and the `optimize` flags that would change a result, and that cannot be honoured.

Any other is honoured, is a hint, asks for what is so anyway, or is unknown to gcc and clang too. Each
function gives the message that refuses one, or None.
"""

_CHANGE_MEANING = (
    "align-functions", "pack-struct", "short-enums", "short-wchar", "signaling-nans",
    "single-precision-constant", "trapv", "trivial-auto-var-init",
)  # fmt: skip
_UNDO_FAST_MATH = (
    "math-errno", "no-associative-math", "no-fast-math", "no-finite-math-only", "no-reciprocal-math",
    "no-unsafe-math-optimizations", "rounding-math", "signed-zeros", "trapping-math",
)  # fmt: skip
_NEEDS_EXACT_FILE = "is not supported under -ffast-math; compile this file without it"


def of_optimize(arguments: list[str], fast_math: bool) -> str | None:
    """A file has one set of flags. An argument may hold several, with commas, with or without `-f`."""
    for flag in ",".join(arguments).split(","):
        name = flag.strip('" ').removeprefix("-f").partition("=")[0]
        if name in _CHANGE_MEANING:
            return f"'optimize' with '{name}' is not supported"
        if name in _UNDO_FAST_MATH and fast_math:
            return f"'optimize' with '{name}' {_NEEDS_EXACT_FILE}"
    return None


def of_pragma(line: str, words: list[str], fast_math: bool) -> str | None:
    """`words` are the tokens after `#pragma`."""
    if words[:2] == ["GCC", "optimize"]:
        return of_optimize(words[2:], fast_math)
    if fast_math and _asks_for_exact_arithmetic(words):
        return f"'{line}' {_NEEDS_EXACT_FILE}"
    return f"'{line}' is not supported" if _is_unsupported(words) else None


def _asks_for_exact_arithmetic(words: list[str]) -> bool:
    match words:
        case ["float_control", "(", "precise" | "except", *rest]:
            return "off" not in rest
        case ["clang", "fp", *rest]:
            return "off" in rest or "strict" in rest
    return words[:3] == ["STDC", "FENV_ACCESS", "ON"]


def _is_unsupported(words: list[str]) -> bool:
    match words:
        case ["scalar_storage_order", order, *_]:
            return order not in ("little", "default")
        case ["ms_struct", state, *_]:
            return state == "on"
        case ["STDC", "FLOAT_CONST_DECIMAL64", state, *_]:
            return state == "ON"
        case ["STDC", "FENV_ROUND", direction, *_]:
            return direction not in ("FE_TONEAREST", "FE_DYNAMIC")
        case ["clang", "fp", *rest]:
            return "double" in rest or "extended" in rest  # as the `eval_method`
        case ["options", "align", *_] | ["align", "=", *_] | ["clang", "attribute" | "section", *_]:
            return True
    return False
