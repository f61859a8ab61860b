"""Bounds on integers, from their arithmetic and from the branches that guard them."""

from toolchain.analysis.addresses import is_object_address
from toolchain.analysis.facts import (
    EQUAL,
    GREATER,
    LESS,
    RELATIONS,
    Fact,
    Facts,
    Known,
    facts_from,
    mirrored,
    possible_outcomes,
)
from toolchain.analysis.float_bounds import outcomes_against
from toolchain.analysis.flow import Flow
from toolchain.analysis.patterns import as_multiple, made_by, with_constant
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.ops import Op
from toolchain.ir.types import PTR, IntType, Type
from toolchain.ir.values import Const, Value, const
from toolchain.support.integers import divide

Range = tuple[int, int]  # the least and the greatest value, as signed numbers

_DEPTH = 7
_WIDEST_PHI = 8


def full_range(type_: Type) -> Range:
    half = 1 << (type_.bits - 1)
    return -half, half - 1


class Ranges:
    """Each range is worked out when first asked for."""

    def __init__(self, flow: Flow) -> None:
        self.facts = Facts(flow)
        self._known: dict[Value, Range] = {}

    def of(self, value: Value, known: Known, depth: int = _DEPTH) -> Range:
        """The range of a scalar integer where these facts hold."""
        return self._narrowed(self._anywhere(value, depth), value, known, depth)

    def decide(self, op: Op, left: Value, right: Value, known: Known) -> bool | None:
        """The result of a scalar comparison, if it is certain."""
        return self._decide(Fact(left, right, *RELATIONS[op]), known)

    def truth_of(self, condition: Value, known: Known) -> bool | None:
        return self._decide(facts_from(condition, True, 0)[0], known)

    def _decide(self, claim: Fact, known: Known) -> bool | None:
        left, right, order, wanted = claim
        possible = possible_outcomes(left, right, order, known)
        if isinstance(left.type, IntType) and possible & wanted and possible & ~wanted:
            a, b = self.of(left, known), self.of(right, known)
            if order == "u":
                a, b = _unsigned(a, left.type), _unsigned(b, left.type)
            overlap = a[0] <= b[1] and b[0] <= a[1]
            possible &= LESS * (a[0] < b[1]) | EQUAL * overlap | GREATER * (a[1] > b[0])
        elif right is const(PTR, 0) and is_object_address(left):
            possible &= ~EQUAL
        elif order == "f" and isinstance(right, Const):
            possible &= outcomes_against(left, right, known, self.facts)
        elif order == "f" and isinstance(left, Const):
            possible &= mirrored(outcomes_against(right, left, known, self.facts))
        return False if not possible & wanted else None if possible & ~wanted else True

    def _narrowed(self, bounds: Range, value: Value, known: Known, depth: int) -> Range:
        low, high = bounds
        for fact in known if low < high and depth else ():
            if (fact[0] is value or fact[1] is value) and (turned := fact.about(value)):
                _, other, order, outcomes = turned
                other_low, other_high = self._anywhere(other, depth - 1)
                if order == "u" and other_low >= 0 and not outcomes & GREATER:
                    low = max(low, 0)
                if order == "u" and min(low, other_low) < 0:
                    continue
                gap = 0 if outcomes & EQUAL else 1
                if not outcomes & GREATER:
                    high = min(high, other_high - gap)
                if not outcomes & LESS:
                    low = max(low, other_low + gap)
                if gap and other_low == other_high:
                    low, high = low + (low == other_low), high - (high == other_low)
        return (low, high) if low <= high else bounds

    def _anywhere(self, value: Value, depth: int) -> Range:
        if isinstance(value, Const):
            return value.signed, value.signed
        bounds = self._known.get(value)
        if bounds is None:
            bounds = least, most = full_range(value.type)
            if depth > 0 and isinstance(value, Inst):
                self._known[value] = bounds  # what a cycle through it will see
                count = len(self._known)
                found = self._compute(value, depth - 1)
                if value.op is ops.PHI:
                    self._forget_since(count)
                if found and least <= found[0] and found[1] <= most:
                    self._known[value] = bounds = found
        return bounds

    def _forget_since(self, count: int) -> None:
        """Arithmetic that was worked out on the way to a phi may have known nothing of that phi."""
        recent = [self._known.popitem() for _ in range(len(self._known) - count)]
        self._known.update(pair for pair in recent if made_by(pair[0], ops.PHI))

    def _compute(self, inst: Inst, depth: int) -> Range | None:
        """Without regard to wrapping: the caller discards a range that does not fit."""
        op, args = inst.op, inst.args
        if op is ops.PHI:
            variables = sum(not isinstance(arg, Const) for arg in args)
            return self._of_phi(inst, depth) if variables <= _WIDEST_PHI else None
        known = self.facts.at(inst.block)
        if op.shape == "int-binary":
            return _of_binary(inst, self.of(args[0], known, depth), self.of(args[1], known, depth))
        if op in (ops.SEXT, ops.TRUNC, ops.ZEXT, ops.FREEZE):
            bounds = self.of(args[0], known, depth)
            return (0, (1 << args[0].type.bits) - 1) if op is ops.ZEXT and bounds[0] < 0 else bounds
        if op is ops.LOAD8 or op is ops.LOAD16:
            return 0, (1 << 8 * inst.access_size) - 1
        if op is ops.SELECT:
            a, b = (self.of(args[n], facts_from(args[0], n == 1) + known, depth) for n in (1, 2))
            return min(a[0], b[0]), max(a[1], b[1])
        return None

    def _of_phi(self, phi: Inst, depth: int) -> Range | None:
        """A counter stays between where it starts and where its loop stops it, unless a step can wrap."""
        everything = least, most = full_range(phi.type)
        low, high, steps = most, least, [0]
        for pred, arg in zip(phi.blocks, phi.args, strict=True):
            if arg is phi or pred not in phi.block.preds:
                continue
            known = self.facts.on_edge(pred, phi.block)
            stepped = with_constant(arg, ops.ADD)
            if stepped and stepped[0] is phi:
                steps.append(step := stepped[1].signed)
                before, after = (self._narrowed(everything, each, known, depth) for each in (phi, arg))
                if step > 0:
                    high = max(high, min(before[1] + step, after[1]))
                else:
                    low = min(low, max(before[0] + step, after[0]))
            else:
                bounds = self.of(arg, known, depth)
                low, high = min(low, bounds[0]), max(high, bounds[1])
        return (low, high) if least <= low + min(steps) <= high + max(steps) <= most and low <= high else None


def _unsigned(bounds: Range, type_: Type) -> Range:
    (low, high), size = bounds, 1 << type_.bits
    return (0, size - 1) if low < 0 <= high else (low % size, high % size)


def _of_binary(inst: Inst, a: Range, b: Range) -> Range | None:
    op, width = inst.op, inst.type.bits
    if op is ops.ADD:
        return a[0] + b[0], a[1] + b[1]
    if op is ops.SUB:
        return a[0] - b[1], a[1] - b[0]
    if op is ops.MUL or op is ops.SHL:
        multiple = as_multiple(inst)
        factors = (multiple[1],) if multiple else b if op is ops.MUL else ()
        products = [x * y for x in a for y in factors]
        return (min(products), max(products)) if products else None
    if op is ops.AND:
        limits = [high for low, high in (a, b) if low >= 0]
        return (0, min(limits)) if limits else None
    if op is ops.OR or op is ops.XOR:
        return (0, (1 << max(a[1], b[1]).bit_length()) - 1) if min(a[0], b[0]) >= 0 else None
    if op is ops.ASHR or op is ops.LSHR:
        if b[0] != b[1] or not 0 <= b[0] < width:
            return None
        low, high = (0, (1 << width) - 1) if op is ops.LSHR and a[0] < 0 else a
        return low >> b[0], high >> b[0]
    return _of_division(op, a, b) if op.effect == "traps" and b[0] >= 0 and b[1] > 0 else None


def _of_division(op: Op, a: Range, b: Range) -> Range | None:
    if op is ops.UREM:
        return 0, b[1] - 1
    if op is ops.SREM:
        return max(min(a[0], 0), 1 - b[1]), min(max(a[1], 0), b[1] - 1)
    if op is ops.UDIV and a[0] < 0:
        return None
    quotients = [divide(x, max(y, 1)) for x in a for y in b]
    return min(quotients), max(quotients)
