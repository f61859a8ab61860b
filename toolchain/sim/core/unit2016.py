"""The handlers of the instructions that simtrax 2016 adds, where they are more than one formula."""

import struct
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import cast

from toolchain.objects.code import decode
from toolchain.objects.image import Encoded
from toolchain.sim.core import formulas
from toolchain.sim.core.formulas import SIGN, SOURCE_NAMES, WORD, exact, wrapped
from toolchain.sim.core.local_store import LocalStore, address_of
from toolchain.sim.core.meanings import LANE_STRIDE, Action, Assignments
from toolchain.sim.core.meanings2016 import FLAG, SURPRISES
from toolchain.sim.core.op import NOWHERE, Op
from toolchain.sim.core.thread import Handler, Thread
from toolchain.sim.core.traps import Trap
from toolchain.support.integers import signed
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine

_LANES = struct.Struct("<4I")
_VIEWS = {"int": "words", "float": "floats"}


@cache
def assignments_handler(row: Instruction, meaning: Assignments) -> Handler:
    numbers = [f"n{place}" for place in range(len(row.operands))]
    body = ["words, floats = thread.words, thread.floats", f"{', '.join(numbers)}, = op.operands"]
    for dividend, divisor in meaning.divisions:
        body.append(f"check_division(words[{dividend}], words[{divisor}])".format(*numbers))
    for target, formula, sources in meaning.steps:
        names = dict(zip(SOURCE_NAMES, SOURCE_NAMES, strict=True))
        for name, source in zip(names, sources, strict=False):
            value = source[1:] if source.startswith("#") else f"{_VIEWS[formula.sources]}[{source}]"
            body.append(f"{name} = {value.format(*numbers)}")
        spell = wrapped if formula.result == "int" else exact
        body.append(f"{_VIEWS[formula.result]}[{target.format(*numbers)}] = {spell(formula.text, names)}")
    namespace = formulas.namespace() | {"check_division": _check_division}
    exec("\n ".join(["def handler(thread, op):", *body]), namespace)
    return cast(Handler, namespace["handler"])


def _check_division(dividend: int, divisor: int) -> None:
    if divisor == 0:
        raise Trap("integer division by zero")
    if divisor == WORD and dividend == SIGN:
        raise Trap("integer overflow in the division of INT_MIN by -1")


def surprises(machine: Machine, code: Sequence[Encoded]) -> Iterator[tuple[str, int]]:
    """A warning and an address for each instruction that does not do what its name says."""
    opcodes = {machine.instructions[name].opcode for name in SURPRISES}
    for pc, encoded in enumerate(code):
        if encoded[0] in opcodes:
            row, operands = decode(machine, encoded)
            text, shows = SURPRISES[row.name]
            if cast(Callable[[Sequence[int]], bool], shows)(operands):
                yield f"on simtrax, {row.name} {text}", pc


class Unit2016:
    def __init__(self, local_store: LocalStore) -> None:
        self._store = local_store

    def handlers(self) -> dict[Action, Handler]:
        return {
            Action.MOVE_IF_SET: lambda thread, op: _move_if(thread, op, thread.words[op.c] != 0),
            Action.MOVE_IF_CLEAR: lambda thread, op: _move_if(thread, op, thread.words[op.c] == 0),
            Action.IF_FLAG: partial(_on_flag, True),
            Action.UNLESS_FLAG: partial(_on_flag, False),
            Action.JUMP_AND_LINK: _jump_and_link,
            Action.ADD_CHECKED: _add_checked,
            Action.TRAP_IF_EQUAL: _trap_if_equal,
            Action.WIDEN_FLOAT: _widen_float,
            Action.LOAD_SIGNED: self._load_signed,
            Action.LOAD_LANES: self._load_lanes,
            Action.STORE_LANES: self._store_lanes,
            Action.ACCESS_LEFT: partial(self._access_part, True),
            Action.ACCESS_RIGHT: partial(self._access_part, False),
        }

    def _load_signed(self, thread: Thread, op: Op) -> None:
        size = op.row.access_bytes
        thread.words[op.a] = signed(self._store.read(thread, address_of(thread, op), size), 8 * size) & WORD

    def _load_lanes(self, thread: Thread, op: Op) -> None:
        bits = self._store.read(thread, address_of(thread, op), _LANES.size)
        for lane, word in enumerate(_LANES.unpack(bits.to_bytes(_LANES.size, "little"))):
            thread.words[op.a + lane * LANE_STRIDE] = word

    def _store_lanes(self, thread: Thread, op: Op) -> None:
        self._store.write(thread, address_of(thread, op), thread.words[op.a :: LANE_STRIDE].tobytes())

    def _access_part(self, is_left: bool, thread: Thread, op: Op) -> None:
        """Moves the bytes on one side of an address in its word, from or to one end of a register."""
        address = address_of(thread, op)
        size = address % 4 + 1 if is_left else 4 - address % 4
        start, part = (address + 1 - size, slice(4 - size, 4)) if is_left else (address, slice(size))
        register = bytearray(thread.words[op.a].to_bytes(4, "little"))
        if op.row.writes:
            self._store.write(thread, start, bytes(register[part]))
        else:
            register[part] = self._store.read(thread, start, size).to_bytes(size, "little")
            thread.words[op.a] = int.from_bytes(register, "little")


def _move_if(thread: Thread, op: Op, holds: bool) -> None:
    if holds:
        thread.words[op.a] = thread.words[op.b]
    thread.clock.selected.append(op.a if holds else NOWHERE)


def _on_flag(wanted: bool, thread: Thread, op: Op) -> int | None:
    holds = (thread.words[FLAG] == 1) == wanted
    if not op.is_branch:
        _move_if(thread, op, holds)
    return op.label if holds else None


def _jump_and_link(thread: Thread, op: Op) -> int | None:
    thread.words[op.dest] = thread.next_pc + 1
    return op.label


def _add_checked(thread: Thread, op: Op) -> None:
    total = signed(thread.words[op.b]) + signed(op.c & 0xFFFF, 16)
    if not -SIGN <= total < SIGN:
        raise Trap(f"integer overflow in {op.name}")
    thread.words[op.a] = total & WORD


def _trap_if_equal(thread: Thread, op: Op) -> None:
    if thread.words[op.a] == thread.words[op.b]:
        raise Trap(f"{op.name} of equal registers")


def _widen_float(thread: Thread, op: Op) -> None:
    thread.words[op.a], thread.words[op.b] = struct.unpack("<2I", struct.pack("<d", thread.floats[op.c]))
