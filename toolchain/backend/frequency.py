"""How often each block should run, after Wu and Larus, "Static Branch Frequency and Profile Analysis"."""

from collections.abc import Iterable

from toolchain.analysis.loops import Loops
from toolchain.analysis.patterns import made_by
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.dominance import Dominators
from toolchain.ir.module import Function
from toolchain.ir.values import Const

_STAYS_IN_LOOP = 0.9
_STAYS_IN_SHARED_LOOP = 0.99  # one that takes its work from a counter which all threads share
_ENTERS_LOOP = 0.75
_EQUAL = 0.35
_NEGATIVE = 0.3
_RECORD_STANDS = 0.7
_HINTED = 0.95
_DOOMED = 0.001
_MOST_TRIPS = 100
_DEEPEST_NEST = 12  # deeper nests are guessed at, which keeps the time linear
_MOST_USERS = 32  # of a record, which keeps the time linear
_ORDERINGS = (ops.FLT, ops.FLE, ops.FGT, ops.FGE, ops.SLT, ops.SLE, ops.SGT, ops.SGE)
_RANGE = (1e-6, 1e12)


class Frequencies:
    def __init__(self, dominators: Dominators, loops: Loops) -> None:
        self._number = dominators.number
        self._loops = loops
        self.chances = {block: self._chances(block) for block in dominators.order}
        self._trips: dict[Block, float] = {}
        for loop in loops.inner_first:
            returning = 0.5
            if loop.height <= _DEEPEST_NEST:
                runs = self._propagate(loop.header, loop.blocks)
                latches = sorted(loop.latches, key=self._number.__getitem__)  # so the sum rounds one way
                returning = sum(runs[latch] * self.chances[latch][loop.header] for latch in latches)
            self._trips[loop.header] = 1 / max(1 - returning, 1 / _MOST_TRIPS)
        self.of = self._propagate(dominators.order[0], dominators.order)

    def _propagate(self, head: Block, blocks: Iterable[Block]) -> dict[Block, float]:
        """Runs of each block for one of `head`, in which inner loops take their trips."""
        runs: dict[Block, float] = {}
        for block in blocks:
            total = 1.0 if block is head else 0.0
            for pred in block.preds:
                if pred in runs:
                    total += runs[pred] * self.chances[pred][block]
            runs[block] = min(max(total * self._trips.get(block, 1), _RANGE[0]), _RANGE[1])
        return runs

    def _chances(self, block: Block) -> dict[Block, float]:
        end = block.terminator
        if end.op is ops.BRANCH and end.blocks[0] is not end.blocks[1]:
            chance = self._chance_of_true(end)
            return {end.blocks[0]: chance, end.blocks[1]: 1 - chance}
        targets = dict.fromkeys(end.blocks)
        return {target: 1 / len(targets) for target in targets}

    def _chance_of_true(self, branch: Inst) -> float:
        if branch.likely is not None:
            return _HINTED if branch.likely else 1 - _HINTED
        # The first test that tells the two targets apart decides.
        here = branch.block
        stays = _STAYS_IN_SHARED_LOOP if _tests_an_atomic(branch) else _STAYS_IN_LOOP
        for test, chance in (
            (_is_doomed, _DOOMED),
            (lambda target: self._leaves_loop(here, target), 1 - stays),
            (lambda target: self._enters_loop(here, target), _ENTERS_LOOP),
        ):
            if_true, if_false = map(test, branch.blocks)
            if if_true != if_false:
                return chance if if_true else 1 - chance
        if keeping := self._target_keeping_a_record(branch):
            return _RECORD_STANDS if keeping is branch.blocks[0] else 1 - _RECORD_STANDS
        match branch.args[0]:
            case Inst(op=ops.EQ | ops.FEQ | ops.FUNO | ops.AND):
                return _EQUAL
            case Inst(op=ops.SLT, args=[_, Const(bits=0)]):
                return _NEGATIVE
            case Inst(op=ops.NE | ops.FNE | ops.OR):
                return 1 - _EQUAL
        return 0.5

    def _target_keeping_a_record(self, branch: Inst) -> Block | None:
        """In `if (t < nearest) nearest = t`, the way on which the older value stays."""
        test = branch.args[0]
        if not (isinstance(test, Inst) and test.op in _ORDERINGS):
            return None
        operands = [arg for arg in test.args if isinstance(arg, Inst)]
        if len(operands) != 2:
            return None
        record, rival = sorted(operands, key=lambda each: (self._number[each.block], each.op is not ops.PHI))
        if record.op is not ops.PHI or len(record.users) > _MOST_USERS:
            return None
        for merged in (user for user in record.users if user.op is ops.PHI and rival in user.args):
            for target in branch.blocks:
                source = branch.block if target is merged.block else target
                if source in merged.blocks and merged.incoming(source) is record:
                    return target
        return None

    def _leaves_loop(self, block: Block, target: Block) -> bool:
        loop, other = self._loops.innermost.get(block), self._loops.innermost.get(target)
        if other and other.header is target and other is not loop:
            other = other.parent
        return other is not loop

    def _enters_loop(self, block: Block, target: Block) -> bool:
        if len(target.succs) == 1 and len(target.preds) == 1:
            block, target = target, target.succs[0]
        loop = self._loops.innermost.get(target)
        return loop is not None and loop.header is target and self._number[target] > self._number[block]


def _tests_an_atomic(branch: Inst) -> bool:
    test = branch.args[0]
    operands = test.args if isinstance(test, Inst) else []
    return any((source := made_by(each, ops.INTRINSIC)) and source.has_side_effects for each in operands)


def _is_doomed(block: Block) -> bool:
    last = block.terminator.prev
    if (
        last
        and last.op is ops.CALL
        and isinstance(last.args[0], Function)
        and "cold" in last.args[0].attributes
    ):
        return True
    return block.terminator.op is ops.UNREACHABLE
