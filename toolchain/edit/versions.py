"""Giving a run of instructions a quicker version, and a branch that chooses between the two."""

from collections.abc import Callable

from toolchain.edit.rewiring import erase_unused
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value

_LONGEST_RUN = 32

# Emits an instruction's quick form on these operands, or returns None to have it copied.
Rewrite = Callable[[Builder, Inst, list[Value]], Value | None]


def run_from(first: Inst) -> list[Inst]:
    """As many instructions from this one on as may share a version."""
    insts = [first]
    while len(insts) < _LONGEST_RUN and (inst := insts[-1].next):
        if inst.op.effect in ("opaque", "terminator") or inst.op is ops.ADDC:
            break
        insts.append(inst)
    return insts


def add_version(
    function: Function,
    insts: list[Inst],
    is_quick: Callable[[Builder], Value],
    rewrite: Rewrite,
    likely: bool | None = None,
) -> None:
    head, last = insts[0].block, insts[-1]
    assert last.next
    tail = split_before(function, last.next, takes_marks=True)
    usual = split_before(function, insts[0])
    quick = function.add_block()
    build = Builder(head, position=last.position)
    build.branch(is_quick(build), quick, usual, likely)
    Builder(usual, position=last.position).jump(tail)
    build.block = quick
    copies: dict[Value, Value] = {}
    for inst in insts:
        build.position = inst.position
        args = [copies.get(arg, arg) for arg in inst.args]
        copies[inst] = rewrite(build, inst, args) or build.emit(inst.op, inst.type, args, inst.attr)
    end = build.jump(tail)
    if usual.marks:
        from toolchain.edit.marks import copy_marks

        copy_marks([(usual, end)], copies)
    for inst in insts:
        if later := [user for user in inst.users if user.block is not usual]:
            phi = Builder(tail, position=inst.position).phi(inst.type, [(quick, copies[inst]), (usual, inst)])
            for user in later:
                user.set_args([phi if arg is inst else arg for arg in user.args])
    erase_unused(copies.values())
