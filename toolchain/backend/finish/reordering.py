"""Whether an instruction may move past others, once registers are physical."""

from typing import NamedTuple

from toolchain.backend.mir.code import MInst
from toolchain.backend.mir.effects import (
    CARRY,
    IMMOVABLE,
    OBSERVABLE,
    ORDERED,
    PURE,
    READS_LOCAL,
    READS_MAIN,
    TRAPS,
    WRITES_LOCAL,
    Effect,
)
from toolchain.target.registers import mask_of

# For each effect, those that an instruction with it must not pass.
_CONFLICTS: dict[Effect, int] = {
    PURE: mask_of((IMMOVABLE,)),
    TRAPS: mask_of((IMMOVABLE,)),
    READS_LOCAL: mask_of((WRITES_LOCAL, ORDERED, IMMOVABLE)),
    WRITES_LOCAL: mask_of((READS_LOCAL, WRITES_LOCAL, ORDERED, IMMOVABLE)),
    READS_MAIN: mask_of((*OBSERVABLE, IMMOVABLE)),
    ORDERED: mask_of((READS_LOCAL, WRITES_LOCAL, *OBSERVABLE, IMMOVABLE)),
    CARRY: mask_of((CARRY, IMMOVABLE)),
    IMMOVABLE: mask_of(Effect),
}


class Footprint(NamedTuple):
    """What some instructions do, as masks."""

    read: int = 0
    written: int = 0
    effects: int = 0

    def after(self, inst: MInst) -> "Footprint":
        """With one more instruction's."""
        read, written, effects = self
        return Footprint(read | mask_of(inst.uses), written | mask_of(inst.defs), effects | 1 << inst.effect)

    def joined(self, other: "Footprint") -> "Footprint":
        return Footprint(self.read | other.read, self.written | other.written, self.effects | other.effects)

    def lets_pass(self, inst: MInst) -> bool:
        if self.effects & _CONFLICTS[inst.effect]:
            return False
        return not (mask_of(inst.defs) & (self.read | self.written) or mask_of(inst.uses) & self.written)
