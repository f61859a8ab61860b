"""What the `-m` flags say of the machine. IR text, assembly, objects and images carry it as words."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from toolchain.target import registers
from toolchain.target.units import MAX_COUNT, MAX_LATENCY, USUAL_UNITS, Tuning, Unit

if TYPE_CHECKING:
    from toolchain.target.extension import Extension

# The built-in instruction sets, each of which extends the one before. `machine.instruction_set` has the rows.
ARCHITECTURES = ("trax", "trax2016")
MIN_REGISTERS = 36
UNTUNED = "tune=generic"  # the word that puts the usual units back


class Features(NamedTuple):
    barrel_shift: bool = True
    hard_float: bool = True
    registers: int = registers.COUNT  # counted as simtrax's --num-regs does, with the four special ones
    tuning: Tuning = Tuning()
    architecture: str = ARCHITECTURES[0]
    extension: "Extension | None" = None  # what a machine file adds to that
    # In an object or an image: the registers of each instruction that has too many to hold, sorted.
    operand_lists: tuple[bytes, ...] = ()

    def words(self) -> list[str]:
        """How these differ from the default, each spelt as its `-m` flag without the `-m`."""
        return [
            *([] if self.architecture == ARCHITECTURES[0] else [f"arch={self.architecture}"]),
            *([] if self.barrel_shift else ["no-barrel-shift"]),
            *([] if self.hard_float else ["soft-float"]),
            *([] if self.registers == registers.COUNT else [f"num-regs={self.registers}"]),
            *([] if self.tuning.threads == 1 else [f"tune-threads={self.tuning.threads}"]),
            *([f"extension={self.extension.text()}"] if self.extension else []),
            *(tuning_word(unit) for unit in self.tuning.units if unit.name in self.unit_names()),
            *([f"operands={'-'.join(map(bytes.hex, self.operand_lists))}"] if self.operand_lists else []),
        ]

    def with_word(self, word: str) -> "Features":
        """Apply one `-m` flag, given without the `-m`. Raises ValueError for a wrong one."""
        match word.partition("="):
            case "barrel-shift" | "no-barrel-shift", "", "":
                return self._replace(barrel_shift=word == "barrel-shift")
            case "hard-float" | "soft-float", "", "":
                return self._replace(hard_float=word == "hard-float")
            case "num-regs", "=", count:
                return self._replace(registers=_number("'num-regs'", count, MIN_REGISTERS, registers.COUNT))
            case "tune-threads", "=", count:
                threads = _number("'tune-threads'", count, 1, MAX_COUNT)
                return self._replace(tuning=Tuning(self.tuning.units, threads))
            case "tune", "=", "generic":
                return self._replace(tuning=Tuning(threads=self.tuning.threads))
            case "tune-unit", "=", figures:
                return self._replace(tuning=self.tuning.with_units([_unit(figures, self.unit_names())]))
            case "arch", "=", name if name in ARCHITECTURES:
                return self._replace(architecture=name, extension=None)
            case "extension", "=", text:
                from toolchain.target.extension_reader import read_extension

                return self._replace(extension=read_extension(text))
            case "operands", "=", lists:
                return self.with_operand_lists(map(bytes.fromhex, lists.split("-")))
        raise ValueError(f"unknown target feature '{word}'")

    def unit_names(self) -> list[str]:
        return list(self.extension.units_over(USUAL_UNITS) if self.extension else USUAL_UNITS)

    def with_operand_lists(self, lists: Iterable[bytes]) -> "Features":
        return self._replace(operand_lists=tuple(sorted({*self.operand_lists, *lists})))


def tuning_word(unit: Unit) -> str:
    return f"tune-unit={unit.name}-{unit.latency}-{unit.count}"


def _unit(figures: str, names: list[str]) -> Unit:
    parts = figures.split("-")
    if len(parts) != 3 or parts[0] not in names:
        raise ValueError(f"expected UNIT-LATENCY-COUNT, for one of {', '.join(names)}")
    name, latency, count = parts
    return Unit(name, _number("a latency", latency, 0, MAX_LATENCY), _number("a count", count, 0, MAX_COUNT))


def _number(what: str, text: str, least: int, most: int) -> int:
    if not (re.fullmatch(r"[0-9]{1,9}", text) and least <= int(text) <= most):
        raise ValueError(f"{what} must be from {least} to {most}")
    return int(text)
