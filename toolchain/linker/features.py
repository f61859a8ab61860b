"""The target features of a link: the strictest that any object asks for, which all code must then respect."""

from collections.abc import Iterable, Iterator, Sequence

from toolchain.linker.inputs import Input, ObjectInput
from toolchain.objects.code import registers_of
from toolchain.objects.image import Encoded
from toolchain.target import registers
from toolchain.target.features import Features
from toolchain.target.instructions import BY_OPCODE

_ANY = Features()


def strictest_features(inputs: Iterable[Input], chosen: Features = _ANY) -> Features:
    """A library that keeps to few registers does so to fit any program, so it sets no limit."""
    objects = [each for each in inputs if isinstance(each, ObjectInput)]
    wanted = [chosen, *(each.object.features for each in objects)]
    return Features(
        all(features.barrel_shift for features in wanted),
        all(features.hard_float for features in wanted),
        min([chosen.registers, *(each.object.features.registers for each in objects if not each.is_member)]),
    )


def misfits(code: Sequence[Encoded], features: Features) -> Iterator[tuple[int, str, str]]:
    """For each instruction that the machine would lack: its index, what it uses, and the feature's word."""
    for index, encoded in enumerate(code if features != _ANY else ()):
        row = BY_OPCODE[encoded[0]]
        if row.needs == "barrel_shift" and not features.barrel_shift:
            yield index, row.name, "no-barrel-shift"
        elif row.needs == "hard_float" and not features.hard_float:
            yield index, row.name, "soft-float"
        elif (highest := max(registers_of(encoded), default=0)) >= features.registers:
            yield index, registers.NAMES[highest], f"num-regs={features.registers}"
