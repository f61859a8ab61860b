"""Unfolds the body of an instruction from a machine file into a tree, to be written in its place.

A call of its handler would cost more than the stock instructions that it stands for. In the tree, the body
reads the instruction's sources where they are, and each value that it makes has a temporary register of its
own. A body with a loop, a carry or an access to its store has no tree.
"""

from functools import lru_cache

from attrs import Factory, define

from toolchain.sim.core.formulas import namespace, wrapped
from toolchain.sim.core.meanings import Action, Branch, Formula
from toolchain.sim.core.op import FILE_SIZE, TEMPORARIES, Op, decode_op
from toolchain.sim.core.subroutine import body_ops
from toolchain.sim.translate.blocks import is_jump_without_slot
from toolchain.target.extension import CustomInstruction
from toolchain.target.features import Features
from toolchain.target.machine import machine_for
from toolchain.target.registers import STACK_POINTER, ZERO

_MOST_STEPS = 4 * TEMPORARIES
_MOST_NESTING = 16
_NO_ADDRESS = -1


@define(eq=False)
class Tree:
    """Its `ops`, and then either one of the `arms` of its `branch`, or the `results`."""

    ops: list[Op] = Factory(list)
    branch: Op | None = None
    arms: list["Tree"] = Factory(list)  # if taken, and if not
    results: list[Op] = Factory(list)  # write the instruction's own, and none reads another's

    def walk(self) -> list[Op]:
        """Depth first."""
        branches = [self.branch] if self.branch else []
        return [*self.ops, *branches, *(op for arm in self.arms for op in arm.walk()), *self.results]


class _Unsuitable(Exception):
    pass


@lru_cache(maxsize=1024)
def tree_of(instruction: CustomInstruction, op: Op) -> Tree | None:
    """It takes r0 for the constant 0."""
    names = dict(zip(instruction.body.arguments, op.reads, strict=True))
    try:
        return _Unfolder(instruction, op.results).unfold(0, {ZERO: ZERO} | names, {}, 0)
    except _Unsuitable:
        return None


class _Unfolder:
    def __init__(self, instruction: CustomInstruction, dests: list[int]) -> None:
        self._ops = body_ops(instruction)
        self._results = dict(zip(dests, instruction.body.results, strict=True))
        self._stock = machine_for(Features())
        self._temporaries = iter(range(FILE_SIZE, FILE_SIZE + TEMPORARIES))
        self._steps = 0

    def unfold(self, pc: int, names: dict[int, int], links: dict[int, int], nesting: int) -> Tree:
        """`names` has the register that holds each of the body's, and `links` the return addresses."""
        tree = Tree()
        while (op := self._fetch(pc)).meaning is not Action.END_THREAD:
            if not isinstance(op.meaning, Branch):
                self._step(op, tree, names, links)
                pc += 1
                continue
            target = self._target(op, op.meaning, links)
            is_jump = not op.meaning.condition or _is_never_zero(op, names)
            branch = None if is_jump else self._renamed(op, names)
            if op.row.flow == "call":
                names.pop(op.a, None)
                links[op.a] = pc + 1
            if op.has_delay_slot:
                self._step(self._fetch(pc + 1), tree, names, links)
            if branch:
                _require(nesting < _MOST_NESTING)
                ways = (target, pc + 1 + op.has_delay_slot)
                tree.branch = branch
                tree.arms = [self.unfold(way, dict(names), dict(links), nesting + 1) for way in ways]
                return tree
            pc = target
        _require(not op.a)
        self._finish(tree, names)
        return tree

    def _fetch(self, pc: int) -> Op:
        self._steps += 1
        _require(self._steps <= _MOST_STEPS and pc < len(self._ops))
        return self._ops[pc]

    def _target(self, op: Op, branch: Branch, links: dict[int, int]) -> int:
        if op.label is not None:
            return op.label
        _require(op.row.flow == "return" and op.a in links)
        return int(eval(wrapped(branch.target, {"a": str(links[op.a]), "b": str(op.b)}), namespace()))

    def _step(self, op: Op, tree: Tree, names: dict[int, int], links: dict[int, int]) -> None:
        if op.meaning is Action.HINT:
            return
        _require(isinstance(op.meaning, Formula) or op.meaning is Action.DIVIDE)
        _require(not (op.row.reads_carry or op.row.writes_carry) and op.dest != STACK_POINTER)
        if op.is_move and op.b in links:
            names.pop(op.a, None)
            links[op.a] = links[op.b]
            return
        if op.is_move and op.b in names:
            names[op.a] = names[op.b]
        else:
            tree.ops.append(self._renamed(op, names))
            names[op.a] = tree.ops[-1].dest
        links.pop(op.a, None)

    def _finish(self, tree: Tree, names: dict[int, int]) -> None:
        for dest, register in self._results.items():
            _require(register in names)
            source = names[register]
            if source != dest and source in self._results:
                tree.ops.append(self._move(self._temporary(), source))
                source = tree.ops[-1].dest
            tree.results.append(self._move(dest, source))
        # The last step can write a lone result itself, since nothing is read after it.
        (first, *others), last = tree.results, tree.ops[-1] if tree.ops else None
        if last and last.dest == first.b and not others and not _keeps_nan_bits(last):
            tree.ops.pop()
            encoded = (last.row.opcode, first.dest, last.b, last.c)
            tree.results = [decode_op(self._stock, _NO_ADDRESS, encoded)]

    def _renamed(self, op: Op, names: dict[int, int]) -> Op:
        _require(names.keys() >= set(op.reads))
        operands = [*op.operands, 0, 0]
        for place in op.row.sources:
            operands[place] = names[operands[place]]
        for place in op.row.results:
            operands[place] = self._temporary()
        return decode_op(self._stock, _NO_ADDRESS, (op.row.opcode, operands[0], operands[1], operands[2]))

    def _move(self, dest: int, source: int) -> Op:
        return decode_op(self._stock, _NO_ADDRESS, (self._stock.roles.move.opcode, dest, source, 0))

    def _temporary(self) -> int:
        register = next(self._temporaries, 0)
        _require(register)
        return register


def _keeps_nan_bits(op: Op) -> bool:
    return isinstance(op.meaning, Formula) and bool(op.meaning.nan_bits)


def _is_never_zero(branch: Op, names: dict[int, int]) -> bool:
    """Our compiler's jump without a delay slot tests the stack pointer."""
    return is_jump_without_slot(branch) and STACK_POINTER not in names


def _require(condition: object) -> None:
    if not condition:
        raise _Unsuitable
