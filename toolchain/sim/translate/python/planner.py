"""Decides when to translate, and what.

As in the ski-rental problem, code is translated once running it slowly has cost as much as translating it
would. Leaving a region costs time too, so one that is often left is translated again with its neighbours.

Code may go cold as soon as it is translated, so all of that is paid for from an account. It gets a small
share of the time spent interpreting, and most of what the regions have saved. So translating can make no
program much slower.
"""

from collections import deque

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.thread import Thread
from toolchain.sim.translate.blocks import can_translate, successors
from toolchain.sim.translate.python.region import Region
from toolchain.sim.translate.python.statements import Context
from toolchain.target.registers import ZERO, mask_of

# Costs, in the time that it takes to interpret one instruction.
_TRANSLATION_COST = 25
_FIXED_COST = 500
_EXIT_COST = 6

# What goes into the account.
_FIRST_CREDIT = 8000  # a share of the simulator's own start
_SHARE_OF_INTERPRETED = 0.1
_SHARE_OF_TRANSLATED = 0.75

_EAGERNESS = 2.5  # code that has been hot usually stays so
_WARM_RUNS = 3
_FREQUENT_EXITS = 4
_UNSEEN_ALLOWANCE = 300


class Planner:
    def __init__(self, chip: Chip, entries: dict[int, Region], is_timed: bool) -> None:
        """It keeps `entries` up to date: the region for each label."""
        self._chip = chip
        self._program = chip.program
        self._selected = chip.thread_unit.selected
        self._entries = entries
        self._is_timed = is_timed
        self._regions: list[Region] = []
        self._covered: set[int] = set()
        self._irregular: set[int] = set()
        self._last_plan: object = None
        self._credit: float = _FIRST_CREDIT  # but for what the present regions have saved
        self._wanted = 0  # what the latest plan would have cost, if the account was short of it

    def review(self, thread: Thread) -> int:
        """Translate if that pays. Return how many instructions to interpret before the next review."""
        interval = 200 + len(self._program) // 2
        self._credit += _SHARE_OF_INTERPRETED * interval
        balance = self._credit + sum(map(_savings, self._regions))
        if balance < 0:
            self._retire([region for region in self._regions if _savings(region) < -_FIXED_COST])
        if balance >= self._wanted:
            self._plan(thread, balance)
        return interval

    def _plan(self, thread: Thread, balance: float) -> None:
        # The ends of turns are interpreted even where there is a region.
        warm = [op for op in self._program.values() if op.runs >= _WARM_RUNS and op.pc not in self._covered]
        leaky = [region for region in self._regions if region.exits >= _FREQUENT_EXITS]
        addresses = {op.pc for op in warm if can_translate(self._program, op.pc)}
        addresses.update(*(region.addresses for region in leaky))
        spent = sum(op.runs for op in warm) + _EXIT_COST * sum(region.exits for region in leaky)
        cost = _cost(addresses)
        if not addresses or _EAGERNESS * spent < cost:
            return
        if cost > balance:
            self._wanted = cost
            return
        self._wanted = 0
        self._irregular.update(*(region.irregular for region in leaky))
        if self._is_settled(addresses, leaky):
            leaky[0].exits = 0
        else:
            affordable = int(balance - cost) // _TRANSLATION_COST
            self._add_unseen(addresses, min(affordable, _UNSEEN_ALLOWANCE + len(addresses)))
            self._retire(leaky)
            self._translate(addresses, thread)
        for op in warm:
            op.runs = 0

    def _retire(self, regions: list[Region]) -> None:
        if not regions:
            return
        self._credit += sum(map(_savings, regions))
        self._regions = [each for each in self._regions if each not in regions]
        self._entries.clear()
        for each in self._regions:
            self._entries.update(dict.fromkeys(each.labels, each))

    def _translate(self, addresses: set[int], thread: Thread) -> None:
        self._credit -= _cost(addresses)
        ops = [self._program[pc] for pc in sorted(addresses)]
        slots = [self._program[op.pc + 1] for op in ops if op.has_delay_slot]
        keeps_zero = ZERO not in self._selected and all(ZERO not in op.writes for op in ops + slots)
        context = Context(
            self._chip.local_store,
            frozenset(self._irregular),
            mask_of(self._selected),
            keeps_zero and thread.words[ZERO] == 0,
            self._is_timed,
        )
        region = Region(self._chip, frozenset(addresses), context)
        self._regions.append(region)
        self._covered |= addresses
        self._entries.update(dict.fromkeys(region.labels, region))

    def _is_settled(self, addresses: set[int], replaced: list[Region]) -> bool:
        """Some exits are for good, such as those to a barrier."""
        targets = sum(len(op.targets) for op in self._program.values() if op.is_branch)
        plan = (targets, len(self._irregular), len(self._selected))
        is_same = plan == self._last_plan
        self._last_plan = plan
        return is_same and len(replaced) == 1 and addresses == replaced[0].addresses

    def _add_unseen(self, addresses: set[int], allowance: int) -> None:
        """Add the nearest code that has not run yet or only rarely, which saves translating again for it."""
        waiting = deque(pc for start in sorted(addresses) for pc in successors(self._program[start]))
        while waiting and allowance:
            pc = waiting.popleft()
            if pc in addresses or not can_translate(self._program, pc):
                continue
            op = self._program[pc]
            if op.row.flow == "call" and not op.targets:
                continue
            addresses.add(pc)
            allowance -= 1
            waiting.extend(successors(op))


def _cost(addresses: set[int]) -> int:
    return _FIXED_COST + _TRANSLATION_COST * len(addresses)


def _savings(region: Region) -> float:
    return _SHARE_OF_TRANSLATED * region.executed - _EXIT_COST * region.visits
