"""The figures of simtrax's closing report, as plain data for JSON, from the counts of a run."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import asdict, fields_dict

from toolchain.sim.core.chip import Chip
from toolchain.sim.report.prices import Parts, Prices
from toolchain.sim.timing.counts import CacheCounts, CoreCounts, Counts
from toolchain.sim.timing.demands import slots
from toolchain.target.instruction import Instruction

HERTZ = 10**9
_CAUSES = ("fetch_conflicts", "resource_conflicts", "data_stalls", "halted", "idle_issues")
_NEARLY_ALL = 0.9

Figures = dict[str, Any]


def gather(chip: Chip, prices: Prices, counts: Counts, cycles: int, instructions: int) -> Figures:
    tally, processors = chip.timing.step_cache, chip.shape.processors
    span = max(cycles, 1)
    issued = {row: count for row, count in _by_row(chip, tally.executions).items() if row.flow != "halt"}
    conflicts, stalls = _by_row(chip, tally.conflicts), _by_row(chip, tally.stalls_caused)
    issuing = sum(core.issues / (core.end or span) for core in counts.cores)
    energy = _with_total(prices.energy(issued, counts))
    figures = {
        "instructions": instructions,
        "cycles": cycles,
        "issued": sum(issued.values()),
        "threads_issuing": issuing,
        "issue_rate": issuing / (processors * len(counts.cores)),
        "frames_per_second": HERTZ / span,
        "thread_cycles": {cause: sum(getattr(core, cause) for core in counts.cores) for cause in _CAUSES},
        "thread_cycle_shares": {cause: _share(counts.cores, cause, processors, span) for cause in _CAUSES},
        "opcodes": {
            "issued": _by_name(issued),
            "data_stalls_caused": _by_name(stalls),
            "resource_conflicts": _by_name(conflicts),
        },
        "units": _units(chip, issued, conflicts, span * len(counts.cores)),
        "l1": _cache(counts.l1s),
        "l2": _cache(counts.l2s),
        "each_l2": [_cache([each]) for each in counts.l2s],
        "each_core": [asdict(core) for core in counts.cores],
        "gigabytes_per_second": _bandwidth(chip, counts, span),
        "area_mm2": _with_total(prices.area()),
        "energy_nj": energy,
        "watts": (energy["total"] or 0) / span,
    }
    return figures | {"bottleneck": _bottleneck(figures, conflicts, stalls)}


def _by_row(chip: Chip, by_address: Sequence[int]) -> Counter[Instruction]:
    rows: Counter[Instruction] = Counter()
    for pc, count in enumerate(by_address):
        if count:
            rows[chip.program[pc].row] += count
    return rows


def _by_name(counts: Mapping[Instruction, int]) -> dict[str, int]:
    return {row.name: counts[row] for row in sorted(counts, key=lambda row: (-counts[row], row.name))}


def _share(cores: list[CoreCounts], cause: str, processors: int, cycles: int) -> float:
    """As on simtrax, the mean over the cores, each up to the cycle in which it halted."""
    shares = [
        getattr(core, cause) / (processors * max(core.end - 1 if core.end else cycles, 1)) for core in cores
    ]
    return float(sum(shares) / len(cores))


def _units(
    chip: Chip, issued: Mapping[Instruction, int], conflicts: Mapping[Instruction, int], core_cycles: int
) -> Figures:
    units = {}
    for name, unit in chip.machine.units.items():
        users = [row for row in issued if name in slots(row) and name != row.unclaimed_unit]
        if issues := sum(issued[row] for row in users):
            units[name] = {
                "count": unit.count,
                "issues": issues,
                "use": issues / (unit.count * core_cycles),
                "conflicts": sum(count for row, count in conflicts.items() if name in slots(row)),
            }
    return units


def _cache(caches: list[CacheCounts]) -> Figures:
    sums = {name: sum(getattr(each, name) for each in caches) for name in fields_dict(CacheCounts)}
    return {**sums, "hit_rate": sums["hits"] / max(sums["accesses"], 1)}


def _bandwidth(chip: Chip, counts: Counts, cycles: int) -> Figures:
    config, l1, l2 = chip.timing.config, _cache(counts.l1s), _cache(counts.l2s)
    return {
        "l1_to_registers": 4 * l1["accesses"] / cycles,
        "l2_to_l1": (4 << config.l1.line_shift) * (l2["accesses"] - l2["stores"]) / cycles,
        "memory_to_l2": (4 << config.l2.line_shift) * l2["misses"] / cycles,
    }


def _with_total(parts: Parts) -> Parts:
    return {**parts, "total": sum(filter(None, parts.values()))}


def _bottleneck(
    figures: Figures, conflicts: Mapping[Instruction, int], stalls: Mapping[Instruction, int]
) -> str:
    """What the threads have lost the most cycles to."""
    spent, l1, l2 = figures["thread_cycles"], figures["l1"], figures["l2"]
    losses = Counter(
        {
            "fetching from the instruction caches": spent["fetch_conflicts"],
            "waiting for the L1's banks": l1["bank_conflicts"],
            "waiting for the L2's banks": l2["bank_conflicts"],
            "waiting for main memory's bandwidth": l2["bandwidth_stalls"],
            "having halted before the others": spent["halted"],
        }
    )
    for row, count in conflicts.items():
        if row.synchronises:
            losses["waiting for global registers, barriers and locks"] += count
        elif slots(row):
            losses[f"waiting for a free {' and '.join(slots(row))} unit"] += count
    for row, count in stalls.items():
        losses[f"waiting for the results of {row.name}"] += count
    total = max(figures["issued"] + losses.total(), 1)
    ((cause, lost),) = losses.most_common(1)
    if figures["issued"] >= _NEARLY_ALL * total:
        return f"the number of instructions: threads issue in {figures['issued'] / total:.0%} of their cycles"
    return f"{cause}, in {lost / total:.0%} of the threads' cycles"
