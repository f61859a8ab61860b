"""Text for simtrax 2016's own assembler that has instructions which only that generation runs."""

from toolchain.assembler.dialect import Dialect
from toolchain.target.features import ARCHITECTURES
from toolchain.target.machine import Machine, machine_for


def adapted(dialect: Dialect, machine: Machine, mnemonics: set[str]) -> tuple[Dialect, Machine]:
    """It has no `.features` line, so its mnemonics choose the machine."""
    newest = machine_for(machine.features._replace(architecture=ARCHITECTURES[-1]))
    rows = [newest.instructions[name] for name in mnemonics if name in newest.instructions]
    if all(row.opcode in machine.by_opcode for row in rows) and not machine.lanes:
        return dialect, machine
    return dialect._replace(has_high_and_low=any(row.uses_high_and_low for row in rows)), newest
