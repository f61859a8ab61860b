"""Forgets which array each address is in, so that later passes may reach one array from another's address."""

from toolchain.ir import ops
from toolchain.ir.module import Function


def run(function: Function) -> bool:
    bounded = [inst for inst in function.instructions() if inst.op is ops.PTRADD and inst.bounds]
    for inst in bounded:
        inst.attr = None
    return bool(bounded)
