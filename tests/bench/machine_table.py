"""The worked example on each of its machines: its cycles, and the time that trax-sim takes over it."""

import re

from tests.bench.measure import cost, ours, print_table
from tests.bench.suite import ROOM_FLAGS
from tests.harness.commands import ROOT, trax

EXAMPLE = ROOT / "examples" / "machine"
MACHINES = {"stock": "trax", "fma": EXAMPLE / "fma.toml", "box": EXAMPLE / "box.toml"}


def machine_table(chosen, flags, folder):
    cycles, seconds = {}, {name: [] for name in MACHINES}
    for name, march in MACHINES.items():
        sources = (EXAMPLE / "tracer.c", EXAMPLE / "units.c")
        trax("cc", *flags, "-flto", f"-march={march}", *sources, "-o", name, cwd=folder).check()
        counted = trax("sim", name, "--cycles", "--width", 32, "--height", 32, *ROOM_FLAGS, cwd=folder)
        cycles[name] = int(re.search(r"(\d+) cycles", counted.check().stderr)[1])
    for name in [*MACHINES] * 3:  # in turns, so that a busy spell slows all alike
        command = ours("sim", name, "--width", 128, "--height", 128, *ROOM_FLAGS)
        seconds[name].append(cost(command, folder).seconds)
    heading = ["machine", "cycles at 32 by 32", "seconds in trax-sim at 128 by 128"]
    rows = [[name, cycles[name], min(seconds[name])] for name in MACHINES]
    print_table("examples/machine, on one thread", heading, rows)
