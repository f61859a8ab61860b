"""Writes the loop that runs four trips at once, before the original, which takes those that are left.

Each block has a *mask* of the lanes that are in it. An edge adds its lanes to its target's mask, and blends
their values into the target's phis.
"""

from functools import partial, reduce

from toolchain.analysis.addresses import is_dereferenceable
from toolchain.edit.lanes import gather
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.simd import starts_life
from toolchain.ir.types import I32, PointerType
from toolchain.ir.values import Value, const, i32, splat
from toolchain.opt.simd.costs import ANY_LANE, cost_of
from toolchain.opt.simd.divergence import Divergence
from toolchain.opt.simd.lane_values import ALL_LANES, MASK, LaneValues, Variable
from toolchain.opt.simd.legality import LONGEST_STEP, amount_of
from toolchain.target.registers import LANES

_NO_LANES = splat(MASK, 0)
_WORTH_SKIPPING = 3 * ANY_LANE  # instructions


def widen(function: Function, divergence: Divergence) -> None:
    _Widener(function, divergence).run()


class _Widener:
    def __init__(self, function: Function, divergence: Divergence) -> None:
        self._function = function
        self._divergence = divergence
        self._shape = divergence.shape
        self._loop = divergence.shape.loop
        self._build = Builder(function.add_block(), position=self._loop.header.terminator.position)
        self._values = LaneValues(function, divergence, self._build)
        order = divergence.order
        self._copies = {block: function.add_block() for block in order}
        self._masks = {block: Variable(function, MASK) for block in order}
        # What the edges that have been taken give each phi.
        self._arriving = {
            phi: Variable(function, self._values.variables[phi].type) for block in order for phi in block.phis
        }
        self._arrived = {block: Variable(function, MASK) for block in order}
        self._inhabited = {self._loop.header}  # the blocks that have some lane, once past any guard
        self._leftovers = function.add_block()
        self._steps: dict[Inst, Value] = {}  # of each counter

    def run(self) -> None:
        (preheader,), header = self._loop.entries, self._loop.header
        start = self._build.block
        self._start(preheader)
        for block in self._divergence.order:
            self._write_block(block)
        self._finish(preheader)
        preheader.terminator.replace_target(header, start)
        header.rename_incoming(preheader, self._leftovers)

    def _start(self, preheader: Block) -> None:
        build, values = self._build, self._values
        for phi in self._loop.header.phis:
            first = phi.incoming(preheader)
            reduction = self._shape.carried.get(phi)
            if counter := self._shape.counters.get(phi):
                self._steps[phi] = const(I32 if isinstance(phi.type, PointerType) else phi.type, counter.step)
            elif step := self._shape.stepped.get(phi):
                amount = self._before_loop(amount_of(step, phi))
                if step.op is ops.SUB:
                    amount = build.binary(ops.SUB, i32(0), amount)
                self._steps[phi] = amount
                offsets = gather(build, [build.binary(ops.MUL, amount, i32(lane)) for lane in range(LANES)])
                first = build.binary(ops.ADD, values.vector(first), offsets)
            elif reduction and (identity := reduction.identity(phi.type)):
                first = gather(build, [first, *[identity] * (LANES - 1)])
            elif values.is_wide(phi):
                first = values.vector(first)
            self._arriving[phi].write(build, first)
        build.jump(self._copies[self._loop.header])

    def _before_loop(self, value: Value) -> Value:
        """A value that is the same on every trip, worked out here."""
        if not isinstance(value, Inst) or value.block not in self._loop:
            return value
        return self._build.emit(
            value.op, value.type, [self._before_loop(arg) for arg in value.args], value.attr
        )

    def _finish(self, preheader: Block) -> None:
        """Hands the original loop what the trips so far have left."""
        build, header = self._build, self._loop.header
        build.block = self._leftovers
        for phi in header.phis:
            if reduction := self._shape.carried.get(phi):
                lanes = (self._values.lane(phi, number) for number in range(LANES))
                value = reduce(partial(reduction.join, build), lanes)
            else:
                value = self._values.lane(phi, 0 if phi in self._steps else LANES - 1)
            phi.set_arg(phi.blocks.index(preheader), value)
        build.jump(header)

    def _write_block(self, block: Block) -> None:
        build, values = self._build, self._values
        build.block = self._copies[block]
        self._forget_last_trip(block)
        for phi in block.phis:
            values.variables[phi].write(build, self._arriving[phi].read(build))
            self._arriving[phi].forget(build)
        mask = self._mask_of(block)
        if self._may_be_empty(block) and self._needs_guard(block):
            self._skip_unless_any(block, mask)
        for inst in block.insts[len(block.phis) : -1]:
            if not starts_life(inst):
                values.compute(inst, mask)
        build.position = block.terminator.position
        if block is self._loop.header:
            self._test_four_trips()
        if block is self._loop.latches[0]:
            self._go_round(block)
        else:
            self._leave(block, mask)

    def _forget_last_trip(self, block: Block) -> None:
        """At a header, so that no value seems to be carried round its loop."""
        divergence, build = self._divergence, self._build
        loop = divergence.flow.loops.innermost[block]
        if block is not loop.header:
            return
        for inst, variable in self._values.variables.items():
            if inst.block in loop and loop not in divergence.copies.get(inst, ()):
                variable.forget(build)
        for inner in loop.blocks:
            if inner is not block:
                self._arrived[inner].write(build, _NO_LANES)
                self._masks[inner].write(build, _NO_LANES)
                for phi in inner.phis:
                    self._arriving[phi].forget(build)

    def _mask_of(self, block: Block) -> Value:
        build, divergence = self._build, self._divergence
        twin = divergence.twin_of(block)
        if not divergence.deferred[block]:
            mask: Value = ALL_LANES
        else:
            mask = (self._masks[twin] if twin else self._arrived[block]).read(build)
        self._masks[block].write(build, mask)
        return mask

    def _may_be_empty(self, block: Block) -> bool:
        divergence = self._divergence
        if not divergence.deferred[block] or block is divergence.flow.loops.innermost[block].header:
            is_inhabited = True
        elif block in divergence.awaited:
            is_inhabited = False
        else:
            is_inhabited = all(
                pred in self._inhabited and not divergence.diverges(pred) for pred in block.preds
            )
        if is_inhabited:
            self._inhabited.add(block)
        return not is_inhabited

    def _needs_guard(self, block: Block) -> bool:
        """Without any lane, a loop might never end, and what the lanes share might be garbage."""
        flow = self._divergence.flow
        if any(flow.loops.innermost[each].header is each for each in self._divergence.targets(block)):
            return True
        if any(not self._values.is_wide(inst) and self._may_trap(inst) for inst in block.insts[:-1]):
            return True
        region = [each for each in self._divergence.order if flow.dominators.dominates(block, each)]
        is_rest_of_trip = flow.loops.innermost[block].latches[0] in region
        return not is_rest_of_trip and cost_of(region, self._divergence) >= _WORTH_SKIPPING

    def _may_trap(self, inst: Inst) -> bool:
        if inst.op is ops.LOAD:
            return not is_dereferenceable(inst.args[0], inst.type.size, self._function)
        return not inst.op.is_pure

    def _skip_unless_any(self, block: Block, mask: Value) -> None:
        build, rest = self._build, self._function.add_block()
        a, b, c, d = self._values.mask_words(mask)
        some = build.binary(ops.OR, build.binary(ops.OR, a, b), build.binary(ops.OR, c, d))
        following = self._divergence.first_of(self._divergence.deferred[block])
        build.branch(build.compare(ops.NE, some, i32(0)), rest, self._copies[following])
        build.block = rest
        self._inhabited.add(block)

    def _test_four_trips(self) -> None:
        """The first must pass the test, and be far enough from the bound for the last to."""
        build, (counter, op, bound, is_upward) = self._build, self._shape.test
        now, limit, step = self._values.lane(counter, 0), self._values.held(bound), self._steps[counter]
        near, far = (build.cast(ops.PTRTOINT, each, I32) for each in (now, limit))
        distance = build.binary(ops.SUB, far, near) if is_upward else build.binary(ops.SUB, near, far)
        length = step if is_upward else build.binary(ops.SUB, i32(0), step)
        reaches = ops.UGE if op in (ops.SLE, ops.ULE, ops.SGE, ops.UGE) else ops.UGT
        for holds in (
            build.compare(op, now, limit),
            build.compare(ops.ULT, length, i32(LONGEST_STEP)),
            build.compare(reaches, distance, build.binary(ops.MUL, length, i32(LANES - 1))),
        ):
            passed = self._function.add_block()
            build.branch(holds, passed, self._leftovers)
            build.block = passed

    def _go_round(self, latch: Block) -> None:
        build, values = self._build, self._values
        for phi in self._loop.header.phis:
            if step := self._steps.get(phi):
                leap = build.binary(ops.MUL, step, const(step.type, LANES))
                now = values.held(phi)
                op = ops.PTRADD if isinstance(now.type, PointerType) else ops.ADD
                value = build.binary(op, now, values.vector(leap) if values.is_wide(phi) else leap)
            else:
                value = values.vector(phi.incoming(latch))
            self._arriving[phi].write(build, value)
        build.jump(self._copies[self._loop.header])

    def _leave(self, block: Block, mask: Value) -> None:
        build, divergence = self._build, self._divergence
        waiting, targets = divergence.deferred[block], divergence.targets(block)
        if divergence.diverges(block):
            for target in targets:
                lanes = build.binary(ops.AND, mask, self._lanes_for(block.terminator, target))
                self._take_edge(block, target, lanes)
            build.jump(self._copies[divergence.first_of(waiting | set(targets))])
            return
        arms = [build.block]
        if len(targets) > 1:
            arms = [self._function.add_block(), self._function.add_block()]
            branch = build.branch(self._values.held(block.terminator.args[0]), arms[0], arms[1])
            branch.hints = block.terminator.hints
        for arm, target in zip(arms, targets, strict=True):
            build.block = arm
            self._take_edge(block, target, mask)
            following = target if divergence.is_latch(block) else divergence.first_of(waiting | {target})
            build.jump(self._copies[following])

    def _lanes_for(self, end: Inst, target: Block) -> Value:
        build, value = self._build, self._values.vector(end.args[0])
        if end.op is ops.BRANCH:
            return value if target is end.blocks[0] else build.binary(ops.XOR, value, ALL_LANES)
        is_default = target is end.blocks[0]
        cases = [
            case
            for case, block in zip(end.cases, end.blocks[1:], strict=True)
            if (block is target) != is_default
        ]
        matched = reduce(
            partial(build.binary, ops.OR),
            (build.compare(ops.EQ, value, splat(value.type, case)) for case in cases),
        )
        return build.binary(ops.XOR, matched, ALL_LANES) if is_default else matched

    def _take_edge(self, block: Block, target: Block, lanes: Value) -> None:
        build, values = self._build, self._values
        is_shared = target in self._divergence.awaited  # by lanes that have come other ways
        for phi in target.phis:
            given = phi.incoming(block)
            if not values.is_wide(phi):
                self._arriving[phi].write(build, values.held(given))
            elif is_shared:
                self._arriving[phi].blend(build, lanes, values.vector(given))
            else:
                self._arriving[phi].write(build, values.vector(given))
        arrived = self._arrived[target]
        arrived.write(build, build.binary(ops.OR, arrived.read(build), lanes) if is_shared else lanes)
