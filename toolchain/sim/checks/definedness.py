"""Which bits of a result depend on bits that were never written. In a *mask* those are the ones that are set.

The rules follow Seward and Nethercote's Memcheck, and are chosen by the look of an instruction's formula.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import product
from operator import or_
from typing import cast

from toolchain.sim.core import formulas
from toolchain.sim.core.formulas import SIGN, SOURCE_NAMES, WORD
from toolchain.sim.core.meanings import Branch, Formula

Rule = Callable[[Sequence[int], Sequence[int]], int]  # from the operands' values and their masks

_BITWISE = re.compile(r"([abc&|^~() ]|<<|>>|signed|0x\w+|\d+)+")
_ARITHMETIC = re.compile(r"([-+*abc() ]|signed|<< \(c & 31\))+")


@cache
def rule_for(formula: Formula) -> Rule:
    if formula.sources == "float":
        return _anything
    if _BITWISE.fullmatch(formula.text):
        return _bitwise(formula.text)
    if _ARITHMETIC.fullmatch(formula.text):
        return _upwards
    return _equality if re.search("a [=!]= b", formula.text) else _anything


def is_decided(branch: Branch, values: Sequence[int], masks: Sequence[int]) -> bool:
    """Whether the bits that were written say which way it goes."""
    if branch.condition in ("a", "not a"):
        return not _equality((values[0], 0), (masks[0], 0))
    if branch.condition in ("a >= 0x80000000", "a < 0x80000000"):
        return not masks[0] & SIGN
    return not (_equality if branch.condition in ("a == b", "a != b") else _anything)(values, masks)


def _anything(values: Sequence[int], masks: Sequence[int]) -> int:
    return WORD if any(masks) else 0


def _upwards(values: Sequence[int], masks: Sequence[int]) -> int:
    """As carries go."""
    either = reduce(or_, masks)
    return (either | -either) & WORD


def _equality(values: Sequence[int], masks: Sequence[int]) -> int:
    either = masks[0] | masks[1]
    return WORD if either and not (values[0] ^ values[1]) & ~either else 0


def _bitwise(text: str) -> Rule:
    """Tries each operand's unwritten bits as zeros and as ones."""
    source = formulas.wrapped(text, {name: name for name in SOURCE_NAMES})
    compute = cast(Callable[..., int], eval(f"lambda a, b=0, c=0: {source}", formulas.namespace()))
    is_shift = "(b & 31)" in text

    def rule(values: Sequence[int], masks: Sequence[int]) -> int:
        if is_shift and masks[1] & 31:
            return WORD
        choices = [(value & ~mask, value | mask) for value, mask in zip(values, masks, strict=True)]
        first, *others = (compute(*operands) for operands in product(*choices))
        differing = 0
        for other in others:
            differing |= first ^ other
        return differing

    return rule
