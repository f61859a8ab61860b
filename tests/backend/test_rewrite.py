"""Spill code for instructions with many operands, several results and ties, as the checker judges it."""

import random

import pytest

from toolchain.backend.convention import Conventions
from toolchain.backend.mir.code import MBlock, MFunction, MInst
from toolchain.backend.mir.pseudo import ENTER
from toolchain.backend.regalloc import rewrite
from toolchain.backend.regalloc.checker import Checker
from toolchain.ir.reader import read_module
from toolchain.target.instruction import Instruction
from toolchain.target.registers import ZERO, registers_in

MODULE = read_module("trax-ir 2\noptions O2 num-regs=36\nfunction @f() {\nentry:\n  return\n}\n", "f.tir")


def allocated_at_random(operands, rng):
    """Each value is made, the instruction runs twice, and then all that is still alive is read."""
    code = MFunction(MODULE.functions[0], MODULE.machine, allocatable=Conventions(MODULE).allocatable)
    rows, row = code.machine.instructions, Instruction(200, "MANY", operands, "")
    spill_chance = rng.choice([0, 0.5, 1])
    free = registers_in(code.allocatable)
    rng.shuffle(free)
    code.places = list(range(code.register_count))

    def new_value():
        code.places.append(free.pop() if free and rng.random() >= spill_chance else code.new_object(4))
        return code.new_register()

    alive = [new_value() for _ in range(len(operands) + 8)]
    block = MBlock(1.0, insts=[MInst(ENTER), *(MInst(rows["LWI"], [each], [ZERO]) for each in alive)])
    for _ in range(2):
        uses = rng.choices(alive, k=len(row.sources))
        dying = list(dict.fromkeys(use for use in uses if rng.random() < 0.5))
        defs = [new_value() for _ in row.results]
        for dest, dead in zip(defs, dying, strict=False):
            code.places[dest] = code.places[dead]
        alive = [each for each in alive if each not in dying] + defs
        block.insts.append(MInst(row, defs, uses))
    block.insts += [MInst(rows["PRINT"], (), [each]) for each in alive]
    block.end = MInst(rows["HALT"])
    code.blocks = [block]
    return code


@pytest.mark.parametrize(
    "operands", ["rrr", "drrr", "trr", "ttr", "dtrtd", "dd", "dddd" + "r" * 16, "tttt" + "r" * 12]
)
def test_every_operand_is_found_wherever_it_lives(operands):
    rng = random.Random(operands)
    for _ in range(60):
        code = allocated_at_random(operands, rng)
        checker = Checker(code)
        rewrite.run(code)
        checker.check()
        assert all(register < 36 for inst in code.blocks[0].insts for register in (*inst.defs, *inst.uses))
