"""How many bits an integer needs, judged from the few instructions that made it."""

from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.values import Const, Value

_DEPTH = 5


def significant_bits(value: Value, depth: int = _DEPTH) -> int:
    """All bits from this one up are zero."""
    if isinstance(value, Const):
        return value.bits.bit_length()
    if not isinstance(value, Inst) or not depth:
        return value.type.bits
    return max(0, min(_bound(value, depth - 1), value.type.bits))


def _bound(inst: Inst, depth: int) -> int:
    match inst.op, inst.args:
        case ops.LOAD8 | ops.LOAD16, _:
            return 8 * inst.access_size
        case ops.LSHR, [x, Const(bits=count)] if count < inst.type.bits:
            return significant_bits(x, depth) - count
        case ops.SHL, [x, Const(bits=count)]:
            return significant_bits(x, depth) + count
        case ops.ZEXT | ops.TRUNC | ops.LSHR | ops.UDIV, [x, *_]:
            return significant_bits(x, depth)
        case ops.AND | ops.UREM, [x, y]:
            return min(significant_bits(x, depth), significant_bits(y, depth))
        case (ops.OR | ops.XOR | ops.PHI, [x, y]) | (ops.SELECT, [_, x, y]):
            return max(significant_bits(x, depth), significant_bits(y, depth))
        case ops.ADD, [x, y]:
            return max(significant_bits(x, depth), significant_bits(y, depth)) + 1
        case ops.MUL, [x, y]:
            return significant_bits(x, depth) + significant_bits(y, depth)
    return inst.type.bits
