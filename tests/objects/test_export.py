import pytest

from tests.harness.assembly import calls, function, linked, printed, refusal, returning
from tests.harness.simtrax import GENERATIONS, run_simtrax
from toolchain.driver.load_assembly import load_assembly
from toolchain.objects.export import FORMATS, export_hex, export_simtrax

# It has what the two generations treat differently, and names that their assemblers would misread.
AWKWARD = (
    function(
        "main",
        f"""
    LOADIMM r3, 100000; PRINT r3
    ADDI r7, r0, 5; ADD r8, r7, r7
    ATOMIC_INC r3, 5, r7; ATOMIC_INC r3, 5, r7; PRINT r3
    GLOBAL_READ r3, 5; PRINT r3
    LWI r3, r0, "a.end]"; PRINT r3
    {calls("start_scene")}; PRINT r3
    """,
    )
    + returning("start_scene", -9)
    + '.rodata; "a.end]": .long -2147483648'
)
PRINTS = [100000, 1, 2, -(1 << 31), -9]


@pytest.mark.parametrize("generation", GENERATIONS)
def test_simtrax_runs_the_export(generation):
    assert run_simtrax(generation, linked(AWKWARD).image).values == PRINTS


@pytest.mark.parametrize("generation", GENERATIONS)
def test_the_export_loads_again_and_holds_no_name(generation):
    text = FORMATS[f"simtrax-{generation}"](linked(AWKWARD).image).text
    assert printed(load_assembly(text, "prog.s"), lenient=True) == PRINTS
    assert "start_scene" not in text and ".end" not in text and "main" not in text


@pytest.mark.parametrize("generation", GENERATIONS)
def test_atomic_add(generation):
    body = "ADDI r4, r0, 6; ADD r5, r4, r4; ATOMIC_ADD r3, 2, r4; ATOMIC_ADD r3, 2, r4; PRINT r3"
    assert run_simtrax(generation, linked(function("main", body)).image).values == [12]


def test_instructions_keep_their_addresses():
    image = linked(AWKWARD).image
    assert len(load_assembly(export_simtrax(2014, image).text, "prog.s").code) == len(image.code)


def test_the_user_is_told_of_the_registers_that_are_needed():
    assert export_simtrax(2014, linked(function("main", "MOV r31, r0")).image).note == ""
    assert (
        "--num-regs to be at least 37"
        in export_simtrax(2014, linked(function("main", "MOV r32, r0")).image).note
    )


def test_a_local_store_that_simtrax_lacks_is_refused():
    image = linked(returning("main", 0), local_size=32768).image
    assert "limit of 16384 in simtrax 2014" in refusal(export_simtrax, 2014, image)
    assert export_simtrax(2016, image).text


def test_hex():
    image = linked(".whole_program; ADDI r1, r0, -2; HALT; .long 0x12345678; .byte 1").image
    code = "@00000000  00000008 00000005 00000004 fffffffe  00000001 00000000 00000000 00000000"
    assert export_hex(image).text.splitlines() == [*code.split(), "@00000000", "12345678", "00000001"]
