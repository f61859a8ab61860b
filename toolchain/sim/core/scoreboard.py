"""When each instruction of one thread issues, on either generation of simtrax, and the traps that follow.

A scoreboard takes instructions singly (`issue`) or a whole path at a time (`follow`). What a path does
depends only on the results pending at its start, as long as its loads hit, so that is worked out once and
remembered, as in Schnarr and Larus, "Fast Out-Of-Order Processor Simulation Using Memoization".
"""

from collections.abc import Hashable, Iterator, Sequence

from attrs import Factory, define

from toolchain.sim.core.caches import Caches
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import FILE_SIZE, NOWHERE, Op
from toolchain.sim.core.traps import Strictness, Trap
from toolchain.target import registers
from toolchain.target.config import Config

MAX_WRITE_DELAY = 16
_MAX_REMEMBERED_STEPS = 50_000

Pending = tuple[tuple[int, int], ...]  # registers, each with the cycles until it is ready


@define(eq=False)
class Path:
    """Instructions that run one after another. It is its own key in a table, which is quick."""

    ops: Sequence[Op]


@define(eq=False)
class State:
    pending: Pending
    steps: dict[Hashable, "Step"] = Factory(dict)


@define(eq=False)
class Step:
    """What one path does from one state."""

    path: Path
    stalls: list[int]
    cycles: int
    after: State
    repeats: int = 0


class StepCache:
    """What the scoreboards of one generation share: the remembered steps, and each address's counts."""

    def __init__(self, code_size: int) -> None:
        self.executions = [0] * code_size
        self.stalls = [0] * code_size  # the cycles spent waiting for sources
        # Only the model of contention counts these.
        self.stalls_caused = [0] * code_size
        self.conflicts = [0] * code_size  # for a unit, a data cache's bank, a barrier or a lock
        self.fetch_conflicts = [0] * code_size
        self._states: dict[Pending, State] = {}
        self._steps: list[Step] = []

    def state(self, pending: Pending) -> State:
        if (state := self._states.get(pending)) is None:
            if len(self._states) + len(self._steps) > _MAX_REMEMBERED_STEPS:
                self.settle()
            state = self._states[pending] = State(pending)
        return state

    def remember(self, before: State, key: Hashable, step: Step) -> None:
        self._states.setdefault(before.pending, before).steps[key] = step
        self._steps.append(step)

    def settle(self) -> None:
        """Add the repeated steps to the counts, and forget them."""
        for step in self._steps:
            for op, stall in zip(step.path.ops, step.stalls, strict=True):
                self.executions[op.pc] += step.repeats
                self.stalls[op.pc] += step.repeats * stall
        for state in self._states.values():
            state.steps.clear()
        self._states.clear()
        self._steps.clear()


class Scoreboard:
    """As on simtrax 2016."""

    def __init__(self, config: Config, step_cache: StepCache, strictness: Strictness) -> None:
        self.now = 0  # the first cycle at which the next instruction may issue
        self.caches = Caches(config)
        self._step_cache = step_cache
        self._strictness = strictness
        self.ready = [0] * FILE_SIZE
        self._state: State | None = None  # while it is set, `ready` is out of date
        self._misses: dict[int, tuple[Op, int, int]] = {}  # by register: load, address, cycle of the result

    def issue(self, op: Op, notes: Iterator[int]) -> int:
        """Return the cycles for which it stalls.

        `notes` gives a load's address, or the register that an indirect move selects.
        """
        if self._state is not None:
            self._unfold()
        now, ready = self.now, self.ready
        for register in op.waits:
            if ready[register] > now:
                now = ready[register]
        if not op.is_plain:
            now = self._issue_unusual(op, now, notes)
        else:
            for register in op.results:
                self._write(op, register, now + op.latency)
        stall = now - self.now
        self.now = now + 1
        self._step_cache.executions[op.pc] += 1
        self._step_cache.stalls[op.pc] += stall
        return stall

    def issue_all(self, ops: Sequence[Op], addresses: list[int], selected: list[int]) -> list[int]:
        loads, moves = iter(addresses), iter(selected)
        return [self.issue(op, loads if op.is_load else moves) for op in ops]

    def follow(self, path: Path, addresses: list[int], selected: list[int]) -> None:
        state = self._state or self._fold()
        key = (path, *selected) if selected else path
        all_hit = self.caches.certain_hits.issuperset(addresses)
        if all_hit and (step := state.steps.get(key)):
            step.repeats += 1
            self.now += step.cycles
            self._state = step.after
            return
        stalls = self.issue_all(path.ops, addresses, selected)
        if all_hit:
            cycles = len(stalls) + sum(stalls)
            self._step_cache.remember(state, key, Step(path, stalls, cycles, self._fold()))

    def earliest_issue(self, op: Op) -> int:
        if self._state is not None:
            self._unfold()
        return max([self.now, *(self.ready[register] for register in op.waits + op.branch_waits)])

    def ready_at(self, register: int) -> int:
        if self._state is not None:
            self._unfold()
        return self.ready[register]

    def pending_load(self, address: int, op: Op) -> Op | None:
        """The missed load of a word that will not have finished when `op` issues."""
        for register, (load, loaded, cycle) in sorted(self._misses.items()):
            if cycle <= self.now:
                del self._misses[register]
            elif loaded == address and self.earliest_issue(op) < cycle == self.ready[register]:
                return load
        return None

    def skip(self, cycles: int) -> None:
        """Let time pass."""
        if self._state is not None:
            self._unfold()
        self.now += cycles

    def _issue_unusual(self, op: Op, now: int, notes: Iterator[int]) -> int:
        results, latency = op.results, op.latency
        if op.is_load:
            address = next(notes)
            latency = self.caches.load(address, now)
            if latency > self.caches.hit_latency:
                self._misses[op.dest] = (op, address, now + latency)
        elif op.selects_result:
            results = [] if (selected := next(notes)) == NOWHERE else [selected]
        elif op.meaning is Action.READ_INDIRECT:
            self._check_ready(op, next(notes), now)
        for register in self._unawaited(op):
            self._check_ready(op, register, now)
        for register in results:
            self._write(op, register, now + latency)
        return now

    def _unawaited(self, op: Op) -> Sequence[int]:
        return op.unawaited

    def _check_ready(self, op: Op, register: int, now: int) -> None:
        if self.ready[register] > now:
            self._strictness.survivable(read_too_soon(op, register), op.pc)

    def _write(self, op: Op, register: int, cycle: int) -> None:
        self.ready[register] = cycle

    def _fold(self) -> State:
        now = self.now
        pending = [(register, cycle - now) for register, cycle in enumerate(self.ready) if cycle > now]
        self._state = self._step_cache.state(tuple(pending))
        return self._state

    def _unfold(self) -> None:
        assert self._state is not None
        self.ready = [0] * FILE_SIZE
        for register, cycles in self._state.pending:
            self.ready[register] = self.now + cycles
        self._state = None


class Scoreboard2014(Scoreboard):
    """This generation writes one register a cycle, and has a global register's number in the instruction."""

    def __init__(self, config: Config, step_cache: StepCache, strictness: Strictness) -> None:
        super().__init__(config, step_cache, strictness)
        self._claimed: set[int] = set()

    def _issue_unusual(self, op: Op, now: int, notes: Iterator[int]) -> int:
        if op.row.awaits_immediate and op.b < registers.COUNT:
            now = max(now, self.ready[op.b])
        return super()._issue_unusual(op, now, notes)

    def _unawaited(self, op: Op) -> Sequence[int]:
        return () if "h" in op.row.operands else op.unawaited

    def _write(self, op: Op, register: int, cycle: int) -> None:
        claimed, due = self._claimed, cycle
        cancelled = self.ready[register]
        if op.is_beyond_2014:
            claimed.discard(cancelled)
            self.ready[register] = 0
            return
        if cycle == cancelled:
            return
        while cycle in claimed:
            cycle += 1
        if cycle - due > MAX_WRITE_DELAY:
            raise held_up(op)
        claimed.discard(cancelled)
        claimed.add(cycle)
        self.ready[register] = cycle

    def _unfold(self) -> None:
        super()._unfold()
        self._claimed = set(self.ready)


def read_too_soon(op: Op, register: int) -> str:
    name = registers.NAMES[register]
    return f"{op.name} reads {name} while its result is pending, and simtrax does not wait for it"


def held_up(op: Op) -> Trap:
    return Trap(
        f"too many results in flight: simtrax 2014 writes one register a cycle, and ends the run "
        f"because this {op.name}'s is held up for more than {MAX_WRITE_DELAY} cycles",
        op.pc,
    )
