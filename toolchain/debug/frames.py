"""A stopped thread's calls, and the variables of each."""

from collections.abc import Iterator

from attrs import define

from toolchain.debug.executable import Executable
from toolchain.debug.values import Piece
from toolchain.objects import dwarf_codes as dwarf
from toolchain.objects.dwarf import Cursor
from toolchain.objects.image import ImageSymbol
from toolchain.sim.core.calls import RETURN_DISTANCE
from toolchain.sim.core.thread import Thread
from toolchain.support.debug_entries import Entry, Ranges, walk
from toolchain.support.demangle import plain_name
from toolchain.support.diagnostics import ToolError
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
    base: int | None = None  # the stack pointer that it was entered with


@define(eq=False)
class Frame:
    level: int
    name: str
    position: Position | None
    activation: Activation
    subprogram: Entry | None
    inlined: int  # how many inlined calls lie between it and its activation

    def scopes(self) -> list[Entry]:
        """Innermost first. An inlined call has no addresses, so all its blocks count."""
        if not self.subprogram:
            return []
        if self.inlined:
            return [
                each for _, each in walk([self.subprogram]) if each.tag in ("subprogram", "lexical_block")
            ]
        scopes = [self.subprogram]
        for scope in scopes:
            scopes += [each for each in scope.tagged("lexical_block") if self._is_in(each)][:1]
        return scopes[::-1]

    def _is_in(self, block: Entry) -> bool:
        ranges = block.get("ranges", Ranges)
        return bool(ranges and any(self.activation.site in addresses for addresses, _ in ranges.rows))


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
        if index < len(calls):
            subprogram = executable.inlined_subprogram(calls[index].function)
        else:
            subprogram = executable.subprogram(activation.function)
        yield Frame(level, plain_name(name) or "??", position, activation, subprogram, len(calls) - index)
        level += 1


def _activations(executable: Executable, thread: Thread, pc: int) -> Iterator[Activation]:
    sites = thread.calls.sites
    registers = {register: Piece("register", 4 * register, 4) for register in range(COUNT)}
    site = pc
    for depth in range(len(sites), -1, -1):
        function = executable.places.function(site)
        if function and pc in executable.unwinder.flow(function).entries:
            pc = site = function.address  # a veneer's start stands for it
        current = Activation(pc, site, depth, function, registers)
        # A call that never returns may be the last instruction.
        states = executable.unwinder.states(function) if function else {}
        state = states.get(pc) or states.get(site + 1)
        registers = {}
        if state and (frame := state.frame()) and frame[0] in current.registers:
            current.base = base = _word(thread, current.registers[frame[0]]) + frame[1]
            registers[STACK_POINTER] = Piece("constant", 0, 4, (base & 0xFFFFFFFF).to_bytes(4, "little"))
            for register in CALLEE_SAVED:
                if register in state.saved and 0 <= base + state.saved[register] <= len(thread.local) - 4:
                    registers[register] = Piece("local", base + state.saved[register], 4)
                elif (holder := state.holder_of(register)) is not None and holder in current.registers:
                    registers[register] = current.registers[holder]
        yield current
        if depth:
            site = sites[depth - 1]
            pc = site + RETURN_DISTANCE


def _word(thread: Thread, piece: Piece) -> int:
    if piece.space == "register":
        return thread.words[piece.address // 4]
    data = piece.data or thread.local[piece.address : piece.address + 4]
    return int.from_bytes(data, "little")


def locate(variable: Entry, size: int, activation: Activation | None) -> list[Piece]:
    location = variable.attributes.get("location")
    if isinstance(location, Ranges) and activation:
        location = next((each for addresses, each in location.rows if activation.pc in addresses), None)
    try:
        return _evaluate(location if isinstance(location, bytes) else b"", size, activation)
    except (ValueError, LookupError):
        raise ToolError(f"The debugging information for '{variable.name}' is damaged.") from None


def _evaluate(expression: bytes, size: int, activation: Activation | None) -> list[Piece]:
    cursor, pieces = Cursor(expression, 0), []
    place = nowhere = Piece("nowhere", 0, 0)
    operand = 0
    while cursor.offset < len(expression):
        match cursor.take(1)[0]:
            case dwarf.OP_ADDR:
                place = Piece("local", cursor.word(), 0)
            case dwarf.OP_FBREG:
                offset = cursor.number(signed=True)
                if activation and activation.base is not None:
                    place = Piece("local", activation.base + offset, 0)
            case dwarf.OP_REGX:
                place = (activation.registers if activation else {}).get(cursor.number(), nowhere)
            case dwarf.OP_IMPLICIT_VALUE:
                place = Piece("constant", 0, 0, cursor.take(cursor.number()))
            case dwarf.OP_PLUS_UCONST:
                place = place._replace(address=place.address + cursor.number())
            case dwarf.OP_CONSTS:
                operand = cursor.number(signed=True)
            case dwarf.OP_AND:
                place = place._replace(address=place.address & operand)
            case dwarf.OP_PIECE:
                pieces.append(place._replace(size=cursor.number()))
                place = nowhere
            case _:
                raise ValueError
    return pieces or [place._replace(size=size)]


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
