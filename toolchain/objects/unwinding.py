"""Follows the values that a function is entered with through its finished code.

That gives each instruction's frame, the saved registers and the arguments. It asks the compiler nothing, so
no pass can make it wrong, and it serves the libraries too. What it cannot follow is unknown.
"""

from functools import cached_property
from heapq import heappop, heappush
from typing import NamedTuple

from toolchain.objects.code import decode
from toolchain.objects.image import VENEER_SUFFIX, Image, ImageSymbol, symbol_in
from toolchain.support.integers import signed
from toolchain.target.instruction import Instruction
from toolchain.target.registers import CALLEE_SAVED, COUNT, LINK, STACK_POINTER, ZERO

FRAME_POINTER = CALLEE_SAVED[0]
_ALL = frozenset(range(COUNT))
_KEPT_FOR_CALLER = frozenset({*CALLEE_SAVED, LINK})


class State(NamedTuple):
    """Before an instruction. A register's *entry value* is what it held when the function was entered."""

    holds: dict[int, tuple[int, int]]  # for a register: whose entry value it has, and what is added to that
    saved: dict[int, int]  # for a register: where its entry value is, from the entry stack pointer

    def meet(self, other: "State") -> "State":
        holds = {each: value for each, value in self.holds.items() if other.holds.get(each) == value}
        saved = {each: offset for each, offset in self.saved.items() if other.saved.get(each) == offset}
        return State(holds, saved)

    def holder_of(self, register: int) -> int | None:
        """A register that has this one's entry value."""
        if self.holds.get(register) == (register, 0):
            return register
        return next((each for each, value in self.holds.items() if value == (register, 0)), None)

    def frame(self) -> tuple[int, int] | None:
        """The entry stack pointer, as a register and what to add to it."""
        for register in (STACK_POINTER, FRAME_POINTER):
            origin, addend = self.holds.get(register, (None, 0))
            if origin == STACK_POINTER:
                return register, -addend
        return None


_AT_ENTRY = State({register: (register, 0) for register in range(COUNT)}, {})


class Flow(NamedTuple):
    entries: list[int]  # its own address, and a veneer's that calls are pointed at
    successors: dict[int, list[int]]  # of each instruction that can run; a call goes on after its slot
    branches: dict[int, int]  # of each delay slot
    joins: set[int]  # the targets of branches


class Unwinder:
    def __init__(self, image: Image) -> None:
        self._image = image
        self._machine = image.machine
        self._functions = image.functions()
        self._flows: dict[ImageSymbol, Flow] = {}
        self._states: dict[ImageSymbol, dict[int, State]] = {}
        self._destroyed: dict[tuple[ImageSymbol, bool], frozenset[int]] = {}

    def instruction(self, address: int) -> tuple[Instruction, tuple[int, ...]]:
        return decode(self._machine, self._image.code[address])

    def flow(self, function: ImageSymbol) -> Flow:
        if function not in self._flows:
            self._flows[function] = flow = Flow([], {}, {}, set())
            for start in (function.address, *self._veneers.get(function.name, ())):
                if start not in flow.successors and self._explore(function, flow, start):
                    flow.entries.append(start)
        return self._flows[function]

    def states(self, function: ImageSymbol) -> dict[int, State]:
        if function not in self._states:
            self._states[function] = self._solve(self.flow(function))
        return self._states[function]

    @cached_property
    def _veneers(self) -> dict[str, list[int]]:
        """Those that something calls, by the function that they guard."""
        veneers: dict[str, list[int]] = {}
        for symbol in self._functions:
            if symbol.name.endswith(VENEER_SUFFIX):
                veneers.setdefault(symbol.name.removesuffix(VENEER_SUFFIX), []).append(symbol.address)
        return veneers

    def _explore(self, function: ImageSymbol, flow: Flow, start: int) -> bool:
        """Returns whether this start may be a way into the function. Static ones can share a name."""
        known = set(flow.successors)
        found = Flow([], {}, {}, set())
        pending = [start]
        while pending:
            address = pending.pop()
            if address in known or address in found.successors:
                continue
            row, _ = self.instruction(address)
            last = address + 1 if row.has_delay_slot and address + 1 < len(self._image.code) else address
            following = [each for each in self._targets(address, last) if self._is_inside(function, each)]
            if last != address:
                found.successors[address], found.branches[last] = [last], address
            found.successors[last] = following
            found.joins.update(each for each in following if each != last + 1)
            pending += following
        if known and not any(each in known for targets in found.successors.values() for each in targets):
            return False
        flow.successors.update(found.successors)
        flow.branches.update(found.branches)
        flow.joins.update(found.joins)
        return True

    def _is_inside(self, function: ImageSymbol, address: int) -> bool:
        if 0 <= address - function.address < function.size:
            return True
        holder = symbol_in(self._functions, address)
        return bool(holder and holder.name == function.name + VENEER_SUFFIX)

    def _targets(self, address: int, last: int) -> list[int]:
        row, _ = self.instruction(address)
        label = self._label(address)
        if row.flow in ("next", "call"):
            return [last + 1]
        if label is not None:
            return [label] if self._always_jumps(address) else [label, last + 1]
        if row.flow != "jump":
            return []
        end = last + 1  # of a table of jumps
        while end < len(self._image.code) and self._always_jumps(end):
            end += 1
        return list(range(last + 1, end))

    def _label(self, address: int) -> int | None:
        row, operands = self.instruction(address)
        return operands[row.operands.index("l")] if "l" in row.operands else None

    def _always_jumps(self, address: int) -> bool:
        """The stack pointer is never zero."""
        row, operands = self.instruction(address)
        tests = row.name == self._machine.roles.branch_if_true.slotless_twin
        return row is self._machine.roles.jump or (tests and operands[0] == STACK_POINTER)

    def _solve(self, flow: Flow) -> dict[int, State]:
        states = dict.fromkeys(flow.entries, _AT_ENTRY)
        pending = sorted(flow.entries)
        while pending:
            address = heappop(pending)
            state = self._after(address, states[address])
            branch = flow.branches.get(address)
            if branch is not None and self.instruction(branch)[0].flow == "call":
                state = self._after_call(branch, state)
            for target in flow.successors[address]:
                before = states.get(target)
                met = state if before is None else before.meet(state)
                if met != before:
                    states[target] = met
                    heappush(pending, target)
        return states

    def _after(self, address: int, state: State) -> State:
        row, operands = self.instruction(address)
        roles, (holds, saved) = self._machine.roles, state
        value = None
        if row is roles.move:
            value = holds.get(operands[1])
        elif row is roles.add_immediate and (source := holds.get(operands[1])) and operands[1] != ZERO:
            value = source[0], signed(source[1] + operands[2])
        elif row in (roles.load_word, roles.store_word):
            origin, addend = holds.get(operands[1], (None, 0))
            offset = signed(addend + operands[2]) if origin == STACK_POINTER else None
            if row is roles.load_word:
                value = next(((each, 0) for each, place in saved.items() if place == offset), None)
            elif offset is not None:
                return State(holds, _after_store(saved, offset, holds.get(operands[0])))
        written = self._written(row, operands)
        if value or any(register in holds for register in written):
            holds = dict(holds)
            for register in written:
                holds.pop(register, None)
            if value:
                holds[operands[0]] = value
        return State(holds, saved)

    def _written(self, row: Instruction, operands: tuple[int, ...]) -> list[int]:
        if row.indexed_operand in row.results:
            return [register for register in range(COUNT) if register != STACK_POINTER]
        return [*(operands[place] for place in row.results), *row.implicit_results]

    def passed_in_frame(self, caller: ImageSymbol, call: int, register: int) -> int | None:
        """If a call's argument points into the caller's frame, its offset from the entry stack pointer."""
        state = self.states(caller).get(call + 1)
        origin, addend = self._after(call + 1, state).holds.get(register, (None, 0)) if state else (None, 0)
        return addend if origin == STACK_POINTER else None

    def destroyed_by_call(self, call: int) -> frozenset[int]:
        """The registers that may be written under a call, even if they are restored."""
        callee = self._callee(call)
        return self._written_under(callee) if callee else _ALL

    def lost_to_call(self, call: int, running: ImageSymbol | None) -> set[int]:
        """Those that a callee's entry values do not give as they were before the call.

        The call and its slot write some. So may a static function that has jumped on to the one now running.
        """
        lost = {each for address in (call, call + 1) for each in self._written(*self.instruction(address))}
        callee = self._private_callee(call)
        if callee and callee != running:
            lost |= self._destroyed_by(callee)
        return lost - {STACK_POINTER, FRAME_POINTER}

    def _after_call(self, call: int, state: State) -> State:
        callee = self._private_callee(call)
        lost = self._destroyed_by(callee) if callee else frozenset()
        kept = (STACK_POINTER, FRAME_POINTER, *(each for each in CALLEE_SAVED if each not in lost))
        return State({each: state.holds[each] for each in kept if each in state.holds}, state.saved)

    def _callee(self, address: int) -> ImageSymbol | None:
        label = self._label(address)
        return None if label is None else symbol_in(self._functions, label)

    def _private_callee(self, address: int) -> ImageSymbol | None:
        """A static function may save nothing."""
        callee = self._callee(address)
        return callee if callee and callee.binding == "local" else None

    def _destroyed_by(self, function: ImageSymbol) -> frozenset[int]:
        """What it and the static functions under it write."""
        return self._written_under(function, only_private=True)

    def _written_under(self, function: ImageSymbol, only_private: bool = False) -> frozenset[int]:
        if (function, only_private) not in self._destroyed:
            written: set[int] = set()
            reached = [function]
            seen = {function}
            for each in reached:
                for address in range(each.address, each.address + each.size):
                    row, operands = self.instruction(address)
                    written.update(self._written(row, operands))
                    callee = self._private_callee(address) if only_private else self._callee(address)
                    if callee and callee not in seen:
                        seen.add(callee)
                        reached.append(callee)
                    elif not (callee or only_private) and row.flow in ("call", "jump"):
                        written |= _ALL
            self._destroyed[function, only_private] = frozenset(written)
        return self._destroyed[function, only_private]


def _after_store(saved: dict[int, int], offset: int, value: tuple[int, int] | None) -> dict[int, int]:
    """Arguments are not followed into the frame, where a copy of one may be another variable."""
    saved = {register: place for register, place in saved.items() if place != offset}
    if value and value[0] in _KEPT_FOR_CALLER and not value[1]:
        saved.setdefault(value[0], offset)
    return saved
