"""Recognises a deliberate waiting loop: one whose trips do nothing but load one word and test it."""

from collections.abc import Iterator

from toolchain.sim.core.meanings import Action, Branch, Formula
from toolchain.sim.core.op import Op
from toolchain.sim.core.places import Places
from toolchain.sim.core.program import Program
from toolchain.target.registers import STACK_POINTER

_LONGEST_TRIP = 20


def is_waiting_load(program: Program, places: Places, load: Op) -> bool:
    """Or the copy of one that the optimiser has put before its loop."""
    for _, following in _trips(program, load):
        position = places.position(load.pc)
        is_copy = (
            position == places.position(following.pc)
            if position
            else load.operands[1:] == following.operands[1:]
        )
        if is_copy and _is_in_waiting_loop(program, following):
            return True
    return False


def _is_in_waiting_loop(program: Program, load: Op) -> bool:
    return any(end is load and _changes_nothing(trip) for trip, end in _trips(program, load))


def _trips(program: Program, load: Op) -> Iterator[tuple[list[Op], Op]]:
    """Each short way from a load to the next that has no effects, with that next one."""
    pending = [([load], *each) for each in _following(program, load, None, is_first=True)]
    while pending:
        trip, pc, branch = pending.pop()
        if pc >= program.size or len(trip) > _LONGEST_TRIP:
            continue
        op = program[pc]
        is_jump = isinstance(op.meaning, Branch) and op.label is not None and op.row.flow != "call"
        if op.is_load:
            yield trip, op
        elif is_jump or isinstance(op.meaning, Formula) or op.meaning in (Action.LOAD_LOCAL, Action.HINT):
            pending += [([*trip, op], *each) for each in _following(program, op, branch)]


def _following(
    program: Program, op: Op, branch: Op | None, is_first: bool = False
) -> list[tuple[int, Op | None]]:
    """The next addresses, each with the branch in whose delay slot it is."""
    if is_first and op.pc and program[op.pc - 1].has_delay_slot:
        branch = program[op.pc - 1]
    if op.has_delay_slot:
        return [(op.pc + 1, op)]
    branch = op if op.is_branch else branch
    if not branch or branch.label is None:
        return [] if branch else [(op.pc + 1, None)]
    may_fall = branch.row.flow == "branch" and branch.a != STACK_POINTER
    return [(branch.label, None), *[(op.pc + 1, None)] * may_fall]


def _changes_nothing(trip: list[Op]) -> bool:
    """Whether each register that it sets is computed afresh, from the word and from those that it leaves."""
    unsettled = {register for op in trip for register in op.writes}
    for op in trip * 2:
        if unsettled.isdisjoint(op.reads):
            unsettled.difference_update(op.writes)
        else:
            unsettled.update(op.writes)
    return not unsettled
