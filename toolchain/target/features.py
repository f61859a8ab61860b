"""What a program may assume of the machine that runs it."""

from typing import NamedTuple

from toolchain.target import registers

MIN_REGISTERS = 36


class Features(NamedTuple):
    barrel_shift: bool = True
    hard_float: bool = True
    registers: int = registers.COUNT  # counted as simtrax's --num-regs does, with the four special ones

    def words(self) -> list[str]:
        """How these differ from the default, each spelt as its `-m` flag without the `-m`."""
        return [
            *([] if self.barrel_shift else ["no-barrel-shift"]),
            *([] if self.hard_float else ["soft-float"]),
            *([] if self.registers == registers.COUNT else [f"num-regs={self.registers}"]),
        ]

    def with_word(self, word: str) -> "Features":
        """Apply one `-m` flag, given without the `-m`. Raises ValueError for a wrong one."""
        match word.partition("="):
            case "barrel-shift" | "no-barrel-shift", "", "":
                return self._replace(barrel_shift=word == "barrel-shift")
            case "hard-float" | "soft-float", "", "":
                return self._replace(hard_float=word == "hard-float")
            case "num-regs", "=", count:
                if not (
                    count.isdecimal() and len(count) <= 3 and MIN_REGISTERS <= int(count) <= registers.COUNT
                ):
                    raise ValueError(f"'num-regs' must be from {MIN_REGISTERS} to {registers.COUNT}")
                return self._replace(registers=int(count))
        raise ValueError(f"unknown target feature '{word}'")
