"""Dead code elimination: keeps only what some side effect needs."""

from toolchain.edit.rewiring import erase_dead_code
from toolchain.ir.module import Function


def run(function: Function) -> bool:
    return erase_dead_code(function)
