"""A machine's reference for people, in Markdown, made from its rows."""

from collections.abc import Iterable, Sequence

from attrs import astuple

from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine


def reference(machine: Machine) -> str:
    features = machine.features
    threads = f"{machine.threads} threads" if machine.threads > 1 else "one thread"
    figures = [astuple(unit) for unit in machine.units.values()]
    columns = 5 if any(figure is not None for each in figures for figure in each[3:]) else 3
    units = [["" if figure is None else str(figure) for figure in each[:columns]] for each in figures]
    rows = [_cells(machine, row) for row in machine.instructions.values() if machine.has(row)]
    parts = [
        f"# The machine `{machine.name}`",
        f"It has {features.registers} registers, and code is tuned for {threads} on these units. "
        "A unit's count is how many instructions it accepts from one core in a cycle.",
        _table(("Unit", "Latency", "Count", "Area, mm²", "Energy, nJ")[:columns], units),
        "Results are `d`, sources `a`, `b` and `c`, an immediate `i`, a label `l` and a global register's "
        "number `g`. An operand in brackets may be left out: `h` is a register that holds `g`, for simtrax "
        "2016, and `n` is a hint to trax-sim.",
        _table(("Instruction", "Does", "Unit", "Latency", "Notes"), rows),
    ]
    return "\n\n".join(parts)


def _cells(machine: Machine, row: Instruction) -> Sequence[str]:
    letters = zip(row.operand_names, row.operands, strict=True)
    operands = ", ".join(f"[{name}]" if letter in "hn" else name for name, letter in letters)
    written = f"{row.name} {operands}".rstrip()
    return f"`{written}`", row.meaning, " and ".join(row.units), str(machine.latencies[row]), _notes(row)


def _notes(row: Instruction) -> str:
    unawaited = " and ".join(row.operand_names[place] for place in row.unawaited)
    facts = [
        (row.has_delay_slot, "delay slot"),
        (row.is_branch and not row.has_delay_slot, "no delay slot"),
        (row.reads or row.writes, "main memory" if "main" in (row.reads, row.writes) else "local store"),
        (row.places("DRT"), "four lanes"),
        (row.is_conditional, "does not wait for d"),
        (row.writes_carry, "sets carry"),
        (row.may_trap, "may end the run"),
        (unawaited, f"does not wait for {unawaited}"),
        *((name is None, f"not in simtrax {year}") for year, name in row.spellings.items()),
    ]
    return "; ".join(text for holds, text in facts if holds)


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    escaped = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in escaped)
