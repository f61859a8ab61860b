"""--check-uninitialised: follows the bits that were never written, and stops where one matters."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from toolchain.sim.checks.definedness import is_decided, rule_for
from toolchain.sim.checks.origins import Area, Origin, Origins
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import MEANINGS, Action, Branch, Formula, Meaning, Subroutine
from toolchain.sim.core.op import CARRY, Op, formula_operands
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Trap
from toolchain.support.integers import signed
from toolchain.target.registers import ARGUMENTS, BY_NAME, COUNT, RESULTS, STACK_POINTER, ZERO
from toolchain.target.trax import CHARACTER_BUFFERED

_UNWRITTEN = b"\xff"
_LONGEST_FORMAT = 4096


class Taint(NamedTuple):
    mask: int  # of the bits that were never written
    origin: Origin


class Shadow:
    """One thread's. `sources` has, by word, an unwritten word's area or the origin of one stored there."""

    def __init__(self, size: int, filled: int) -> None:
        given = {BY_NAME[name] for name in ("$TID", "$CID", "$L2ID")}
        self.taints = {register: Taint(WORD, Origin()) for register in range(COUNT) if register not in given}
        self.masks = bytearray(filled) + _UNWRITTEN * (size - filled)
        self.sources: dict[int, Area | Origin] = {}
        self.allocating: tuple[int, int, tuple[int, ...]] | None = None  # the depth, the size and the calls

    def forget(self, start: int, end: int, area: Area) -> None:
        if 0 < start < end <= len(self.masks):
            self.masks[start:end] = _UNWRITTEN * (end - start)
            self.sources.update(dict.fromkeys(range(start // 4, (end + 3) // 4), area))

    def at(self, address: int, size: int, reader: int) -> Taint | None:
        if not (mask := int.from_bytes(self.masks[address : address + size], "little")):
            return None
        first = address + ((mask & -mask).bit_length() - 1) // 8
        source = self.sources.get(first // 4)
        return Taint(mask, source if isinstance(source, Origin) else Origin(source, first, reader))


class UninitialisedCheck:
    def __init__(self, chip: Chip, step: Step) -> None:
        image = chip.places.image
        self._program = chip.program
        self._step = step
        self._origins = Origins(chip.places)
        self._shadows = [Shadow(len(thread.local), len(image.data)) for thread in chip.threads]
        self._malloc = next((each.address for each in image.functions() if each.name == "malloc"), None)
        # These are followed even when their sources have all been written.
        self._accesses: dict[Meaning, Callable[[Thread, Op, Shadow], Taint | None]] = {
            Action.LOAD_LOCAL: self._load,
            Action.STORE_LOCAL: self._store,
            Action.READ_INDIRECT: self._read_indirectly,
            Action.WRITE_INDIRECT: self._write_indirectly,
            Action.PRINT_FORMATTED: self._print,
        }
        self._special: dict[Op, Callable[[Thread, Op, Shadow], Taint | None] | None] = {}

    def step(self, thread: Thread) -> Op:
        op, shadow = self._program[thread.pc], self._shadows[thread.number]
        taints = shadow.taints
        if op.pc == self._malloc or shadow.allocating:
            self._follow_malloc(thread, shadow)
        if op not in self._special:
            self._special[op] = self._accesses.get(
                op.meaning, self._store_other if op.row.writes == "local" else None
            )
        if access := self._special[op]:
            taint = access(thread, op, shadow)
        else:
            taint = None if taints.keys().isdisjoint(op.reads) else self._use(thread, op, shadow)
        top = thread.words[STACK_POINTER]
        self._step(thread)
        for register in op.writes:
            if taint and register != ZERO:
                taints[register] = Taint(1, taint.origin) if register == CARRY else taint
            else:
                taints.pop(register, None)
        if op.dest == STACK_POINTER:
            shadow.forget(thread.words[STACK_POINTER], top, Area((op.pc,), top, is_frame=True))
        return op

    def _follow_malloc(self, thread: Thread, shadow: Shadow) -> None:
        sites = thread.calls.sites
        if not shadow.allocating:
            shadow.allocating = len(sites), thread.words[ARGUMENTS[0]], (thread.pc, *sites[::-1])
        elif len(sites) < shadow.allocating[0]:
            (_, size, calls), start = shadow.allocating, thread.words[RESULTS[0]]
            shadow.forget(start, start + size, Area(calls, start, is_frame=False))
            shadow.allocating = None

    def _use(self, thread: Thread, op: Op, shadow: Shadow) -> Taint | None:
        """Of an instruction that has an unwritten source. Returns its result's taint."""
        taints, meaning = shadow.taints, op.meaning
        origin = next(taints[register].origin for register in op.reads if register in taints)
        if isinstance(meaning, Subroutine) or meaning is Action.DIVIDE:
            return Taint(WORD, origin)
        if op.name not in MEANINGS:  # it may have lanes, which are not followed
            return None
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
        is_immediate = op.row.operands[2] == "i"
        if op.b in shadow.taints or not is_immediate:
            self._require(shadow, [op.b] if is_immediate else [op.b, op.c], "decides an address")
        return thread.words[op.b] + (op.c if is_immediate else thread.words[op.c]) & WORD

    def _load(self, thread: Thread, op: Op, shadow: Shadow) -> Taint | None:
        return shadow.at(self._address(thread, op, shadow), op.row.access_bytes, op.pc)

    def _store(self, thread: Thread, op: Op, shadow: Shadow) -> None:
        address, size = self._address(thread, op, shadow), op.row.access_bytes
        taint = shadow.taints.get(op.a)
        if address + size <= len(shadow.masks):
            shadow.masks[address : address + size] = (taint.mask if taint else 0).to_bytes(4, "little")[:size]
            if taint and taint.mask & (1 << 8 * size) - 1:
                shadow.sources[address // 4] = taint.origin

    def _store_other(self, thread: Thread, op: Op, shadow: Shadow) -> None:
        """Whatever 2016's other stores may have reached counts as written."""
        address = self._address(thread, op, shadow)
        start, end = address & ~3, min(address + op.row.access_bytes + 3 & ~3, len(shadow.masks))
        shadow.masks[start:end] = bytes(max(end - start, 0))

    def _read_indirectly(self, thread: Thread, op: Op, shadow: Shadow) -> Taint | None:
        self._require(shadow, [op.c], "decides an address")
        return shadow.taints.get(op.b + signed(thread.words[op.c]))

    def _write_indirectly(self, thread: Thread, op: Op, shadow: Shadow) -> None:
        self._require(shadow, [op.c], "decides an address")
        shadow.taints.pop(selected := op.a + signed(thread.words[op.c]), None)
        if op.b in shadow.taints:
            shadow.taints[selected] = shadow.taints[op.b]

    def _print(self, thread: Thread, op: Op, shadow: Shadow) -> None:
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

    def _require(self, shadow: Shadow, registers: Iterable[int], use: str) -> None:
        for register in registers:
            if register in shadow.taints:
                self._stop(use, shadow.taints[register].origin)

    def _stop(self, use: str, origin: Origin) -> None:
        raise Trap(f"a value that was never written {use}: it comes from {self._origins.describe(origin)}")
