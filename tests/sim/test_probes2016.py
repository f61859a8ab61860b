"""The probes' values and cycles were recorded from simtrax 2016."""

import json
from pathlib import Path

import pytest

from tests.harness.engines import agreed, needs_cc
from tests.harness.machine_code import values
from tests.harness.simtrax import CONFIGS, run_simtrax
from toolchain.assembler.assemble import assemble
from toolchain.assembler.disassemble import disassemble
from toolchain.driver.load_assembly import load_assembly
from toolchain.objects.export import export_simtrax
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError
from toolchain.target.config import read_config
from toolchain.target.machine import machine_for

PROBES = Path(__file__).parent / "probes2016"
EXPECTED = json.loads((PROBES / "expected.json").read_text())
CONFIG = read_config(str(CONFIGS / "single.config"))


def probe(name):
    return load_assembly((PROBES / f"{name}.s").read_text(), name)


def run(image, **settings):
    return simulate(image, Settings(width=4, height=4, config=CONFIG, cycles=True, **settings))


def program(code):
    lines = code.replace("; ", "\n\t")
    return load_assembly(f".features arch=trax2016\n.globl main\nmain:\n\t{lines}\n\tHALT\n", "test.s")


@pytest.mark.parametrize("name", EXPECTED)
def test_values_and_cycles(name):
    outcome = run(probe(name), lenient=name == "write_queue", threads=EXPECTED[name]["threads"])
    assert outcome.fault is None
    assert values(outcome.stdout) == EXPECTED[name]["printed"]
    assert outcome.cycles == EXPECTED[name]["cycles_2016"]


@needs_cc
@pytest.mark.parametrize("name", [name for name in EXPECTED if name != "write_queue"])
def test_the_engine_in_c_agrees(name):
    assert agreed(probe(name), cycles=True, threads=EXPECTED[name]["threads"])["fault"] is None


@pytest.mark.parametrize("name", EXPECTED)
def test_the_disassembly_and_the_export_read_back(name):
    file = assemble((PROBES / f"{name}.s").read_text(), name)
    again = assemble("\n".join(disassemble(machine_for(file.features), file)), name)
    assert [each.data for each in again.sections] == [each.data for each in file.sections]
    image = probe(name)
    assert load_assembly(export_simtrax(2016, image).text, name).code == image.code


def test_simtrax_2014_is_refused():
    with pytest.raises(ToolError, match="drop -march=trax2016"):
        export_simtrax(2014, program("NOP"))


def test_lost_lanes_end_the_run():
    assert "fill_w loses lanes 1 to 3 of r9" in run(probe("write_queue")).fault.message


def test_instructions_that_belie_their_names_are_warned_of():
    messages = " ".join(warning.message for warning in run(probe("scalar_integer")).warnings)
    assert "nor ignores its second source" in messages and "ori cuts its immediate" in messages


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("ldi_w r8, 1; insert_w r8, 3, r0; div_s_w r9, r8, r8", "division by zero"),
        ("ldi_w r8, -1; ldi_w r9, -2147483648; mod_s_w r9, r9, r8", "INT_MIN by -1"),
        ("FPINV r8, r0; div r5, r5, r8", "while its result is pending"),
        ("ld_w r8, 16372, r0", "outside the local store"),
        ("st_w r8, 16372, r0", "outside the local store"),
        ("teq r0, r0", "equal registers"),
        ("ADDI r5, r0, 2147483647; addi r5, r5, 1", "overflow"),
    ],
)
def test_traps(code, cause):
    assert cause in run(program(code)).fault.message


def test_start_up_code_opens_the_ring_only_for_a_program_that_could_lose_lanes():
    code = "ADDI r5, r0, 7; ldi_w r40, 1; FPINV {}, r5; fill_w r40, r5; copy_s_w r6, r40, 3; PRINT r6"
    apart, mixed = program(code.format("r41")), program(code.format("r40"))
    assert run(apart).cycles < 50 and 1000 < run(mixed).cycles < 1100
    assert run_simtrax("2016", apart).values == run_simtrax("2016", mixed).values == [7]


def test_a_product_spares_the_zero_register_and_the_stack_pointer():
    code = "ADDI r5, r0, -7; SWI r5, r1, -4; multu r5, r5; LWI r6, r1, -4"
    image = program(f"{code}; PRINT r2; PRINT r18; PRINT r0; PRINT r6")
    assert values(run(image).stdout) == run_simtrax("2016", image).values == [-14, 49, 0, -7]
