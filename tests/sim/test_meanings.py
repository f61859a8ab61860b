"""The table of meanings fits the machine's rows, and a formula needs only what it says."""

import itertools

import pytest

from tests.harness.machine_code import never_translate, program, repeated, run, translate_eagerly, values
from toolchain.sim.core import formulas
from toolchain.sim.core.meanings import MEANINGS, Branch, Formula
from toolchain.target.trax import ROWS

EDGES = (0, 1, 31, 32, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)
INTEGER_FORMULAS = {
    meaning.text: None
    for meaning in MEANINGS.values()
    if isinstance(meaning, Formula) and meaning.sources == meaning.result == "int"
}


def test_each_row_has_a_meaning_with_its_effects():
    assert MEANINGS.keys() == {row.name for row in ROWS}
    for row in ROWS:
        meaning = MEANINGS[row.name]
        assert isinstance(meaning, Branch) == row.is_branch, row
        if isinstance(meaning, Branch):
            assert bool(meaning.condition) == (row.flow == "branch"), row
        if isinstance(meaning, Formula):
            assert (bool(meaning.carry), "carry" in meaning.text) == (row.writes_carry, row.reads_carry), row


@pytest.mark.parametrize("text", [*INTEGER_FORMULAS, "~a", "-a", "a - b ^ b", "signed(a) * signed(b) >> 32"])
def test_a_result_is_always_cut_to_a_word(text):
    for a, b in itertools.product(EDGES, repeat=2):
        names = {"a": str(a), "b": str(b), "carry": "1"}
        assert eval(formulas.wrapped(text, names)) == eval(formulas.exact(text, names)) % 2**32


@pytest.mark.parametrize("choose_engine", [never_translate, translate_eagerly])
def test_one_formula_serves_both_engines(choose_engine, monkeypatch):
    choose_engine(monkeypatch)
    monkeypatch.setitem(MEANINGS, "ANDN", Formula("int", "int", "signed(a) * signed(b) >> 32"))
    loop = repeated("MULI r4, r30, -1000003; ANDN r5, r4, r3; ADD r20, r20, r5", 500)
    outcome = run(program(f"MOV r20, r0; ADDI r3, r0, 12345678; {loop}; PRINT r20"))
    assert values(outcome.stdout) == [sum(n * -1000003 * 12345678 >> 32 for n in range(1, 501))]


def test_an_image_s_tuning_is_not_the_hardware_that_it_runs_on():
    image = program("FPADD r3, r1, r1; MOV r4, r3")
    tuned = image._replace(features=image.features.with_word("tune-unit=FPADD-9-1"))
    assert run(tuned, cycles=True).cycles == run(image, cycles=True).cycles
