"""The dependences among a run of instructions that holds no barrier, and how urgent each instruction is."""

from toolchain.backend.machine import (
    CARRY,
    LATENCY,
    OBSERVABLE,
    READS_LOCAL,
    READS_MAIN,
    TRAPS,
    WRITES_LOCAL,
    Address,
    MInst,
    StackObject,
)

_LOAD_URGENCY = 3  # a load that misses takes longer than its latency
_MOST_COMPARED = 32  # which keeps the time linear
_SIZES = {"LWI": 4, "SWI": 4, "lhui": 2, "shi": 2, "lbui": 1, "sbi": 1}


class Node:
    __slots__ = ("followers", "height", "index", "inst", "is_done", "latency", "unmet")

    def __init__(self, inst: MInst, index: int) -> None:
        self.inst = inst
        self.index = index
        self.latency = LATENCY.get(inst.op, 1)
        self.followers: list[Node] = []
        self.unmet = 0  # the instructions that must still go before it
        self.height = 0  # the cycles from its issue to the end of the longest chain that it starts
        self.is_done = False


def build_graph(insts: list[MInst], closer: MInst, wanted_later: set[int]) -> list[Node]:
    """`closer` follows the run. `wanted_later` has the registers that later blocks read."""
    nodes = [Node(inst, index) for index, inst in enumerate(insts)]
    makers: dict[int, Node] = {}
    orders = {READS_LOCAL: _LocalOrder(), READS_MAIN: _Order(), CARRY: _Order()}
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
        node.height = height + (_LOAD_URGENCY if node.inst.effect == READS_MAIN else node.latency)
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


def _may_overlap(a: MInst, b: MInst) -> bool:
    if a.op not in _SIZES or b.op not in _SIZES:
        return True
    (a_base, a_start), (b_base, b_start) = (
        each.imm if isinstance(each.imm, Address) else (None, each.imm) for each in (a, b)
    )
    if a_base is b_base and a.uses[-1] == b.uses[-1]:
        return bool(-_SIZES[b.op] < b_start - a_start < _SIZES[a.op])
    return not (_is_within_a_slot(a) and _is_within_a_slot(b))


def _is_within_a_slot(access: MInst) -> bool:
    at = access.imm
    if not (isinstance(at, Address) and isinstance(at.base, StackObject)):
        return False
    return 0 <= at.offset <= at.base.size - _SIZES[access.op]


def _memory_order(node: Node, orders: dict[int, _Order]) -> list[Node]:
    effect = node.inst.effect
    if effect == READS_LOCAL:
        return orders[effect].read(node)
    if effect == WRITES_LOCAL:
        return orders[READS_LOCAL].write(node)
    if effect in OBSERVABLE:
        main = orders[READS_MAIN].write(node)
        return (
            main
            if effect == READS_MAIN or node.inst.op == "STORE"
            else main + orders[READS_LOCAL].write(node)
        )
    return orders[CARRY].write(node)
