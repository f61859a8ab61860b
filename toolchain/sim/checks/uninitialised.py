"""--check-uninitialised: follows the bits that were never written, and stops where one matters."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from toolchain.sim.checks.definedness import is_decided, rule_for
from toolchain.sim.checks.lanes import follow, lanes_of
from toolchain.sim.checks.origins import Area, Origin, Origins
from toolchain.sim.checks.shadow import Shadow, Taint, Taints
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.local_store import address_of
from toolchain.sim.core.meanings import Action, Assignments, Branch, Formula, Meaning, Subroutine
from toolchain.sim.core.op import CARRY, Op, formula_operands
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Trap
from toolchain.support.integers import signed
from toolchain.target.registers import ARGUMENTS, RESULTS, STACK_POINTER, ZERO
from toolchain.target.trax import CHARACTER_BUFFERED

_LONGEST_FORMAT = 4096
_SPOIL_THEIR_RESULTS = (Action.DIVIDE, Action.ADD_CHECKED, Action.WIDEN_FLOAT)
# Only assembly that was written for simtrax 2016 has these.
_UNFOLLOWED = (Action.IF_FLAG, Action.UNLESS_FLAG, Action.JUMP_AND_LINK, Action.TRAP_IF_EQUAL)


class _Plan(NamedTuple):
    access: Callable[[Thread, Op, Shadow], Taints] | None  # followed even when all its sources were written
    reads: list[int]  # with every lane of each register, on a machine that has lanes
    writes: list[int]


class UninitialisedCheck:
    def __init__(self, chip: Chip, step: Step) -> None:
        image = chip.places.image
        self._program = chip.program
        self._step = step
        self._origins = Origins(chip.places)
        self._shadows = [Shadow(len(thread.local), len(image.data)) for thread in chip.threads]
        self._malloc = next((each.address for each in image.functions() if each.name == "malloc"), None)
        self._has_lanes = chip.machine.lanes is not None
        self._accesses: dict[Meaning, Callable[[Thread, Op, Shadow], Taints]] = {
            Action.LOAD_LOCAL: self._load,
            Action.LOAD_SIGNED: self._load,
            Action.LOAD_LANES: self._load,
            Action.STORE_LOCAL: self._store,
            Action.STORE_LANES: self._store,
            Action.ACCESS_LEFT: self._access_part,
            Action.ACCESS_RIGHT: self._access_part,
            Action.READ_INDIRECT: self._read_indirectly,
            Action.WRITE_INDIRECT: self._write_indirectly,
            Action.PRINT_FORMATTED: self._print,
        }
        self._plans: dict[Op, _Plan] = {}

    def step(self, thread: Thread) -> Op:
        op, shadow = self._program[thread.pc], self._shadows[thread.number]
        taints = shadow.taints
        if op.pc == self._malloc or shadow.allocating:
            self._follow_malloc(thread, shadow)
        access, reads, writes = self._plans.get(op) or self._plan(op)
        if access:
            results = access(thread, op, shadow)
        else:
            results = {} if taints.keys().isdisjoint(reads) else self._compute(thread, op, shadow, reads)
        top = thread.words[STACK_POINTER]
        self._step(thread)
        for place in writes:
            if place in results and place != ZERO:
                taints[place] = results[place]
            else:
                taints.pop(place, None)
        if op.dest == STACK_POINTER:
            shadow.forget(thread.words[STACK_POINTER], top, Area((op.pc,), top, is_frame=True))
        return op

    def _plan(self, op: Op) -> _Plan:
        reads, writes = op.reads, op.writes
        if self._has_lanes:
            writes = [lane for register in writes for lane in lanes_of(register)]
        if isinstance(op.meaning, Assignments):
            reads = [lane for register in reads for lane in lanes_of(register)]
        self._plans[op] = plan = _Plan(self._accesses.get(op.meaning), reads, writes)
        return plan

    def _follow_malloc(self, thread: Thread, shadow: Shadow) -> None:
        sites = thread.calls.sites
        if not shadow.allocating:
            shadow.allocating = len(sites), thread.words[ARGUMENTS[0]], (thread.pc, *sites[::-1])
        elif len(sites) < shadow.allocating[0]:
            (_, size, calls), start = shadow.allocating, thread.words[RESULTS[0]]
            shadow.forget(start, start + size, Area(calls, start, is_frame=False))
            shadow.allocating = None

    def _compute(self, thread: Thread, op: Op, shadow: Shadow, reads: list[int]) -> Taints:
        if isinstance(op.meaning, Assignments):
            taints = {place: shadow.taints[place] for place in reads if place in shadow.taints}
            follow(op.meaning, op.operands, thread.words, taints)
            return taints
        if taint := self._use(thread, op, shadow):
            return {
                register: taint._replace(mask=1) if register == CARRY else taint for register in op.writes
            }
        return {}

    def _use(self, thread: Thread, op: Op, shadow: Shadow) -> Taint | None:
        """Of an instruction that has an unwritten source. Returns its result's taint."""
        taints, meaning = shadow.taints, op.meaning
        origin = next(taints[register].origin for register in op.reads if register in taints)
        if isinstance(meaning, Subroutine) or meaning in _SPOIL_THEIR_RESULTS:
            return Taint(WORD, origin)
        if meaning in _UNFOLLOWED:
            return None
        if meaning in (Action.MOVE_IF_SET, Action.MOVE_IF_CLEAR):
            condition = thread.words[op.c]
            if op.c in taints and not condition & ~taints[op.c].mask:
                return Taint(WORD, taints[op.c].origin)
            return taints.get(op.b if bool(condition) == (meaning is Action.MOVE_IF_SET) else op.a)
        if isinstance(meaning, Formula | Branch):
            operands = [(op.operands[place], is_register) for place, is_register in formula_operands(op.row)]
            values = [thread.words[each] if is_register else each for each, is_register in operands]
            masks = [
                taints[each].mask if is_register and each in taints else 0 for each, is_register in operands
            ]
            if isinstance(meaning, Formula):
                mask = WORD if meaning.carry else rule_for(meaning)(values, masks)
                return Taint(mask, origin) if mask else None
            if not is_decided(meaning, values, masks):
                self._stop("decides a branch" if meaning.condition else "is the target of a jump", origin)
        elif op.row.writes == "main":
            self._require(shadow, [op.a], "decides an address")
            # A word that starts with a written byte, or that holds no member, is a struct's with its padding.
            if taints[op.b].mask & 255 and not self._origins.is_padding(origin):
                self._stop("is stored in main memory", origin)
        elif meaning is Action.HINT:
            if op.a == CHARACTER_BUFFERED and ARGUMENTS[0] in taints and taints[ARGUMENTS[0]].mask & 255:
                self._stop("is printed", origin)
        elif op.row.reads == "main":
            self._stop("decides an address", origin)
        else:
            self._stop("goes to a global register" if op.row.synchronises else "is printed", origin)
        return None

    def _address(self, thread: Thread, op: Op, shadow: Shadow) -> int:
        if op.b in shadow.taints or op.c in shadow.taints:
            parts = [op.operands[place] for place in (1, 2) if op.row.operands[place] == "r"]
            self._require(shadow, parts, "decides an address")
        return address_of(thread, op)

    def _load(self, thread: Thread, op: Op, shadow: Shadow) -> Taints:
        start, size = self._address(thread, op, shadow), op.row.access_bytes
        results = {}
        for place, address in zip(lanes_of(op.a), range(start, start + size, 4), strict=False):
            if taint := shadow.at(address, min(size, 4), op.pc):
                mask = signed(taint.mask, 8 * size) & WORD if op.meaning is Action.LOAD_SIGNED else taint.mask
                results[place] = Taint(mask, taint.origin)
        return results

    def _store(self, thread: Thread, op: Op, shadow: Shadow) -> Taints:
        start, size = self._address(thread, op, shadow), op.row.access_bytes
        for place, address in zip(lanes_of(op.a), range(start, start + size, 4), strict=False):
            shadow.store(address, min(size, 4), shadow.taints.get(place))
        return {}

    def _access_part(self, thread: Thread, op: Op, shadow: Shadow) -> Taints:
        """What it loads counts as written, and so does all of the word that it stores in."""
        address = self._address(thread, op, shadow)
        if op.row.writes:
            shadow.store(address & ~3, 4, None)
        return {}

    def _read_indirectly(self, thread: Thread, op: Op, shadow: Shadow) -> Taints:
        self._require(shadow, [op.c], "decides an address")
        taint = shadow.taints.get(op.b + signed(thread.words[op.c]))
        return {op.a: taint} if taint else {}

    def _write_indirectly(self, thread: Thread, op: Op, shadow: Shadow) -> Taints:
        self._require(shadow, [op.c], "decides an address")
        shadow.taints.pop(selected := op.a + signed(thread.words[op.c]), None)
        if op.b in shadow.taints:
            shadow.taints[selected] = shadow.taints[op.b]
        return {}

    def _print(self, thread: Thread, op: Op, shadow: Shadow) -> Taints:
        self._require(shadow, [op.a], "decides an address")
        arguments = thread.words[op.a]
        start = int.from_bytes(thread.local[arguments : arguments + 4], "little")
        template = bytes(thread.local[start : start + _LONGEST_FORMAT]).partition(b"\0")[0]
        spans = [(start, len(template) + 1)]
        for index, conversion in enumerate(re.findall(rb"%(.)", template), 1):
            spans.append((arguments + 4 * index, 1 if conversion == b"c" else 4))
        for address, size in spans:
            if taint := shadow.at(address, size, op.pc):
                self._stop("is printed", taint.origin)
        return {}

    def _require(self, shadow: Shadow, registers: Iterable[int], use: str) -> None:
        for register in registers:
            if register in shadow.taints:
                self._stop(use, shadow.taints[register].origin)

    def _stop(self, use: str, origin: Origin) -> None:
        raise Trap(f"a value that was never written {use}: it comes from {self._origins.describe(origin)}")
