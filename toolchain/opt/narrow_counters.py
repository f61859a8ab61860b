"""Counts in one word where a 64-bit counter's range fits one."""

from toolchain.analysis.counters import Counter, counter_of
from toolchain.analysis.loops import Loop
from toolchain.analysis.ranges import Ranges, full_range
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I32, I64
from toolchain.ir.values import Value, i32


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    wide = [
        (counter, loop)
        for loop in flow.loops.inner_first
        for phi in loop.header.phis
        if phi.type is I64 and (counter := counter_of(phi, loop))
    ]
    if not wide:
        return False
    ranges = Ranges(flow)
    least, most = full_range(I32)

    def fits(value: Value, user: Inst) -> bool:
        low, high = ranges.of(value, ranges.facts.at(user.block))
        return least <= low and high <= most

    narrow = []
    tests: dict[Inst, None] = {}
    for counter, loop in wide:
        following = counter.phi.incoming(loop.latches[0])
        assert isinstance(following, Inst)
        if fits(counter.phi, counter.phi) and fits(following, following):
            narrow.append((counter, loop))
            for user in (*counter.phi.users, *following.users):
                if user.op.shape == "int-compare" and all(fits(arg, user) for arg in user.args):
                    tests[user] = None
    for test in tests:
        test.set_args([Builder.before(test).resize(arg, I32) for arg in test.args])
    for counter, loop in narrow:
        _narrow(counter, loop)
    return bool(narrow)


def _narrow(counter: Counter, loop: Loop) -> None:
    wide, following = counter.phi, counter.phi.incoming(loop.latches[0])
    assert isinstance(following, Inst)
    phi = Builder.before(wide).phi(I32)
    build = Builder.before(following)
    stepped = build.binary(ops.ADD, phi, i32(counter.step))
    for pred, arg in zip(wide.blocks, wide.args, strict=True):
        phi.add_incoming(pred, stepped if pred in loop else Builder.before(pred.terminator).resize(arg, I32))
    following.replace_with(build.resize(stepped, I64, signed=True))
    wide.replace_with(Builder.before(loop.header.first_non_phi).resize(phi, I64, signed=True))
