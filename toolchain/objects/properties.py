"""The `.trax.info` section: facts about a whole file, as lines of words that `readelf -p` shows."""

from collections.abc import Mapping, Sequence
from functools import reduce

from toolchain.objects import elf
from toolchain.target.features import Features

SECTION = ".trax.info"


def properties_section(features: Features, numbers: Mapping[str, int]) -> elf.ElfSection:
    lines = [" ".join(["features", *features.words()]), *(f"{key} {value}" for key, value in numbers.items())]
    return elf.ElfSection(SECTION, elf.PROGBITS, "".join(f"{line}\0" for line in lines).encode())


def read_properties(sections: Sequence[elf.ElfSection]) -> tuple[Features, dict[str, int]]:
    (section,) = (each for each in sections if each.name == SECTION)
    features, *numbers = (line.split() for line in section.data.decode().split("\0")[:-1])
    return reduce(Features.with_word, features[1:], Features()), {key: int(value) for key, value in numbers}
