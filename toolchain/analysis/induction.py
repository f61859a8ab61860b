"""The values that a loop derives from its counters by sums and products, as `scale * counter + base`."""

from __future__ import annotations

from typing import NamedTuple

from toolchain.analysis.addresses import split_offset
from toolchain.analysis.counters import Counter, counter_of, is_invariant
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import as_multiple
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.types import GPTR, I32, PTR
from toolchain.ir.values import Const, ConstExpr, Value
from toolchain.support.integers import signed

# Products of invariants, each with its coefficient. The empty product is 1. At most one term is a pointer.
Sum = dict[tuple[Value, ...], int]

_WORDS = (I32, PTR, GPTR)
_LINEAR_OPS = frozenset({ops.ADD, ops.SUB, ops.PTRADD, ops.MUL, ops.SHL})
_MOST_TERMS = 8


class Linear(NamedTuple):
    counter: Counter
    scale: Sum
    base: Sum

    @property
    def offset(self) -> int:
        return self.base.get((), 0)

    @property
    def factor(self) -> int | None:
        """The scale, if it is a number."""
        return self.scale.get(()) if len(self.scale) == 1 else None

    @property
    def family(self) -> object:
        """Equal for the values that differ by a constant."""
        terms = frozenset(item for item in self.base.items() if item[0])
        return self.counter.phi, frozenset(self.scale.items()), terms

    @property
    def is_plain(self) -> bool:
        """Whether it is the counter plus a constant."""
        return self.factor == 1 and not any(self.base)

    def at(self, count: Value) -> Sum:
        """Its value where the counter has this one."""
        return added(multiplied(self.scale, as_sum(count)), self.base)


def as_sum(value: Value) -> Sum:
    if isinstance(value, Const) and value.type is I32:
        return {(): value.signed} if value.bits else {}
    if isinstance(value, ConstExpr) and value.op is ops.PTRADD:
        symbol, offset = split_offset(value)
        return added({(symbol,): 1}, {(): offset})
    return {(value,): 1}


def added(left: Sum, right: Sum, sign: int = 1) -> Sum:
    total = dict(left)
    for term, coefficient in right.items():
        total[term] = signed(total.get(term, 0) + sign * coefficient)
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def multiplied(terms: Sum, factor: Sum) -> Sum:
    total: Sum = {}
    for values, times in factor.items():
        total = added(total, {term + values: coefficient for term, coefficient in terms.items()}, times)
    return total


def linear_values(loop: Loop) -> dict[Value, Linear]:
    """The counters, and what the loop's own blocks make of any one of them, each after its operands."""
    forms: dict[Value, Linear] = {}
    for phi in loop.header.phis:
        if phi.type in _WORDS and (counter := counter_of(phi, loop)):
            forms[phi] = Linear(counter, {(): 1}, {})
    for block in loop.own_blocks if forms else ():
        for inst in block.insts:
            if inst.op in _LINEAR_OPS and (inst.args[0] in forms or inst.args[1] in forms):
                form = _form_of(inst, forms, loop)
                if form and form.scale and len(form.scale) + len(form.base) <= _MOST_TERMS:
                    forms[inst] = form
    return forms


def _form_of(inst: Inst, forms: dict[Value, Linear], loop: Loop) -> Linear | None:
    counter = (forms.get(inst.args[0]) or forms[inst.args[1]]).counter
    left, right = (forms.get(arg) or Linear(counter, {}, as_sum(arg)) for arg in inst.args)
    if right.counter is not counter or not all(arg in forms or is_invariant(arg, loop) for arg in inst.args):
        return None
    if inst.op is ops.MUL or inst.op is ops.SHL:
        if multiple := as_multiple(inst):
            right = Linear(counter, {}, {(): multiple[1]})
        elif inst.op is ops.SHL or (left.scale and right.scale):
            return None
        varying, fixed = (left, right.base) if left.scale else (right, left.base)
        return Linear(counter, multiplied(varying.scale, fixed), multiplied(varying.base, fixed))
    sign = -1 if inst.op is ops.SUB else 1
    return Linear(counter, added(left.scale, right.scale, sign), added(left.base, right.base, sign))
