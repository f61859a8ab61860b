"""trax-sweep, on this computer and on a Dask cluster of its own that listens only on the loopback address."""

import contextlib
import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.harness.commands import ROOT, trax

SOURCE = """#include <trax.h>
int main(void) {
    float x = 3;
    while (atomicinc(0) < WORK) x = x * x * 0.25f + x * 0.125f;
    storef(x > 0, GetFrameBuffer());
    return loadi(TRAX_NUM_SAMPLES) == 7 ? 1 / (loadi(TRAX_NUM_SAMPLES) - 7) : 0;
}"""
RUN = "--width 2 --height 2 --num-icaches 4"
DESIGNS = '"FPMUL.count" = [1, 2, 4]\nnum-thread-procs = [2, 8]'
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def write_plan(folder, vary=DESIGNS, work=40, run=RUN):
    (folder / "a.c").write_text(SOURCE)
    plan = f'sources = ["a.c"]\ncflags = "-O1 -DWORK={work}"\nrun = "{run}"\n[vary]\n{vary}\n'
    (folder / "plan.toml").write_text(plan)


def sweep(folder, *flags, output="out"):
    return trax("sweep", folder / "plan.toml", "-o", folder / output, *(flags or ("-j", 1)))


def rows(folder):
    with open(folder / "out" / "results.csv", newline="") as file:
        return list(csv.DictReader(file))


def results(folder):
    return [(folder / name).read_bytes() for name in ("results.csv", "results.svg")]


def test_a_row_has_the_figures_of_trax_sim(tmp_path):
    write_plan(
        tmp_path, "FPMUL.count = [1, 2]\nnum-thread-procs = [8]\nl1-off = [false, true]\nL2.latency = [9]"
    )
    sweep(tmp_path).check()
    (tmp_path / "a.config").write_text("FPMUL 2 2\nL2 9 131072 8 4")
    trax("cc", "-O1", "-DWORK=40", "a.c", cwd=tmp_path).check()
    flags = f"{RUN} --num-thread-procs 8 --l1-off --config-file a.config --cycles --stats-json stats"
    trax("sim", "a.out", *flags.split(), cwd=tmp_path).check()
    figures, table = json.loads((tmp_path / "stats").read_text()), rows(tmp_path)
    assert list(table[3].items())[:6] == [
        *{"FPMUL.count": "2", "num-thread-procs": "8", "l1-off": "true", "L2.latency": "9"}.items(),
        *((name, str(figures[name])) for name in ("cycles", "instructions")),
    ]
    assert float(table[3]["area_mm2.total"]) - float(table[0]["area_mm2.total"]) == pytest.approx(
        0.0165, abs=2e-6
    )
    for row in table:
        rivals = [each for each in table if float(each["area_mm2.total"]) <= float(row["area_mm2.total"])]
        assert row["best"] == "false" or int(row["cycles"]) == min(int(each["cycles"]) for each in rivals)


def test_a_fault_is_a_row_and_text_stays_text(tmp_path):
    write_plan(tmp_path, """num-samples = [7, 1]\ncflags = ["-DX='<b>&\\u0007'"]""")
    assert "1 of 2 runs failed" in sweep(tmp_path).check().stderr
    failed, good = rows(tmp_path)
    assert "division by zero" in failed["error"] and not failed["cycles"]
    assert (good["error"], good["best"], good["cflags"]) == ("", "true", "'-DX='<b>&\\x07'")
    assert "-DX='<b>&\\x07'" in "".join(
        ElementTree.parse(tmp_path / "out" / "results.svg").getroot().itertext()
    )


def test_only_runs_whose_inputs_have_changed_are_made_again(tmp_path):
    write_plan(tmp_path, 'data = ["one", "two"]')
    for name in ("one", "two"):
        (tmp_path / name).write_text(name)
    assert "kept" not in sweep(tmp_path).check().stderr
    (tmp_path / "two").write_text("three")
    assert "1 were kept" in sweep(tmp_path).check().stderr
    for path in (tmp_path / "out" / "runs").iterdir():
        path.write_text("[")
    assert "kept" not in sweep(tmp_path).check().stderr
    (tmp_path / "a.c").write_text(SOURCE.replace("= 3", "= 2"))
    assert "kept" not in sweep(tmp_path).check().stderr


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("num-thread-proc = [1]", "did you mean '--num-thread-procs'"),
        ("num-thread-procs = [1, 0]", "at least 1"),
        ("num-thread-procs = 4", "must be a list"),
        ("l1-of = [false]", "did you mean '--l1-off'"),
        ("FPMULL.count = [1]", "did you mean 'FPMUL'"),
        ("FPMUL.size = [1]", "FPMUL has latency, count"),
        ("FPMUL.count = [1.5]", "whole number"),
        ("L1.banks = [0]", "banks"),
        ("num-regs = [36]", "would change nothing"),
        ("profile = [true]", "cannot take --profile"),
        ('model = ["missing.obj"]', "missing.obj"),
        ('cflags = ["-DWORK=)"]', "a.c:4"),
        (f"width = {list(range(1, 100))}\nheight = {list(range(1, 100))}", "limit of 4096"),
    ],
    ids=lambda text: text[:24],
)
def test_a_wrong_sweep_is_refused_before_anything_runs(tmp_path, vary, message):
    write_plan(tmp_path, vary)
    assert message in sweep(tmp_path).refusal()
    assert not (tmp_path / "out").exists()


def test_the_manual_shows_the_example():
    shown = (ROOT / "docs" / "sweep.md").read_text().split("```")[1].removeprefix("toml\n")
    assert (ROOT / "examples" / "machine" / "designs.toml").read_text().endswith(shown)


@pytest.fixture(scope="module")
def longer(tmp_path_factory):
    """A sweep that is long enough to be killed halfway, with its results from one process in `out`."""
    folder = tmp_path_factory.mktemp("sweep")
    write_plan(folder, work=1200)
    sweep(folder).check()
    return folder


@contextlib.contextmanager
def started(module, *arguments, cwd):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(cwd)}
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, cwd=cwd, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def halfway(plan_folder, output, *flags):
    with started("toolchain.cli.sweep", "plan.toml", "-o", output, *flags, cwd=plan_folder) as process:
        wait_until(lambda: list(output.glob("runs/*.json")))
        yield process


def children(process):
    listing = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    return (
        [int(each) for each in listing.read_text().split()]
        if listing.exists()
        else pytest.skip("needs /proc")
    )


def test_two_processes_of_which_one_is_killed(longer, tmp_path):
    with halfway(longer, tmp_path, "-j", 2) as process:
        os.kill(children(process)[0], 9)
        assert process.wait(120) == 0
    assert results(tmp_path) == results(longer / "out")


def test_a_killed_sweep_goes_on_where_it_stopped(longer, tmp_path):
    with halfway(longer, tmp_path, "-j", 2) as process:
        process.kill()
    assert "kept from before" in sweep(longer, "-j", 2, output=tmp_path).check().stderr
    assert results(tmp_path) == results(longer / "out")


def test_dask_with_a_worker_and_then_the_sweep_killed(longer, tmp_path):
    pytest.importorskip("distributed")
    contact = tmp_path / "scheduler.json"
    with contextlib.ExitStack() as stack:

        def dask(*arguments):
            return stack.enter_context(started("dask", *arguments, *LOOPBACK, cwd=tmp_path))

        dask("scheduler", "--port", 0, "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        assert address.startswith("tcp://127.0.0.1:")
        workers = [dask("worker", address, "--no-nanny", "--nthreads", 1) for _ in range(2)]
        with halfway(longer, tmp_path / "first", "--dask", address) as process:
            workers[0].kill()
            assert process.wait(120) == 0
        with halfway(longer, tmp_path / "second", "--dask", address) as process:
            process.kill()
        with halfway(longer, tmp_path / "second", "--dask", address) as process:
            assert process.wait(120) == 0
    assert results(tmp_path / "first") == results(tmp_path / "second") == results(longer / "out")
