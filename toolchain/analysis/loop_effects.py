"""What a loop may write."""

from toolchain.analysis.aliases import Clobber, clobber_of
from toolchain.analysis.loops import Loop

_MOST_CLOBBERS = 64
_TALLEST_NEST = 12


class LoopEffects:
    """Holds while no write is added to a loop."""

    def __init__(self) -> None:
        self._known: dict[Loop, list[Clobber] | None] = {}

    def clobbers(self, loop: Loop) -> list[Clobber] | None:
        """None if there are too many to be worth checking one by one."""
        if loop not in self._known:
            self._known[loop] = self._collect(loop) if loop.height <= _TALLEST_NEST else None
        return self._known[loop]

    def _collect(self, loop: Loop) -> list[Clobber] | None:
        found: dict[Clobber, None] = {}
        for child in loop.children:
            inner = self.clobbers(child)
            if inner is None:
                return None
            found.update(dict.fromkeys(inner))
        for block in loop.own_blocks:
            for inst in block.insts:
                if not inst.op.is_pure and (clobber := clobber_of(inst)):
                    found[clobber] = None
        return list(found) if len(found) <= _MOST_CLOBBERS else None
