"""Reads simtrax 2016's closing report, and holds the figures of trax-sim --stats-json to it."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.harness.commands import trax
from tests.harness.machine_code import values

SMALL_PICTURE = ("--no-scene", "--width", "4", "--height", "4")

# Where each figure is in our JSON, and what stands before it in the report.
_COUNTS = {
    "cycles": "Total clock cycles:",
    "issued": "Dynamic Instruction Mix: (",
    "thread_cycles.fetch_conflicts": "iCache conflicts:",
    "thread_cycles.resource_conflicts": "cycles of resource conflicts:",
    "thread_cycles.data_stalls": "cycles of data dependence:",
    "thread_cycles.halted": "cycles halted:",
    "each_core.0.idle_issues": "NOP/other:",
    "l1.hits_under_miss": "Hit under miss:",
    **{f"l1.{name}": f"L1 {name.replace('_', ' ')}:" for name in ("accesses", "hits", "misses", "stores")},
    "l1.bank_conflicts": "L1 bank conflicts:",
}
_L2_COUNTS = {
    **{name: f"L2 {name}:" for name in ("accesses", "hits", "misses", "stores")},
    "bank_conflicts": "L2 bank conflicts:",
    "bandwidth_stalls": "L2 bandwidth limited stalls:",
}
_OPCODES = {
    "data_stalls_caused": "Data dependence stalls",
    "resource_conflicts": "Number of thread-cycles",
    "issued": "Dynamic Instruction Mix",
}
_PARTS = {
    "units": "Functional units:",
    "l1": "L1 data caches:",
    "l2": "L2 data caches:",
    "icaches": "Instruction caches:",
    "local_stores": "Localstore units:",
    "registers": "Register files:",
    "total": "Total:",
}
# simtrax works these out in single precision.
_RATES = {
    "threads_issuing": "Issuing each cycle:",
    "gigabytes_per_second.l1_to_registers": "L1 to register bandwidth:",
    "gigabytes_per_second.l2_to_l1": "L2 to L1 bandwidth:",
    "gigabytes_per_second.memory_to_l2": "memory to L2 bandwidth:",
    "watts": "Power draw (watts):",
}


def _after(label, text):
    return re.findall(rf"{re.escape(label)}\s*([\d.]+)", text)


def read_report(log):
    """Counts are numbers, and rates, areas and energies are text, as it was printed."""
    report = {"printed": values(log)}
    report |= {path: int(_after(label, log)[0]) for path, label in _COUNTS.items()}
    for name, label in _L2_COUNTS.items():
        report |= {f"each_l2.{number}.{name}": int(count) for number, count in enumerate(_after(label, log))}
    for name, heading in _OPCODES.items():
        rows = re.search(rf"^{heading}.*\n((?:   .*\n)*)", log, re.MULTILINE)[1]
        report[f"opcodes.{name}"] = {row.split()[0]: int(row.split()[1]) for row in rows.splitlines()}
    for table, heading in (("area_mm2", "Chip area"), ("energy_nj", "Energy consumption")):
        rows = log[log.index(heading) :]
        report |= {f"{table}.{part}": _after(label, rows)[0] for part, label in _PARTS.items()}
    return report | {path: _after(label, log)[0] for path, label in _RATES.items()}


def report_of_simtrax(binary, flags, folder):
    command = [binary, *flags, *price_flags(binary), "--disable-usimm", "--no-png"]
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, timeout=600, check=True)
    report = read_report(done.stdout.decode(errors="replace"))
    if "--threads-per-proc" in flags:  # then simtrax leaves the last few issues out of this rate
        del report["threads_issuing"]
    return report


def price_flags(binary):
    configs = binary.parents[1] / "samples" / "configs"
    return ("--dcacheparams", configs / "dcacheparams.txt", "--icacheparams", configs / "icacheparams.txt")


def our_figures(flags, folder, how="--stats"):
    done = trax("sim", *flags, how, "--disable-usimm", "--no-png", "--stats-json", "stats.json", cwd=folder)
    return json.loads(Path(folder, "stats.json").read_text()) | {"printed": values(done.check().stdout)}


def differences(report, figures):
    found = {}
    for path, expected in report.items():
        ours = figures
        for key in path.split("."):
            ours = ours[int(key) if key.isdecimal() else key]
        if path in _RATES:
            last_digit = 10 ** -len(expected.partition(".")[2])
            expected = pytest.approx(float(expected), rel=3e-7, abs=last_digit)
        elif isinstance(expected, str):
            scale = 1e-9 if path.startswith("energy_nj") else 1  # simtrax prints joules
            ours = f"{(ours or 0) * scale:.6f}"
        if ours != expected:
            found[path] = f"{ours} is not {expected}"
    return found


def case_flags(case, folder):
    """Write a random case's files, and return the flags that run it on either simulator."""
    Path(folder, "program.s").write_text(case.program)
    Path(folder, "machine.config").write_text(case.config)
    return ("--load-assembly", "program.s", "--config-file", "machine.config", *SMALL_PICTURE, *case.flags)
