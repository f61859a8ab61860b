import itertools

from tests.harness.ir_text_tests import read
from toolchain.analysis.counters import exit_test
from toolchain.analysis.flow import flow_of
from toolchain.analysis.induction import linear_values
from toolchain.ir import ops

NEST = """
function @f(i1 %c) {
entry:
  jump outer
outer:
  jump inner
inner:
  branch %c, inner, latch
latch:
  branch %c, outer, fork
fork:
  branch %c, left, right
left:
  jump right
right:
  branch %c, left, done
done:
  return
}"""


def test_loops_nest_and_a_cycle_with_two_entries_is_none():
    (function,) = read(NEST).functions
    _, outer, inner, latch, fork, left, right, _ = function.blocks
    flow = flow_of(function)
    small, large = flow.loops.inner_first
    assert (list(small.blocks), small.parent, small.depth) == ([inner], large, 2)
    assert (list(large.blocks), large.exits, large.height) == ([outer, inner, latch], [(latch, fork)], 2)
    assert flow.loops.depth(left) == flow.loops.depth(right) == 0
    assert flow.is_cycle_entry(left) or flow.is_cycle_entry(right)


def test_the_flow_is_shared_until_an_edge_changes():
    (function,) = read(NEST).functions
    flow = flow_of(function)
    assert flow_of(function) is flow
    left, done = function.blocks[5], function.blocks[7]
    left.terminator.replace_target(left.succs[0], done)
    assert flow_of(function) is not flow


def trips_by_running(test, start, step, bound):
    number = (lambda bits: bits) if test[0] == "u" else (lambda bits: (bits + 128) % 256 - 128)
    relation = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}[test[-2:]]
    holds = eval(f"lambda a, b: a {relation} b")
    for trip in range(1, 258):
        if not holds(number((start + trip * step) % 256), number(bound % 256)):
            return trip
    return None


def test_trip_counts_agree_with_running_the_loop():
    tests = [op.name for op in ops.BY_NAME.values() if op.shape == "int-compare"]
    counted = 0
    for case in itertools.product(tests, (0, 5, 120, -128), (1, 3, -1, -4), (0, 20, 127, -1)):
        test, start, step, bound = case
        text = f"""
            function @f() {{
            entry:
              jump top
            top:
              %i = phi i8 entry: {start}, top: %j
              %j = add i8 %i, {step}
              %more = {test} i1 %j, i8 {bound}
              branch %more, top, done
            done:
              return
            }}"""
        found = exit_test(flow_of(read(text).functions[0]).loops.inner_first[0])
        expected = trips_by_running(*case)
        assert found.trip_count in (None, expected), case
        assert not found.ends or expected is not None, case
        counted += found.trip_count is not None
    assert counted > 300


def test_derived_values_are_linear_in_their_counter():
    (function,) = read("""
        function @f(ptr %base, i32 %stride, i32 %n) {
        entry:
          jump top
        top:
          %i = phi i32 entry: 0, top: %j
          %j = add i32 %i, 1
          %row = mul i32 %stride, %j
          %bytes = shl i32 %row, 2
          %at = ptradd ptr %base, %bytes
          %square = mul i32 %i, %j
          store %at, %square
          %more = slt i1 %j, %n
          branch %more, top, done
        done:
          return
        }""").functions
    base, stride, _ = function.args
    (loop,) = flow_of(function).loops.inner_first
    address, square = next(inst for inst in loop.header.insts if inst.op is ops.STORE).args
    forms = linear_values(loop)
    assert (forms[address].scale, forms[address].base) == ({(stride,): 4}, {(base,): 1, (stride,): 4})
    assert square not in forms
