"""Writes a tree from inlining.py as Python statements, in the place of its instruction."""

from collections.abc import Callable

from attrs import Factory, define

from toolchain.sim.core.formulas import exact
from toolchain.sim.core.meanings import Formula
from toolchain.sim.core.op import Op
from toolchain.sim.translate.blocks import meaning_of
from toolchain.sim.translate.python.demand import Demand, demand_within
from toolchain.sim.translate.python.inlining import Tree
from toolchain.sim.translate.python.source import FILE_MASK, Knowledge, Source
from toolchain.target.registers import mask_of

Write = Callable[[Op, Demand], None]  # a stock instruction


def write_tree(source: Source, write: Write, op: Op, tree: Tree, after: Demand) -> None:
    within, results = demand_within(tree.walk()), mask_of(op.results)
    # A value that is only moved to a result is best made in the kind that the result is wanted in.
    moves = [each for each in tree.walk() if each.is_move and each.dest in op.results]
    floats = within.floats | mask_of(each.b for each in moves if after.kind(each.dest) == "float")
    demand = Demand(within.ints & ~results, floats & ~results | after.as_floats & results)
    _TreeWriter(source, write, demand).tree(tree)
    source.drop_temporaries()


@define
class _TreeWriter:
    _source: Source
    _write: Write
    _demand: Demand
    # The temporaries that may hold a NaN whose bits were not kept, since those are seldom wanted.
    _inexact: set[int] = Factory(set)

    def tree(self, tree: Tree) -> None:
        source = self._source
        for op in tree.ops:
            self._require_bits([op])
            if isinstance(op.meaning, Formula) and op.meaning.nan_bits:
                source.write(op.dest, "float", exact(op.meaning.text, source.operands(op, "float")))
                self._inexact.add(op.dest)
            else:
                self._write(op, self._demand)
        self._require_bits([tree.branch] if tree.branch else tree.results)
        for op in tree.results:
            self._write(op, self._demand)
        if tree.branch:
            self._branch(tree.branch, *tree.arms)

    def _branch(self, branch: Op, if_taken: Tree, if_not: Tree) -> None:
        """Both arms leave each variable with the same kind."""
        source = self._source
        condition = exact(meaning_of(branch).condition, source.operands(branch, "int"))
        before = source.knowledge
        source.open(f"if {condition}:")
        self.tree(if_taken)
        source.close()
        taken, source.knowledge = source.knowledge, before
        source.open("else:")
        self.tree(if_not)
        source.convert((source.knowledge.floats ^ taken.floats) & FILE_MASK & ~source.without_variables)
        source.close()
        source.knowledge = Knowledge(taken.floats, taken.clean & source.knowledge.clean)

    def _require_bits(self, readers: list[Op]) -> None:
        """Leaves the instruction to the interpreter if one of them would miss a NaN's bits."""
        for op in readers:
            if not (isinstance(op.meaning, Formula) and op.meaning.sources == "float"):
                for register in sorted(self._inexact.intersection(op.reads)):
                    self._source.add(f"if r{register} != r{register}: raise LookupError")
