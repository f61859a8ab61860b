"""What the branches that lead to a place say about values there."""

from typing import NamedTuple

from toolchain.analysis.flow import Flow
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.ops import Op
from toolchain.ir.values import FALSE, Value, const

LESS, EQUAL, GREATER, UNORDERED = 1, 2, 4, 8
AT_MOST, AT_LEAST = LESS | EQUAL, GREATER | EQUAL
_REMEMBERED = 10

# The order that each comparison uses (signed, unsigned, float, or any), and the outcomes that make it true.
RELATIONS: dict[Op, tuple[str, int]] = {
    ops.EQ: ("", EQUAL), ops.NE: ("", LESS | GREATER),
    ops.SLT: ("s", LESS), ops.SLE: ("s", AT_MOST), ops.SGT: ("s", GREATER), ops.SGE: ("s", AT_LEAST),
    ops.ULT: ("u", LESS), ops.ULE: ("u", AT_MOST), ops.UGT: ("u", GREATER), ops.UGE: ("u", AT_LEAST),
    ops.FLT: ("f", LESS), ops.FLE: ("f", AT_MOST), ops.FGT: ("f", GREATER), ops.FGE: ("f", AT_LEAST),
    ops.FEQ: ("f", EQUAL), ops.FNE: ("f", LESS | GREATER | UNORDERED), ops.FUNO: ("f", UNORDERED),
}  # fmt: skip


class Fact(NamedTuple):
    """Comparing `left` with `right` in this order has one of these outcomes."""

    left: Value
    right: Value
    order: str
    outcomes: int

    def about(self, value: Value) -> "Fact | None":
        """The same fact with this value on the left."""
        if self.left is value:
            return self
        return Fact(value, self.left, self.order, mirrored(self.outcomes)) if self.right is value else None


Known = tuple[Fact, ...]


def mirrored(outcomes: int) -> int:
    """The same outcomes, seen from the other operand."""
    return outcomes & (EQUAL | UNORDERED) | (outcomes & LESS) << 2 | (outcomes & GREATER) >> 2


def all_outcomes(order: str) -> int:
    return LESS | EQUAL | GREATER | (UNORDERED if order == "f" else 0)


def facts_from(condition: Value, truth: bool, depth: int = 2) -> Known:
    if isinstance(condition, Inst):
        if condition.op in RELATIONS:
            order, outcomes = RELATIONS[condition.op]
            left, right = condition.args
            return (Fact(left, right, order, outcomes if truth else all_outcomes(order) ^ outcomes),)
        if depth and condition.op is (ops.AND if truth else ops.OR):
            return facts_from(condition.args[0], truth, depth - 1) + facts_from(
                condition.args[1], truth, depth - 1
            )
    return (Fact(condition, FALSE, "", LESS | GREATER if truth else EQUAL),)


class Facts:
    """The latest few facts that hold on every path to each block."""

    def __init__(self, flow: Flow) -> None:
        self._at: dict[Block, Known] = {}
        for block, parent in flow.dominators.parent.items():
            self._at[block] = self.on_edge(parent, block) if len(block.preds) == 1 else self.at(parent)

    def at(self, block: Block) -> Known:
        return self._at.get(block, ())

    def on_edge(self, source: Block, target: Block) -> Known:
        known, terminator = self.at(source), source.terminator
        if not terminator.args or target.preds[source] > 1:
            return known
        value = terminator.args[0]
        if terminator.op is ops.BRANCH:
            return (facts_from(value, target is terminator.blocks[0]) + known)[:_REMEMBERED]
        if target is terminator.blocks[0] or len(terminator.blocks) > 4 * _REMEMBERED:
            return known
        case = const(value.type, terminator.cases[terminator.blocks.index(target) - 1])
        return (Fact(value, case, "", EQUAL), *known[: _REMEMBERED - 1])


def possible_outcomes(left: Value, right: Value, order: str, known: Known) -> int:
    """Of comparing two values, by the facts that name both."""
    outcomes = all_outcomes(order)
    for fact in known:
        if (fact[1] is right or fact[0] is right) and (turned := fact.about(left)) and turned.right is right:
            # Ranges are signed, so a test for equality can use the direction of signed facts alone.
            if turned.order in (order or "s", ""):
                outcomes &= turned.outcomes
            elif not turned.outcomes & EQUAL:
                outcomes &= ~EQUAL
    return outcomes
