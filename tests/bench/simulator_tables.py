"""trax-sim's speed in processor time, on pictures that take simtrax 2016 about half a minute."""

import math
import re
import sys
import tempfile

from tests.bench.measure import cost, ours, print_table
from tests.bench.suite import ROOM_FLAGS
from tests.harness.commands import trax
from tests.harness.simtrax import CONFIGS, MACHINES, find_simtrax, simtrax_command

HALF_A_MINUTE = 30
SAMPLE_SECONDS = 1
CORES = (8, 80)


class Race:
    """One program on one machine, for either simulator."""

    def __init__(self, benchmark, flags, folder, threads):
        self._binary = find_simtrax("2016") or sys.exit("this table needs SIMTRAX_2016")
        self._folder, self._threads = folder, threads
        self._scene = ROOM_FLAGS if benchmark.reference["scene"] else ()
        benchmark.build(folder / "program", *flags)
        trax("objcopy", "-O", "simtrax-2016", "program", "program.s", cwd=folder).check()

    def theirs(self, side):
        flags = (*self._scene, "--no-png", *self._config(side))
        return cost(simtrax_command(self._binary, flags, side, side, self._threads), self._folder)

    def ours(self, side, *flags):
        """With an empty cache, so that the host's compiler counts."""
        machine = ("--num-thread-procs", self._threads, *MACHINES[self._threads], *self._config(side))
        picture = (*self._scene, "--no-png", "--width", side, "--height", side)
        with tempfile.TemporaryDirectory() as cache:
            command = ours("sim", "program", *machine, *picture, *flags)
            return cost(["env", f"TRAX_CACHE={cache}", *command], self._folder)

    def side_for(self, seconds):
        """Of the picture that takes simtrax so long."""
        side = 16
        while (sample := self.theirs(side).seconds) < SAMPLE_SECONDS:
            side = round(side * 1.5)
        return round(side * math.sqrt(seconds / sample))

    def _config(self, side):
        """The usual one, with room for the picture and for simtrax's depth buffer."""
        usual = (CONFIGS / ("single.config" if self._threads == 1 else "tm32.config")).read_text()
        roomy = re.sub(r"^(MEMORY \d+) \d+", rf"\1 {4 * side * side + 2**20}", usual, flags=re.MULTILINE)
        (self._folder / "race.config").write_text(roomy)
        return ("--config-file", "race.config")


def simulator_table(chosen, flags, folder):
    rows = []
    for benchmark in chosen:
        race = Race(benchmark, flags, folder, threads=1)
        side = race.side_for(HALF_A_MINUTE)
        theirs, seconds = race.theirs(side).seconds, race.ours(side).seconds
        rows.append([benchmark.name, side, theirs, seconds, theirs / seconds])
    heading = ["program", "side", "simtrax 2016", "trax-sim", "times as fast"]
    print_table("Seconds to run one thread, without cycles", heading, rows)


def contention_table(chosen, flags, folder):
    rows = []
    for benchmark in chosen:
        race = Race(benchmark, flags, folder, threads=32)
        side = race.side_for(HALF_A_MINUTE)
        theirs, native = race.theirs(side).seconds, race.ours(side, "--native", "--cycles").seconds
        python = race.ours(side // 6, "--cycles").seconds * (side / (side // 6)) ** 2
        small = race.ours(round(side / math.sqrt(10)), "--native", "--cycles", "--num-TMs", CORES[0])
        large = race.ours(side, "--native", "--cycles", "--num-TMs", CORES[1])
        scaling = [large.seconds / small.seconds, round(large.megabytes)]
        rows.append([benchmark.name, side, theirs, native, theirs / native, python / theirs, *scaling])
    speeds = ["simtrax 2016", "--native", "times as fast", "Python, times as slow"]
    heading = ["program", "side", *speeds, "2,560 threads / 256", "their MB"]
    print_table("Seconds to count the cycles of 32 threads", heading, rows)
