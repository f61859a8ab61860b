"""--native is the same run as the Python engine's. `make check-engines` tries many more."""

import shutil

import pytest

from tests.bench.suite import ROOM, benchmarks
from tests.harness.commands import ROOT, trax
from tests.harness.engines import agreed, compile_eagerly, needs_cc
from tests.harness.machine_code import program, repeated, run, values
from tests.harness.programs import load_image
from tests.harness.random_code import random_image
from tests.sim.test_probes import EXPECTED, PROBES
from tests.sim.test_traps import FORMATS, FRESH_LINE, SAFE, TRAPS, once
from toolchain.cli.simulator import terminal
from toolchain.driver.load_assembly import load_assembly
from toolchain.objects.image_file import write_image
from toolchain.scene.load import load_scene
from toolchain.sim.core.meanings import MEANINGS, Formula
from toolchain.support.diagnostics import ToolError
from toolchain.target.config import read_config

pytestmark = needs_cc

EVERY_FIGURE = {"profile": True, "heat_map": True}


@pytest.mark.parametrize("compiler", ["gcc", "clang", "gcc -DTRAX_PORTABLE"])
@pytest.mark.parametrize("seed", range(3))
def test_random_code(seed, compiler, monkeypatch):
    if not shutil.which(compiler.split()[0]):
        pytest.skip(f"there is no {compiler}")
    monkeypatch.setenv("TRAX_HOST_CC", compiler)
    image = random_image(seed)
    agreed(image)
    agreed(image, threads=2, **EVERY_FIGURE)
    pieces = compile_eagerly(monkeypatch)
    assert agreed(image, threads=3)["status"] == 0 and pieces


@pytest.mark.parametrize("name", EXPECTED)
def test_probes(name):
    image = load_assembly((PROBES / f"{name}.s").read_text(), name)
    for threads in (1, 32):
        agreed(image, lenient=True, threads=threads, **EVERY_FIGURE)
    outcome = run(image, lenient=True, native=True, threads=EXPECTED[name]["threads"])
    assert values(outcome.stdout) == EXPECTED[name]["printed"]


def depends_on_timing(code):
    return "pending" in TRAPS[code] or "in flight" in TRAPS[code]


@pytest.mark.parametrize("code", TRAPS)
def test_every_fault_has_the_same_report(code, monkeypatch):
    assert TRAPS[code] in agreed(once(code), **EVERY_FIGURE)["fault"]
    agreed(once(code), lenient=True, dram_model=False, cycles=True, max_instructions=1000)
    if not depends_on_timing(code):
        pieces = compile_eagerly(monkeypatch)
        assert TRAPS[code] in agreed(once(code))["fault"] and pieces


@pytest.mark.parametrize("code", SAFE)
def test_no_false_alarm(code):
    wait = "; ".join(f"BITOR r2, r{n}, r{n + 1}" for n in range(40, 64, 2))
    assert not agreed(program(repeated(f"{FRESH_LINE}; {code}; {wait}; {FORMATS}", 20)), cycles=True)["fault"]


@pytest.mark.parametrize("cycles", [False, True])
def test_a_backtrace_has_calls_that_only_c_has_seen(cycles, monkeypatch):
    compile_eagerly(monkeypatch)
    image = program(
        "ADDI r3, r0, 40000; brlid r15, deeper; NOP",
        deeper="brlid r15, leaf; ADDI r3, r3, -1; brlid r15, deeper; DIV r4, r3, r1",
        leaf="rtsd r15, 8; NOP",
    )
    assert "39999 times" in agreed(image, cycles=cycles)["fault"]


def test_races_and_random_numbers_end_alike(monkeypatch):
    compile_eagerly(monkeypatch)
    race = "LOAD r4, r0, 2000; RAND r5; ADD r4, r4, r5; ATOMIC_INC r6, 1; MUL r4, r4, r6; STORE r0, r4, 2000"
    image = program(f"{repeated(race, 3000)}; INC_RESET r3, 0; BARRIER 0; PRINT r4; PRINT r5")
    agreed(image, threads=3, cores=2)
    assert "limit of 50001" in agreed(image, threads=5, max_instructions=50_001)["fault"]


@pytest.mark.parametrize("check_pixels", [False, True])
def test_the_first_bad_pixel_is_the_same(check_pixels, monkeypatch):
    compile_eagerly(monkeypatch)
    loop = "RSUBI r4, r30, 0x3F800008; ADD r5, r3, r30; STORE r5, r4, 0"
    seen = agreed(program(f"LOAD r3, r0, 7; {repeated(loop, 40)}"), check_pixels=check_pixels)
    assert "pixel (2, 0)" in (seen["fault"] or seen["bad pixel"].description)


@pytest.mark.parametrize("latencies", [(0, 16, 100), (2, 50, 30), (7, 70, 400)])
def test_other_latencies_give_the_same_times(latencies, tmp_path):
    (tmp_path / "config").write_text(
        "FPADD {} 1\nFPINV {} 1\nMEMORY {} 999999\nL1 2 64 4 3".format(*latencies)
    )
    for seed in range(3):
        agreed(random_image(seed, trips=10), config=read_config(str(tmp_path / "config")), **EVERY_FIGURE)


def test_calls_through_pointers_and_returns_stay_in_compiled_code(monkeypatch):
    pieces = compile_eagerly(monkeypatch)
    calls = "beqid r1, joined; NOP; brald r15, r3; NOP; joined:"
    image = program(
        f"ADDI r3, r0, leaf; {repeated(calls, 9)}", tail="brid leaf; NOP", leaf="rtsd r15, 8; NOP"
    )
    agreed(image)
    addresses = {symbol.name: symbol.address for symbol in image.symbols}
    assert {addresses["leaf"], addresses["main"] + 6} <= set(pieces[0].labels)


def test_a_trace_is_the_same():
    agreed(random_image(7, trips=2), threads=2, traced_thread=1, **EVERY_FIGURE)


@pytest.mark.parametrize("address", [-25, 16381, 16384, 1 << 20, 0x7FFFFFFF])
def test_no_address_reaches_the_host(address, monkeypatch):
    compile_eagerly(monkeypatch)
    for access in ("SWI r3, r3, 0", "LWI r4, r3, 0", "MOVINDWR r20, r3, r3", "SEM_REL r3", "brad r3; NOP"):
        assert run(program(f"ADDI r3, r0, {address}; {access}"), native=True).fault


def test_a_new_formula_needs_no_c(monkeypatch):
    compile_eagerly(monkeypatch)
    monkeypatch.setitem(MEANINGS, "ANDN", Formula("int", "int", "signed(a) * signed(b) >> 32"))
    image = program("ADDI r3, r0, 12345678; ADDI r4, r0, -1000003; ANDN r5, r4, r3; PRINT r5")
    assert values(run(image, native=True).stdout) == [-1000003 * 12345678 >> 32]


@pytest.mark.parametrize("name", ["bvh_path", "pathtracer"])
def test_compiled_programs(name, tmp_path, monkeypatch):
    sources = [each.source for each in benchmarks() if each.name == name]
    sources = sources or sorted((ROOT / "examples" / name).glob("*.c"))
    trax("cc", "-O2", "-g", *sources, "-o", tmp_path / name).check()
    image = load_image(tmp_path / name)
    scene = load_scene(f"{ROOM}.obj", f"{ROOM}.view", f"{ROOM}.light", print)
    agreed(image, scene, **EVERY_FIGURE)
    compile_eagerly(monkeypatch)
    agreed(image, scene, threads=32, width=6)


def test_code_is_compiled_once(tmp_path, monkeypatch):
    wrapper = tmp_path / "counting-cc"
    wrapper.write_text(f'#!/bin/sh\necho >> "{tmp_path}/count"\nexec cc "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("TRAX_HOST_CC", str(wrapper))
    monkeypatch.setenv("TRAX_CACHE", str(tmp_path / "cache"))
    image = program(repeated("NOP", 5_000_000))
    for _ in range(2):
        assert run(image, native=True, max_instructions=None).instructions > 20_000_000
        assert (tmp_path / "count").read_text() == "\n\n"  # the stepper, and the loop


@pytest.mark.parametrize(("command", "message"), [("no-such-cc", "apt install gcc"), ("false", "failed")])
def test_a_missing_or_broken_compiler(command, message, tmp_path, monkeypatch):
    monkeypatch.setenv("TRAX_HOST_CC", command)
    with pytest.raises(ToolError, match=message):
        run(program("NOP"), native=True)
    (tmp_path / "idle").write_bytes(write_image(program("NOP")))
    done = trax("sim", "idle", "--native", "-o", "a.png", cwd=tmp_path)
    assert done.status == 1 and message in done.stderr and not (tmp_path / "a.png").exists()


@pytest.mark.parametrize(("flags", "notes"), [((), 1), (("--native",), 0)])
def test_a_long_run_in_python_names_the_flag_once(flags, notes, tmp_path, monkeypatch):
    for name in ("_REFRESH_SECONDS", "_SECONDS_TO_JUDGE", "_LONG_RUN_SECONDS"):
        monkeypatch.setattr(terminal, name, 0)
    (tmp_path / "long").write_bytes(write_image(program(repeated("NOP", 200_000))))
    assert trax("sim", "long", *flags, cwd=tmp_path).check().stderr.count("--native") == notes
