"""Runs the body of an instruction from a machine file, on registers and a store that are its own.

Each block of the body becomes a Python function when it is first reached. Its text is made of the formulas
in meanings.py and the body's numbers, and of nothing that a file spelt.
"""

from collections.abc import Callable
from functools import cache
from typing import cast

from toolchain.sim.core import formulas
from toolchain.sim.core.formulas import SIGN, WORD, exact, wrapped
from toolchain.sim.core.handlers import formula_statements, source_texts
from toolchain.sim.core.meanings import Action, Branch, Formula
from toolchain.sim.core.op import FILE_SIZE, Op, decode_op
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Trap
from toolchain.support.integers import divide, signed
from toolchain.support.source import Position
from toolchain.target.extension import STACK_BYTES, CustomInstruction
from toolchain.target.features import Features
from toolchain.target.machine import machine_for
from toolchain.target.registers import ARGUMENT_AREA, STACK_POINTER

MAX_BRANCHES = 1 << 22  # in one run, which nothing can interrupt
NULL_BYTES = 4
_DONE = -1


@cache
def body_ops(instruction: CustomInstruction) -> list[Op]:
    stock = machine_for(Features())
    return [decode_op(stock, pc, encoded) for pc, encoded in enumerate(instruction.body.code)]


def initial_store(instruction: CustomInstruction) -> tuple[bytes, int, int]:
    """The tables, the size of the store, and the stack pointer."""
    tables = bytes.fromhex(instruction.body.tables)
    size = (len(tables) + STACK_BYTES) & -8
    return tables, size, size - ARGUMENT_AREA


class _Fault(Exception):
    """Its arguments are the cause and the address."""


class SubroutineRunner(dict[int, Callable[[], int]]):
    """The handler of one instruction, and its blocks by address. Each returns the next one's."""

    def __init__(self, instruction: CustomInstruction) -> None:
        self._instruction = instruction
        self._ops = body_ops(instruction)
        tables, size, self._stack_pointer = initial_store(instruction)
        self._store, self._first_writable = bytearray(tables.ljust(size, b"\0")), max(len(tables), NULL_BYTES)
        self._file = memoryview(bytearray(4 * FILE_SIZE))
        self._words = self._file.cast("I")
        self._last_call = [0]  # of those that have a source line, which the libraries' code has not
        self._namespace = formulas.namespace() | {
            "words": self._words,
            "floats": self._file.cast("f"),
            "last_call": self._last_call,
            **{each.__name__: each for each in (self._load, self._save, _divide, _Fault)},
        }

    def run(self, thread: Thread, op: Op) -> None:
        body, words, outer = self._instruction.body, self._words, thread.words
        self._file[:] = _ZEROS
        words[STACK_POINTER] = self._stack_pointer
        for register, source in zip(body.arguments, op.reads, strict=True):
            words[register] = outer[source]
        pc = self._last_call[0] = 0
        try:
            for _ in range(MAX_BRANCHES):
                if (pc := self[pc]()) == _DONE:
                    break
            else:
                raise _Fault(f"it has not ended after {MAX_BRANCHES} branches", pc)
        except _Fault as fault:
            cause, address = fault.args
            position = self._position(address) or self._position(self._last_call[0])
            raise Trap(f"in {op.name} ({self._instruction.function}): {cause}", inside=position) from None
        for dest, register in zip(op.results, body.results, strict=True):
            outer[dest] = words[register]

    def _position(self, address: int) -> Position | None:
        line = next((each for each in reversed(self._instruction.lines) if each.address <= address), None)
        return Position(line.file, line.line, line.column) if line and line.file else None

    def __missing__(self, start: int) -> Callable[[], int]:
        lines = []
        for op in self._ops[start:]:
            lines += self._branch(op, op.meaning) if isinstance(op.meaning, Branch) else _statements(op)
            if op.row.flow != "next":
                break
        else:
            raise _Fault("it has left its own code", self._last_call[0])
        exec("\n ".join(["def block():", *lines]), self._namespace)
        self[start] = cast(Callable[[], int], self._namespace["block"])
        return self[start]

    def _branch(self, op: Op, branch: Branch) -> list[str]:
        names = source_texts(op.row, "int", _numbers(op)) | {"slot": str(op.pc + 1)}
        condition = exact(branch.condition, names) if branch.condition else "True"
        following = op.pc + 1 + op.has_delay_slot
        lines = [f"target = ({wrapped(branch.target, names)}) if ({condition}) else {following}"]
        if op.row.flow == "call":
            lines.append(f"words[{op.a}] = {op.pc + 1}")
            lines += [f"last_call[0] = {op.pc}"] if self._position(op.pc) else []
        return [*lines, *(_statements(self._ops[op.pc + 1]) if op.has_delay_slot else ()), "return target"]

    def _load(self, address: int, size: int, pc: int) -> int:
        if not NULL_BYTES <= address <= len(self._store) - size:
            raise _Fault(f"load from address {signed(address)}, outside its tables and its variables", pc)
        return int.from_bytes(self._store[address : address + size], "little")

    def _save(self, address: int, size: int, pc: int, value: int) -> None:
        if not self._first_writable <= address <= len(self._store) - size:
            outside = f"outside the {STACK_BYTES} bytes of its stack"
            raise _Fault(f"store to address {signed(address)}, {outside}", pc)
        self._store[address : address + size] = value.to_bytes(4, "little")[:size]


_ZEROS = bytes(4 * FILE_SIZE)


def _numbers(op: Op) -> list[str]:
    return [str(operand) for operand in op.operands]


def _statements(op: Op) -> list[str]:
    if isinstance(op.meaning, Formula):
        return formula_statements(op.row, op.meaning, _numbers(op))
    offset = op.c if op.row.operands[2:] == "i" else f"words[{op.c}]"
    access = f"words[{op.b}] + {offset} & {WORD}, {op.row.access_bytes}, {op.pc}"
    match op.meaning:
        case Action.LOAD_LOCAL:
            return [f"words[{op.a}] = _load({access})"]
        case Action.STORE_LOCAL:
            return [f"_save({access}, words[{op.a}])"]
        case Action.DIVIDE:
            return [f"words[{op.a}] = _divide(words[{op.c}], words[{op.b}], {op.pc})"]
        case Action.END_THREAD:
            return [f"raise _Fault('it aborted', {op.pc})" if op.a else f"return {_DONE}"]
    return []


def _divide(dividend: int, divisor: int, pc: int) -> int:
    if divisor == 0:
        raise _Fault("integer division by zero", pc)
    if divisor == WORD and dividend == SIGN:
        raise _Fault("integer overflow in the division of INT_MIN by -1", pc)
    return divide(signed(dividend), signed(divisor)) & WORD
