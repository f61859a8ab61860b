"""Turns a `switch` whose cases only choose constants into a load from a table."""

from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function, Variable
from toolchain.ir.types import I8, I32, IntType
from toolchain.ir.values import Const, Value, i32
from toolchain.support.integers import signed

_FEWEST_CASES = 4
_LARGEST_TABLE = 256  # bytes, which every thread's local store must hold
_MOST_TABLES = 3


def run(function: Function) -> bool:
    order = reachable_flow(function).dominators.order
    switches = [block.terminator for block in order if block.terminator.op is ops.SWITCH]
    changes = [_convert(function, switch) for switch in switches if len(switch.cases) >= _FEWEST_CASES]
    if any(changes):
        remove_unreachable(function)
    return any(changes)


def _convert(function: Function, switch: Inst) -> bool:
    head, (key,), (default, *targets) = switch.block, switch.args, switch.blocks
    cases = {signed(bits, key.type.bits): target for bits, target in zip(switch.cases, targets, strict=True)}
    low, high = min(cases), max(cases)
    if key.type.bits > 32 or high - low >= _LARGEST_TABLE:
        return False
    edges = [_last_edge(head, cases.get(case, default)) for case in range(low, high + 1)]
    join = edges[0][1]
    if any(each is not join for _, each in edges):
        return False
    columns = {phi: [phi.incoming(source) for source, _ in edges] for phi in join.phis}
    tables = {phi: _as_bytes(column) for phi, column in columns.items() if len(set(column)) > 1}
    if not 0 < len(tables) <= _MOST_TABLES or not all(tables.values()):
        return False
    inside = Builder(function.add_block(), position=switch.position)
    build = Builder.before(switch)
    index = build.binary(ops.ADD, build.resize(key, I32, signed=True), i32(-low))
    for phi, column in columns.items():
        value = (
            _look_up(function, inside, tables[phi], index, len(column), phi) if phi in tables else column[0]
        )
        phi.add_incoming(inside.block, value)
    inside.jump(join)
    for target in dict.fromkeys(targets):
        if target is not default:
            target.remove_incoming(head)
    is_inside = build.compare(ops.ULE, index, i32(high - low))
    switch.erase()
    Builder(head, position=switch.position).branch(is_inside, inside.block, default)
    return True


def _last_edge(head: Block, target: Block) -> tuple[Block, Block]:
    """Of the way through a case, which may be a block that only jumps."""
    return (target, target.succs[0]) if target.insts[0].op is ops.JUMP else (head, target)


def _as_bytes(column: list[Value]) -> bytes:
    """A byte or a word for each, or nothing if they make no table."""
    numbers = [each.bits for each in column if isinstance(each, Const) and each.type.bits <= 32]
    if len(numbers) < len(column):
        return b""
    is_small = max(numbers) < 256 and isinstance(column[0].type, IntType)
    data = b"".join(number.to_bytes(1 if is_small else 4, "little") for number in numbers)
    return data if len(data) <= _LARGEST_TABLE else b""


def _look_up(function: Function, build: Builder, data: bytes, index: Value, count: int, phi: Inst) -> Value:
    size, module = len(data) // count, function.module
    table = Variable(
        module.unused_name(f"{function.name}.cases"), len(data), size, "internal", True, [(0, data)]
    )
    module.add(table)
    address = build.ptradd(table, build.binary(ops.MUL, index, i32(size)))
    if not isinstance(phi.type, IntType):
        return build.load(phi.type, address)
    return build.resize(build.load(I8 if size == 1 else I32, address), phi.type)
