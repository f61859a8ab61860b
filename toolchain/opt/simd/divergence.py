"""Which values differ between lanes, and the order in which blocks run when lanes go different ways.

After Moll and Hack, "Partial Control-Flow Linearization". Blocks run in one fixed order. A branch on a value
that all lanes share stays a branch. Any other runs the first of its targets next, and *defers* the rest.
"""

from toolchain.analysis.flow import Flow
from toolchain.analysis.loops import Loop
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.values import Const, Value
from toolchain.opt.simd.legality import Obstacle, Shape, check_sharing
from toolchain.support.integers import signed

_SAME_BITS = (ops.BITCAST, ops.PTRTOINT, ops.INTTOPTR)


class Divergence:
    def __init__(self, flow: Flow, shape: Shape, copies: dict[Inst, list[Loop]]) -> None:
        self.flow = flow
        self.shape = shape
        self.copies = copies
        self.order = self._ordered(shape.loop)
        self.place = {block: index for index, block in enumerate(self.order)}
        self.varying: set[Value] = {*shape.loop.header.phis, *shape.private}
        self.deferred: dict[Block, set[Block]] = {block: set() for block in self.order}  # as each starts
        self._check_edges()
        while self._spread() | self._defer():
            pass
        self.awaited = {block for blocks in self.deferred.values() for block in blocks}
        self.strides = self._strides()  # of the values that grow by a constant from lane to lane
        check_sharing(shape, self.varying, self.strides)

    def _ordered(self, loop: Loop) -> list[Block]:
        """Each inner loop and all that a block dominates are runs, and a latch is the last of its loop."""
        dominators, innermost = self.flow.dominators, self.flow.loops.innermost
        below: dict[Block, list[Block]] = {}
        for block in list(loop.blocks)[1:]:
            inner = innermost[block]
            if inner is loop or (inner.parent is loop and inner.header is block):
                below.setdefault(self._outside(dominators.parent[block], loop), []).append(block)
        order: list[Block] = []
        pending = [loop.header]
        while pending:
            block = pending.pop()
            order += [block] if innermost[block] is loop else self._ordered(innermost[block])
            pending += reversed(below.get(block, []))
        return order

    def _outside(self, block: Block, loop: Loop) -> Block:
        """The block, or the header of the loop directly inside `loop` that it is in."""
        inner = self.flow.loops.innermost[block]
        while inner is not loop and inner.parent and inner.parent is not loop:
            inner = inner.parent
        return block if inner is loop else inner.header

    def is_latch(self, block: Block) -> bool:
        return block in self.flow.loops.innermost[block].latches

    def targets(self, block: Block) -> list[Block]:
        """Those in the loop."""
        return [each for each in dict.fromkeys(block.succs) if each in self.place]

    def diverges(self, block: Block) -> bool:
        end = block.terminator
        return len(self.targets(block)) > 1 and (end.op is ops.SWITCH or end.args[0] in self.varying)

    def first_of(self, blocks: set[Block]) -> Block:
        return min(blocks, key=self.place.__getitem__)

    def _check_edges(self) -> None:
        for block in self.order:
            if not self.is_latch(block) and any(
                self.place[each] <= self.place[block] for each in self.targets(block)
            ):
                raise Obstacle("a 'goto' in it jumps into a loop")

    def _defer(self) -> bool:
        before = sum(map(len, self.deferred.values()))
        for block in self.order:
            waiting, targets = self.deferred[block], self.targets(block)
            if self.is_latch(block):
                self.deferred[targets[0]] |= waiting
                ways = []
            elif self.diverges(block):
                ways = [waiting | set(targets)]
            else:
                ways = [waiting | {each} for each in targets]
            for way in filter(None, [*ways, waiting]):  # the last is taken where no lane is left
                first = self.first_of(way)
                self.deferred[first] |= way - {first}
        return sum(map(len, self.deferred.values())) > before

    def _spread(self) -> bool:
        before = len(self.varying)
        awaited = {block for blocks in self.deferred.values() for block in blocks}
        for block in self.order:
            for inst in block.insts:
                is_blend = inst.op is ops.PHI and block in awaited and len(inst.args) > 1
                is_captured = inst.op is ops.PHI and self._leaves_divergent_loop(inst)
                is_kept = any(map(self._is_divergent, self.copies.get(inst, ())))
                if is_blend or is_captured or is_kept or not self.varying.isdisjoint(inst.args):
                    self.varying.add(inst)
        return len(self.varying) > before

    def _is_divergent(self, loop: Loop) -> bool:
        """Whether lanes may leave it on different trips."""
        return any(target in self.deferred[loop.header] for _, target in loop.exits)

    def _leaves_divergent_loop(self, phi: Inst) -> bool:
        loops = (self.flow.loops.innermost.get(pred) for pred in phi.blocks)
        return any(
            loop and phi.block not in loop and phi.block in self.deferred.get(loop.header, ())
            for loop in loops
        )

    def _strides(self) -> dict[Value, int]:
        strides: dict[Value, int] = {phi: each.step for phi, each in self.shape.counters.items()}
        strides |= {slot: private_size(slot) for slot in self.shape.private}
        for inst in (inst for block in self.order for inst in block.insts if inst.type.bits == 32):
            is_regular = all(arg in strides or arg not in self.varying for arg in inst.args)
            if not (inst in self.varying and is_regular):
                continue
            if stride := _stride_of(inst, [strides.get(arg, 0) for arg in inst.args]):
                strides[inst] = signed(stride)
        return strides

    def twin_of(self, block: Block) -> Block | None:
        """A dominator for which the same lanes are active, since every way from there comes here."""
        innermost, above = self.flow.loops.innermost, block
        if block is innermost[block].header:
            return None
        while innermost[above := self.flow.dominators.parent[above]] is not innermost[block]:
            pass
        start, end, reached = self.place[above], self.place[block], {above}
        for each in self.order[start:end]:
            if each in reached:
                if not all(start < self.place[target] <= end for target in self.targets(each)):
                    return None
                reached.update(self.targets(each))
        return above


def private_size(slot: Inst) -> int:
    size, align, _ = slot.allocation
    return -(-max(size, 1) // align) * align


def _stride_of(inst: Inst, strides: list[int]) -> int | None:
    factor = inst.args[-1]
    match inst.op:
        case ops.ADD | ops.PTRADD:
            return sum(strides)
        case ops.SUB:
            return strides[0] - strides[1]
        case ops.MUL if isinstance(factor, Const):
            return strides[0] * factor.signed
        case ops.SHL if isinstance(factor, Const) and factor.bits < 32:
            return strides[0] << factor.bits
    is_word = (
        inst.op in _SAME_BITS and factor.type.bits == 32 and "f32" not in (inst.type.name, factor.type.name)
    )
    return strides[0] if is_word else None
