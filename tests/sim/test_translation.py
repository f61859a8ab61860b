"""Translated code must do exactly what the interpreter does, and both what simtrax does."""

import pytest

from tests.harness.machine_code import (
    never_translate,
    program,
    record_regions,
    repeated,
    run,
    translate_eagerly,
    values,
)
from tests.harness.random_code import random_image
from tests.harness.simtrax import GENERATIONS, run_simtrax


@pytest.mark.parametrize("seed", range(20))
def test_random_code_matches_the_interpreter(seed, monkeypatch):
    image = random_image(seed)
    never_translate(monkeypatch)
    expected = run(image, profile=True)
    regions = translate_eagerly(monkeypatch)
    plain, timed = run(image), run(image, profile=True)
    assert regions and expected.fault is None
    assert (plain.stdout, plain.instructions, plain.fault) == (expected.stdout, expected.instructions, None)
    assert (timed.stdout, timed.cycles) == (expected.stdout, expected.cycles)
    assert timed.profile.costs == expected.profile.costs


@pytest.mark.parametrize("generation", GENERATIONS)
@pytest.mark.parametrize("seed", range(100, 105))
def test_random_code_matches_simtrax(seed, generation):
    image = random_image(seed, trips=100)
    real, ours = run_simtrax(generation, image), run(image, cycles=True)
    assert values(ours.stdout) == real.values
    assert generation == "2014" or ours.cycles == real.cycles


def test_a_signalling_nan_survives_moves_of_floats():
    body = """ADDI r3, r0, 0x7F800001; STORE r0, r3, 2000; ADDI r7, r0, 0x3F800000; """ + repeated(
        """LOAD r4, r0, 2000; FPMIN r5, r7, r4; FPNEG r6, r5; MOV r8, r6; SWI r8, r1, 0; LWI r9, r1, 0
        FPLT r10, r9, r8""",
        2000,
    )
    assert values(run(program(f"{body}; PRINT r4; PRINT r5; PRINT r9")).stdout) == [
        0x7F800001,
        0x7F800001,
        0xFF800001 - 2**32,
    ]


def test_unusual_cases_that_come_late_give_the_right_values():
    """After 3,000 trips come an unaligned load, an address that wraps, and a far word of main memory."""
    body = "ADDI r3, r0, 0x04030201; SWI r3, r1, 0; SWI r0, r1, 4; STORE r0, r3, 400000000; ADDI r20, r0, 0; "
    loop = """ADDI r4, r0, 100; LT r4, r30, r4; SUB r5, r1, r4; LWI r6, r5, 0; ADD r20, r20, r6
        LOAD r7, r4, 2; ADD r20, r20, r7; ANDI r8, r4, 399999999; LOAD r9, r8, 1; ADD r20, r20, r9"""
    usual, unusual = 0x04030201 + 0x3E800000 + 4, 0x00040302 + 4 + 0x04030201
    outcome = run(program(body + repeated(loop, 3099) + "; PRINT r20"))
    assert values(outcome.stdout)[0] % 2**32 == (3000 * usual + 99 * unusual) % 2**32


def test_a_jump_table_gains_a_target_after_translation():
    loop = """ADDI r4, r0, 50; LT r4, r30, r4; RSUBI r4, r4, table; brad r4; NOP
        table:; BNZ r1, 0, usual; BNZ r1, 0, rare
        rare:; ADDI r21, r21, 1; usual:; ADDI r20, r20, 1"""
    outcome = run(program(f"MOV r20, r0; MOV r21, r0; {repeated(loop, 3000)}; PRINT r20; PRINT r21"))
    assert values(outcome.stdout) == [3000, 49]


def test_a_long_chain_of_branches_is_translated():
    chain = "; ".join(f"ADDI r3, r30, {-n}; beqid r3, out; ADDI r20, r20, 1" for n in range(1, 301))
    outcome = run(program(f"MOV r20, r0; {repeated(f'{chain}; out:', 400)}; PRINT r20"))
    assert values(outcome.stdout) == [sum(range(1, 301)) + 100 * 300]


def test_r0_may_be_an_ordinary_register():
    loop = "ADD r20, r20, r0; ADDI r4, r30, -1000; bneid r4, same; NOP; ADDI r0, r0, 1; same:"
    assert values(run(program(f"MOV r20, r0; {repeated(loop, 4000)}; PRINT r20")).stdout) == [999]


@pytest.mark.parametrize(("gap", "keeps_time"), [(0, True), (16, False)])
def test_only_recent_divides_make_a_region_keep_time(gap, keeps_time, monkeypatch):
    divides = "".join(f"FPINV r{40 + n}, r1; " for n in range(8))
    loads = "".join(f"LOAD r{50 + n}, r0, {n}; " for n in range(8))
    uses = "; ".join(f"MOV r3, r{50 + n}" for n in range(8))
    regions = translate_eagerly(monkeypatch)
    assert run(program(repeated(f"{divides}{'NOP; ' * gap}{loads}{uses}", 200))).fault is None
    assert any(region.keeps_time for region in regions) == keeps_time


@pytest.mark.parametrize("seed", range(4))
def test_turns_end_where_they_do_in_the_interpreter(seed, monkeypatch):
    image = random_image(seed)
    never_translate(monkeypatch)
    expected = run(image, threads=3)
    regions = translate_eagerly(monkeypatch)
    assert run(image, threads=3) == expected and regions


@pytest.mark.parametrize("name", ["FPADD", "FPMUL", "FPSUB", "FPDIV"])
def test_of_two_nans_the_first_survives_as_on_simtrax(name):
    loop = repeated(f"{name} r5, r3, r4; BITOR r20, r20, r5", 2000)
    outcome = run(
        program(f"ADDI r3, r0, 0x7F800001; ADDI r4, r0, 0x7FC00002; MOV r20, r0; {loop}; PRINT r20")
    )
    assert values(outcome.stdout) == [0x7FC00001]


def test_with_cycles_a_trap_is_found_across_the_edge_of_a_region(monkeypatch):
    """Only on simtrax 2014 is r3 late. The loop is translated, and the atomic after it is not."""
    regions = translate_eagerly(monkeypatch)
    loop = "again:; ADDI r30, r30, -1; FPADD r4, r1, r1; bgtid r30, again; FPADD r5, r1, r1"
    tail = "MOV r3, r1; ATOMIC_ADD r4, 0, r3"
    outcome = run(program(f"ADDI r30, r0, 900; {loop}; {tail}"), cycles=True)
    assert regions and "reads r3 while its result is pending" in outcome.fault.message


def test_code_that_soon_goes_cold_is_not_worth_translating(monkeypatch):
    regions = record_regions(monkeypatch)
    loops = [repeated("ADDI r3, r3, 1; " * 30 + "NOP", 14).replace("again", f"again{n}") for n in range(100)]
    instructions = run(program("; ".join(loops))).instructions
    assert 25 * sum(len(region.addresses) for region in regions) < 10_000 + instructions / 2


def test_the_hottest_code_is_translated_when_all_would_cost_too_much(monkeypatch):
    regions = record_regions(monkeypatch)
    warm = repeated("ADDI r3, r3, 1; " * 2000 + "NOP", 4).replace("again", "warm")
    outcome = run(program(f"{warm}; {repeated('ADDI r4, r4, 1; ' * 30 + 'NOP', 1000)}"))
    assert sum(region.executed for region in regions) > outcome.instructions / 2


def test_the_middle_of_a_large_local_store_is_reached_by_translated_code(monkeypatch):
    regions = translate_eagerly(monkeypatch)
    loop = """bslli r3, r30, 2; SWI r30, r3, 500000; LWI r4, r3, 500000; lbui r5, r3, 500001
        ADD r20, r20, r4; ADD r20, r20, r5"""
    image = program(f"MOV r20, r0; {repeated(loop, 2000)}; PRINT r20")._replace(local_size=1 << 20)
    assert values(run(image).stdout) == [sum(n + (n >> 8) for n in range(1, 2001))]
    assert regions and not any(region.irregular for region in regions)
