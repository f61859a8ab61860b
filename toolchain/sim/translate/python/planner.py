"""Decides when to translate, and what.

As in the ski-rental problem, code is translated once running it slowly has cost as much as translating it
would. Leaving a region costs time too, so one that is often left is translated again with its neighbours.

Code may go cold as soon as it is translated, so all of that is paid for from an account. It gets a small
share of the time spent interpreting, and most of what the regions have saved. So translating can make no
program much slower. When the account is short, the hottest code goes first, and earns for the rest.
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
_VISIT_COST = 3
_COPY_COST = 0.1  # of a register, into a region or out of it

# What goes into the account.
_FIRST_CREDIT = 8000  # a share of the simulator's own start
_SHARE_OF_INTERPRETED = 0.1
_SHARE_OF_TRANSLATED = 0.75

_EAGERNESS = 2.5  # code that has been hot usually stays so
_WARM_RUNS = 3
_FREQUENT_EXITS = 4
_UNSEEN_ALLOWANCE = 300
# Of a plan that cannot afford all the warm code:
_LEAST_GROWTH = 250
_LEAST_COVERAGE = 0.3  # of that code's runs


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

    def review(self, thread: Thread) -> int:
        """Translate if that pays. Return how many instructions to interpret before the next review."""
        interval = 200 + len(self._program)
        self._credit += _SHARE_OF_INTERPRETED * interval
        self._retire([region for region in self._regions if _savings(region) < -_FIXED_COST])
        balance = self._credit + sum(map(_savings, self._regions))
        self._plan(thread, int(balance - _FIXED_COST) // _TRANSLATION_COST)
        return interval

    def _plan(self, thread: Thread, affordable: int) -> None:
        """For the hottest code and the regions that are often left, up to so many instructions."""
        # The ends of turns are interpreted even where there is a region.
        warm = [op for op in self._program.values() if op.runs >= _WARM_RUNS and op.pc not in self._covered]
        leaky = [region for region in self._regions if region.exits >= _FREQUENT_EXITS]
        addresses = {pc for region in leaky for pc in region.addresses}
        room = affordable - len(addresses)
        if room < min(
            len(warm), max(len(addresses) // 2, _LEAST_GROWTH)
        ):  # small steps would eat the account
            return
        hot = sorted(warm, key=lambda op: -op.runs)[:room]
        runs = sum(op.runs for op in hot)
        if runs < _LEAST_COVERAGE * sum(op.runs for op in warm):
            return
        spent = runs + sum(region.exits * _visit_cost(region) for region in leaky)
        if _EAGERNESS * spent < _cost(len(addresses) + len(hot)):
            return

        addresses.update(op.pc for op in hot if can_translate(self._program, op.pc))
        self._irregular.update(*(region.irregular for region in leaky))
        if self._is_settled(addresses, leaky):
            leaky[0].exits = 0
        elif addresses:
            self._add_unseen(addresses, min(affordable - len(addresses), _UNSEEN_ALLOWANCE + len(addresses)))
            self._retire(leaky)
            self._translate(addresses, thread)
        for op in warm:
            op.runs = 0

    def _retire(self, regions: list[Region]) -> None:
        if not regions:
            return
        self._credit += sum(map(_savings, regions))
        self._regions = [each for each in self._regions if each not in regions]
        self._covered = {pc for each in self._regions for pc in each.addresses}
        self._entries.clear()
        for each in self._regions:
            self._entries.update(dict.fromkeys(each.labels, each))

    def _translate(self, addresses: set[int], thread: Thread) -> None:
        self._credit -= _cost(len(addresses))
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


def _cost(instructions: int) -> int:
    return _FIXED_COST + _TRANSLATION_COST * instructions


def _visit_cost(region: Region) -> float:
    return _VISIT_COST + _COPY_COST * region.copies


def _savings(region: Region) -> float:
    return _SHARE_OF_TRANSLATED * region.executed - region.visits * _visit_cost(region)
