"""Writes a region as one Python function, since Python has no `goto`.

The variable `pc` holds the label to run next, and the labels are tested in the order of their addresses, in
nested groups. So a forward jump only sets `pc`, and a backward one starts the tests again. Under each label
is a tree of `if` statements with the blocks that have no other way in.
"""

import math
from typing import NamedTuple

from attrs import frozen

from toolchain.sim.core.formulas import exact, wrapped
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.scoreboard import Path
from toolchain.sim.translate.blocks import Block, continuation, is_computed, is_jump_without_slot, meaning_of
from toolchain.sim.translate.python.demand import Demand, Demands
from toolchain.sim.translate.python.source import Source
from toolchain.sim.translate.python.statements import Context, Statements
from toolchain.target.registers import registers_in

OUTSIDE = 1 << 32  # added to an address outside the region, which puts it after every label
_GROUP_SIZE = 4

_PROLOGUE = """\
def region(thread, pc, budget, tick, values):
 R = thread.words; F = thread.floats; local_bytes = thread.local; local_halves = thread.local_halves
 local_words = thread.local_words; local_floats = thread.local_floats
 enter = thread.calls.enter; leave = thread.calls.leave
 note_address = thread.clock.addresses.append; note_selected = thread.clock.selected.append
 [{variables}] = values
 failure = None
 try:
  while True:"""
_FIRST_LINE = _PROLOGUE.count("\n") + 2
_EPILOGUE = """\
   break
 except unusual_cases as error:
  failure = error
 return pc, budget, failure, [{results}]"""


class Trail(NamedTuple):
    """How far a thread has come since its label."""

    executed: int = 0
    untimed: tuple[Op, ...] = ()

    def plus(self, ops: list[Op]) -> "Trail":
        return Trail(self.executed + len(ops), (*self.untimed, *ops))


class Site(NamedTuple):
    """Where the interpreter takes over if a line raises an exception."""

    culprit: Op
    resume: int  # for an instruction in a delay slot, the branch: running that again does no harm
    trail: Trail
    beyond_trail: int  # how many instructions have run since, just before `resume`


@frozen
class Translation:
    text: str
    tables: dict[str, object]
    handled: list[Op]  # the instructions whose handlers it calls
    variables: list[int]  # the registers that the function takes
    results: list[int]  # and those that it gives back
    floats_at: dict[int, int]  # for each label, the registers that it takes as floats
    sites: dict[int, Site]  # by first line


class Writer:
    def __init__(self, blocks: dict[int, Block], context: Context) -> None:
        self._blocks = blocks
        self._context = context
        self._demands = Demands(blocks)
        self._source = Source(context.pinned, context.zero_is_constant)
        self._statements = Statements(self._source, context)
        self._sites: dict[int, Site] = {}
        self._label = 0  # of the tree being written
        self._in_own_loop = False

    def translate(self) -> Translation:
        source = self._source
        labels = [pc for pc, block in self._blocks.items() if block.has_label]
        source.indentation = "   "
        self._group(labels)
        variables = registers_in((source.used | source.written) & ~source.without_variables)
        results = registers_in(source.written & ~source.without_variables)
        prologue = _PROLOGUE.format(variables=_names(variables))
        epilogue = _EPILOGUE.format(results=_names(results))
        text = "\n".join([prologue, *source.lines, epilogue])
        floats_at = {pc: self._demands.at_start[pc].as_floats for pc in labels}
        tables, handled = self._statements.tables, self._statements.handled
        return Translation(text, tables, handled, variables, results, floats_at, self._sites)

    def _group(self, labels: list[int]) -> None:
        if len(labels) <= _GROUP_SIZE:
            for label in labels:
                self._labelled_tree(label)
            return
        size = max(_GROUP_SIZE, math.ceil(len(labels) / _GROUP_SIZE))
        for start in range(0, len(labels), size):
            group = labels[start : start + size]
            self._source.open(f"if pc <= {group[-1]}:")
            self._group(group)
            self._source.close()

    def _labelled_tree(self, label: int) -> None:
        source = self._source
        self._label = label
        self._in_own_loop = self._jumps_to(self._blocks[label], label)
        source.start(self._demands.at_start[label])
        source.open(f"if pc == {label}:")
        reach = self._blocks[label].reach
        if self._in_own_loop:
            source.open(f"while budget >= {reach}:")
        else:
            source.add(f"if budget < {reach}: break")
        self._tree(self._blocks[label], Trail())
        if self._in_own_loop:
            source.close()
            source.add("else: break")
            source.add(f"if pc <= {label}: continue")
        source.close()

    def _jumps_to(self, block: Block, label: int) -> bool:
        inner = [self._blocks[pc] for pc in block.successors if self._is_inner(pc)]
        return label in block.successors or any(self._jumps_to(each, label) for each in inner)

    def _is_inner(self, pc: int) -> bool:
        return pc in self._blocks and not self._blocks[pc].has_label

    def _tree(self, block: Block, trail: Trail) -> None:
        demands = self._demands.after_each(block)
        first = 0  # of the instructions that are not yet in `trail`
        for index, op in enumerate(block.body):
            if self._needs_clock(op):
                trail = self._tick(trail.plus(block.body[first:index]))
                first = index
            self._mark(Site(op, op.pc, trail, index - first))
            self._statements.write(op, demands[index])
        trail = trail.plus(block.body[first:])
        if block.branch:
            self._branch(block, block.branch, trail, demands[-1])
        else:
            self._go(block.successors[0], trail)

    def _branch(self, block: Block, branch: Op, trail: Trail, demand: Demand) -> None:
        source, slot = self._source, block.slot
        if slot and self._needs_clock(slot):
            trail = self._tick(trail)
            slot.branch_waits = branch.waits
        self._mark(Site(branch, branch.pc, trail, 0))
        condition = self._decide(branch, slot)
        if slot:
            self._mark(Site(slot, branch.pc, trail, 0))
            self._statements.write(slot, demand)
        trail = trail.plus([branch, slot] if slot else [branch])
        if not condition:
            self._take(branch, trail)
            return
        knowledge = source.knowledge
        source.open(f"if {condition}:")
        self._take(branch, trail)
        source.close()
        source.knowledge = knowledge
        source.open("else:")
        self._go(continuation(branch), trail)
        source.close()

    def _decide(self, branch: Op, slot: Op | None) -> str:
        """Write what a branch does before its delay slot, and return its condition."""
        source, meaning = self._source, meaning_of(branch)
        names = source.operands(branch, "int") | {"slot": str(branch.pc + 1)}
        condition = meaning.condition and exact(meaning.condition, names)
        if is_jump_without_slot(branch):
            source.add(f"if not {condition}: raise LookupError")
            return ""
        if is_computed(branch):
            source.add(f"target = {wrapped(meaning.target, names)}")
            unknown = f"target not in {_set(branch.targets)}"
            goes_astray = f"({condition}) and {unknown}" if condition else unknown
            source.add(f"if {goes_astray}: raise LookupError")
        if branch.row.flow == "call":
            source.write(branch.a, "int", str(branch.pc + 1))
        if condition and slot and _may_disturb(slot, branch):
            source.add(f"taken = {condition}")
            return "taken"
        return condition

    def _take(self, branch: Op, trail: Trail) -> None:
        source = self._source
        target = "target" if branch.label is None else branch.label
        if branch.row.flow in ("call", "return"):
            trail = self._tick(trail)
            source.add(f"enter({branch.pc}, {target})" if branch.row.flow == "call" else f"leave({target})")
        elif branch.is_tail_call and self._context.is_timed:
            trail = self._tick(trail)
            source.add(f"thread.calls.jump({branch.pc}, {target})")
        if branch.label is None:
            self._go_computed(branch.targets, trail)
        else:
            self._go(branch.label, trail)

    def _go(self, pc: int, trail: Trail) -> None:
        source = self._source
        if self._is_inner(pc):
            self._tree(self._blocks[pc], trail)
            return
        self._settle(trail)
        if pc in self._blocks:
            source.convert(source.mismatch(self._demands.at_start[pc]))
        if pc == self._label:
            source.add("continue")
            return
        source.add(f"pc = {pc if pc in self._blocks else pc + OUTSIDE}")
        if self._in_own_loop or (pc < self._label and pc in self._blocks):
            source.add("break" if self._in_own_loop else "continue")

    def _go_computed(self, targets: list[int], trail: Trail) -> None:
        source = self._source
        self._settle(trail)
        by_mismatch: dict[int, list[int]] = {}
        for pc in targets:
            if pc in self._blocks:
                by_mismatch.setdefault(source.mismatch(self._demands.at_start[pc]), []).append(pc)
        source.add("pc = target")
        if outside := [pc for pc in targets if pc not in self._blocks]:
            source.add(f"if pc in {_set(outside)}: pc += {OUTSIDE}")
        knowledge = source.knowledge
        for mismatch, group in by_mismatch.items():
            if mismatch:
                source.open(f"if pc in {_set(group)}:")
                source.convert(mismatch)
                source.close()
                source.knowledge = knowledge
        source.add("break" if self._in_own_loop else f"if pc <= {self._label}: continue")

    def _settle(self, trail: Trail) -> None:
        self._tick(trail)
        self._source.add(f"budget -= {trail.executed}")

    def _tick(self, trail: Trail) -> Trail:
        if self._context.is_timed and trail.untimed:
            name = f"path_{len(self._source.lines)}"
            self._statements.tables[name] = Path(trail.untimed)
            self._source.add(f"tick({name})")
        return Trail(trail.executed)

    def _needs_clock(self, op: Op) -> bool:
        """A handler may look at the time, which must then be up to date."""
        return self._context.is_timed and self._statements.calls_handler(op)

    def _mark(self, site: Site) -> None:
        self._sites[_FIRST_LINE + len(self._source.lines)] = site


def _may_disturb(slot: Op, branch: Op) -> bool:
    """A slot may write a register that its branch reads, or change the kind of its variable."""
    touched = (*slot.writes, *slot.reads)
    return slot.meaning is Action.WRITE_INDIRECT or any(each in branch.reads for each in touched)


def _names(registers: list[int]) -> str:
    return ", ".join(f"r{register}" for register in registers)


def _set(addresses: list[int]) -> str:
    return "{" + ", ".join(map(str, addresses)) + "}" if addresses else "()"
