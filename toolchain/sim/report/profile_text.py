"""A profile as tables for people."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import TypeVar

from toolchain.sim.report.profile import Cost, Profile
from toolchain.support.diagnostics import printable
from toolchain.support.source import Position

_Key = TypeVar("_Key", bound=Hashable)

_MAX_ROWS = 25
# libgcc's names end in the machine modes that they work on. The maths library has arithmetic of its own.
_SOFT_FLOAT = re.compile(r"__[a-z]+[sd]f(?:[23]|[sd]i|[sd]f2)?(?:\W.*)?|__trax_(?:wide_.*|.*_double)")


def summary(profile: Profile) -> str:
    total = _total(profile)
    headings = (
        f"{'cycles':>12} {'share':>6} {_waits(profile, 'stalls', 'conflicts', 11)} {'instructions':>13}"
    )
    lines = [f"{headings} {'calls':>9} {'with callees':>13}  function", *_function_rows(profile, total)]
    if rows := _line_rows(profile, total):
        lines += ["", f"{headings}  source line", *_shortened(rows)]
    else:
        lines += ["", "Compile with -g for cycles by source line."]
    soft = soft_float_cycles(profile)
    return _text(profile, [*lines, "", f"soft-float: {soft} cycles, {soft / total:.1%} of {total}"])


def listing(profile: Profile) -> str:
    """Every instruction of each function that ran."""
    lines = [f"{'executions':>11} {_waits(profile, 'stalls', 'conflicts', 10)} {'address':>8}  instruction"]
    places, listed = profile.places, -1
    for start in profile.costs:
        if start <= listed:
            continue
        function = places.function(start)
        addresses = range(function.address, function.address + function.size) if function else range(0)
        if function and (addresses or function is not places.function(listed)):
            lines += ["", f"{places.name(start)}:"]
        for pc in addresses or [start]:
            cost = profile.costs.get(pc, Cost())
            waits = _waits(profile, cost.stalls or "", cost.conflicts or "", 10)
            counts = f"{cost.executions or '':>11} {waits} {pc:8}"
            lines.append(f"{counts}  {profile.program[pc]!s:36} {profile.line(pc) or ''}".rstrip())
        listed = max(addresses, default=start)
    return _text(profile, lines)


def soft_float_cycles(profile: Profile) -> int:
    """Those of the calls from other code into the routines, with all that these call."""

    def is_routine(pc: int) -> bool:
        return bool(_SOFT_FLOAT.fullmatch(profile.places.name(pc)))

    own = sum(cost.cycles for pc, cost in profile.costs.items() if is_routine(pc))
    helpers = [
        call for (site, target), call in profile.calls.items() if is_routine(site) and not is_routine(target)
    ]
    return own + sum(call.cycles for call in helpers)


def _function_rows(profile: Profile, total: int) -> list[str]:
    """A function that was inlined has a row like any other, but only real calls are counted."""
    places = profile.places
    names = {pc: [frame.function or "??" for frame in places.frames(pc)] for pc in profile.costs}
    counts: Counter[str] = Counter()
    inclusive: Counter[str] = Counter()
    for pc, cost in profile.costs.items():
        inclusive.update(dict.fromkeys(names[pc], cost.cycles))
    for (site, target), call in profile.calls.items():
        callee = places.name(target)
        counts[callee] += call.count
        inclusive.update({caller: call.cycles for caller in names[site] if caller != callee})
    own = _grouped(profile, lambda pc: names[pc][0])
    rows = []
    for function in {**own, **inclusive}:
        columns, whole = _columns(profile, own.get(function, Cost()), total), min(inclusive[function], total)
        rows.append(f"{columns} {counts[function] or '':>9} {whole:13}  {function}")
    return _shortened(rows)


def _line_rows(profile: Profile, total: int) -> list[str]:
    """A line's cycles include those of the library functions that it calls."""
    own = _grouped(profile, profile.line)
    callees: defaultdict[Position | None, Counter[str]] = defaultdict(Counter)
    for (site, target), call in profile.calls.items():
        if call.library_cycles:
            callees[profile.line(site)][profile.places.name(target)] += call.library_cycles
    rows = []
    for line in sorted(filter(None, own), key=lambda line: -own[line].cycles - callees[line].total()):
        called = callees[line]
        names = ", ".join(name for name, _ in called.most_common())
        remark = f"  ({called.total()} in {names})" if called else ""
        rows.append(f"{_columns(profile, own[line], total, called.total())}  {line}{remark}")
    return rows


def _total(profile: Profile) -> int:
    return max(1, sum(cost.cycles for cost in profile.costs.values()))


def _grouped(profile: Profile, key: Callable[[int], _Key]) -> dict[_Key, Cost]:
    """The dearest first."""
    groups: dict[_Key, Cost] = {}
    for pc, cost in profile.costs.items():
        group = key(pc)
        groups[group] = groups.get(group, Cost()).plus(cost)
    return dict(sorted(groups.items(), key=lambda item: -item[1].cycles))


def _columns(profile: Profile, cost: Cost, total: int, called: int = 0) -> str:
    cycles = cost.cycles + called
    waits = _waits(profile, cost.stalls, cost.conflicts, 11)
    return f"{cycles:12} {cycles / total:6.1%} {waits} {cost.executions:13}"


def _waits(profile: Profile, stalls: int | str, conflicts: int | str, width: int) -> str:
    return f"{stalls:>{width}} {conflicts:>{width}}" if profile.has_conflicts else f"{stalls:>{width}}"


def _shortened(rows: list[str]) -> list[str]:
    if len(rows) <= _MAX_ROWS:
        return rows
    return [*rows[:_MAX_ROWS], f"{'':12} ... {len(rows) - _MAX_ROWS} more"]


def _text(profile: Profile, lines: list[str]) -> str:
    ending = ["", f"Note: {profile.scope}."] if profile.scope else []
    return "".join(f"{printable(line)}\n" for line in (*lines, *ending))
