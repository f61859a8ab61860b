"""The dependences among a run of instructions that holds no barrier, and how urgent each instruction is."""

from toolchain.backend.machine import CARRY, LATENCY, LOADS, ORDERED, READS, WRITES, MInst

_LOAD_URGENCY = 3  # a load that misses takes longer than its latency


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


def build_graph(insts: list[MInst], closer: MInst, wanted_after: dict[int, int]) -> list[Node]:
    """`closer` follows the run. `wanted_after` gives the height of each register's uses in later blocks."""
    nodes = [Node(inst, index) for index, inst in enumerate(insts)]
    makers: dict[int, Node] = {}
    orders = {space: _Order() for space in (READS, LOADS, CARRY)}
    for node in nodes:
        inst = node.inst
        before = [makers[use] for use in inst.uses if use in makers]
        if inst.effect >= READS:
            before += _memory_order(node, orders)
        for earlier in before:
            earlier.followers.append(node)
        node.unmet = len(before)
        for dest in inst.defs:
            makers[dest] = node

    for node in reversed(nodes):
        height = -1
        for dest in node.inst.defs:
            height = max(wanted_after.get(dest, -1), 1 if dest in closer.uses else -1)
        for follower in node.followers:
            if follower.height > height:
                height = follower.height
        node.height = height + (_LOAD_URGENCY if node.inst.effect == LOADS else node.latency)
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


def _memory_order(node: Node, orders: dict[int, _Order]) -> list[Node]:
    effect = node.inst.effect
    if effect in (READS, LOADS):
        return orders[effect].read(node)
    if effect == WRITES:
        return orders[READS].write(node)
    if effect == ORDERED:
        main = orders[LOADS].write(node)
        return main if node.inst.op == "STORE" else main + orders[READS].write(node)
    return orders[CARRY].write(node)
