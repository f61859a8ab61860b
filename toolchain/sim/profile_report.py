"""A profile as text: tables for people, and callgrind's format for viewers."""

import re
from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

from toolchain.sim.profile import Cost, Profile
from toolchain.support.source import Position

_Key = TypeVar("_Key", bound=Hashable)

_MAX_ROWS = 25
# libgcc's names end in the machine modes that they work on. The maths library has arithmetic of its own.
_SOFT_FLOAT = re.compile(r"__[a-z]+[sd]f(?:[23]|[sd]i|[sd]f2)?(?:\W.*)?|__trax_(?:wide_.*|.*_double)")
_HEADINGS = f"{'cycles':>12} {'share':>6} {'stalls':>11} {'instructions':>13}"


def summary(profile: Profile) -> str:
    total = _total(profile)
    lines = [f"{_HEADINGS} {'calls':>9} {'with callees':>13}  function", *_function_rows(profile, total)]
    by_line = _grouped(profile, lambda pc: _line(profile, pc))
    by_line.pop(None, None)
    if by_line:
        rows = [f"{_columns(cost, total)}  {position}" for position, cost in by_line.items()]
        lines += ["", f"{_HEADINGS}  source line", *_shortened(rows)]
    else:
        lines += ["", "Compile with -g for cycles by source line."]
    soft = soft_float_cycles(profile)
    return "\n".join([*lines, "", f"soft-float: {soft} cycles, {soft / total:.1%} of {total}", ""])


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
            lines.append(f"{counts}  {profile.program[pc]!s:36} {_line(profile, pc) or ''}".rstrip())
        listed = max(addresses, default=start)
    return "\n".join([*lines, ""])


def callgrind(profile: Profile, command: str) -> str:
    lines = ["# callgrind format", "version: 1", "creator: trax-sim", f"cmd: {_plain(command)}"]
    lines += ["positions: instr line", "events: Cycles Stalls Instructions"]
    calls_at: dict[int, list[int]] = {}
    for site, target in sorted(profile.calls):
        calls_at.setdefault(site, []).append(target)
    function = file = None
    for pc, cost in profile.costs.items():
        if (name := _plain(profile.places.name(pc))) != function:
            function, file = name, _home_file(profile, pc)
            lines += ["", f"fl={file}", f"fn={function}"]
        if (position := _line(profile, pc)) and _plain(position.file) != file:
            file = _plain(position.file)
            lines.append(f"fi={file}")
        lines.append(f"{_coordinates(profile, pc)} {cost.cycles} {cost.stalls} {cost.executions}")
        for target in calls_at.get(pc, ()):
            lines += _callgrind_call(profile, pc, target)
    return "\n".join([*lines, ""])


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
    return _shortened(
        [
            f"{_columns(cost, total)} {counts.get(function, ''):>9} "
            f"{min(cost.cycles + in_callees.get(function, 0), total):13}  {function}"
            for function, cost in _grouped(profile, name).items()
        ]
    )


def _callgrind_call(profile: Profile, site: int, target: int) -> Iterator[str]:
    call = profile.calls[site, target]
    yield f"cfi={_home_file(profile, target)}"
    yield f"cfn={_plain(profile.places.name(target))}"
    yield f"calls={call.count} {_coordinates(profile, target)}"
    yield f"{_coordinates(profile, site)} {call.cycles}"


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
    return (
        rows if len(rows) <= _MAX_ROWS else [*rows[:_MAX_ROWS], f"{'':12} ... {len(rows) - _MAX_ROWS} more"]
    )


def _line(profile: Profile, pc: int) -> Position | None:
    position = profile.places.position(pc)
    return Position(position.file, position.line) if position and position.line else None


def _coordinates(profile: Profile, pc: int) -> str:
    position = _line(profile, pc)
    return f"{pc} {position.line if position else 0}"


def _home_file(profile: Profile, pc: int) -> str:
    function = profile.places.function(pc)
    position = _line(profile, function.address if function else pc)
    return _plain(position.file) if position else "???"


def _plain(text: str) -> str:
    return text.replace("\n", " ")
