"""Moves instructions down to the branches that need them."""

from toolchain.edit.sinking import sink_code
from toolchain.ir.module import Function


def run(function: Function) -> bool:
    return sink_code(function)
