"""Seeded random machines, and programs for many threads whose course depends on their timing."""

import random
from typing import NamedTuple

_UNITS = ("FPADD", "FPMIN", "FPCMP", "INTADD", "FPMUL", "INTMUL", "FPINV", "CONV", "BLT", "BITWISE", "DEBUG")
_BINARY = ("ADD", "SUB", "MUL", "BITXOR", "BITOR", "FPADD", "FPMUL", "FPMUL", "FPDIV", "FPMIN", "FPLT", "LT")
_UNARY = ("MOV", "FPSQRT", "FPCONV", "INTCONV")
_WORKING = [f"r{number}" for number in range(8, 14)]
_FREE_WORDS = 8192

# r0 to r2 hold their own raw indices, so that 4 to 6 name the same global registers on both generations.
# r3 is scratch, r4 the loop's counter, r5 takes the results of waits, and r7 is zero.
_START = ("LOADIMM r7, 0", "ADDI r0, r7, 4", "ADDI r1, r7, 5", "ADDI r2, r7, 6")


class Case(NamedTuple):
    program: str
    config: str
    flags: list[str]


def random_case(seed):
    rng = random.Random(seed)
    flags = _flags(rng)
    return Case(_Program(rng, has_own_stores="--threads-per-proc" not in flags).text(), _config(rng), flags)


def _flags(rng):
    flags = {
        "--num-thread-procs": rng.choice((1, 1, 2, 3, 4, 8, 13)),
        "--num-TMs": rng.choice((1, 1, 2, 3)),
        "--num-l2s": rng.choice((1, 1, 2)),
        "--num-icaches": rng.choice((1, 2, 4)),
        "--num-icache-banks": rng.choice((1, 2, 3, 16)),
    }
    if rng.random() < 0.1:
        flags["--threads-per-proc"] = rng.choice((2, 3))
    switches = [flag for flag in ("--l1-off", "--l2-off", "--l1-read-copy") if rng.random() < 0.12]
    return [*(str(word) for pair in flags.items() for word in pair), *switches]


def _config(rng):
    def price():
        return rng.choice(("", "", "", " 0.125 0.03"))

    def cache(name, latencies, sizes):
        figures = (latencies, sizes, (1, 2, 3, 4, 16), (2, 3, 4, 4, 5))
        return " ".join([name, *(str(rng.choice(each)) for each in figures)]) + price()

    lines = [f"{name} {rng.choice((1, 1, 2, 5))} {rng.choice((1, 1, 2, 8))}{price()}" for name in _UNITS]
    lines.append(cache("L1", (1, 1, 2, 3), (64, 96, 256, 8192)))
    lines.append(f"MEMORY {rng.choice((3, 20, 100))} 1048576 {rng.choice((8, 24, 256, 256, 256))}")
    lines.append(cache("L2", (1, 3, 10), (128, 1024, 131072)))
    return "\n".join([*lines, ""])


class _Program:
    def __init__(self, rng, has_own_stores):
        """On simtrax the threads of one processor share their local store."""
        self._rng = rng
        self._has_own_stores = has_own_stores
        self._lines = []

    def text(self):
        self._add(*_START)
        for number, register in enumerate(_WORKING):
            self._add(f"ADDI {register}, {('$TID', '$CID', 'r7')[number % 3]}, {number}")
        self._add("SWI r8, r7, 1024", f"ADDI r4, r7, {self._rng.randint(2, 6)}", "again:")
        for _ in range(self._rng.randint(8, 25)):
            self._statement(depth=0)
        if self._rng.random() < 0.3:
            self._add("INC_RESET r5, 6", "BARRIER 6", "INC_RESET r5, 5", "BARRIER 5")
        self._add("ADDI r4, r4, -1", "bgtid r4, again", "NOP")
        self._add("ATOMIC_INC r3, 4", "PRINT r3", "PRINT r8", "HALT")
        code = [line if line.endswith(":") else f"\t{line}" for line in self._lines]
        return "\n".join([*(f"\tREG\tr{number}" for number in range(14)), ".start:", *code, "last:", ""])

    def _add(self, *lines):
        self._lines += lines

    def _any(self):
        return self._rng.choice(_WORKING)

    def _statement(self, depth):
        choice = self._rng.random()
        if choice < 0.3:
            self._main_memory()
        elif choice < 0.4 and depth < 2:
            label = f"skip{len(self._lines)}"
            self._add(f"ANDI r3, {self._any()}, 1", f"beqid r3, {label}", "NOP")
            for _ in range(self._rng.randint(1, 4)):
                self._statement(depth + 1)
            self._add(f"{label}:", "NOP")
        elif choice < 0.55:
            self._add(*self._rng.choice(self._rarities()))
        elif choice < 0.65:
            self._add(f"{self._rng.choice(_UNARY)} {self._any()}, {self._any()}")
        else:
            self._add(f"{self._rng.choice(_BINARY)} {self._any()}, {self._any()}, {self._any()}")

    def _rarities(self):
        shared = [
            [f"ATOMIC_INC {self._any()}, 4"],
            [f"RAND {self._any()}"],
            ["ADDI r3, r7, 7", "SEM_ACQ r3", f"FPMUL r5, {self._any()}, r7", "MOV r5, r5", "SEM_REL r3"],
            [f"ANDI r3, {self._any()}, 3", f"MOVINDWR r8, {self._any()}, r3"],
            ["PROF 0"],
        ]
        local = [[f"SWI {self._any()}, r7, 1024"], [f"LWI {self._any()}, r7, 1024"]]
        return shared + local * self._has_own_stores

    def _main_memory(self):
        self._add(f"ANDI r3, {self._any()}, {self._rng.choice((1, 7, 63, 0x4F3))}")
        offset = _FREE_WORDS + self._rng.choice((0, 5, 16, 64, 256, 1024))
        choice, value = self._rng.random(), self._any()
        if choice < 0.6:
            for step in range(self._rng.randint(1, 3)):
                self._add(f"LOAD {self._any()}, r3, {offset + step * self._rng.choice((1, 8, 64))}")
        elif choice < 0.8:
            self._add(*[f"STORE r3, {value}, {offset}"] * self._rng.choice((1, 1, 12)))
        elif choice < 0.9:
            self._add(f"LOADL1 {self._any()}, r3, {offset}")
        else:
            self._add(f"BITOR r5, r3, {value}", f"ATOMIC_FPADD r3, {value}, {offset}")
