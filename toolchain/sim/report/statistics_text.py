"""A run's statistics as tables for people."""

from collections.abc import Iterable, Sequence

from toolchain.sim.report.statistics import Figures

_CAUSES = {
    "fetch_conflicts": "instruction cache conflicts",
    "resource_conflicts": "resource conflicts",
    "data_stalls": "data dependence",
    "halted": "halted",
    "idle_issues": "NOP and PROF",
}
_PARTS = {
    "units": "functional units",
    "l1": "L1 caches",
    "l2": "L2 caches",
    "icaches": "instruction caches",
    "local_stores": "local stores",
    "registers": "register files",
    "total": "total",
}
_LINKS = {"l1_to_registers": "L1 to registers", "l2_to_l1": "L2 to L1", "memory_to_l2": "memory to L2"}
_CACHE_COUNTS = (
    "accesses",
    "hits",
    "misses",
    "stores",
    "bank_conflicts",
    "hits_under_miss",
    "bandwidth_stalls",
)

_Rows = list[Sequence[object]]


def tables(figures: Figures) -> str:
    """The last line names the bottleneck."""
    parts = (_overview, _thread_cycles, _opcodes, _units, _caches, _bandwidth, _prices)
    texts = [_aligned(rows) for part in parts if len(rows := part(figures)) > 1]
    return "\n".join(["", *texts, f"Bottleneck: {figures['bottleneck']}.\n"])


def _overview(figures: Figures) -> _Rows:
    return [
        ("cycles", figures["cycles"]),
        ("instructions issued", figures["issued"]),
        ("threads issuing each cycle", f"{figures['threads_issuing']:.4f}"),
        ("issue rate", f"{figures['issue_rate']:.2%}"),
        ("frames per second at 1 GHz", f"{figures['frames_per_second']:.4f}"),
        ("power, W", f"{figures['watts']:.6f}"),
    ]


def _thread_cycles(figures: Figures) -> _Rows:
    counts, shares = figures["thread_cycles"], figures["thread_cycle_shares"]
    rows = [(label, counts[cause], f"{shares[cause]:.2%}") for cause, label in _CAUSES.items()]
    return [("Stalls", "thread cycles", "share"), *rows]


def _opcodes(figures: Figures) -> _Rows:
    issued, stalls, conflicts = figures["opcodes"].values()
    rows: _Rows = [("Instruction", "issued", "share", "data stalls caused", "resource conflicts")]
    for name in {**issued, **conflicts}:
        count = issued.get(name, 0)
        share = f"{count / max(figures['issued'], 1):.2%}"
        rows.append((name, count, share, stalls.get(name, ""), conflicts.get(name, "")))
    return rows


def _units(figures: Figures) -> _Rows:
    rows: _Rows = [("Unit", "in a core", "issues", "use", "conflicts")]
    for name, unit in sorted(figures["units"].items(), key=lambda item: -item[1]["use"]):
        rows.append((name, unit["count"], unit["issues"], f"{unit['use']:.2%}", unit["conflicts"]))
    return rows


def _caches(figures: Figures) -> _Rows:
    caches = {
        "L1s": figures["l1"],
        **{f"L2 {number}": each for number, each in enumerate(figures["each_l2"])},
    }
    rows: _Rows = [("Cache", "hit rate", *(name.replace("_", " ") for name in _CACHE_COUNTS))]
    for label, cache in caches.items():
        rows.append((label, f"{cache['hit_rate']:.2%}", *(cache[name] for name in _CACHE_COUNTS)))
    return rows


def _bandwidth(figures: Figures) -> _Rows:
    rates = figures["gigabytes_per_second"]
    return [("Bandwidth", "GB/s"), *((label, f"{rates[link]:.6f}") for link, label in _LINKS.items())]


def _prices(figures: Figures) -> _Rows:
    rows: _Rows = [("Part", "area, mm2", "energy, nJ")]
    for part, label in _PARTS.items():
        area, energy = figures["area_mm2"][part], figures["energy_nj"][part]
        flag = "--icacheparams" if part == "icaches" else "--dcacheparams"
        shown_area = "unknown" if area is None else f"{area:.6f}"
        rows.append((label, shown_area, f"needs a row in {flag}" if energy is None else f"{energy:.3f}"))
    return rows


def _aligned(rows: Iterable[Sequence[object]]) -> str:
    """The first column to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells]
    return "".join(f"{line.rstrip()}\n" for line in lines)
