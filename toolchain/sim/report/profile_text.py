"""A profile as tables for people."""

import re
from collections.abc import Callable, Hashable
from typing import TypeVar

from toolchain.sim.report.profile import Cost, Profile
from toolchain.support.diagnostics import printable

_Key = TypeVar("_Key", bound=Hashable)

_MAX_ROWS = 25
# libgcc's names end in the machine modes that they work on. The maths library has arithmetic of its own.
_SOFT_FLOAT = re.compile(r"__[a-z]+[sd]f(?:[23]|[sd]i|[sd]f2)?(?:\W.*)?|__trax_(?:wide_.*|.*_double)")
_HEADINGS = f"{'cycles':>12} {'share':>6} {'stalls':>11} {'instructions':>13}"


def summary(profile: Profile) -> str:
    total = _total(profile)
    lines = [f"{_HEADINGS} {'calls':>9} {'with callees':>13}  function", *_function_rows(profile, total)]
    by_line = _grouped(profile, profile.line)
    by_line.pop(None, None)
    if by_line:
        rows = [f"{_columns(cost, total)}  {position}" for position, cost in by_line.items()]
        lines += ["", f"{_HEADINGS}  source line", *_shortened(rows)]
    else:
        lines += ["", "Compile with -g for cycles by source line."]
    soft = soft_float_cycles(profile)
    return _text(profile, [*lines, "", f"soft-float: {soft} cycles, {soft / total:.1%} of {total}"])


def listing(profile: Profile) -> str:
    """Every instruction of each function that ran."""
    lines = [f"{'executions':>11} {'stalls':>10} {'address':>8}  instruction"]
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
            counts = f"{cost.executions or '':>11} {cost.stalls or '':>10} {pc:8}"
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
    name = profile.places.name
    counts: dict[str, int] = {}
    in_callees: dict[str, int] = {}
    for (site, target), call in profile.calls.items():
        counts[name(target)] = counts.get(name(target), 0) + call.count
        if name(site) != name(target):
            in_callees[name(site)] = in_callees.get(name(site), 0) + call.cycles
    rows = []
    for function, cost in _grouped(profile, name).items():
        inclusive = min(cost.cycles + in_callees.get(function, 0), total)
        rows.append(f"{_columns(cost, total)} {counts.get(function, ''):>9} {inclusive:13}  {function}")
    return _shortened(rows)


def _total(profile: Profile) -> int:
    return max(1, sum(cost.cycles for cost in profile.costs.values()))


def _grouped(profile: Profile, key: Callable[[int], _Key]) -> dict[_Key, Cost]:
    """The dearest first."""
    groups: dict[_Key, Cost] = {}
    for pc, cost in profile.costs.items():
        group = key(pc)
        groups[group] = groups.get(group, Cost()).plus(cost)
    return dict(sorted(groups.items(), key=lambda item: -item[1].cycles))


def _columns(cost: Cost, total: int) -> str:
    return f"{cost.cycles:12} {cost.cycles / total:6.1%} {cost.stalls:11} {cost.executions:13}"


def _shortened(rows: list[str]) -> list[str]:
    if len(rows) <= _MAX_ROWS:
        return rows
    return [*rows[:_MAX_ROWS], f"{'':12} ... {len(rows) - _MAX_ROWS} more"]


def _text(profile: Profile, lines: list[str]) -> str:
    ending = ["", f"Note: {profile.scope}."] if profile.scope else []
    return "".join(f"{printable(line)}\n" for line in (*lines, *ending))
