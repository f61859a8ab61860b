"""A stopped thread's calls, and the variables of each."""

from collections.abc import Iterator, Sequence

from attrs import define

from toolchain.debug.executable import Executable
from toolchain.debug.values import UNKNOWN, Piece
from toolchain.objects.image import ImageSymbol
from toolchain.objects.unwinding import State
from toolchain.sim.core.calls import RETURN_DISTANCE
from toolchain.sim.core.thread import Thread
from toolchain.support.debug_entries import Entry, Ranges, walk
from toolchain.support.demangle import plain_name
from toolchain.support.integers import wrap
from toolchain.support.source import Position
from toolchain.target.registers import CALLEE_SAVED, COUNT, STACK_POINTER


@define(eq=False)
class Activation:
    """A real call. Those that were inlined into it share it."""

    pc: int  # where it goes on
    site: int  # the instruction that it is at: for a caller, the call
    depth: int  # how many calls are open below it
    function: ImageSymbol | None
    registers: dict[int, Piece]  # where its values of the known ones are now
    thread: Thread | None = None
    points: Sequence[int] = ()  # of each of the thread's calls by depth: its call's delay slot, or the pc
    base: int | None = None  # the stack pointer that it was entered with

    def word(self, piece: Piece) -> int | None:
        """None if it is not known."""
        if not self.thread or piece.space == "nowhere":
            return None
        if piece.space == "register":
            return self.thread.words[piece.address // 4]
        data = piece.data or self.thread.local[max(piece.address, 0) : max(piece.address + 4, 0)]
        return int.from_bytes(data, "little") if len(data) == 4 else None


@define(eq=False)
class Frame:
    level: int
    name: str
    position: Position | None
    activation: Activation
    subprogram: Entry | None
    inlined: int  # how many inlined calls lie between it and its activation

    def scopes(self) -> list[Entry]:
        """Innermost first. In an older image an inlined call has no addresses, so all its blocks count."""
        if not self.subprogram:
            return []
        if self.inlined and self.subprogram.tag == "subprogram":
            return [
                each for _, each in walk([self.subprogram]) if each.tag in ("subprogram", "lexical_block")
            ]
        return _scopes_at(self.subprogram, self.activation.site)


def frames_of(executable: Executable, thread: Thread, pc: int, hidden: int) -> Iterator[Frame]:
    """Innermost first, but for so many inlined calls that have not been entered yet."""
    level = 0
    for activation in _activations(executable, thread, pc):
        frames = list(frames_in(executable, activation, hidden, level))
        yield from frames
        level, hidden = level + len(frames), 0


def frames_in(executable: Executable, activation: Activation, hidden: int, level: int) -> Iterator[Frame]:
    places = executable.places.frames(activation.site)
    calls = places[0].position.inlined if places[0].position else ()
    for index in range(min(hidden, len(calls)), len(places)):
        name, position = places[index]
        subprogram = _inlined_call(
            executable.subprogram(activation.function), activation.site, len(calls) - index
        )
        if index < len(calls) and not subprogram:
            subprogram = executable.inlined_subprogram(calls[index].function)
        yield Frame(level, plain_name(name) or "??", position, activation, subprogram, len(calls) - index)
        level += 1


def _inlined_call(subprogram: Entry | None, address: int, depth: int) -> Entry | None:
    """The one that has this address, so many calls deep."""
    for _ in range(depth):
        scopes = _scopes_at(subprogram, address) if subprogram else [Entry("")]
        subprogram = next(
            (each for each in scopes[0].tagged("inlined_subroutine") if _has(each, address)), None
        )
    return subprogram


def _scopes_at(subprogram: Entry, address: int) -> list[Entry]:
    scopes = [subprogram]
    for scope in scopes:
        scopes += [each for each in scope.tagged("lexical_block") if _has(each, address)][:1]
    return scopes[::-1]


def _has(scope: Entry, address: int) -> bool:
    ranges = scope.get("ranges", Ranges)
    return bool(ranges and any(address in addresses for addresses, _ in ranges.rows))


def _activations(executable: Executable, thread: Thread, pc: int) -> Iterator[Activation]:
    sites, unwinder = thread.calls.sites, executable.unwinder
    points = [*(site + 1 for site in sites), pc]
    registers = {register: Piece("register", 4 * register, 4) for register in range(COUNT)}
    site = pc
    for depth in range(len(sites), -1, -1):
        function = executable.places.function(site)
        if function and pc in unwinder.flow(function).entries:
            pc = site = function.address  # a veneer's start stands for it
        current = Activation(pc, site, depth, function, registers, thread, points)
        # A call that never returns may be the last instruction.
        states = unwinder.states(function) if function else {}
        state = states.get(pc) or states.get(site + 1)
        registers = {}
        if state and (frame := state.frame()):
            base = current.word(current.registers.get(frame[0], UNKNOWN))
            if base is not None:
                current.base = base + frame[1]
                registers = _callers_registers(current, state, current.base)
        yield current
        if depth:
            site = sites[depth - 1]
            pc = site + RETURN_DISTANCE
            untouched = current.registers.keys() - unwinder.destroyed_by_call(site)
            lost = unwinder.lost_to_call(site, function)
            registers = {each: current.registers[each] for each in untouched} | registers
            registers = {each: place for each, place in registers.items() if each not in lost}


def _callers_registers(callee: Activation, state: State, base: int) -> dict[int, Piece]:
    """The stack pointer, and those that a callee must keep."""
    registers = {STACK_POINTER: Piece("constant", 0, 4, wrap(base).to_bytes(4, "little"))}
    for register in CALLEE_SAVED:
        if register in state.saved:
            registers[register] = Piece("local", base + state.saved[register], 4)
        elif (holder := state.holder_of(register)) is not None and holder in callee.registers:
            registers[register] = callee.registers[holder]
    return registers


def delayed_store(executable: Executable, thread: Thread) -> Piece | None:
    """Even at -O0, a line's last store may be in the delay slot of a later line's branch."""
    function, here = executable.places.function(thread.pc), executable.places.position(thread.pc)
    if not (function and here) or thread.branch or executable.is_optimised(function):
        return None
    unwinder = executable.unwinder
    flow = unwinder.flow(function)
    address, joins = thread.pc, flow.joins
    written: set[int] = set()
    while address not in flow.branches:
        if flow.successors.get(address) != [address + 1] or address + 1 in joins:
            return None
        row, operands = unwinder.instruction(address)
        written.update(operands[place] for place in row.results)
        address += 1
    (row, operands), there = unwinder.instruction(address), executable.places.position(address)
    is_earlier = there and there.file == here.file and there.line < here.line
    if row.writes != "local" or not is_earlier or any(operands[place] in written for place in row.sources):
        return None
    value, base, offset = operands
    start = thread.words[base] + (offset if row.operands[2] == "i" else thread.words[offset]) & 0xFFFFFFFF
    data = thread.words[value].to_bytes(4, "little")[: row.access_bytes]
    return Piece("local", start, len(data), data)
