"""Carries `base + k*n` in place of a number `n` that steps up and down, as a stack's height does.

It takes a whole web of phis and constant steps. The web's only other uses must be comparisons with constants,
which are rewritten too, so that the old web dies. As it cannot wrap, a push need not test for an empty stack.
"""

from toolchain.analysis.addresses import extent_of, split_offset
from toolchain.analysis.counters import is_invariant, split_step
from toolchain.analysis.flow import Flow
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import as_multiple, made_by, with_constant
from toolchain.analysis.ranges import Ranges
from toolchain.edit.cloning import Duplicator
from toolchain.edit.rewiring import keep_only_edge, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function, Variable
from toolchain.ir.types import I32, PTR
from toolchain.ir.values import Const, Value, i32
from toolchain.support.records import record

_LARGEST_WEB = 64
_SMALL = 1 << 16  # no sum or product of a few such numbers and an address can wrap
_ORDERS = {ops.SGT: ops.SGT, ops.NE: ops.SGT, ops.EQ: ops.SLE}  # at a floor; an order is one branch
_SIGNED_TESTS = (ops.EQ, ops.NE, ops.SLT, ops.SLE, ops.SGT, ops.SGE)


@record
class _Web:
    members: dict[Inst, None]  # phis, and additions of a constant to a member
    factor: int
    products: list[Inst]  # of a member and the factor
    tests: list[Inst]  # of a member against a small constant


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    seen: set[Inst] = set()
    plans = []
    floor_tests = []
    ranges = None
    for loop in reversed(flow.loops.inner_first):
        for phi in loop.header.phis:
            if phi.type is I32 and phi not in seen and (web := _web_of(phi, seen)):
                ranges = ranges or Ranges(flow)
                if _cannot_wrap(web, ranges):
                    base = _common_base(web, loop, flow)
                    plans.append((web, base if not web.tests or _is_object(base) else None))
                    floor_tests += [test for test in web.tests if _tests_floor(test, web, ranges)]
    for test in floor_tests:
        test.op = _ORDERS[test.op]
    pushes = [(test.block, pred) for test in floor_tests for pred in _pushes_before(test, flow)]
    replaced: set[Value | None] = set()
    for web, base in plans:
        if base not in replaced and replaced.isdisjoint(user for each in web.products for user in each.users):
            replaced.update(_carry(web, base))
    duplicator = Duplicator(function)
    for block, pred in pushes:
        copy = duplicator.copy_for((block,), [pred])[block]
        keep_only_edge(copy, copy.succs[0])
    return duplicator.finish() or bool(plans)


def _tests_floor(test: Inst, web: _Web, ranges: Ranges) -> bool:
    """Whether it asks if the number is at a bound that it never goes below."""
    floor = test.args[1]
    assert isinstance(floor, Const)

    def is_above(value: Value, block: Block) -> bool:
        if ranges.decide(ops.NE, value, floor, ranges.facts.at(block)):
            return True
        phi = made_by(value, ops.PHI)
        edges = (
            [(phi.incoming(pred), ranges.facts.on_edge(pred, phi.block)) for pred in phi.blocks]
            if phi
            else []
        )
        return bool(edges) and all(ranges.decide(ops.NE, arg, floor, known) for arg, known in edges)

    def keeps_floor(member: Inst) -> bool:
        if member.op is ops.PHI:
            starts = [arg for arg in member.args if arg not in web.members]
            return all(isinstance(start, Const) and start.signed >= floor.signed for start in starts)
        before, step = split_step(member)
        return before in web.members and (step > 0 or (step == -1 and is_above(before, member.block)))

    return test.op in _ORDERS and all(map(keeps_floor, web.members))


def _pushes_before(test: Inst, flow: Flow) -> list[Block]:
    """The ways that step up into a join which does nothing but branch on this test of the floor."""
    height, block, branch = test.args[0], test.block, test.block.terminator
    is_alone = block.first_non_phi is test and test.next is branch and branch.args == [test]
    if not (is_alone and test.op is ops.SGT and branch.op is ops.BRANCH) or flow.is_cycle_entry(block):
        return []
    inputs = (
        zip(height.blocks, height.args, strict=True)
        if isinstance(height, Inst) and height in block.phis
        else ()
    )
    return [pred for pred, arg in inputs if split_step(arg)[1] > 0 and len(pred.succs) == 1]


def _web_of(first: Inst, seen: set[Inst]) -> _Web | None:
    members = {first: None}
    pending = [first]
    others: list[tuple[Inst, Inst]] = []
    while pending and len(members) <= _LARGEST_WEB:
        member = pending.pop()
        neighbours = [arg for arg in member.args if isinstance(arg, Inst) and _is_link(arg)]
        for user in member.users:
            if user.op is ops.PHI or with_constant(user, ops.ADD):
                neighbours.append(user)
            else:
                others.append((member, user))
        pending += (each for each in dict.fromkeys(neighbours) if each not in members)
        members.update(dict.fromkeys(neighbours))
    is_fresh = seen.isdisjoint(members)
    seen.update(members)
    multiples = [(user, multiple[1]) for _, user in others if (multiple := as_multiple(user))]
    if pending or not multiples or not is_fresh:
        return None
    products = [user for user, factor in multiples if factor == multiples[0][1]]
    tests = [user for _, user in others if user.op in _SIGNED_TESTS and _is_small(user.args[1])]
    has_other_uses = len(products) + len(tests) < len(others)
    return None if has_other_uses else _Web(members, multiples[0][1], products, tests)


def _is_link(inst: Inst) -> bool:
    """Whether an input of a member belongs to the web, rather than being a value that it starts from."""
    return made_by(split_step(inst)[0], ops.PHI) is not None


def _is_small(value: Value) -> bool:
    return isinstance(value, Const) and abs(value.signed) < _SMALL


def _cannot_wrap(web: _Web, ranges: Ranges) -> bool:
    """Whether the tests give the same answers on multiplied values."""
    if not web.tests:
        return True
    if not 0 < web.factor < 1 << 10:
        return False
    tested = (ranges.of(test.args[0], ranges.facts.at(test.block)) for test in web.tests)
    return all(low > -_SMALL and high < _SMALL for low, high in tested) or _is_held_by_indexing(web)


def _is_held_by_indexing(web: _Web) -> bool:
    """Whether it starts small, and only takes small steps in blocks that index an array with it."""
    indexing = {
        (split_step(product.args[0])[0], access.block)
        for product in web.products
        for address in product.users
        if address.op is ops.PTRADD and _is_object(address.args[0])
        for access in _accesses_through(address)
    }
    for member in web.members:
        if not all(arg in web.members or _is_small(arg) for arg in member.args):
            return False
        is_carried = member.op is ops.ADD and any(user.op is ops.PHI for user in member.users)
        if is_carried and (member.args[0], member.block) not in indexing:
            return False
    return True


def _accesses_through(address: Inst) -> list[Inst]:
    pointers = [
        address,
        *(user for user in address.users if user.op is ops.PTRADD and _is_small(user.args[1])),
    ]
    return [
        user
        for each in pointers
        for user in each.users
        if user.op in ops.LOADS | ops.STORES and user.args[0] is each
    ]


def _is_object(pointer: Value | None) -> bool:
    if pointer is None or pointer.type is not PTR:
        return False
    base, offset = split_offset(pointer)
    return 0 <= offset < extent_of(base) < _SMALL


def _common_base(web: _Web, loop: Loop, flow: Flow) -> Value | None:
    """What every product is added to, if that is one value and it is there wherever the web is."""
    bases = set()
    for product in web.products:
        for user in product.users:
            is_sum = user.op is ops.ADD or user.op is ops.PTRADD
            bases.add(user.args[user.args[0] is product] if is_sum else None)
    base = bases.pop() if len(bases) == 1 else None
    if base is None or isinstance(base, Variable) or not is_invariant(base, loop):
        return None  # an access can add a symbol's address for nothing
    if isinstance(base, Inst):
        phis = [member for member in web.members if member.op is ops.PHI]
        if not all(flow.dominators.dominates(base.block, pred) for phi in phis for pred in phi.blocks):
            return None
    return base


def _carry(web: _Web, base: Value | None) -> list[Inst]:
    """Make the new web, and return the instructions that it replaces."""
    type_ = base.type if base else I32
    plus = ops.ADD if type_ is I32 else ops.PTRADD

    def scaled(value: Value, before: Inst) -> Value:
        build = Builder.before(before)
        product = build.binary(ops.MUL, value, i32(web.factor))
        return build.binary(plus, base, product) if base else product

    twins: dict[Value, Inst] = {}
    for member in web.members:
        twins[member] = member.block.insert(
            Inst(ops.PHI if member.op is ops.PHI else plus, type_, position=member.position), member
        )
    for member in web.members:
        if stepped := with_constant(member, ops.ADD):
            twins[member].set_args((twins[stepped[0]], i32(stepped[1].bits * web.factor)))
        for pred, arg in zip(member.blocks, member.args if member.blocks else (), strict=True):
            twins[member].add_incoming(pred, twins.get(arg) or scaled(arg, pred.terminator))
    for test in web.tests:
        test.set_args((twins[test.args[0]], scaled(test.args[1], test)))
    replaced = []
    for product in web.products:
        for old in list(product.users) if base else [product]:
            old.replace_uses(twins[product.args[0]])
            replaced.append(old)
    return replaced
