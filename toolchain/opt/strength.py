"""Strength reduction: a loop carries `scale * i + base` itself, instead of working it out on each trip.

Values that differ by a constant share one phi. If that leaves the counter only the loop's test to serve, the
test moves to a carried value and the counter dies.
"""

from functools import cached_property
from typing import NamedTuple

from toolchain.analysis.costs import size_of
from toolchain.analysis.counters import Counter, ExitTest, exit_test
from toolchain.analysis.flow import Flow
from toolchain.analysis.induction import Linear, added, linear_values, multiplied
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_single_use, with_constant
from toolchain.analysis.ranges import Ranges
from toolchain.analysis.travel import Travel
from toolchain.edit.loops import evaluate_sum, plus, set_exit_test
from toolchain.edit.rewiring import erase_unused, flow_with_preheaders
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I32, PTR
from toolchain.ir.values import Constant, Value, i32, undef

_MOST_CARRIED = 10  # for one counter
_ON_SOME_TRIPS = 0.4  # the weight of an instruction under a condition
_PRODUCT_SURCHARGE = 0.1  # a core's threads share few multipliers

_Family = list[tuple[Inst, Linear]]  # values that differ by a constant; the first is the one to carry


class _Plan(NamedTuple):
    gain: float  # in instructions a trip
    loop: Loop
    families: list[_Family]
    test: ExitTest | None = None  # which moves to the first family

    @property
    def counter(self) -> Counter:
        _, form = self.families[0][0]
        return form.counter


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    planner = _Planner(flow)
    plans = [plan for loop in flow.loops.inner_first for plan in planner.plans(loop)]
    old_tests = [plan.loop.latches[0].terminator.args[0] for plan in plans if plan.test]
    # One loop's values may start another's, so none is replaced until all are made.
    replacements = [pair for plan in plans for pair in _carry(plan, flow)]
    for old, new in replacements:
        old.replace_uses(new)
    erase_unused([*old_tests, *(old for old, _ in replacements)])
    for plan in plans:
        _erase_if_idle(plan.counter.phi)
    return bool(plans) or len(function.blocks) != block_count


def _erase_if_idle(counter: Inst) -> None:
    """If it only steps itself."""
    if all(user.op.is_pure and list(user.users) == [counter] for user in counter.users):
        operands = counter.args
        counter.replace_with(undef(counter.type))
        erase_unused(operands)


class _Planner:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    @cached_property
    def _ranges(self) -> Ranges:
        return Ranges(self._flow)

    def plans(self, loop: Loop) -> list[_Plan]:
        forms = linear_values(loop) if len(loop.latches) == 1 else {}
        by_counter: dict[Counter, dict[Inst, Linear]] = {}
        for value, form in forms.items():
            if isinstance(value, Inst) and not _is_done_by_accesses(value, forms):
                by_counter.setdefault(form.counter, {})[value] = form
        best = (self._best_plan(loop, members, forms) for members in by_counter.values())
        return [plan for plan in best if plan and plan.gain > 0]

    def _best_plan(self, loop: Loop, members: dict[Inst, Linear], forms: dict[Value, Linear]) -> _Plan | None:
        grouped: dict[object, _Family] = {}
        for inst, form in members.items():
            if not form.is_plain and any(user not in members for user in inst.users):
                grouped.setdefault(form.family, []).append((inst, form))
        families = list(grouped.values())
        busy = [each for each in families if any(self._weight(inst, loop) == 1 for inst, _ in each)]
        choices = [busy] if len(busy) == len(families) else [busy, families]
        options = [
            self._plan(loop, each, members, forms) for each in choices if 0 < len(each) <= _MOST_CARRIED
        ]
        return max(options, key=lambda plan: plan.gain, default=None)

    def _plan(
        self, loop: Loop, families: list[_Family], members: dict[Inst, Linear], forms: dict[Value, Linear]
    ) -> _Plan:
        replaced = {inst for family in families for inst, _ in family}
        (phi, form), *derived = members.items()
        test = exit_test(loop)
        condition = loop.latches[0].terminator.args[0] if test and test.counter == form.counter else None
        dead: set[Value | None] = set(replaced)  # were the counter neither stepped nor tested
        dead.update((phi, condition if condition and is_single_use(condition) else None))
        for inst, _ in reversed(derived):
            if dead.issuperset(inst.users):
                dead.add(inst)
        saved = sum(self._cost(inst, loop) for inst, each in derived if inst in dead and not _is_step(each))
        spent = sum(1 + self._cost_of_offsets(family, loop) for family in families)
        plan = _Plan(saved - spent, loop, families)
        if not dead.issuperset(phi.users):
            return plan
        if test is None or condition is None:
            return plan._replace(gain=plan.gain + 1)
        if test.strict:
            travel = Travel(loop, test, forms, self._flow, self._ranges)
            for family in families:
                if travel.may_test(family[0][1]):
                    others = [each for each in families if each is not family]
                    return _Plan(plan.gain + 1, loop, [family, *others], test)
        return plan

    def _weight(self, inst: Inst, loop: Loop) -> float:
        return 1 if self._flow.dominators.dominates(inst.block, loop.latches[0]) else _ON_SOME_TRIPS

    def _cost(self, inst: Inst, loop: Loop) -> float:
        size = 0 if _is_indexed_access(inst) else size_of(inst) + _PRODUCT_SURCHARGE * (inst.op is ops.MUL)
        return size * self._weight(inst, loop)

    def _cost_of_offsets(self, family: _Family, loop: Loop) -> float:
        sums = [inst for inst, form in family if form.offset != family[0][1].offset and inst.type is I32]
        return sum(self._weight(inst, loop) for inst in sums if not _is_address(inst))


def _is_step(form: Linear) -> bool:
    return form.is_plain and form.offset == form.counter.step


def _is_address(inst: Inst) -> bool:
    return all(user.op in (ops.PTRADD, ops.INTTOPTR) for user in inst.users)


def _is_indexed_access(inst: Inst) -> bool:
    """Whether it is a sum that only word accesses use, which can add two registers for nothing."""
    return (
        inst.op is ops.PTRADD
        and inst.type is PTR
        and all(user.op in (ops.LOAD, ops.STORE) and user.access_size == 4 for user in inst.users)
    )


def _is_done_by_accesses(inst: Inst, forms: dict[Value, Linear]) -> bool:
    """Whether it adds a base that costs nothing, so that several arrays had better share the index."""
    if inst.op is not ops.PTRADD:
        return False
    base, index = inst.args
    if with_constant(inst, ops.PTRADD):
        return isinstance(base, Inst) and base in forms and _is_done_by_accesses(base, forms)
    if base in forms or any(user in forms and not with_constant(user, ops.PTRADD) for user in inst.users):
        return False
    return isinstance(base, Constant) or (_is_indexed_access(inst) and not is_single_use(index))


def _carry(plan: _Plan, flow: Flow) -> list[tuple[Inst, Value]]:
    """Make the phis, and return the values that they replace, each with its replacement."""
    loop, (latch,) = plan.loop, plan.loop.latches
    preheader = flow.dominators.parent[loop.header]
    ahead, at_end = Builder.before(preheader.terminator), Builder.before(latch.terminator)
    replacements = []
    for family in plan.families:
        first, form = family[0]
        start = evaluate_sum(ahead, form.at(form.counter.start))
        phi = Builder(loop.header, position=first.position).phi(first.type, [(preheader, start)])
        following = plus(at_end, phi, evaluate_sum(ahead, multiplied(form.scale, {(): form.counter.step})))
        phi.add_incoming(latch, following)
        for inst, each in family:
            replacements.append((inst, plus(Builder.before(inst), phi, i32(each.offset - form.offset))))
        if plan.test and family is plan.families[0]:
            _move_test(loop, plan.test, form, following, ahead)
    return replacements


def _move_test(loop: Loop, test: ExitTest, form: Linear, following: Value, ahead: Builder) -> None:
    strict = test.strict
    assert strict and form.factor
    shift = form.factor * (strict.slack + test.counter.step - test.offset)
    bound = evaluate_sum(ahead, added(form.at(test.bound), {(): shift}))
    set_exit_test(loop, strict.op if form.factor > 0 else ops.SWAPPED[strict.op], following, bound)
