"""Keeps the marks of -g true through the edits that passes share. `ir/marks.py` says what they are.

A mark holds its values weakly. One that is replaced, split or erased leaves an `heir`, and is looked up only
when the mark is next needed. A value that a mark still names dominated it once, so wherever it has been
computed on every path, its latest result is the one that is meant. Only copying code can upset that.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from toolchain.analysis.addresses import root_of
from toolchain.analysis.evaluation import evaluate
from toolchain.analysis.flow import Flow
from toolchain.edit.ssa import SsaVariable
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst, Local
from toolchain.ir.marking import mark_before, marks_in
from toolchain.ir.marks import (
    ANY_MEMORY,
    JOIN,
    REPEATABLE,
    Formula,
    Mark,
    Term,
    formula,
    is_within,
)
from toolchain.ir.module import Function, symbols_in
from toolchain.ir.types import VOID, VectorType
from toolchain.ir.values import Constant, Undef, Value, undef
from toolchain.support.source import MOST_INLINED_CALLS, InlinedCall, Position

_HEAVIEST_FORMULA = 12
_DEEPEST_SEARCH = 60


class Rewriter:
    """Brings marks up to date, and puts what `substitute` gives in place of each value that is left."""

    def __init__(self, substitute: Callable[[Value], Value] = lambda value: value) -> None:
        self._substitute = substitute
        self._done: dict[Term, Term] = {}

    def mark(self, mark: Mark) -> Mark:
        done = self._done
        terms = [(key, done.get(term) or self.term(term)) for key, term in mark.values.items()]
        values = {key: term for key, term in terms if type(term) is not Undef}
        stale = (self.term(each) for each in mark.stale)
        objects = (each if isinstance(each, Value) else ANY_MEMORY for each in stale)
        return Mark(mark.kind, mark.position, values, tuple(dict.fromkeys(objects)))

    def update(self, block: Block) -> None:
        for marks in (block.marks or {}).values():
            marks[:] = map(self.mark, _worth_keeping(marks))

    def term(self, term: Term, depth: int = 0) -> Term:
        if term not in self._done:
            self._done[term] = unknown = undef(term.type)  # which also ends a circle of heirs
            self._done[term] = unknown if depth == _DEEPEST_SEARCH else self._rewritten(term, depth + 1)
        return self._done[term]

    def _rewritten(self, term: Term, depth: int) -> Term:
        if isinstance(term, Formula):
            args = tuple([self.term(arg, depth) for arg in term.args])
            return term if args == term.args else formula(term.op, term.type, args)
        if not isinstance(term, Local) or term.heir is None:
            return self._substitute(term)
        if isinstance(term.heir, Value):
            return self.term(term.heir, depth)
        if isinstance(term.heir, tuple):
            return formula(JOIN, term.type, tuple([self.term(part, depth) for part in term.heir]))
        assert isinstance(term, Inst)
        return self._salvaged(term, term.heir, depth)

    def _salvaged(self, erased: Inst, operands: list[Value], depth: int) -> Term:
        unknown = undef(erased.type)
        if erased.op.shape == "special" and erased.op not in (ops.PTRADD, ops.LOAD):
            return unknown
        args = tuple([self.term(arg, depth) for arg in operands])
        constants = [arg for arg in args if isinstance(arg, Constant) and type(arg) is not Undef]
        if len(constants) == len(args) and (folded := evaluate(erased, constants)):
            return self._substitute(folded)
        is_lanewise = isinstance(erased.type, VectorType) and erased.op is not ops.BITCAST
        if is_lanewise or erased.op.name not in REPEATABLE:
            return unknown
        made = formula(erased.op.name, erased.type, args)
        return unknown if isinstance(made, Formula) and made.weight > _HEAVIEST_FORMULA else made


def _worth_keeping(marks: list[Mark]) -> list[Mark]:
    """Of those before one instruction, only the last has code, and the lines that it is a part of."""
    *earlier, last = marks
    kept = [each for each in earlier if each.kind != "within" and is_within(last.position, each.position)]
    return [*kept, last]


def settle(function: Function) -> None:
    """Leave in the marks only what IR text can say, so that a function behaves alike once read back."""
    own = {*function.args, *function.instructions()}
    symbols = function.module.symbols

    def if_still_there(value: Value) -> Value:
        if isinstance(value, Local):
            is_there = value in own and value.type is not VOID
        else:
            is_there = all(symbols.get(each.name) is each for each in symbols_in([value]))
        return value if is_there else undef(value.type)

    rewriter = Rewriter(if_still_there)
    for block in function.blocks:
        rewriter.update(block)
    for value in own:
        value.heir = None


def copy_marks(blocks: Iterable[tuple[Block, Inst]], values: Mapping[Value, Value]) -> list[Mark]:
    """Each block comes with the instruction before which it has been copied. Returns the new marks."""
    rewriter = Rewriter(lambda value: values.get(value, value))
    made: list[Mark] = []
    for source, end in blocks:
        waiting: list[Mark] = []
        for inst in source.insts:
            waiting += (source.marks or {}).get(inst, ())
            copy = end if inst is source.last else values.get(inst)
            if waiting and isinstance(copy, Inst) and copy.block is end.block:
                copies = [rewriter.mark(each) for each in _worth_keeping(waiting)]
                end.block.add_marks(copy, copies)
                made += copies
                waiting = []
    return made


def redirect_marks(
    flow: Flow,
    region_of: Mapping[Block, Collection[Block]],
    copies: Sequence[tuple[Mapping[Block, Block], Mapping[Value, Value]]],
    variables: dict[Inst, SsaVariable],
) -> None:
    """Outside a region that was copied, a mark takes the copy of each value that reaches it, or their phi.

    `copies` has the blocks and the values of each copy, and `variables` those that have their phis already.
    """
    reachable = flow.dominators.number

    def reaching(block: Block, value: Value) -> Value:
        if not isinstance(value, Inst) or block in region_of.get(home := value.block, [block]):
            return value
        if value not in variables:
            unknown = undef(value.type)
            twins = {blocks[home]: values.get(value, unknown) for blocks, values in copies if home in blocks}
            live = {each: twin for each, twin in {home: value, **twins}.items() if each in reachable}
            variables[value] = SsaVariable(flow, value.type, live)
        return variables[value].known_at_entry(block)

    for block in reachable:
        if block.marks:
            Rewriter(partial(reaching, block)).update(block)


class Nesting:
    """Gives the marks of a function that is inlined its place in the caller, and the caller's variables."""

    def __init__(self, call: Inst, callee: Function) -> None:
        self._call = call
        self._callee = callee
        self._outer = mark_before(call)

    def finish(self, values: Mapping[Value, Value], blocks: Sequence[Block]) -> None:
        """The body has been copied to these blocks, or if there are none to before the call."""
        callee, outer, site = self._callee, self._outer, self._call.position or Position("")
        marks = [mark for block in blocks for mark in marks_in(block)]
        calls = (InlinedCall(callee.name, site._replace(inlined=())), *site.inlined)
        for mark in marks if blocks else copy_marks([(callee.entry, self._call)], values):
            inlined = mark.position.inlined + calls
            if "artificial" in callee.attributes or len(inlined) > MOST_INLINED_CALLS:  # it has no frame
                mark.kind, mark.position, own = "within", site, {}
            else:
                mark.position = mark.position._replace(inlined=inlined)
                own = {(depth + len(calls), number): term for (depth, number), term in mark.values.items()}
            mark.values = {**outer.values, **own} if outer else own
            mark.stale += outer.stale if outer else ()


def note_stale(insts: Iterable[Inst], address: Value) -> None:
    """A store to this address has been dropped or put off, so its object is behind at these."""
    lagging = root_of(address) or ANY_MEMORY
    for inst in insts:
        for mark in (inst.block.marks or {}).get(inst, ()):
            if lagging not in mark.stale:
                mark.stale += (lagging,)


def note_late_store(store: Inst, until: Inst) -> None:
    """It is about to be dropped for a later one in its block, or for none before the block's end."""
    passed = [store]
    while passed[-1] is not until and (following := passed[-1].next):
        passed.append(following)
    note_stale(passed[1:], store.args[0])
