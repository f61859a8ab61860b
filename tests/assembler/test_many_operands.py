"""Rows with more operands than an instruction has words."""

import pytest
from attrs import evolve

from tests.harness.assembly import refusal
from toolchain.assembler.assemble import assemble, assemble_for
from toolchain.assembler.disassemble import disassemble
from toolchain.objects.code import decode, registers_needed, unpack_code
from toolchain.target.features import Features
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine
from toolchain.target.trax import TRAX

ROWS = (
    Instruction(200, "FMA", "drrr", "d = a * b + c"),
    Instruction(201, "BOX", "d" + "r" * 12, "d = whether a ray meets a box"),
    Instruction(202, "MIX", "tirri", "d = something"),
    Instruction(203, "HUGE", "r" * 10 + "i", "nothing"),
)
MACHINE = Machine.build(evolve(TRAX, rows=TRAX.rows + ROWS), Features())


@pytest.mark.parametrize("separator", [", ", " "])
@pytest.mark.parametrize(
    ("name", "texts", "operands"),
    [
        ("FMA", "r1 r2 r123 r4", (5, 6, 127, 8)),
        ("BOX", " ".join(f"r{n}" for n in range(111, 124)), tuple(range(115, 128))),
        ("MIX", "r3 -1 r123 r0 far", (7, 0xFFFFFFFF, 127, 4, 0)),
    ],
)
def test_every_operand_is_kept(name, texts, operands, separator):
    file = assemble_for(MACHINE, f"\t{name}\t{separator.join(texts.split())}", "a.s")
    (section,) = file.sections
    (encoded,) = unpack_code(section.data)
    assert decode(MACHINE, encoded) == (MACHINE.instructions[name], operands)
    assert registers_needed(MACHINE, [encoded]) == 128
    text = "\n".join(disassemble(MACHINE, file))
    assert f"{name}\t{', '.join(texts.split())} " in text
    assert assemble_for(MACHINE, text, "a.s") == file


def test_a_row_that_cannot_fit_is_refused():
    assert "operands of 'HUGE' are past the limit" in refusal(
        assemble_for, MACHINE, "HUGE" + " r1" * 10 + " 0", "a.s"
    )


@pytest.mark.parametrize(
    "line", ["\tADD\tr1, r2, r3, r4", "ADD r1 r2 r3 r4", "MOV r1, r2, 0", "PRINT r3, r4", "NOP 0, 0, 0, 0"]
)
def test_an_operand_too_many(line):
    assert f"'{line.split()[0]}' takes" in refusal(assemble, line, "a.s")
