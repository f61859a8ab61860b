"""Rebuilds sums of words, `k1*a + k2*b + ... + c`, where another order takes fewer instructions.

The terms are added oldest first, so that a loop's invariant ones meet and can be hoisted, and sums with the
same start share it. In an address the constant comes last, where the access can hold it.
"""

from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import as_multiple, with_constant
from toolchain.edit.rewiring import reachable_flow, replace_and_tidy
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I32
from toolchain.ir.values import Const, Constant, Value, i32
from toolchain.support.integers import signed

_MOST_STEPS = 16
_LINEAR = frozenset({ops.ADD, ops.SUB, ops.MUL, ops.SHL})
_Term = tuple[Value, int]


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    insts = [inst for block in flow.dominators.order for inst in block.insts]
    age: dict[Value, int] = {inst: n for n, inst in enumerate(insts, 1)}
    changed = False
    for inst in insts:
        if inst.op in _LINEAR and inst.users and _is_linear(inst) and not _is_inner(inst):
            total = _Sum(inst)
            loop = flow.loops.innermost.get(inst.block)
            if total.is_compound and total.is_worth_rebuilding(loop):
                rebuilt = total.rebuild(loop, age)
                age.setdefault(rebuilt, age[inst])
                replace_and_tidy(inst, rebuilt)
                changed = True
    for inst in insts:
        if inst.op is ops.PTRADD and inst.is_placed and (loop := flow.loops.innermost.get(inst.block)):
            changed |= _add_invariant_first(inst, loop)
    return changed


def _add_invariant_first(address: Inst, loop: Loop) -> bool:
    """p + (row + column) is (p + row) + column, whose first step can leave the loop."""
    pointer, offset = address.args
    if not _is_invariant(pointer, loop) or isinstance(pointer, Constant):
        return False
    step: Value = offset
    while (
        isinstance(step, Inst)
        and step.op is ops.ADD
        and list(step.users.values()) == [1]
        and step.block in loop
    ):
        for row, column in (step.args, step.args[::-1]):
            if _is_invariant(row, loop) and not isinstance(row, Const):
                changed = step
                while changed is not address:
                    changed.note_change()
                    (changed,) = changed.users
                step.replace_with(column)
                address.set_arg(0, Builder.before(address).ptradd(pointer, row))
                address.attr = None
                return True
        step = step.args[0]
    return False


def _is_invariant(value: Value, loop: Loop) -> bool:
    return not (isinstance(value, Inst) and value.block in loop)


def _is_linear(inst: Inst) -> bool:
    return inst.type is I32 and (inst.op is ops.ADD or inst.op is ops.SUB or as_multiple(inst) is not None)


def _is_inner(inst: Inst) -> bool:
    """Whether it is only a step of a larger sum."""
    if len(inst.users) != 1:
        return False
    ((user, count),) = inst.users.items()
    return count == 1 and user.block is inst.block and _is_linear(user)


class _Sum:
    def __init__(self, root: Inst) -> None:
        self._root = root
        self._factors: dict[Value, int] = {}
        self._constant = 0
        self._steps: list[Inst] = []  # those that rebuilding makes unnecessary
        self._shared_offsets = 0.0  # and its share of the additions of a constant that it looks through
        self._is_address = all(user.op in (ops.PTRADD, ops.INTTOPTR) for user in root.users)
        pending: list[_Term] = [(root, 1)]
        while pending:
            pending += self._take(*pending.pop())
        self._factors = {value: factor for value, k in self._factors.items() if (factor := signed(k))}

    @property
    def is_compound(self) -> bool:
        return len(self._steps) > 1 or self._shared_offsets > 0

    def _take(self, value: Value, factor: int) -> list[_Term]:
        """Account for a term. Returns those that it is made of, if it is not a leaf."""
        if isinstance(value, Const):
            self._constant += factor * value.bits
            return []
        if isinstance(value, Inst) and value.op in _LINEAR and len(self._steps) < _MOST_STEPS:
            if value is self._root or (_is_linear(value) and _is_inner(value)):
                self._steps.append(value)
                if multiple := as_multiple(value):
                    return [(multiple[0], factor * multiple[1])]
                return [(value.args[0], factor), (value.args[1], factor if value.op is ops.ADD else -factor)]
            # Looking through a counter's step would keep its old value alive beside the new.
            offset = with_constant(value, ops.ADD)
            if offset and len(value.users) <= _MOST_STEPS and all(u.op is not ops.PHI for u in value.users):
                self._shared_offsets += 1 / len(value.users)
                self._constant += factor * offset[1].bits
                value = offset[0]
        self._factors[value] = self._factors.get(value, 0) + factor
        return []

    def _split(self, loop: Loop | None) -> tuple[list[_Term], list[_Term]]:
        """The invariant terms, and the others."""
        halves: tuple[list[_Term], list[_Term]] = ([], [])
        for value, factor in self._factors.items():
            halves[loop is None or (isinstance(value, Inst) and value.block in loop)].append((value, factor))
        return halves

    def is_worth_rebuilding(self, loop: Loop | None) -> bool:
        invariant, varying = self._split(loop)
        has_offset = bool(invariant) or (signed(self._constant) != 0 and not self._is_address)
        products = len({abs(factor) for _, factor in varying} - {1})
        negates = not has_offset and all(factor == -1 for _, factor in varying)
        new = len(varying) - 1 + has_offset + products + negates
        old = len(self._steps) + self._shared_offsets
        may_share = self._is_address and len(varying) > 1 and len(self._factors) > 2
        return new < old or (new == old and (may_share or self._shared_offsets > 0))

    def rebuild(self, loop: Loop | None, age: dict[Value, int]) -> Value:
        build = Builder.before(self._root)
        invariant, varying = (
            sorted(half, key=lambda term: age.get(term[0], 0)) for half in self._split(loop)
        )
        constant: _Term = (i32(self._constant), 1)
        if invariant and not self._is_address:
            start = _add_up(build, [*_products(build, invariant), constant])
            return _add_up(build, [(start, 1), *_products(build, varying)])
        start_terms = [(_add_up(build, _products(build, invariant)), 1)] if invariant else []
        return _add_up(build, [*start_terms, *_products(build, varying), constant])


def _products(build: Builder, terms: list[_Term]) -> list[_Term]:
    """The same sum with factors of 1 and -1 alone, by one multiplication for each other magnitude."""
    groups: dict[int, list[_Term]] = {}
    result = []
    for value, factor in terms:
        if abs(factor) == 1:
            result.append((value, factor))
        else:
            groups.setdefault(abs(factor), []).append((value, factor // abs(factor)))
    for magnitude, group in groups.items():
        sign = group[0][1]
        inner = _add_up(build, [(value, factor * sign) for value, factor in group])
        if not any(factor > 0 for _, factor in terms):
            sign, magnitude = 1, -magnitude
        result.append((build.binary(ops.MUL, inner, i32(magnitude)), sign))
    return result


def _add_up(build: Builder, terms: list[_Term]) -> Value:
    """In order, but starting from a term that is added, if there is one."""
    terms = [term for term in terms if term[0] is not i32(0)]
    first = next((n for n, (_, sign) in enumerate(terms) if sign > 0), None)
    total = i32(0) if first is None else terms.pop(first)[0]
    for value, sign in terms:
        total = build.binary(ops.ADD if sign > 0 else ops.SUB, total, value)
    return total
