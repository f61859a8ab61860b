"""One thread's timing on both generations: 2016 gives the cycles, and each has traps of its own."""

from toolchain.sim.config import Config
from toolchain.sim.op import Op
from toolchain.sim.timing.pipeline import Ledger, Path, Pipeline, Pipeline2014
from toolchain.sim.traps import Strictness

_LONGER_THAN_ANY_LATENCY = 1 << 20


class Timing:
    """What the clocks of all threads share."""

    def __init__(self, config: Config, code_size: int, strictness: Strictness) -> None:
        self.config = config
        self.strictness = strictness
        self.ledger = Ledger(code_size)
        self.ledger_2014 = Ledger(code_size)


class Clock:
    def __init__(self, timing: Timing) -> None:
        self.pipeline = Pipeline(timing.config, timing.ledger, timing.strictness)
        self.pipeline_2014 = Pipeline2014(timing.config, timing.ledger_2014, timing.strictness)
        # What the instructions that have run but not been timed have touched.
        self.addresses: list[int] = []  # by loads
        self.selected: list[int] = []  # by indirect moves

    def issue(self, op: Op) -> None:
        notes = self.addresses or self.selected
        self.pipeline_2014.issue(op, iter(notes))
        self.pipeline.issue(op, iter(notes))
        notes.clear()

    def follow(self, path: Path) -> None:
        self.pipeline_2014.follow(path, self.addresses, self.selected)
        self.follow_2016(path)

    def follow_2016(self, path: Path) -> None:
        addresses, selected = self.addresses, self.selected
        self.pipeline.follow(path, addresses, selected)
        addresses.clear()
        if selected:
            selected.clear()

    def follow_once(self, ops: list[Op], on_2014: bool) -> None:
        """For a path that is not worth remembering."""
        for pipeline in (self.pipeline_2014, self.pipeline) if on_2014 else (self.pipeline,):
            pipeline.issue_all(ops, self.addresses, self.selected)
        self.addresses.clear()
        self.selected.clear()

    def lose_track(self, of_2016: bool) -> None:
        """After code that was not timed, take it that nothing is pending."""
        self.pipeline_2014.skip(_LONGER_THAN_ANY_LATENCY)
        if of_2016:
            self.pipeline.skip(_LONGER_THAN_ANY_LATENCY)
            self.addresses.clear()
            self.selected.clear()
