"""Loads a signed `char` or `short` as the top of a word, which one shift extends where it would take two.

The local store takes a word at any address, and holds nothing in its first, so the bytes below always exist.
"""

from toolchain.analysis.patterns import with_constant
from toolchain.edit.rewiring import erase_unused
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I32
from toolchain.ir.values import Const, i32


def run(function: Function) -> bool:
    if function.module.options.opt_level == "0":
        return False
    loads = [inst for inst in function.instructions() if inst.op in (ops.LOAD8, ops.LOAD16)]
    changes = [_widen(load) for load in loads if not load.is_volatile]
    return any(changes)


def _widen(load: Inst) -> bool:
    below = 4 - load.access_size
    count = i32(8 * below)
    raised = next((user for user in load.users if with_constant(user, ops.SHL) == (load, count)), None)
    if raised is None or not all(user is raised or _ignores_sign(user, load) for user in load.users):
        return False
    shifts = list(raised.users)
    if not all(_drops_low_bits(user, raised, count) for user in shifts):
        return False
    build = Builder.before(load)
    pointer, offset = with_constant(load.args[0], ops.PTRADD) or (load.args[0], i32(0))
    word = build.load(I32, build.ptradd(pointer, offset.signed - below))
    extended = build.binary(ops.ASHR, word, count)
    for shift in shifts:
        if shift.args[1] is count:
            shift.replace_with(extended)
    raised.note_change()
    load.note_change()
    raised.replace_with(word)
    load.replace_uses(extended)
    erase_unused((load, extended))
    return True


def _drops_low_bits(user: Inst, raised: Inst, count: Const) -> bool:
    shift = with_constant(user, ops.ASHR)
    return shift is not None and shift[0] is raised and count.bits <= shift[1].bits < 32


def _ignores_sign(user: Inst, load: Inst) -> bool:
    """Whether it does the same with the load extended either way."""
    if user.op in (ops.STORE8, ops.STORE16):
        return user.access_size <= load.access_size
    other = with_constant(user, ops.EQ) or with_constant(user, ops.NE)
    return other is not None and other[1].bits < 1 << (8 * load.access_size - 1)
