"""The live code as functions, with their frames and their calls, read from instructions and relocations.

A function with `.stack_usage` is taken at its word. Any other code is cut wherever it can be entered, and the
frame of each part is worked out from what it does to the stack pointer.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from attrs import Factory, define

from toolchain.linker.program import Piece, Program
from toolchain.objects.code import INSTRUCTION_BYTES, decode, label_offset, unpack_code
from toolchain.objects.image import Encoded
from toolchain.objects.object_file import UNDEFINED, Frame, Symbol
from toolchain.support.integers import signed
from toolchain.support.records import record
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine
from toolchain.target.registers import STACK_POINTER

START_SYMBOL = "_start"


class Call(NamedTuple):
    """A call, or a jump or a fall into another function."""

    callee: Function
    entry: int  # the offset in the callee's piece
    keeps_frame: bool = True  # a tail call does not
    site: int | None = None  # the offset of the branch in the caller's piece, if it names the callee


@record
class Function:
    name: str
    piece: Piece
    start: int  # offsets in the piece, in instructions
    code: list[Encoded]
    frame: Frame
    is_declared: bool = True  # whether the frame comes from `.stack_usage`
    calls: list[Call] = Factory(list)
    calls_pointer: bool = False
    has_computed_jump: bool = False  # through a jump table, or else to a pointer
    uses: set[str] = Factory(set)  # the names that it refers to
    run_time_moves: list[int] = Factory(list)  # of the stack pointer, by an amount that the link cannot know


@define
class CallGraph:
    root: Function  # the start-up code
    functions: list[Function]
    address_taken: list[Call]  # where a call through a pointer may go

    def reached_from(self, functions: list[Function]) -> set[Function]:
        found, work = set(functions), list(functions)
        has_followed_pointers = False
        while work:
            function = work.pop()
            calls = function.calls
            if function.calls_pointer and not has_followed_pointers:
                calls, has_followed_pointers = calls + self.address_taken, True
            new = {call.callee for call in calls} - found
            found |= new
            work += new
        return found

    def reaching(self, functions: list[Function], through_pointers: bool = True) -> set[Function]:
        """These, and all that may be active while one of them runs."""
        callers: dict[Function, list[Function]] = {}
        for function in self.functions:
            for call in function.calls:
                callers.setdefault(call.callee, []).append(function)
        pointed_to = {call.callee for call in self.address_taken} if through_pointers else set()
        found, work = set(functions), list(functions)
        while work:
            function = work.pop()
            new = set(callers.get(function, ()))
            if function in pointed_to:
                new.update(each for each in self.functions if each.calls_pointer)
                pointed_to = set()
            work += new - found
            found |= new
        return found

    def users_of(self, name: str) -> list[Function]:
        return [function for function in self.functions if name in function.uses]


class _Reference(NamedTuple):
    """A relocation whose symbol is code."""

    source: Piece
    at: int  # the address in `source`
    branch: Instruction | None  # None if the address is taken
    target: Piece
    offset: int
    is_named: bool


def call_graph(program: Program, machine: Machine) -> CallGraph:
    return _Reader(program, machine).graph()


def _is_only_tested(symbol: Symbol) -> bool:
    """The library takes the address of an IF_LINKED function just to see whether it is there."""
    return symbol.binding == "weak" and symbol.section == UNDEFINED and symbol.name.startswith("__trax_")


class _Reader:
    def __init__(self, program: Program, machine: Machine) -> None:
        self._program = program
        self._machine = machine
        self._code = {piece: unpack_code(piece.section.data) for piece in program.live("code")}
        self._functions: dict[Piece, list[Function]] = {}
        self._branches: dict[Function, list[tuple[int, int]]] = {}  # within each function: from, to
        self._with_tables: set[Function] = set()

    def graph(self) -> CallGraph:
        live = [piece for piece in self._program.pieces() if piece.is_live]
        references = [reference for piece in live for reference in self._references(piece)]
        self._cut(references)
        address_taken = [call for each in references if (call := self._follow(each))]
        functions = [function for of_piece in self._functions.values() for function in of_piece]
        for function in functions:
            function.calls_pointer |= function.has_computed_jump and function not in self._with_tables
            self._read_stack_moves(function)
        for piece in self._code:
            self._note_uses(piece)
            self._add_falls(piece)
        root = self._start_up(references)
        return CallGraph(root, [root, *functions], list(dict.fromkeys(address_taken)))

    def _references(self, piece: Piece) -> Iterator[_Reference]:
        section, symbols = piece.section, self._program.objects[piece.file].object.symbols
        for offset, index, _ in section.relocations:
            definition = self._program.target(piece, index)
            target = self._program.piece_of(definition)
            if not (target and self._code.get(target)):
                continue
            at, within = divmod(offset, section.unit)
            row = self._machine.by_opcode[self._code[piece][at][0]] if piece in self._code else None
            branch = row if row and label_offset(row) == within else None
            if not branch and _is_only_tested(symbols[index]):
                continue
            symbol = definition.symbol
            # What is added to a function's address is a tag, and is gone before the call.
            addend = signed(section.word_at(offset)) if branch or not symbol.name else 0
            # A jump table's address, less its first case, may be anywhere.
            place = min(max(symbol.value + addend, 0), target.section.extent - 1)
            yield _Reference(piece, at, branch, target, place, bool(symbol.name))

    def _cut(self, references: list[_Reference]) -> None:
        """Make the functions: those that symbols declare, and then a part for each other way in."""
        entries: dict[Piece, set[int]] = {}
        for piece in self._code:
            exported = (each for each in piece.symbols if each.binding != "local" or each.type == "function")
            framed = (each for each in piece.symbols if each.frame)
            entries[piece] = {0, *(symbol.value for symbol in [*exported, *framed])}
            self._functions[piece] = self._split(piece, entries[piece])
        changed = set()
        for each in references:
            if self._is_a_way_in(each):
                entries[each.target].add(each.offset)
                changed.add(each.target)
        for piece in changed:
            self._functions[piece] = self._split(piece, entries[piece])

    def _is_a_way_in(self, reference: _Reference) -> bool:
        function = self._function_at(reference.target, reference.offset)
        if function.is_declared or function.start == reference.offset:
            return False
        return reference.branch.flow == "call" if reference.branch else not self._table_owner(reference)

    def _table_owner(self, reference: _Reference) -> Function | None:
        """The function in whose computed jumps a private label's address is used, if it has any."""
        if reference.is_named:
            return None
        is_own = reference.source is reference.target
        function = self._function_at(reference.target, reference.at if is_own else reference.offset)
        return function if function.has_computed_jump else None

    def _split(self, piece: Piece, entries: set[int]) -> list[Function]:
        code = self._code[piece]
        symbols: dict[int, Symbol] = {}
        for symbol in sorted(piece.symbols, key=lambda each: (not each.frame, each.binding == "local")):
            symbols.setdefault(symbol.value, symbol)
        functions = []
        starts = sorted(entry for entry in entries if entry < len(code))
        for start, end in pairwise([*starts, len(code)]):
            known = symbols.get(start)
            name, frame = (known.name, known.frame) if known else (f"{piece.section.name}+{start}", None)
            function = Function(name, piece, start, code[start:end], frame or Frame(0), bool(frame))
            rows = [self._machine.by_opcode[opcode] for opcode in {encoded[0] for encoded in function.code}]
            computed = {row.flow for row in rows if "l" not in row.operands}
            function.calls_pointer = "call" in computed
            function.has_computed_jump = bool(computed & {"jump", "branch"})
            functions.append(function)
        return functions

    def _function_at(self, piece: Piece, offset: int) -> Function:
        functions = self._functions[piece]
        return functions[bisect_right(functions, offset, key=lambda each: each.start) - 1]

    def _follow(self, reference: _Reference) -> Call | None:
        """Note a branch. For an address that a pointer may hold, the result is the call through it."""
        callee = self._function_at(reference.target, reference.offset)
        if reference.source.section.kind == "init":
            return None
        if not reference.branch:
            if owner := self._table_owner(reference):
                self._with_tables.add(owner)
                return None
            return Call(callee, reference.offset)
        caller = self._function_at(reference.source, reference.at)
        is_call = reference.branch.flow == "call"
        if is_call or caller is not callee:
            keeps_frame = is_call or not caller.is_declared
            caller.calls.append(Call(callee, reference.offset, keeps_frame, reference.at))
        else:
            self._branches.setdefault(caller, []).append((reference.at, reference.offset))
        return None

    def _read_stack_moves(self, function: Function) -> None:
        pushed = below = 0
        for offset, encoded in enumerate(function.code, function.start):
            if STACK_POINTER not in (encoded[:2] if function.is_declared else encoded):  # results come first
                continue
            row, operands = decode(self._machine, encoded)
            reads = any(operands[place] == STACK_POINTER for place in row.sources)
            if not any(operands[place] == STACK_POINTER for place in row.results):
                below = max(below, self._reach_below(row, operands))
            elif row is not self._machine.roles.add_immediate or not reads:
                if reads or not function.is_declared:  # in a declared function, the others restore it
                    function.run_time_moves.append(offset)
            elif (step := signed(operands[-1])) < 0 and not function.is_declared:
                pushed -= step
                if self._is_in_loop(function, offset):
                    function.run_time_moves.append(offset)
        if not function.is_declared:
            function.frame = Frame(pushed + below)

    def _reach_below(self, row: Instruction, operands: tuple[int, ...]) -> int:
        """How far under the stack pointer an instruction reaches, without moving it."""
        makes_address = row.access_bytes or row is self._machine.roles.add_immediate
        is_from_stack = makes_address and row.operands.endswith("ri") and operands[-2] == STACK_POINTER
        return -signed(operands[-1]) if is_from_stack else 0

    def _is_in_loop(self, function: Function, offset: int) -> bool:
        """One that may run again before the function is left. A branch's delay slot is in its loop."""
        branches = self._branches.get(function, ())
        return function in self._with_tables or any(to <= offset <= at + 1 for at, to in branches)

    def _note_uses(self, piece: Piece) -> None:
        symbols = self._program.objects[piece.file].object.symbols
        for offset, index, _ in piece.section.relocations:
            self._function_at(piece, offset // INSTRUCTION_BYTES).uses.add(symbols[index].name)

    def _add_falls(self, piece: Piece) -> None:
        for function, following in pairwise(self._functions[piece]):
            flows = {self._machine.by_opcode[encoded[0]].flow for encoded in function.code[-2:]}
            if not function.is_declared and not flows & {"jump", "return", "halt"}:
                function.calls.append(Call(following, following.start))

    def _start_up(self, references: list[_Reference]) -> Function:
        program = self._program

        def listed(kind: str) -> list[Call]:
            places = [(each.target, each.offset) for each in references if each.source.section.kind == kind]
            return [Call(self._function_at(*place), place[1]) for place in places]

        entry = self._call_to(program.entry)
        if not program.entry:
            first = next(each for each in self._code if program.is_whole_program(each) and each.section.size)
            entry = [Call(self._functions[first][0], 0)]
        ending = listed("fini")
        if program.exit_function():
            destructors, ending = ending, self._call_to("exit")
            for exit_function in (call.callee for call in ending):
                if "__fini_array_start" in exit_function.uses:  # those are all the pointers that it calls
                    exit_function.calls += destructors
                    exit_function.calls_pointer = False
        calls = [*listed("init"), *entry, *ending]
        return Function(START_SYMBOL, next(iter(self._code)), 0, [], Frame(0), calls=calls)

    def _call_to(self, name: str) -> list[Call]:
        definition = self._program.definitions.get(name)
        piece = self._program.piece_of(definition)
        if not (definition and piece and self._functions.get(piece)):
            return []
        return [Call(self._function_at(piece, definition.symbol.value), definition.symbol.value)]
