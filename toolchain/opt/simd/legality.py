"""Whether a loop's trips can run side by side, and what passes from one trip to the next."""

from typing import NamedTuple

from attrs import frozen

from toolchain.analysis.addresses import is_dereferenceable, sources_of, split_offset
from toolchain.analysis.counters import Counter, counter_of
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import call_effect, callee_of, is_speculatable, made_by
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.ops import Op
from toolchain.ir.simd import starts_life
from toolchain.ir.types import PTR, FloatType, TupleType, VectorType
from toolchain.ir.values import Constant, Value
from toolchain.opt.simd.reductions import ORDERINGS, Reduction, dependants, reduction_of
from toolchain.target.registers import LANES

MOST_INSTRUCTIONS = 4000
_MOST_BLOCKS = 400
_DEEPEST_STEP = 4  # operations that work out a counter's step
_MOST_PRIVATE_BYTES = 1024  # for one trip
_UPWARD, _DOWNWARD = (
    (ops.SLT, ops.SLE, ops.ULT, ops.ULE, ops.NE),
    (ops.SGT, ops.SGE, ops.UGT, ops.UGE, ops.NE),
)
_LINEAR = (ops.ADD, ops.SUB, ops.MUL, ops.PTRADD)
LONGEST_STEP = 1 << 28  # so that four of them cannot wrap


class Obstacle(Exception):
    """Says why the loop stays scalar."""


class Test(NamedTuple):
    """The loop goes on while `op(counter, bound)`."""

    counter: Inst
    op: Op
    bound: Value
    is_upward: bool


@frozen
class Shape:
    loop: Loop
    test: Test
    counters: dict[Inst, Counter]
    # The phis that are stepped by an amount known only at run time, each with its `add`, `sub` or `ptradd`.
    stepped: dict[Inst, Inst]
    # The header's other phis, each with what joins its lanes, or None if the last trip decides.
    carried: dict[Inst, Reduction | None]
    private: list[Inst]  # the stack slots of which each trip needs its own


def analyse(function: Function, loop: Loop, branch: Inst, may_reorder: bool) -> Shape:
    insts = [inst for block in loop.blocks for inst in block.insts]
    if len(insts) > MOST_INSTRUCTIONS or len(loop.blocks) > _MOST_BLOCKS:
        raise Obstacle(f"it is past the limit of {MOST_INSTRUCTIONS} instructions or {_MOST_BLOCKS} blocks")
    for inst in insts:
        _check(inst)
    if [source for source, _ in loop.exits] != [loop.header] or branch.block is not loop.header:
        raise Obstacle("it has another way out than its test")
    counters = {phi: counter for phi in loop.header.phis if (counter := counter_of(phi, loop))}
    others = [phi for phi in loop.header.phis if phi not in counters]
    stepped = {phi: step for phi in others if (step := _fixed_step(function, phi, loop))}
    test = _test(loop, branch, counters, stepped)
    carried = {phi: _carried(phi, loop, may_reorder) for phi in others if phi not in stepped}
    return Shape(loop, test, counters, stepped, carried, _private_slots(insts, loop))


def _check(inst: Inst) -> None:
    if any(isinstance(each.type, VectorType) for each in (inst, *inst.args)):
        raise Obstacle("it has vectors already")
    if inst.op is ops.CALL:
        callee = callee_of(inst)
        if call_effect(inst) == "opaque" or isinstance(inst.type, TupleType):
            name = f"'{callee.name}'" if callee else "a function through a pointer"
            raise Obstacle(f"it calls {name}, which cannot be inlined and may have side effects")
    elif inst.op is ops.INTRINSIC:
        if not inst.intrinsic.is_movable:
            raise Obstacle(f"it uses '{inst.intrinsic.name}', whose order would change")
    elif inst.op in ops.MEMORY_ACCESSES and inst.is_volatile:
        raise Obstacle("it has a volatile access, whose order would change")
    elif inst.op.effect == "opaque" or isinstance(inst.type, TupleType):
        raise Obstacle("it has inline assembly or an array of variable length")


def amount_of(step: Inst, phi: Inst) -> Value:
    return step.args[step.args[0] is phi]


def _fixed_step(function: Function, phi: Inst, loop: Loop) -> Inst | None:
    step = phi.incoming(loop.latches[0])
    if not isinstance(step, Inst) or step.type.bits != 32 or step.op not in (ops.ADD, ops.SUB, ops.PTRADD):
        return None
    is_step = step.args[0] is phi or (step.op is ops.ADD and step.args[1] is phi)
    return step if is_step and _is_fixed(function, amount_of(step, phi), loop) else None


def _is_fixed(function: Function, value: Value, loop: Loop, depth: int = _DEEPEST_STEP) -> bool:
    """Whether it can be worked out before the loop. By the pragma, no trip changes what it loads."""
    if not isinstance(value, Inst) or value.block not in loop:
        return True
    if value.op is ops.LOAD:
        address = value.args[0]
        return isinstance(address, Constant) and is_dereferenceable(address, value.type.size, function)
    may_move = depth > 0 and is_speculatable(value)
    return may_move and all(_is_fixed(function, arg, loop, depth - 1) for arg in value.args)


def _test(loop: Loop, branch: Inst, counters: dict[Inst, Counter], stepped: dict[Inst, Inst]) -> Test:
    condition = branch.args[0]
    if isinstance(condition, Inst) and condition.op.shape == "int-compare":
        op = condition.op if branch.blocks[0] in loop else ops.NEGATED[condition.op]
        left, right = condition.args
        for tested, relation, bound in ((left, op, right), (right, ops.SWAPPED[op], left)):
            if not isinstance(tested, Inst) or tested.type.bits != 32:
                continue
            if tested in stepped and relation in ORDERINGS:
                return Test(tested, relation, bound, relation in _UPWARD)
            step = counters[tested].step if tested in counters else 0
            if 0 < abs(step) < LONGEST_STEP and relation in (_UPWARD if step > 0 else _DOWNWARD):
                return Test(tested, relation, bound, step > 0)
    raise Obstacle("it does not count a 32-bit variable towards a bound by a fixed step")


def _carried(phi: Inst, loop: Loop, may_reorder: bool) -> Reduction | None:
    chain = dependants(phi, loop)
    if chain == [phi]:
        return None
    reduction = reduction_of(chain, loop)
    if not reduction:
        raise Obstacle("a trip needs a value from the one before")
    if isinstance(phi.type, FloatType) and not may_reorder:
        raise Obstacle(
            "joining floats in another order could change the result; a 'reduction' clause allows that"
        )
    return reduction


def _private_slots(insts: list[Inst], loop: Loop) -> list[Inst]:
    slots = dict.fromkeys(slot for inst in insts for arg in inst.args if (slot := made_by(arg, ops.ALLOCA)))
    private = [slot for slot in slots if _is_private(slot, loop)]
    if sum(slot.allocation.size for slot in private) > _MOST_PRIVATE_BYTES:
        raise Obstacle(f"a trip's own arrays are past the limit of {_MOST_PRIVATE_BYTES} bytes")
    return private


def _is_private(slot: Inst, loop: Loop) -> bool:
    """A variable that is declared outside the loop has a use there: the start of its life, if no other."""
    inside = [user for user in slot.users if user.block in loop and user.block is not loop.header]
    if len(inside) == len(slot.users):
        return True
    # A slot that is also used outside may serve several variables.
    if not any(map(starts_life, inside)):
        return False
    addresses = [user for user in slot.users if user.op.is_pure and user not in inside]
    for address in addresses:
        if any(user.block in loop for user in address.users):
            raise Obstacle("a trip's own array lies where one outside the loop does")
        addresses += [user for user in address.users if user.op.is_pure and user not in addresses]
    return True


def check_sharing(shape: Shape, varying: set[Value], strides: dict[Value, int]) -> None:
    """The pragma promises that trips do not meet in memory. These are the ways in which they plainly may."""
    insts = [inst for block in shape.loop.blocks for inst in block.insts]
    pointers = [arg for inst in insts if inst.op is not ops.STORE for arg in _read_through(inst)]
    read = {root for pointer in pointers for root in sources_of(pointer) or ()}
    linear = _linear_values([*strides, *shape.stepped], varying)
    for address in (inst.args[0] for inst in insts if inst.op is ops.STORE or inst.op in ops.BLOCK_WRITES):
        if address not in varying:
            raise Obstacle("every trip stores to one place")
        roots = set(sources_of(address) or read).difference(shape.private)
        if address not in linear and address.type is PTR and not roots.isdisjoint(read):
            raise Obstacle(
                "it reads and writes an array that the trips share, at places that do not follow the counter"
            )
    _check_neighbours([inst for inst in insts if inst.op in (ops.LOAD, ops.STORE)], strides, shape)
    if shape.test.bound in varying or any(
        inst in varying and not inst.op.is_pure for inst in shape.loop.header.insts[:-1]
    ):
        raise Obstacle("its test does more than compare the counter with a fixed bound")


def _linear_values(known: list[Value], varying: set[Value]) -> set[Value]:
    """Those that grow evenly from trip to trip, if by an amount known only at run time, as `y * width`."""
    linear = set(known)
    for value in known:
        for user in value.users if isinstance(value, Inst) else ():
            is_alone = sum(arg in varying for arg in user.args) == 1
            keeps_pace = user.op in _LINEAR or (user.op is ops.SHL and user.args[0] is value)
            if is_alone and keeps_pace and user not in linear:
                linear.add(user)
                known.append(user)
    return linear


def _check_neighbours(accesses: list[Inst], strides: dict[Value, int], shape: Shape) -> None:
    """As in `a[i + 1] = a[i]`. A trip may read what a later one stores, if the read comes first."""
    earlier: dict[Value, list[tuple[int, Inst]]] = {}
    for access in accesses:
        base, offset = split_offset(access.args[0])
        if base not in strides or not set(sources_of(base) or ()).isdisjoint(shape.private):
            continue
        for other_offset, other in earlier.setdefault(base, []):
            trips, rest = divmod(offset - other_offset, strides[base])
            if ops.STORE in (access.op, other.op) and not rest and 0 < trips < LANES:
                raise Obstacle("a trip needs a value from the one before")
        earlier[base].append((offset, access))


def _read_through(inst: Inst) -> list[Value]:
    if inst.op in (ops.LOAD, ops.CALL):
        return inst.args
    return inst.args[1:2] if inst.op in ops.BLOCK_WRITES else []
