"""What rewrite rules are, and the few edits that they make."""

from collections.abc import Callable

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Options
from toolchain.ir.ops import Op
from toolchain.ir.values import TRUE, Value, const

# Gives the value to use instead, the instruction itself if it was changed in place, or None. A rule sees
# scalars only, and a constant operand of a commutative operation or a comparison is on the right.
Rule = Callable[[Inst, Options], Value | None]


def become(inst: Inst, op: Op, *args: Value | int) -> Inst:
    """Change it in place. A number stands for a constant of the first operand's type."""
    first = args[0]
    assert isinstance(first, Value)
    inst.op = op
    inst.set_args(const(first.type, arg) if isinstance(arg, int) else arg for arg in args)
    return inst


def binary(before: Inst, op: Op, left: Value, right: Value | int) -> Value:
    operand = const(left.type, right) if isinstance(right, int) else right
    return Builder.before(before).binary(op, left, operand)


def negation(before: Inst, condition: Value) -> Value:
    return binary(before, ops.XOR, condition, TRUE)
