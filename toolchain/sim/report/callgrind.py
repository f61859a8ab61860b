"""A profile in callgrind's format, as Valgrind's manual gives it. An inlined call is shown as a call."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import define

from toolchain.objects.image import ImageSymbol
from toolchain.sim.report.profile import Call, Profile
from toolchain.support.diagnostics import printable


def callgrind(profile: Profile, command: str) -> str:
    lines = ["# callgrind format", "version: 1", "creator: trax-sim", f"cmd: {printable(command)}"]
    if profile.scope:
        lines.append(f"desc: Note: {profile.scope}")
    events = "Cycles Stalls Instructions" + " Conflicts" * profile.has_conflicts
    lines += ["positions: instr line", f"events: {events}"]
    return "\n".join([*lines, *_Body(profile).lines(), ""])


class _Names(dict[str, int]):
    """The format's name compression. Every name gets a number, or one like `(1) a.c` would be read as one."""

    def spell(self, name: str) -> str:
        if name in self:
            return f"({self[name]})"
        self[name] = len(self) + 1
        text = printable(name)
        # A reader skips the blanks after the number.
        lead = "\\x20" if text.startswith(" ") else text[:1]
        return f"({self[name]}) {lead}{text[1:]}"


class _Function(NamedTuple):
    name: str
    file: str


class _Place(NamedTuple):
    function: _Function
    file: str
    line: int


_Chain = tuple[_Place, ...]  # a place, and then the calls through which it was inlined


@define
class _Inlining:
    """One inlined call. It counts as made whenever its first instruction runs."""

    pc: int
    line: int
    count: int
    cycles: int = 0


class _Body:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._files, self._functions = _Names(), _Names()
        self._homes: dict[ImageSymbol | None, str] = {}
        self._function: _Function | None = None
        self._file = ""

    def lines(self) -> Iterator[str]:
        profile = self._profile
        calls_at: dict[int, list[tuple[int, Call]]] = {}
        for (site, target), call in sorted(profile.calls.items()):
            calls_at.setdefault(site, []).append((target, call))
        inlinings: dict[tuple[_Function, _Chain], _Inlining] = {}
        for pc, cost in profile.costs.items():
            chain = self._chain(pc)
            yield from self._move_to(chain[0])
            conflicts = f" {cost.conflicts}" if profile.has_conflicts else ""
            yield f"{pc} {chain[0].line} {cost.cycles} {cost.stalls} {cost.executions}{conflicts}"
            cycles = cost.cycles
            for target, call in calls_at.get(pc, ()):
                entry = self._chain(target)[-1]
                yield from self._call(entry.function, call.count, f"{target} {entry.line}")
                yield f"{pc} {chain[0].line} {call.cycles}"
                cycles += call.cycles
            for depth, place in enumerate(chain[:-1], 1):
                first = _Inlining(pc, place.line, cost.executions)
                inlinings.setdefault((place.function, chain[depth:]), first).cycles += cycles
        for (callee, (caller, *_)), inlining in inlinings.items():
            yield from self._move_to(caller)
            yield from self._call(callee, inlining.count, f"{inlining.pc} {inlining.line}")
            yield f"{inlining.pc} {caller.line} {inlining.cycles}"

    def _move_to(self, place: _Place) -> Iterator[str]:
        if place.function != self._function:
            self._function = place.function
            name, self._file = place.function
            yield from ("", f"fl={self._files.spell(self._file)}", f"fn={self._functions.spell(name)}")
        if place.file != self._file:
            self._file = place.file
            yield f"fi={self._files.spell(place.file)}"

    def _call(self, callee: _Function, count: int, target: str) -> Iterator[str]:
        yield f"cfi={self._files.spell(callee.file)}"
        yield f"cfn={self._functions.spell(callee.name)}"
        yield f"calls={count} {target}"

    def _chain(self, pc: int) -> _Chain:
        frames, home = self._profile.places.frames(pc), self._home_file(pc)
        chain = []
        for depth, (name, position) in enumerate(frames, 1):
            file, line = (position.file, position.line) if position else (home, 0)
            is_inlined = depth < len(frames)
            chain.append(_Place(_Function(name or "??", file if is_inlined else home), file, line))
        return tuple(chain)

    def _home_file(self, pc: int) -> str:
        places = self._profile.places
        function = places.function(pc)
        if function not in self._homes:
            addresses = range(function.address, function.address + function.size) if function else [pc]
            position = next(filter(None, (places.frames(each)[-1].position for each in addresses)), None)
            self._homes[function] = position.file if position else "???"
        return self._homes[function]
