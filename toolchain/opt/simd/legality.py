"""Whether a loop's trips can run side by side, and what passes from one trip to the next."""

from typing import NamedTuple

from attrs import frozen

from toolchain.analysis.addresses import sources_of
from toolchain.analysis.counters import Counter, counter_of
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import call_effect, callee_of
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.ops import Op
from toolchain.ir.types import PTR, TupleType, VectorType
from toolchain.ir.values import Value

MOST_INSTRUCTIONS = 4000
_MOST_BLOCKS = 400
_MOST_PRIVATE_BYTES = 1024  # for one trip
_UPWARD, _DOWNWARD = (
    (ops.SLT, ops.SLE, ops.ULT, ops.ULE, ops.NE),
    (ops.SGT, ops.SGE, ops.UGT, ops.UGE, ops.NE),
)
_EXACT_REDUCTIONS = (ops.ADD, ops.MUL, ops.AND, ops.OR, ops.XOR)
_FLOAT_REDUCTIONS = (ops.FADD, ops.FMUL, ops.FMIN, ops.FMAX, ops.FMINNUM, ops.FMAXNUM)
_SUBTRACTIONS = {ops.SUB: ops.ADD, ops.FSUB: ops.FADD}


class Obstacle(Exception):
    """Says why the loop stays scalar."""


class Test(NamedTuple):
    """The loop goes on while `op(counter, bound)`."""

    counter: Counter
    op: Op
    bound: Value


@frozen
class Shape:
    loop: Loop
    test: Test
    counters: dict[Inst, Counter]
    # The header's other phis, each with the operation that joins its lanes, or None if the last trip decides.
    carried: dict[Inst, Op | None]
    private: list[Inst]  # the stack slots of which each trip needs its own


def analyse(loop: Loop, branch: Inst, may_reorder: bool) -> Shape:
    insts = [inst for block in loop.blocks for inst in block.insts]
    if len(insts) > MOST_INSTRUCTIONS or len(loop.blocks) > _MOST_BLOCKS:
        raise Obstacle(f"it is past the limit of {MOST_INSTRUCTIONS} instructions or {_MOST_BLOCKS} blocks")
    for inst in insts:
        _check(inst)
    if [source for source, _ in loop.exits] != [loop.header] or branch.block is not loop.header:
        raise Obstacle("it has another way out than its test")
    counters = {phi: counter for phi in loop.header.phis if (counter := counter_of(phi, loop))}
    test = _test(loop, branch, counters)
    carried = {phi: _carried(phi, loop, may_reorder) for phi in loop.header.phis if phi not in counters}
    return Shape(loop, test, counters, carried, _private_slots(insts, loop))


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


def _test(loop: Loop, branch: Inst, counters: dict[Inst, Counter]) -> Test:
    condition = branch.args[0]
    if isinstance(condition, Inst) and condition.op.shape == "int-compare":
        op = condition.op if branch.blocks[0] in loop else ops.NEGATED[condition.op]
        left, right = condition.args
        for tested, relation, bound in ((left, op, right), (right, ops.SWAPPED[op], left)):
            counter = counters.get(tested) if isinstance(tested, Inst) and tested.type.bits == 32 else None
            if (
                counter
                and relation in (_UPWARD if counter.step > 0 else _DOWNWARD)
                and abs(counter.step) < 1 << 28
            ):
                return Test(counter, relation, bound)
    raise Obstacle("it does not count a 32-bit variable towards a bound by a constant step")


def _carried(phi: Inst, loop: Loop, may_reorder: bool) -> Op | None:
    """A reduction's value goes only into more of one operation, and through choices, back to the phi."""
    chain, joining = [phi], set()
    for member in chain:
        for user in member.users:
            if user.block in loop and user not in chain:
                chain.append(user)
    if len(chain) == 1:
        return None
    for inst in chain[1:]:
        inside = [arg in chain for arg in inst.args]
        if inst.op is ops.PHI or inst.op is ops.SELECT:
            is_right = all(inside) if inst.op is ops.PHI else inside == [False, True, True]
        else:
            joining.add(_SUBTRACTIONS.get(inst.op, inst.op))
            is_right = inside == [True, False] or (inside == [False, True] and inst.op not in _SUBTRACTIONS)
        if not is_right or inst.block is loop.header:
            joining.add(ops.PHI)
    op = joining.pop() if len(joining) == 1 and phi.incoming(loop.latches[0]) in chain else None
    if op not in (*_EXACT_REDUCTIONS, *_FLOAT_REDUCTIONS):
        raise Obstacle("a trip needs a value from the one before")
    if op in _FLOAT_REDUCTIONS and not may_reorder:
        raise Obstacle(
            "joining floats in another order could change the result; a 'reduction' clause allows that"
        )
    return op


def _private_slots(insts: list[Inst], loop: Loop) -> list[Inst]:
    slots = dict.fromkeys(
        arg for inst in insts for arg in inst.args if isinstance(arg, Inst) and arg.op is ops.ALLOCA
    )
    private = [
        slot
        for slot in slots
        if all(user.block in loop and user.block is not loop.header for user in slot.users)
    ]
    if sum(slot.allocation.size for slot in private) > _MOST_PRIVATE_BYTES:
        raise Obstacle(f"a trip's own arrays are past the limit of {_MOST_PRIVATE_BYTES} bytes")
    return private


def check_sharing(shape: Shape, varying: set[Value], strides: dict[Value, int]) -> None:
    """The pragma promises that trips do not meet in memory. These are the ways in which they plainly may."""
    insts = [inst for block in shape.loop.blocks for inst in block.insts]
    pointers = [arg for inst in insts if inst.op is not ops.STORE for arg in _read_through(inst)]
    read = {root for pointer in pointers for root in sources_of(pointer) or ()}
    for address in (inst.args[0] for inst in insts if inst.op is ops.STORE or inst.op in ops.BLOCK_WRITES):
        if address not in varying:
            raise Obstacle("every trip stores to one place")
        roots = set(sources_of(address) or read).difference(shape.private)
        if address not in strides and address.type is PTR and not roots.isdisjoint(read):
            raise Obstacle(
                "it reads and writes an array that the trips share, at places that do not follow the counter"
            )
    if shape.test.bound in varying or any(
        inst in varying and not inst.op.is_pure for inst in shape.loop.header.insts[:-1]
    ):
        raise Obstacle("its test does more than compare the counter with a fixed bound")


def _read_through(inst: Inst) -> list[Value]:
    if inst.op in (ops.LOAD, ops.CALL):
        return inst.args
    return inst.args[1:2] if inst.op in ops.BLOCK_WRITES else []
