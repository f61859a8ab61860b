"""Seeded random machine code, with loops, calls and awkward values, that prints every register at its end."""

import random

from toolchain.objects.image import Image
from toolchain.sim.core.meanings import MEANINGS, Formula
from toolchain.target.registers import r
from toolchain.target.trax import ROWS

BY_NAME = {row.name: row for row in ROWS}
VALUES = (
    *(0, 1, 2, 3, 31, 32, 255, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0xFFFFFFF8, 0x12345678),
    *(0x3F800000, 0xBFC00000, 0x40490FDB, 0x3DCCCCCD, 0x7F7FFFFF, 0x00800000, 0x4F000000),
    *(0x7F800000, 0xFF800000, 0x7FC00000, 0x7FC00123, 0x7F800001, 0xFFA00000),
)
COMPUTING = [name for name, meaning in MEANINGS.items() if isinstance(meaning, Formula) and name != "LOADIMM"]
CONDITIONS = ("beqid", "bneid", "bltid", "bleid", "bgtid", "bgeid", "BLT", "BET", "BNZ")
WORKING = [r(number) for number in range(3, 13)]
ARRAY, SCRATCH, WAIT, LINK, COUNTER, INNER_COUNTER = r(20), r(13), r(2), r(15), r(16), r(17)
ZERO, STACK = r(0), r(1)
FREE_WORDS = 4096


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.code = []
        self.calls = []

    def emit(self, name, *operands):
        words = [operand & 0xFFFFFFFF for operand in (*operands, 0, 0, 0)][:3]
        self.code.append([BY_NAME[name].opcode, *words])
        return self.code[-1]

    def source(self):
        return self.random.choice([*WORKING, ZERO])

    def dest(self):
        return self.random.choice(WORKING)

    def compute(self):
        """One instruction, which suits a delay slot."""
        choice = self.random.random()
        if choice < 0.1:
            self.emit("ADDI", self.dest(), ZERO, self.random.choice(VALUES))
        elif choice < 0.3:
            name = self.random.choice(("LWI", "LWI", "SWI", "SWI", "lhui", "shi", "lbui", "sbi"))
            offset = self.random.choice((-8, -4, 0, 4, 8, 8, 12, self.random.randrange(-8, 12)))
            self.emit(name, self.dest(), STACK, offset)
        elif choice < 0.38:
            self.emit("MOV", self.dest(), self.source())
        else:
            self.formula(self.random.choice(COMPUTING))

    def formula(self, name):
        sources = [
            self.source() if letter == "r" else self.random.choice(VALUES)
            for letter in BY_NAME[name].operands[1:]
        ]
        self.emit(name, self.dest(), *sources)

    def main_memory(self):
        self.emit("ANDI", SCRATCH, self.source(), self.random.choice((3, 31, 0x2011, 0x22001)))
        offset = FREE_WORDS + self.random.randrange(20)
        if self.random.random() < 0.7:
            for step in range(self.random.randint(1, 3)):
                self.emit("LOAD", self.dest(), SCRATCH, offset + step)
            return
        for register in WORKING[::2]:
            self.emit("BITOR", WAIT, register, register + 1)
        self.emit("STORE", SCRATCH, self.source(), offset)

    def divide(self):
        self.emit("ORI", SCRATCH, self.source(), 1)
        self.emit("ANDI", SCRATCH, SCRATCH, ~2)
        self.emit("DIV", self.dest(), SCRATCH, self.source())

    def indirect(self):
        self.emit("ANDI", SCRATCH, self.source(), 3)
        if self.random.random() < 0.5:
            self.emit("MOVINDWR", ARRAY, self.source(), SCRATCH)
            return
        for register in (ARRAY, ARRAY + 2):
            self.emit("BITOR", WAIT, register, register + 1)
        self.emit("MOVINDRD", self.dest(), ARRAY, SCRATCH)

    def conditional(self, depth):
        name = self.random.choice(CONDITIONS)
        branch = self.emit(name, self.source(), self.source() if name in ("BLT", "BET") else 0)
        if name != "BNZ":
            self.compute()
        self.statements(self.random.randint(1, 4), depth + 1)
        branch[BY_NAME[name].operands.index("l") + 1] = len(self.code)

    def inner_loop(self):
        self.emit("ADDI", INNER_COUNTER, ZERO, 3)
        head = len(self.code)
        self.statements(5, 1)
        self.emit("ADDI", INNER_COUNTER, INNER_COUNTER, -1)
        self.emit("bgtid", INNER_COUNTER, head)
        self.compute()

    def statements(self, count, depth):
        for _ in range(count):
            choice = self.random.random()
            if choice < 0.12 and depth < 4:
                self.conditional(depth)
            elif choice < 0.16 and depth == 0:
                self.inner_loop()
            elif choice < 0.2 and depth < 2:
                self.calls.append(self.emit("brlid", LINK))
                self.compute()
            elif choice < 0.35:
                self.random.choice((self.main_memory, self.main_memory, self.divide, self.indirect))()
            else:
                self.compute()

    def start(self):
        self.emit("LOADIMM", ZERO, 0)
        self.emit("ADDI", STACK, ZERO, 1024)
        self.emit("ADDK", WAIT, ZERO, ZERO)
        for register in (*WORKING, *range(ARRAY, ARRAY + 4)):
            self.emit("ADDI", register, ZERO, self.random.choice(VALUES))
        for offset in range(-8, 16, 4):
            self.emit("SWI", self.dest(), STACK, offset)

    def finish(self):
        for register in (*WORKING, *range(ARRAY, ARRAY + 4), r(19)):
            self.emit("PRINT", register)
        self.emit("HALT")
        for call in self.calls:
            call[2] = len(self.code)
        self.statements(5, 2)
        self.emit("rtsd", LINK, 8)
        self.compute()


def random_image(seed, trips=40):
    generator = Generator(seed)
    generator.start()
    generator.emit("ADDI", r(19), ZERO, 0)
    generator.emit("ADDI", COUNTER, ZERO, trips)
    head = len(generator.code)
    for _ in range(4):
        generator.statements(10, 0)
        # A checksum keeps a wrong value that the next trip would overwrite.
        generator.emit("MULI", r(19), r(19), 31)
        generator.emit("ADD", r(19), r(19), generator.dest())
    generator.emit("ADDI", COUNTER, COUNTER, -1)
    generator.emit("bgtid", COUNTER, head)
    generator.compute()
    generator.finish()
    return Image([tuple(words) for words in generator.code])
