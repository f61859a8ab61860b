"""The code that checks the stack as the program runs.

Each check is a veneer after all other code. Calls are pointed at it, or else one instruction gives way to a
branch there and runs in the veneer instead, so no address changes. Veneers work in $TAB, which is never live.
"""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import Factory, define

from toolchain.linker.stack import Check
from toolchain.objects.code import decode, encode, unpack_words
from toolchain.objects.image import VENEER_SUFFIX, Encoded, ImageSymbol
from toolchain.target import registers
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine
from toolchain.target.registers import ARGUMENT_AREA, ARGUMENTS, LINK, STACK_POINTER, ZERO
from toolchain.target.trax import HALT_ABORT, PRINTF_TO_STDERR

OVERFLOW_SYMBOL = "__stack_overflow"
_MESSAGE = b"error: stack overflow\0"  # it is built in the 32 bytes above the first frame
_SCRATCH = registers.BY_NAME["$TAB"]


class Surroundings(NamedTuple):
    """The addresses that the checks need."""

    first_stack_pointer: int
    data_end: int
    heap_break: int | None  # of the word that holds the top of the heap, if there is a heap
    heap_break_starts_null: bool
    flush: int | None  # of the function that prints an unfinished line


class Veneer(NamedTuple):
    symbol: ImageSymbol
    site: int  # the address that it guards


def add_checks(
    machine: Machine, code: list[Encoded], checks: Sequence[Check], around: Surroundings
) -> list[Veneer]:
    """Changes `code`. Of two detours from one place, the later runs first."""
    writer = _Writer(machine, code, around, overflow=len(code))
    writer.overflow_routine()
    for check in sorted(checks, key=lambda check: not check.sites):  # before a detour can move their sites
        if check.sites:
            writer.redirect(check)
        else:
            writer.detour(check)
    return writer.veneers


@define
class _Writer:
    machine: Machine
    code: list[Encoded]
    around: Surroundings
    overflow: int
    veneers: list[Veneer] = Factory(list)
    failures: list[int] = Factory(list)  # the branches that wait for the address of this veneer's failure

    def overflow_routine(self) -> None:
        """Nothing returns from here, so the stack starts afresh."""
        text, pointer = ARGUMENTS[:2]
        self._emit("ADDI", STACK_POINTER, ZERO, self.around.first_stack_pointer)
        if self.around.flush is not None:
            self._call(self.around.flush)
        self._emit("ADDI", pointer, STACK_POINTER, ARGUMENT_AREA)
        self._emit("ADDI", text, pointer, 4)
        self._emit("SWI", text, pointer, 0)
        for index, word in enumerate(unpack_words(_MESSAGE)):
            self._emit("ADDI", _SCRATCH, ZERO, word)
            self._emit("SWI", _SCRATCH, text, 4 * index)
        self._emit("NOP", PRINTF_TO_STDERR)
        self._emit("PRINTF", pointer)
        self._emit("HALT", HALT_ABORT)
        self._name(OVERFLOW_SYMBOL, self.overflow, self.overflow)

    def redirect(self, check: Check) -> None:
        start, entry = len(self.code), check.function.piece.address + check.offset
        for piece, offset in check.sites:
            self._retarget(piece.address + offset, start)
        self._lowest_allowed(check.need)
        first = [self.code[entry]] if _may_run_before_failing(self._row(entry)) else []
        self._go_on_if_above(first, entry + len(first))
        self._fail(check, start, entry)

    def detour(self, check: Check) -> None:
        code, start = self.code, len(self.code)
        site = address = check.function.piece.address + check.offset
        if check.follows_move and self._row(address - 1).has_delay_slot:
            site -= 1
        resume = site + 1 + self._row(site).has_delay_slot
        displaced = code[site:resume]
        if check.follows_move:
            self._move(code[address], check.function.frame.dynamic)
            displaced = [displaced[0], encode(self.machine.roles.nop)] if site < address else []
        self._lowest_allowed(check.need)
        self._go_on_if_above(displaced, resume)
        self._fail(check, start, site)
        code[site] = self._jump(start)

    def _fail(self, check: Check, start: int, site: int) -> None:
        """The end of a veneer."""
        while self.failures:
            self._retarget(self.failures.pop(), len(self.code))
        self._call(self.overflow)
        self._name(check.function.name + VENEER_SUFFIX, start, site)

    def _retarget(self, branch: int, target: int) -> None:
        row, operands = decode(self.machine, self.code[branch])
        self.code[branch] = encode(row, *operands[:-1], target)

    def _move(self, move: Encoded, is_dynamic: bool) -> None:
        """An allocation that raises the stack pointer had a negative size."""
        if is_dynamic and self.machine.by_opcode[move[0]].name in ("SUB", "RSUB"):
            self._emit("MOV", _SCRATCH, STACK_POINTER)
            self.code.append(move)
            self._fail_if_less(_SCRATCH, STACK_POINTER)
        else:
            self.code.append(move)

    def _lowest_allowed(self, need: int) -> None:
        """Leaves the scratch register just under the lowest stack pointer that will do."""
        around = self.around
        if around.heap_break is None:
            self._emit("ADDI", _SCRATCH, ZERO, around.data_end + need - 1)
            return
        if around.heap_break_starts_null:
            self._emit("ADDI", _SCRATCH, ZERO, around.data_end + need)
            self._fail_if_less(STACK_POINTER, _SCRATCH)
        self._emit("LWI", _SCRATCH, ZERO, around.heap_break)
        self._emit("ADDI", _SCRATCH, _SCRATCH, need - 1)

    def _go_on_if_above(self, displaced: list[Encoded], resume: int) -> None:
        """Otherwise it goes on with the next instruction to be added."""
        rows = [self.machine.by_opcode[encoded[0]] for encoded in displaced]
        if all(map(_may_run_before_failing, rows)):
            self._emit("BLT", _SCRATCH, STACK_POINTER, resume)
            self.code += displaced or [encode(self.machine.roles.nop)]
            return
        self._emit("LE", _SCRATCH, STACK_POINTER, _SCRATCH)
        self._emit("BNZ", _SCRATCH, 0, len(self.code) + len(displaced) + 2)
        self.code += [*displaced, self._jump(resume)]

    def _fail_if_less(self, left: int, right: int) -> None:
        self.failures.append(len(self.code))
        self._emit("BLT", left, right, 0)
        self._emit("NOP")

    def _jump(self, target: int) -> Encoded:
        """The stack pointer is never zero, which makes BNZ a jump without a delay slot."""
        return encode(self.machine.instructions["BNZ"], STACK_POINTER, 0, target)

    def _call(self, target: int) -> None:
        self._emit("brlid", LINK, target)
        self._emit("NOP")

    def _emit(self, name: str, *operands: int) -> None:
        self.code.append(encode(self.machine.instructions[name], *operands))

    def _row(self, address: int) -> Instruction:
        return self.machine.by_opcode[self.code[address][0]]

    def _name(self, name: str, start: int, site: int) -> None:
        self.veneers.append(Veneer(ImageSymbol(name, start, len(self.code) - start, ".text", "local"), site))


def _may_run_before_failing(row: Instruction) -> bool:
    return row.flow == "next" and not (row.writes or row.may_trap or row.is_ordered)
