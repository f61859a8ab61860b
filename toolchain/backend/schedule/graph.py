"""The dependences among a run of instructions that holds no barrier, and how urgent each instruction is."""

from attrs import Factory

from toolchain.backend.mir.code import Address, Immediate, MInst, StackObject
from toolchain.backend.mir.effects import (
    CARRY,
    OBSERVABLE,
    ORDERED,
    READS_LOCAL,
    READS_MAIN,
    TRAPS,
    WRITES_LOCAL,
    Effect,
)
from toolchain.support.records import record
from toolchain.target.machine import Machine

_LOAD_URGENCY = 2  # a load that misses takes longer than its latency
_MOST_COMPARED = 32  # which keeps the time linear


@record
class Node:
    inst: MInst
    index: int
    latency: int
    followers: list["Node"] = Factory(list)
    unmet: int = 0  # the instructions that must still go before it
    height: int = 0  # the cycles from its issue to the end of the longest chain that it starts
    feeds_a_divide: bool = False
    is_done: bool = False


Run = tuple[list[Node], MInst]  # and the barrier, or the end of the block, that closes it


def build_graph(machine: Machine, insts: list[MInst], closer: MInst, wanted_later: set[int]) -> list[Node]:
    """`closer` follows the run. `wanted_later` has the registers that later blocks read."""
    nodes = [Node(inst, index, machine.latencies[inst.op]) for index, inst in enumerate(insts)]
    makers: dict[int, Node] = {}
    orders: dict[Effect, _Order] = {READS_LOCAL: _LocalOrder(), READS_MAIN: _Order(), CARRY: _Order()}
    for node in nodes:
        inst = node.inst
        before = [makers[use] for use in inst.uses if use in makers]
        if inst.effect > TRAPS:
            before += _memory_order(node, orders)
        for earlier in before:
            earlier.followers.append(node)
        node.unmet = len(before)
        for dest in inst.defs:
            makers[dest] = node

    for node in reversed(nodes):
        height = -1
        for dest in node.inst.defs:
            height = 1 if dest in closer.uses else 0 if dest in wanted_later else -1
        for follower in node.followers:
            if follower.height > height:
                height = follower.height
            if follower.feeds_a_divide or follower.inst.op.is_divide:
                node.feeds_a_divide = True
        node.height = height + node.latency + (_LOAD_URGENCY if node.inst.effect == READS_MAIN else 0)
    return nodes


class _Order:
    """Reads may change places with each other, and nothing with a write."""

    def __init__(self) -> None:
        self._write: list[Node] = []
        self._reads: list[Node] = []

    def read(self, node: Node) -> list[Node]:
        self._reads.append(node)
        return self._write

    def write(self, node: Node) -> list[Node]:
        before = self._reads or self._write
        self._write, self._reads = [node], []
        return before


class _LocalOrder(_Order):
    """Plain loads and stores that cannot touch the same bytes may also change places."""

    def __init__(self) -> None:
        super().__init__()
        self._stores: list[Node] = []  # since the last write that everything follows

    def read(self, node: Node) -> list[Node]:
        return super().read(node) + [each for each in self._stores if _may_overlap(each.inst, node.inst)]

    def write(self, node: Node) -> list[Node]:
        earlier = self._reads + self._stores
        if node.inst.effect == WRITES_LOCAL and len(earlier) < _MOST_COMPARED:
            self._stores.append(node)
            return self._write + [each for each in earlier if _may_overlap(each.inst, node.inst)]
        self._reads, self._stores = earlier, []
        return self._write + super().write(node)


def must_follow(load: MInst, earlier: MInst) -> bool:
    """Whether a load depends on an instruction that is no barrier, other than through registers."""
    if load.effect == READS_MAIN:
        return earlier.effect in OBSERVABLE
    return earlier.effect == ORDERED or (earlier.effect == WRITES_LOCAL and _may_overlap(load, earlier))


def _may_overlap(a: MInst, b: MInst) -> bool:
    if "i" not in a.op.operands or "i" not in b.op.operands:
        return True
    (a_base, a_start), (b_base, b_start) = _base_and_offset(a.imm), _base_and_offset(b.imm)
    if a_base is b_base and a.uses[-1] == b.uses[-1]:
        return -b.op.access_bytes < b_start - a_start < a.op.access_bytes
    return not (_is_within_a_slot(a) and _is_within_a_slot(b))


def _base_and_offset(value: Immediate) -> tuple[object, int]:
    return value if isinstance(value, Address) else (None, value)


def _is_within_a_slot(access: MInst) -> bool:
    base, offset = _base_and_offset(access.imm)
    return isinstance(base, StackObject) and 0 <= offset <= base.size - access.op.access_bytes


def _memory_order(node: Node, orders: dict[Effect, _Order]) -> list[Node]:
    effect, row = node.inst.effect, node.inst.op
    if effect == READS_LOCAL:
        return orders[READS_LOCAL].read(node)
    if effect == WRITES_LOCAL:
        return orders[READS_LOCAL].write(node)
    if effect in OBSERVABLE:
        before = orders[READS_MAIN].write(node)
        is_only_main = "main" in (row.reads, row.writes)
        return before if is_only_main else before + orders[READS_LOCAL].write(node)
    return orders[CARRY].write(node)
