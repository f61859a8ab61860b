"""What the simulator's checks and the debugger cost, in processor time."""

import time

from tests.bench.measure import cost, ours, print_table
from tests.bench.suite import ROOM_FLAGS
from tests.harness.commands import ROOT, trax
from tests.harness.programs import load_image
from toolchain.scene.layout import load_dump
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings
from toolchain.sim.translate.python.engine import PythonEngine

CHECKS = ("check_uninitialised", "check_races", "check_memory")
THREADS = 32
SIDE = 8


def checks_table(chosen, flags, folder):
    """Each check must also be silent."""
    rows = []
    for benchmark in chosen:
        scene = ROOM_FLAGS if benchmark.reference["scene"] else ()
        dump = ("--write-mem-file", "--mem-file", folder / "dump", "--num-thread-procs", THREADS)
        trax("sim", *scene, "--width", SIDE, "--height", SIDE, *dump).check()
        image = load_image(benchmark.build(folder / "program", "-g", *flags))
        plain = _interpreted_seconds(image, folder / "dump")
        ratios = [_interpreted_seconds(image, folder / "dump", **{check: True}) / plain for check in CHECKS]
        rows.append([benchmark.name, plain, *ratios])
    heading = ["program", "interpreted, s", *(check.removeprefix("check_") for check in CHECKS)]
    print_table(f"The checks, as multiples of an interpreted run on {THREADS} threads", heading, rows)


def _interpreted_seconds(image, dump, **check):
    """The best of a few, since one collection of garbage can take as long as a run."""
    return min(_one_run(image, dump, check) for _ in range(3))


def _one_run(image, dump, check):
    def interpreter(chip, settings, watchers):
        return PythonEngine(chip, False, dict.fromkeys(range(THREADS), chip.step))

    settings = Settings(threads=THREADS, **check)
    memory = load_dump(str(dump), settings.parameters)
    simulation = Simulation(image, settings, memory, Channels(len, len, print), make_engine=interpreter)
    start = time.process_time()
    simulation.run()
    assert not simulation.fault, simulation.fault.render("trax-sim")
    return time.process_time() - start


def debugger_table(chosen, flags, folder):
    trax("cc", "-g", *flags, *(ROOT / "examples" / "raytracer").glob("*.c"), "-o", folder / "program").check()
    run = ("program", *ROOM_FLAGS, "--width", 64, "--height", 64, "--no-png")
    plain = cost(ours("sim", *run), folder).seconds
    stopped = cost(
        ours("dbg", *run, "-batch", "-ex", "break pixel 63 63", "-ex", "run", "-ex", "bt"), folder
    ).seconds
    heading = ["program", "trax-sim, s", "trax-dbg, s", "ratio"]
    print_table("To the last pixel of 64 by 64", heading, [["raytracer", plain, stopped, stopped / plain]])
