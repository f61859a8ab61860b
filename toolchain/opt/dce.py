"""Dead code elimination: keeps only what some side effect needs, so unused cycles of phis go too."""

from toolchain.analysis.patterns import is_removable
from toolchain.ir.code import Inst
from toolchain.ir.module import Function


def run(function: Function) -> bool:
    insts = function.instructions()
    pending = [inst for inst in insts if not inst.op.is_pure and not is_removable(inst)]
    needed = set(pending)
    while pending:
        for arg in pending.pop().args:
            if arg not in needed and isinstance(arg, Inst):
                needed.add(arg)
                pending.append(arg)
    if len(needed) == len(insts):
        return False
    for inst in insts:
        if inst not in needed:
            inst.erase()
    return True
