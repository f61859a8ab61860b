"""The text that people already have. Each file in old/ says in its first line what it prints."""

import re
import struct
from pathlib import Path

import pytest

from tests.harness.assembly import calls, function, linked, printed, refusal
from tests.harness.commands import trax
from tests.harness.simtrax import GENERATIONS, run_simtrax
from toolchain.assembler.assemble import assemble
from toolchain.driver.load_assembly import load_assembly
from toolchain.objects.export import export_simtrax

OLD = Path(__file__).parent / "old"
NAMES = sorted(path.name for path in OLD.glob("*.s"))
PREAMBLE = "".join(f"\tREG\tr{number}\n" for number in range(32)) + (
    "\tLOADIMM\tr0, 0\n\tADDI\tr1, r0, 8192\nstart:\tbrlid\tr15, main\n\tNOP\n\tHALT\n"
)


def old_program(name):
    text = (OLD / name).read_text()
    return text, [int(value) for value in re.findall(r"-?\d+", text.split("prints")[1].split("\n")[0])]


@pytest.mark.parametrize("name", NAMES)
def test_it_runs_whether_loaded_or_linked(name):
    text, values = old_program(name)
    assert printed(load_assembly(text, name), lenient=True) == values
    assert printed(linked(text).image, lenient=True) == values


@pytest.mark.parametrize("generation", GENERATIONS)
@pytest.mark.parametrize("name", NAMES)
def test_it_runs_on_simtrax_once_exported(name, generation):
    text, values = old_program(name)
    image = linked(text).image
    if (name, generation) == ("scripted.s", "2016"):
        assert "'lbu', which simtrax 2016 cannot run" in refusal(export_simtrax, 2016, image)
    else:
        assert run_simtrax(generation, image).values == values


@pytest.mark.parametrize("header", [PREAMBLE, ".globl main\n.ent main\n"], ids=["scripted", "unscripted"])
def test_a_2014_file_calls_the_soft_float_runtime(header):
    (one, _), (three, _), third = (struct.unpack(">2i", struct.pack(">d", x)) for x in (1, 3, 1 / 3))
    body = f"""
    main:
        ADDI r1, r1, -28
        SWI r15, r1, 0
        ADDI r19, r0, 77
        ADDI r5, r0, {one}
        ADD r6, r0, r0
        ADDI r7, r0, {three}
        brlid r15, __divdf3
        ADD r8, r0, r0
        PRINT r3
        PRINT r4
        PRINT r19
        LWI r15, r1, 0
        rtsd r15, 8
        ADDI r1, r1, 28
    """
    assert printed(load_assembly(header + body, "old.s")) == [*third, 77]


def test_a_whole_program_may_call_code_that_has_variables():
    library = function("count", "LWI r3, r0, total; PRINT r3") + ".data; total: .long 41"
    program = f"{PREAMBLE}main: MOV r19, r15; {calls('count')}; rtsd r19, 8; NOP"
    assert printed(linked(library, program).image) == [41]


def test_the_old_library_labels_a_function_with_another_name():
    library = """
        .globl _Z5sevenv
        .ent _Z5sevenv
    seven:
        rtsd r15, 8
        ADDI r3, r0, 7
        .end _Z5sevenv
    $tmp0:
        .size _Z5sevenv, ($tmp0)-_Z5sevenv
    """
    assert printed(linked(function("main", calls("seven") + "; PRINT r3"), library).image) == [7]


def test_simtrax_s_own_habits():
    text = """
        REG zero
        REG VEC3 v
        LOADIMM zero
        ADDI v[2], zero, 010
        PRINT 7
        ADDI v, zero, start_scene
        PRINT v
        LOADIMM v[1] -1.0
        FPCMPLT v v[1] zero
        PRINT v
        HALT
    """
    true = struct.unpack("<i", struct.pack("<f", 0xFFFFFFFF))[0]
    assert printed(load_assembly(text, "t.s", {"start_scene": 64}), lenient=True) == [10, 64, true]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("REG a\nREG a", "t.s:2: error: 'a' is already declared"),
        ("".join(f"REG r{number}\n" for number in range(125)), "past the limit of 124 registers"),
        ("REG r1\nMOV r1 r2", "a register that a REG line declares"),
    ],
    ids=["twice", "too many", "undeclared"],
)
def test_wrong_declarations(text, message):
    assert message in refusal(assemble, text, "t.s")


def test_an_empty_program_is_refused():
    assert "no instructions" in refusal(load_assembly, "# nothing\n", "t.s")


def test_microblaze_names_that_take_two_instructions():
    body = """
        addi r5, r0, 0x18001; sext16 r3, r5; PRINT r3
        swi r5, r1, -8; addi r6, r0, -8; lhu r6, r1, r6; PRINT r6
        pcmpeq r3, r5, r5; PRINT r3; pcmpne r3, r5, r5; PRINT r3; pcmpne r3, r5, r6; PRINT r3
    """
    assert printed(linked(function("main", body)).image) == [-0x7FFF, 0x8001, 1, 0, 1]


def test_simtraxs_false_conversion_to_double_reaches_no_other_file(tmp_path):
    name = "__extendsfdf2"
    (tmp_path / "old.s").write_text(f".globl {name}\n.ent {name}\n{name}: rtsd r15, 8\nADD r3, r5, r0\n")
    (tmp_path / "a.c").write_text(
        "int main(void) { volatile float f = 1.5f; volatile double d = f; return d != 1.5; }"
    )
    trax("cc", "-O2", "a.c", "old.s", "-o", "a", cwd=tmp_path).check()
    trax("sim", "a", cwd=tmp_path).check()
