"""How hard the threads that a function is tuned for would press on each unit that they share."""

from collections import defaultdict

from toolchain.backend.mir.code import MFunction

# Threads do not take turns evenly, so they start to queue well before a unit is always busy.
_QUEUEING = 1.25


class Contention:
    """All figures are for one call of the function, and leave out stalls."""

    def __init__(self, function: MFunction) -> None:
        self._machine = function.machine
        self.instructions = sum(block.frequency * (len(block.insts) + 1) for block in function.blocks)
        self.uses: defaultdict[str, float] = defaultdict(float)  # by unit
        for block in function.blocks:
            for inst in block.insts:
                for unit in inst.op.units:
                    self.uses[unit] += block.frequency

    def cycles_per_use(self, unit: str) -> float:
        """What one use costs a thread, once the unit is what all threads wait for."""
        return _QUEUEING * self._machine.threads / max(self._machine.units[unit].count, 1)

    def is_bottleneck(self, unit: str) -> bool:
        return self._machine.threads > 1 and self.uses[unit] * self.cycles_per_use(unit) > self.instructions
