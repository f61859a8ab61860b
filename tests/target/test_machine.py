"""The table of instructions holds together, and the flags reach every stage."""

import pytest

from tests.harness.commands import ROOT, trax
from tests.harness.programs import load_image
from tests.harness.simtrax import CONFIGS
from toolchain.target.config import read_config
from toolchain.target.features import Features
from toolchain.target.machine import machine_for
from toolchain.target.trax import ROWS

MACHINE = machine_for(Features())
SLOW = f"-mtune={CONFIGS / 'slow.config'}"
SPHERES = ROOT / "tests" / "bench" / "programs" / "spheres.c"


def test_names_and_opcodes_are_unique():
    assert len(MACHINE.instructions) == len(MACHINE.by_opcode) == len(ROWS)


def test_rows_name_fitting_relatives():
    rows = MACHINE.instructions
    for row in ROWS:
        if row.inverse:
            assert rows[row.inverse].inverse == row.name
        if row.immediate_twin:
            assert rows[row.immediate_twin].operands == row.operands[:-1] + "i"
        if row.slotless_twin:
            assert row.has_delay_slot and not rows[row.slotless_twin].has_delay_slot


def test_one_line_configures_the_divider_and_the_square_root(tmp_path):
    (tmp_path / "a.config").write_text("FPINV 9 2\r\nFPMUL 5\n")
    machine = MACHINE.with_units(read_config(str(tmp_path / "a.config")).units.values())
    latencies = [
        machine.latencies[machine.instructions[name]] for name in ("DIV", "FPSQRT", "FPMUL", "FPADD")
    ]
    assert latencies == [9, 9, 5, 2]


def test_the_manual_is_what_print_machine_prints():
    assert trax("cc", "--print-machine").check().stdout == (ROOT / "docs" / "instructions.md").read_text()


def test_print_machine_follows_the_flags():
    text = trax("cc", "--print-machine", SLOW, "-mno-barrel-shift", "-mtune-threads=8").check().stdout
    assert "| `FPADD d, a, b` | d = a + b | FPADD | 6 |" in text
    assert "8 threads" in text and "bslli" not in text


@pytest.mark.parametrize("flag", ["-march=native", "-mtune=native", "-march=armv8.2-a"])
def test_a_name_from_another_processor_gets_one_warning_and_the_default(tmp_path, flag):
    done = trax("cc", "-O2", flag, SPHERES, "-o", "odd", cwd=tmp_path).check()
    assert done.stderr.count("warning") == 1 and flag in done.stderr
    trax("cc", "-O2", SPHERES, "-o", "plain", cwd=tmp_path).check()
    assert (tmp_path / "odd").read_bytes() == (tmp_path / "plain").read_bytes()


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("-mtune=missing.config", "cannot read missing.config"),
        ("-mtune=bad.config", "bad.config:1"),
        ("-mtune-threads=0", "must be from 1"),
        ("-mtune-threads=many", "must be from 1"),
        ("-march=trax9", "no such machine"),
    ],
)
def test_bad_flags_are_refused(tmp_path, flag, message):
    (tmp_path / "bad.config").write_text("FPADD fast 1\n")
    assert message in trax("cc", flag, "-c", SPHERES, cwd=tmp_path).refusal()


def test_a_later_tuning_replaces_an_earlier_one():
    def assembly(*flags):
        return trax("cc", "-O2", *flags, "-S", SPHERES, "-o", "-").check().stdout

    assert assembly(SLOW, "-mtune=generic") == assembly() != assembly(SLOW)


def test_tuning_survives_link_time_optimisation(tmp_path):
    def code(compiling, linking):
        trax("cc", "-O2", "-flto", *compiling, "-c", SPHERES, "-o", "a.o", cwd=tmp_path).check()
        trax("ld", *linking, "a.o", "-o", "a", cwd=tmp_path).check()
        return load_image(tmp_path / "a").code

    assert code([SLOW], []) == code([], [SLOW]) != code([], [])
