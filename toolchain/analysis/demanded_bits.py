"""Which bits of an integer can make a difference to the program, by what its users do with it."""

from collections.abc import Iterable

from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.types import IntType
from toolchain.ir.values import Const, Value
from toolchain.support.integers import mask

# What these need of their operands depends on what is needed of them.
_TRANSPARENT = frozenset({
    ops.ADD, ops.SUB, ops.MUL, ops.AND, ops.OR, ops.XOR, *ops.SHIFTS,
    ops.TRUNC, ops.ZEXT, ops.SEXT, ops.PHI, ops.SELECT,
})  # fmt: skip


class DemandedBits:
    """Covers the given instructions and all that they feed. A cycle by itself demands nothing."""

    def __init__(self, insts: Iterable[Inst]) -> None:
        self._demanded = demanded = dict.fromkeys(insts, 0)
        covered = list(demanded)
        for inst in covered:
            for user in inst.users:
                if user not in demanded and _is_transparent(user):
                    demanded[user] = 0
                    covered.append(user)
        for inst in covered:
            for user in inst.users:
                if not _is_transparent(user):
                    demanded[inst] |= self.by(user, inst)
        pending = [inst for inst in covered if demanded[inst]]
        while pending:
            user = pending.pop()
            for arg in user.args:
                if (
                    isinstance(arg, Inst)
                    and arg in demanded
                    and (more := self.by(user, arg) & ~demanded[arg])
                ):
                    demanded[arg] |= more
                    pending.append(arg)

    def of(self, inst: Inst) -> int:
        return self._demanded[inst]

    def has_all(self, inst: Inst) -> bool:
        """Whether every bit of it is needed. That is assumed of one that is not covered."""
        return inst not in self._demanded or self._demanded[inst] == mask(inst.type.bits)

    def by(self, user: Inst, value: Value) -> int:
        """The bits of an operand that one user needs."""
        op, width = user.op, value.type.bits
        every = mask(width)
        if op is ops.STORE8 or op is ops.STORE16:
            return mask(8 * user.access_size) if value is user.args[1] else every
        if not _is_transparent(user):
            return every
        wanted, last = self._demanded[user], user.args[-1]
        if op is ops.ADD or op is ops.SUB or op is ops.MUL:
            return mask(wanted.bit_length())
        if op in ops.SHIFTS:
            if isinstance(last, Const) and last.bits < width:
                return _before_shift(op, wanted, last.bits, width)
            return every
        if isinstance(last, Const) and (op is ops.AND or op is ops.OR):
            return wanted & (last.bits if op is ops.AND else ~last.bits)
        if op is ops.SELECT and value is user.args[0]:
            return every
        return _with_sign(wanted, width) if op is ops.SEXT else wanted & every


def _is_transparent(inst: Inst) -> bool:
    return inst.op in _TRANSPARENT and isinstance(inst.type, IntType)


def _before_shift(op: ops.Op, wanted: int, count: int, width: int) -> int:
    if op is ops.SHL:
        return wanted >> count
    return _with_sign(wanted << count, width) if op is ops.ASHR else wanted << count & mask(width)


def _with_sign(wanted: int, width: int) -> int:
    """The bits past the width are copies of the top one."""
    return wanted & mask(width) | (wanted >> width > 0) << (width - 1)
