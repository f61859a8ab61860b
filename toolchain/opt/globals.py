"""Finds the internal variables that are never written, which become constants, or never read."""

from toolchain.analysis.statics import uses_of_statics
from toolchain.edit.rewiring import erase_with_operands
from toolchain.ir.module import Module


def run(module: Module) -> bool:
    changed = False
    for variable, uses in uses_of_statics(module).items():
        if uses.is_exposed:
            continue
        if not uses.writes:
            variable.readonly = changed = True
        elif not uses.is_read and not uses.is_mixed:
            if module.debug:
                from toolchain.ir.debugging import note_dropped_stores

                note_dropped_stores(module, variable)
            for write in uses.writes:
                erase_with_operands(write)
            changed = True
    return changed
