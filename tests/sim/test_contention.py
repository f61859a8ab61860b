"""Many threads, to the cycle. The answers in the JSON files were recorded from simtrax 2016."""

import json
from pathlib import Path

import pytest

from tests.harness.closing_report import SMALL_PICTURE, case_flags, differences, our_figures
from tests.harness.commands import trax
from tests.harness.engines import agreed, needs_cc
from tests.harness.machine_code import program, program_text, repeated, run
from tests.harness.random_chips import random_case
from toolchain.target.config import parse_config

PROBES = Path(__file__).parent / "probes_many"
EXPECTED = json.loads((PROBES / "expected.json").read_text())
RECORDED = json.loads((Path(__file__).parent / "random_chips.json").read_text())
STALLS = {
    "icache": "fetch_conflicts",
    "resource": "resource_conflicts",
    "data": "data_stalls",
    "halted": "halted",
}

on_both_engines = pytest.mark.parametrize("engine", [[], pytest.param(["--native"], marks=needs_cc)], ids=str)


@on_both_engines
@pytest.mark.parametrize("name", EXPECTED)
def test_probes(name, engine, tmp_path):
    for expected in EXPECTED[name]:
        files = ("--load-assembly", PROBES / f"{name}.s", "--config-file", PROBES / expected["config"])
        figures = our_figures((*files, *SMALL_PICTURE, *expected["flags"].split(), *engine), tmp_path)
        report = {
            "cycles": expected["cycles"],
            "printed": expected["printed"],
            "issued": expected["instructions"],
            **{f"thread_cycles.{STALLS[cause]}": count for cause, count in expected["stalls"].items()},
            **{f"l1.{key}": count for key, count in expected["l1"].items()},
            **{
                f"each_l2.{n}.{key}": count
                for n, l2 in enumerate(expected["l2"])
                for key, count in l2.items()
            },
        }
        assert not differences(report, figures), expected["flags"]


@on_both_engines
@pytest.mark.parametrize("seed", range(len(RECORDED)))
def test_random_programs_on_random_machines(seed, engine, tmp_path):
    flags = (*case_flags(random_case(seed), tmp_path), *engine)
    assert not differences(RECORDED[seed], our_figures(flags, tmp_path))
    assert our_figures(flags, tmp_path, "--cycles")["cycles"] == RECORDED[seed]["cycles"]


def test_the_table_names_the_bottleneck_and_the_prices_that_it_lacks(tmp_path):
    (tmp_path / "a.s").write_text(program_text(repeated("FPMUL r3, r0, r0; " * 10 + "NOP", 20)))
    (tmp_path / "prices").write_text("Size\tBanks\tLine\tArea\tEnergy\r\n32768 4\t64 0.25\t0.5\r\n")
    machine = ("--num-thread-procs", 8, "--num-icaches", 8, "--dcacheparams", "prices")
    lines = (
        trax("sim", "--load-assembly", "a.s", *machine, "--stats", cwd=tmp_path).check().stderr.splitlines()
    )
    assert lines[-1].startswith("Bottleneck: waiting for a free FPMUL unit")
    rows = [" ".join(line.split()) for line in lines]
    assert "L1 caches 0.250000 0.000" in rows
    assert "L2 caches unknown needs a row in --dcacheparams" in rows
    assert "instruction caches unknown needs a row in --icacheparams" in rows


def test_an_area_is_rounded_where_simtrax_rounds_it(tmp_path):
    (tmp_path / "a.s").write_text(program_text("NOP"))
    figures = our_figures(("--load-assembly", "a.s", "--num-thread-procs", 25, "--num-TMs", 2), tmp_path)
    assert not differences({"area_mm2.local_stores": "0.698165"}, figures)


def test_a_profile_accounts_for_every_attempt():
    image = program(repeated("FPMUL r3, r0, r0; FPADD r4, r3, r3", 10))
    outcome = run(image, threads=4, profile=True)
    costs, spent = outcome.profile.costs.values(), outcome.statistics["thread_cycles"]
    assert sum(cost.stalls for cost in costs) == spent["data_stalls"] > 0
    assert sum(cost.conflicts for cost in costs) == spent["resource_conflicts"] + spent["fetch_conflicts"] > 0


@needs_cc
@pytest.mark.parametrize(
    ("body", "settings", "message"),
    [
        ("ATOMIC_INC r3, 1; BARRIER 1", {}, "deadlock: it waits at a barrier on global register 1"),
        ("FPMUL r3, r0, r0", {"config": parse_config("FPMUL 2 0", "")}, "unit FPMUL, of which there is none"),
        (repeated("STORE r0, r0, 9000", 40), {"config": parse_config("MEMORY 9 9999 3", "")}, "bandwidth"),
        (repeated("NOP", 100), {"max_instructions": 99}, "past the limit of 99 instructions"),
        ("LOAD r3, r0, -1", {}, "outside the main memory"),
    ],
)
def test_both_engines_stop_alike(body, settings, message):
    assert message in agreed(program(body), threads=40, cores=2, cycles=True, **settings)["fault"]


@needs_cc
@pytest.mark.parametrize("threads", [7, 64, 65])
@pytest.mark.parametrize("ending", [{}, {"max_instructions": 1400}, {"stop_cycle": 700}], ids=str)
def test_both_engines_count_refused_stores_alike(threads, ending):
    """--native counts them in bulk, in cores of up to 64 threads."""
    stores = "ATOMIC_INC r3, 1; STORE r3, r0, 9000; STORE r3, r0, 9001; "
    image = program(repeated(f"{stores}LOAD r4, r0, 8000; ANDI r4, r3, 7; LOAD r4, r4, 8100; PRINT r4", 2))
    config = parse_config("MEMORY 9 20000 32\nL1 1 64 4 4\nL2 3 128 3 4", "")
    seen = agreed(image, threads=threads, cores=3, config=config, profile=True, **ending)
    assert seen["statistics"]["l2"]["bandwidth_stalls"] > 0
