"""A region: hot instructions, with their loops and calls, compiled to one Python function."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from attrs import evolve

from toolchain.sim.core import formulas
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.formulas import SIGN, WORD
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Blocked, Trap
from toolchain.sim.translate import blocks
from toolchain.sim.translate.python import hazards
from toolchain.sim.translate.python.statements import Context
from toolchain.sim.translate.python.writer import OUTSIDE, Site, Writer
from toolchain.support.integers import divide, signed
from toolchain.target.registers import ZERO, registers_in


class Region:
    def __init__(self, chip: Chip, addresses: frozenset[int], context: Context) -> None:
        """`context.is_timed` says whether cycles are wanted."""
        self.addresses = addresses
        self.exits = 0
        self.visits = self.executed = 0  # in all
        self.irregular: set[int] = set()  # the instructions that have met an unusual case
        self._program = chip.program
        self._needs_zero = context.zero_is_constant
        graph = blocks.build(chip.program, addresses)
        self.keeps_time = context.is_timed or hazards.may_trap(graph, context.pinned)
        translation = Writer(graph, evolve(context, is_timed=self.keeps_time)).translate()
        self.labels = translation.floats_at
        self._reaches = {label: graph[label].reach for label in self.labels}
        self._variables, self._results = translation.variables, translation.results
        self.copies = len(self._variables) + len(self._results)  # of registers, in each visit
        self._sites, self._site_lines = translation.sites, list(translation.sites)
        namespace: dict[str, Any] = {
            **formulas.namespace(),
            **translation.tables,
            **{f"run_{op.pc}": chip.program.handlers[op.pc] for op in translation.handled},
            **{f"op_{op.pc}": op for op in translation.handled},
            "main_words": chip.memory.words,
            "main_floats": chip.memory.floats,
            "frame": chip.memory.frame_buffer,
            "zeroed": chip.pixels.zeroed,
            "see_pixel": chip.pixels.see,
            "pinned": {register: register for register in registers_in(context.pinned)},
            "divide_signed": _divide_signed,
            "unusual_cases": (LookupError, ArithmeticError, Trap, Blocked),
        }
        exec(translation.text, namespace)
        self._function: Callable[..., tuple[int, int, Exception | None, list[Any]]] = namespace["region"]

    def run(self, thread: Thread, budget: int) -> None:
        """Run a thread that is at a label until it leaves, or has too little of its budget left."""
        words, floats, clock = thread.words, thread.floats, thread.clock
        if budget < self._reaches[thread.pc]:
            return
        if self._needs_zero and words[ZERO]:
            self.exits += 1
            return
        as_floats = self.labels[thread.pc]
        values = [floats[each] if as_floats >> each & 1 else words[each] for each in self._variables]
        pc, left, failure, values = self._function(thread, thread.pc, budget, clock.follow, values)
        for register, value in zip(self._results, values, strict=True):
            if value.__class__ is int:
                words[register] = value
            elif value == value:  # a NaN's bits are in the register file already
                floats[register] = value
        thread.executed += budget - left
        self.executed += budget - left
        self.visits += 1
        thread.pc = pc & WORD if failure is None else self._recover(thread, failure)
        thread.next_pc = thread.pc + 1
        self.exits += failure is not None or pc >= OUTSIDE
        if not self.keeps_time:
            clock.lose_track()

    def _recover(self, thread: Thread, failure: Exception) -> int:
        """Account for what ran before an exception, and return where the interpreter takes over."""
        site = self._site(failure)
        thread.executed += site.trail.executed + site.beyond_trail
        if isinstance(failure, Trap):
            raise Trap(str(failure), site.culprit.pc if failure.pc is None else failure.pc)
        if self.keeps_time:
            latest = [self._program[pc] for pc in range(site.resume - site.beyond_trail, site.resume)]
            thread.clock.follow_once([*site.trail.untimed, *latest])
        if not isinstance(failure, Blocked):
            self.irregular.add(site.culprit.pc)
        return site.resume

    def _site(self, failure: Exception) -> Site:
        assert failure.__traceback__ is not None
        index = bisect_right(self._site_lines, failure.__traceback__.tb_lineno) - 1
        failure.__traceback__ = None  # whose frame refers to it
        return self._sites[self._site_lines[index]]


def _divide_signed(dividend: int, divisor: int) -> int:
    if dividend == SIGN and divisor == WORD:
        raise OverflowError
    return divide(signed(dividend), signed(divisor)) & WORD
