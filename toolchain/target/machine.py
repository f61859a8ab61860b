"""The machine as a value: made once from the flags, and handed to every stage."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from attrs import evolve, frozen

from toolchain.target.features import Features
from toolchain.target.instruction import Fusion, Instruction, InstructionSet, LaneRoles, Roles
from toolchain.target.intrinsics import BY_NAME, Intrinsic
from toolchain.target.trax import TRAX
from toolchain.target.units import USUAL_UNITS, Unit


@frozen(eq=False, repr=False)
class Machine:
    name: str
    features: Features
    instructions: Mapping[str, Instruction]  # by mnemonic, with those that a feature turns off
    by_opcode: Mapping[int, Instruction]
    roles: Roles
    lanes: LaneRoles | None  # where registers hold vectors
    fusions: tuple[Fusion, ...]
    intrinsics: Mapping[str, Intrinsic]  # the built-in ones
    units: Mapping[str, Unit]
    latencies: Mapping[Instruction, int]  # for a load from main memory, that of a hit

    @classmethod
    def build(cls, instruction_set: InstructionSet, features: Features) -> "Machine":
        name, rows = instruction_set.name, instruction_set.rows
        tuned = {unit.name: unit for unit in features.tuning.units}
        units = {name: tuned.get(name, usual) for name, usual in USUAL_UNITS.items()}
        if extension := features.extension:
            name, rows, units = extension.name, extension.rows_after(rows), extension.units_over(units)
            for new in (tuned[each] for each in units if each in tuned and each not in USUAL_UNITS):
                units[new.name] = evolve(units[new.name], latency=new.latency, count=new.count)
        return cls(
            name,
            features,
            {row.name: row for row in rows},
            {row.opcode: row for row in rows},
            instruction_set.roles,
            instruction_set.lanes,
            instruction_set.fusions,
            BY_NAME | {row.name: row for row in instruction_set.intrinsics},
            units,
            {row: sum(units[name].latency for name in row.units) if row.units else 1 for row in rows},
        )

    @property
    def threads(self) -> int:
        """Those that share the units, as far as tuning knows."""
        return self.features.tuning.threads

    def has(self, row: Instruction) -> bool:
        return row.needs is None or bool(getattr(self.features, row.needs))

    @property
    def keeps_vectors(self) -> bool:
        """Whether compiled code may have them in registers."""
        return bool(self.lanes) and self.features.hard_float and self.features.barrel_shift

    def offers(self, mnemonic: str) -> bool:
        return mnemonic in self.instructions and self.has(self.instructions[mnemonic])

    def intrinsic(self, name: str) -> Intrinsic | None:
        """A built-in one, or an instruction from a machine file."""
        extension = self.features.extension
        custom = extension and extension.instruction(name)
        return custom.intrinsic if custom else self.intrinsics.get(name)

    def with_units(self, units: Iterable[Unit]) -> "Machine":
        """The same instructions on other hardware."""
        return machine_for(self.features._replace(tuning=self.features.tuning.with_units(units)))


def instruction_set(architecture: str) -> InstructionSet:
    """The table for one of `features.ARCHITECTURES`."""
    if architecture == TRAX.name:
        return TRAX
    from toolchain.target.trax2016 import TRAX_2016

    return TRAX_2016


@lru_cache(maxsize=64)
def machine_for(features: Features) -> Machine:
    return Machine.build(instruction_set(features.architecture), features)
