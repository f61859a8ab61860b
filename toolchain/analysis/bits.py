"""What is known about the bits of a scalar integer, from a short look at how it was computed."""

from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.values import Const, Value

_DEPTH = 5
_MOST_CHOICES = 6
_WIDEST_PHI = 12


def possible_bits(value: Value, depth: int = _DEPTH) -> int:
    """The bits that may be set."""
    if isinstance(value, Const):
        return value.bits
    every = (1 << value.type.bits) - 1
    if not depth or not isinstance(value, Inst):
        return every
    op = value.op
    if op.shape == "int-binary":
        return _of_binary(value, every, depth - 1) & every
    if op is ops.ZEXT or op is ops.TRUNC or op is ops.FREEZE:
        return possible_bits(value.args[0], depth - 1) & every
    if op is ops.LOAD8 or op is ops.LOAD16:
        return (1 << 8 * value.access_size) - 1
    if op in (ops.CLZ, ops.CTZ, ops.POPCOUNT):
        return _up_to(value.type.bits) & every
    if choices := _choices(value):
        bits = 0
        for choice in choices:
            bits |= possible_bits(choice, min(depth - 1, 2))
        return bits
    return every


def is_non_negative(value: Value) -> bool:
    return not possible_bits(value) >> (value.type.bits - 1)


def sign_bits(value: Value, depth: int = _DEPTH) -> int:
    """How many of the top bits are certainly equal: at least one."""
    width = value.type.bits
    if isinstance(value, Const):
        return width - max(value.signed, ~value.signed).bit_length()
    if depth and isinstance(value, Inst):
        op, args = value.op, value.args
        if op is ops.SEXT:
            return width - args[0].type.bits + sign_bits(args[0], depth - 1)
        if op is ops.ASHR and isinstance(args[1], Const) and args[1].bits < width:
            return min(width, sign_bits(args[0], depth - 1) + args[1].bits)
        if choices := args if op in (ops.OR, ops.XOR) else _choices(value):
            return min(sign_bits(choice, min(depth - 1, 2)) for choice in choices)
    return max(1, width - possible_bits(value, depth).bit_length())


def _choices(inst: Inst) -> list[Value]:
    """What it may be a copy of. A flag that a loop carries passes through several phis."""
    if inst.op is ops.SELECT:
        return inst.args[1:]
    phis = [inst] if inst.op is ops.PHI else []
    sources: list[Value] = []
    for phi in phis:
        if len(phi.args) > _WIDEST_PHI:
            return []
        for arg in phi.args:
            if not (isinstance(arg, Inst) and arg.op is ops.PHI):
                if arg not in sources:
                    sources.append(arg)
            elif arg not in phis:
                phis.append(arg)
        if len(phis) > _MOST_CHOICES or len(sources) > _MOST_CHOICES:
            return []
    return sources


def _of_binary(inst: Inst, every: int, depth: int) -> int:
    op, right = inst.op, inst.args[1]
    if op is ops.SUB or op is ops.ROTL or op is ops.ROTR:
        return every
    a = possible_bits(inst.args[0], depth)
    if op is ops.SHL or op is ops.LSHR or op is ops.ASHR:
        if op is ops.ASHR and a > every >> 1:
            return every
        if isinstance(right, Const) and right.bits < inst.type.bits:
            return a << right.bits if op is ops.SHL else a >> right.bits
        return every
    b = possible_bits(right, depth)
    if op is ops.AND:
        return a & b
    if op is ops.OR or op is ops.XOR:
        return a | b
    if op is ops.ADD:
        return _up_to(a + b) & -_lowest(a | b)
    if op is ops.MUL:
        return _up_to(a * b) & -(_lowest(a) * _lowest(b))
    if op in (ops.SDIV, ops.SREM) and a | b > every >> 1:
        return every
    return _up_to(min(a, b) if op in (ops.SREM, ops.UREM) else a)


def _up_to(limit: int) -> int:
    return (1 << limit.bit_length()) - 1


def _lowest(bits: int) -> int:
    return bits & -bits
