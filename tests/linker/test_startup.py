import random

import pytest

from tests.harness.assembly import (
    archive,
    calls,
    function,
    linked,
    outcome_of,
    printed,
    refusal,
    returning,
    status_of,
)
from tests.harness.simtrax import GENERATIONS, run_simtrax


def printing(name, value, binding=".local"):
    return function(name, f"ADDI r3, r0, {value}; PRINT r3", binding)


def variables_program():
    """Prints a checksum of variables of every shape, and then a word that it has stored among them."""
    rng = random.Random(2)
    words = [rng.getrandbits(32) for _ in range(20)] + [5] * 100 + [0] * 64 + [5, 5, 0, 5] + [7] * 64
    checksum = 0
    for word in words + [0] * 99:
        checksum = (checksum * 31 + word) & 0xFFFFFFFF
    body = """
        MOV r3, r0; ADDI r4, r0, values
    1:  LWI r5, r4, 0; MULI r3, r3, 31; ADD r3, r3, r5
        RSUBI r6, r4, zeros + 4 * 98
        bneid r6, 1b; ADDI r4, r4, 4
        PRINT r3
        LWI r3, r0, constant; SWI r3, r0, values; LWI r3, r0, values; PRINT r3
    """
    data = f"""
        .rodata; constant: .long 12; .byte 1
        .data; .align 2; values: .long {", ".join(map(str, words))}
        .bss; .align 2; zeros: .zero 4 * 99
    """
    return linked(function("main", body) + data).image, [checksum - (checksum >> 31 << 32), 12]


def test_variables_get_their_values_without_a_second_copy():
    image, values = variables_program()
    assert printed(image) == values
    assert len(image.data) == 20


@pytest.mark.parametrize("generation", GENERATIONS)
def test_variables_on_simtrax(generation):
    image, values = variables_program()
    assert run_simtrax(generation, image).values == values


def test_a_program_with_no_data_pays_seven_instructions():
    image = linked(".globl main; main: rtsd r15, 8; MOV r3, r0").image
    assert outcome_of(image).instructions == 7 + 2


def test_the_state_that_main_finds():
    body = """
        PRINT r5; LWI r3, r6, 0; PRINT r3; PRINT r1
        ADDI r3, r0, __stack_top; PRINT r3
        ADDI r3, r0, __heap_start; PRINT r3
        ADDI r3, r0, __stack_bottom; PRINT r3
        ADDI r3, r0, first; PRINT r3
    """
    image = linked(function("main", body, frame="8, static") + ".bss; first: .zero 3", local_size=1001).image
    assert printed(image) == [1, 8, 1000 - 36 - 8, 1000, 16, 1000 - 36 - 8, 12]


@pytest.mark.parametrize(
    ("name", "status"), [("main", 3), ("_start", 3), ("trax_main", 0), ("_Z9trax_mainv", 0)]
)
def test_entries(name, status):
    assert status_of(returning(name, 3)) == status


def test_a_named_entry():
    assert status_of(returning("main", 1), returning("other", 2), entry="other") == 2
    assert "undefined reference to 'mian'" in refusal(linked, returning("main", 1), entry="mian")
    assert "is not a function" in refusal(linked, ".data; .globl main; main: .long 0")


def test_constructors_and_destructors_run_in_order():
    hooks = "".join(printing(f"hook{number}", number) for number in (1, 2, 3, 5, 6))
    tables = """
        .section .init_array; .long hook3
        .section .init_array.1000; .long hook2
        .section .init_array.200; .long hook1
        .section .fini_array; .long hook5
        .section .fini_array.200; .long hook6
    """
    image = linked(printing("main", 4, ".globl") + hooks + tables).image
    assert (printed(image), outcome_of(image).status) == ([1, 2, 3, 4, 5, 6], 4)


def test_exit_is_called_where_it_is_linked_and_destructors_bring_it():
    body = "ADDI r3, r0, __fini_array_end - __fini_array_start; ADD r5, r5, r3; HALT 1"
    library = archive("lib.a", exit=function("exit", body))
    destructor = function("last", calls()) + ".section .fini_array; .long last"
    assert status_of(returning("main", 1), library) == 1
    assert status_of(returning("main", 1), destructor, library) == 5


def test_two_whole_programs_are_refused():
    assert "both whole programs" in refusal(linked, ".whole_program; HALT", ".whole_program; HALT")
