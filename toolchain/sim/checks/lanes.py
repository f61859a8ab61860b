"""Follows unwritten bits through an instruction that computes several words, such as a vector's lanes."""

from collections.abc import Sequence
from functools import cache

from toolchain.sim.checks.definedness import rule_for
from toolchain.sim.checks.shadow import Taint, Taints
from toolchain.sim.core.meanings import LANE_STRIDE, Assignments
from toolchain.target.registers import LANES


def lanes_of(register: int) -> range:
    return range(register, LANES * LANE_STRIDE, LANE_STRIDE)


def follow(meaning: Assignments, operands: Sequence[int], words: Sequence[int], taints: Taints) -> None:
    """Brings `taints` up to date, from the register file as it is before the instruction."""
    for target, formula, sources in meaning.steps:
        values, masks, origins = [], [], []
        for source in sources:
            number, is_place = _number(source.format(*operands)), not source.startswith("#")
            taint = taints.get(number) if is_place else None
            values.append(words[number] if is_place else number)
            masks.append(taint.mask if taint else 0)
            origins += [taint.origin] if taint else []
        place = _number(target.format(*operands))
        taints.pop(place, None)
        if origins and (mask := rule_for(formula)(values, masks)):
            taints[place] = Taint(mask, origins[0])


@cache
def _number(text: str) -> int:
    return int(eval(text.removeprefix("#")))
