"""`drop-freezes`: once nothing more will be folded, every use of a value sees the same register."""

from toolchain.ir.module import Function
from toolchain.ir.values import Undef, splat
from toolchain.legalize import table


def run(function: Function) -> bool:
    for inst, _ in table.work_for(table.FREEZES, function):
        (value,) = inst.args
        inst.replace_with(splat(inst.type, 0) if isinstance(value, Undef) else value)
    return True
