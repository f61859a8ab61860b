"""Finds the expressions of a machine file's straight-line functions in code that never calls them.

A match has the same operations on the same operands, so it keeps every bit. It is taken if the instruction
has its result no later, counting a cycle for each instruction that it spares.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from toolchain.analysis.costs import latency_of
from toolchain.backend.isel.context import bare
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I32
from toolchain.ir.values import Const, Value, i32
from toolchain.target.extension import MAX_EXPRESSION_NODES, CustomInstruction, Node
from toolchain.target.machine import Machine

_MOST_STEPS = 2000  # of one search, which tries both orders of each commutative operation
_MOST_MATCHES = 4  # that are weighed, for one instruction at one place

Match = dict[int, Value]  # what each node stands for


def expression_of(function: Function) -> tuple[Node, ...]:
    """Of legal IR that takes words and returns one. Empty unless it only computes, in a straight line."""
    *insts, end = function.entry.insts
    if len(function.blocks) > 1 or len(end.args) != 1 or not isinstance(root := bare(end.args[0]), Inst):
        return ()
    nodes: dict[Value, Node] = {
        arg: Node("argument", "i32", (number,)) for number, arg in enumerate(function.args)
    }
    for inst in (inst for inst in insts if bare(inst) is inst):
        operands = [bare(arg) for arg in inst.args]
        for each in operands:
            if isinstance(each, Const):
                nodes.setdefault(each, Node("constant", each.type.name, (each.bits,)))
        if not _only_computes(inst) or len(nodes) >= MAX_EXPRESSION_NODES or not nodes.keys() >= {*operands}:
            return ()
        order = list(nodes)
        nodes[inst] = Node(inst.op.name, inst.type.name, tuple(map(order.index, operands)))
    return tuple(nodes.values()) if list(nodes)[-1] is root else ()


def _only_computes(inst: Inst) -> bool:
    return inst.op is ops.SELECT or inst.op.shape != "special"


def run(function: Function) -> bool:
    machine, extension = function.machine, function.machine.features.extension
    candidates = [each for each in extension.instructions if each.expression] if extension else []
    candidates.sort(key=lambda each: -len(each.expression))
    changed = False
    # An instruction at a time, the largest first, so that a small one does not break up a large one's match.
    for instruction in candidates:
        for block in function.blocks:
            changed |= _cover(block, instruction, machine)
    return changed


def _cover(block: Block, instruction: CustomInstruction, machine: Machine) -> bool:
    ready: dict[Value, int] = {}  # the cycle of each result, if nothing but operands were waited for
    latency = machine.latencies[instruction.row]
    changed = False
    for inst in block.insts:
        if bare(inst) is not inst or inst.op is ops.PHI:
            continue
        start = max((ready.get(bare(arg), 0) for arg in inst.args), default=0)
        ready[inst] = start + latency_of(inst, machine)
        if inst.op.name != instruction.expression[-1].op:
            continue
        for match in islice(_Search(instruction.expression).matches(inst), _MOST_MATCHES):
            sources, spared = _sources(instruction, match), _spared(instruction.expression, match, inst)
            done = max((ready.get(source, 0) for source in sources), default=0) + latency
            if done < ready[inst] + len(spared) - 1:
                ready[_replace(inst, instruction, sources, spared)] = done
                changed = True
                break
    return changed


class _Search:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._steps = 0

    def matches(self, root: Inst) -> Iterator[Match]:
        pending: list[tuple[Match, list[tuple[int, Value]]]] = [({}, [(len(self._nodes) - 1, root)])]
        while pending and self._steps < _MOST_STEPS:
            self._steps += 1
            match, goals = pending.pop()
            if not goals:
                yield match
                continue
            (index, value), *others = goals
            if index in match:
                pending += [(match, others)] if _is_same(match[index], value) else []
                continue
            node = self._nodes[index]
            for operands in _ways(node, value):
                pending.append(
                    (match | {index: value}, [*zip(node.operands, operands, strict=False), *others])
                )


def _is_same(a: Value, b: Value) -> bool:
    return a is b or (isinstance(a, Const) and isinstance(b, Const) and a.bits == b.bits)


def _ways(node: Node, value: Value) -> list[list[Value]]:
    """The orders in which the value's operands may stand for the node's. None, if it cannot be the node."""
    if node.op == "argument":
        return [[]] if value.type.bits == 32 else []
    if node.op == "constant":
        is_as_wide = (node.type == "i1") == (value.type.bits == 1)
        return [[]] if isinstance(value, Const) and is_as_wide and (value.bits,) == node.operands else []
    if not (isinstance(value, Inst) and _only_computes(value) and value.type.name == node.type):
        return []
    operands = [bare(arg) for arg in value.args]
    exchanged = value.op if value.op.commutative else ops.SWAPPED.get(value.op)
    ways = [(exchanged, operands[::-1]), (value.op, operands)]
    return [order for op, order in ways if op and op.name == node.op and len(order) == len(node.operands)]


def _sources(instruction: CustomInstruction, match: Match) -> list[Value]:
    sources: list[Value] = [i32(0)] * len(instruction.body.arguments)
    for index, value in match.items():
        if (node := instruction.expression[index]).op == "argument":
            sources[node.operands[0]] = value
    return sources


def _spared(nodes: Sequence[Node], match: Match, root: Inst) -> list[Inst]:
    """The root, and the matched operations beside it that nothing else uses. Users come first."""
    leaves = {value for index, value in match.items() if nodes[index].op == "argument"}
    spared = {root: None}
    for _, value in sorted(match.items(), key=lambda pair: -pair[0]):
        if not isinstance(value, Inst) or value in leaves or value.block is not root.block:
            continue
        if all(user in spared for user in value.users):
            spared[value] = None
    return list(spared)


def _replace(root: Inst, instruction: CustomInstruction, sources: list[Value], spared: list[Inst]) -> Value:
    build = Builder.before(root)
    made = build.intrinsic(instruction.intrinsic, [build.cast(ops.BITCAST, each, I32) for each in sources])
    root.replace_uses(build.cast(ops.BITCAST, made, root.type))
    for inst in spared:
        inst.erase()
    return made
