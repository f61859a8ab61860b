"""The libraries' routines, as the IR evaluator provides them to legalized code."""

import re

from toolchain.evaluate.arithmetic import EXACT_MATH, apply, apply_math, decode, is_nan, wrap
from toolchain.ir import ops

_WIDTHS = {"si": 32, "di": 64, "sf": 32, "df": 64}
_INTEGER = {"mul": ops.MUL, "div": ops.SDIV, "mod": ops.SREM, "udiv": ops.UDIV, "umod": ops.UREM}


def call_routine(name: str, args: list[int]) -> int | None:
    """The result of the routine with this libgcc or C name, or None if there is no such routine."""
    if found := re.fullmatch(r"__(mul|u?div|u?mod)([sd]i)3", name):
        return apply(_INTEGER[found[1]], args, _WIDTHS[found[2]], _WIDTHS[found[2]])
    if found := re.fullmatch(r"__(add|sub|mul|div|sqrt)([sd]f)[23]", name):
        return apply(ops.BY_NAME["f" + found[1]], args, _WIDTHS[found[2]], _WIDTHS[found[2]])
    if found := re.fullmatch(r"__(eq|ne|lt|le|gt|ge|unord)([sd]f)2", name):
        return wrap(_compare(found[1], args, _WIDTHS[found[2]]), 32)
    if found := re.fullmatch(r"__(extend|trunc|floatun|float|fixuns|fix)([sd][if])([sd][if])2?", name):
        op = {"floatun": ops.UITOFP, "float": ops.SITOFP, "fixuns": ops.FPTOUI, "fix": ops.FPTOSI}
        return apply(op.get(found[1], ops.FPEXT), args, _WIDTHS[found[2]], _WIDTHS[found[3]])
    if name in EXACT_MATH or name.removesuffix("f") in EXACT_MATH:
        return apply_math(name, args, 64) if name in EXACT_MATH else apply_math(name[:-1], args, 32)
    return None


def _compare(kind: str, args: list[int], width: int) -> int:
    unordered = any(is_nan(bits, width) for bits in args)
    if kind == "unord":
        return int(unordered)
    if unordered:
        return -1 if kind in ("gt", "ge") else 1
    a, b = (decode(bits, width) for bits in args)
    return (a > b) - (a < b)
