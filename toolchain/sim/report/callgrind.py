"""A profile in callgrind's format, as Valgrind's manual gives it."""

from collections.abc import Iterator

from toolchain.sim.report.profile import Profile
from toolchain.support.diagnostics import printable


def callgrind(profile: Profile, command: str) -> str:
    lines = ["# callgrind format", "version: 1", "creator: trax-sim", f"cmd: {printable(command)}"]
    if profile.scope:
        lines.append(f"desc: Note: {profile.scope}")
    lines += ["positions: instr line", "events: Cycles Stalls Instructions"]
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


class _Body:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._files, self._functions = _Names(), _Names()

    def lines(self) -> Iterator[str]:
        profile = self._profile
        calls_at: dict[int, list[int]] = {}
        for site, target in sorted(profile.calls):
            calls_at.setdefault(site, []).append(target)
        function = file = None
        for pc, cost in profile.costs.items():
            place = (profile.places.name(pc), self._home_file(pc))
            if place != function:
                function = place
                name, file = place
                yield from ("", f"fl={self._files.spell(file)}", f"fn={self._functions.spell(name)}")
            position = profile.line(pc)
            if position and position.file != file:
                file = position.file
                yield f"fi={self._files.spell(file)}"
            yield f"{self._coordinates(pc)} {cost.cycles} {cost.stalls} {cost.executions}"
            for target in calls_at.get(pc, ()):
                yield from self._call(pc, target)

    def _call(self, site: int, target: int) -> Iterator[str]:
        call = self._profile.calls[site, target]
        yield f"cfi={self._files.spell(self._home_file(target))}"
        yield f"cfn={self._functions.spell(self._profile.places.name(target))}"
        yield f"calls={call.count} {self._coordinates(target)}"
        yield f"{self._coordinates(site)} {call.cycles}"

    def _coordinates(self, pc: int) -> str:
        position = self._profile.line(pc)
        return f"{pc} {position.line if position else 0}"

    def _home_file(self, pc: int) -> str:
        function = self._profile.places.function(pc)
        position = self._profile.line(function.address if function else pc)
        return position.file if position else "???"
