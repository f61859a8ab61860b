"""An image's code, decoded as it is reached and checked for the traps that one instruction shows."""

from bisect import bisect_right
from collections.abc import Mapping

from toolchain.objects.image import Image
from toolchain.sim.core.handlers import generate_handler
from toolchain.sim.core.local_store import LocalStore
from toolchain.sim.core.meanings import READ_UNUSED_OPERAND, Action, Assignments, Formula, Subroutine
from toolchain.sim.core.op import Op, decode_op, meaning_on
from toolchain.sim.core.thread import Handler, Thread
from toolchain.sim.core.traps import Trap
from toolchain.target import registers
from toolchain.target.machine import Machine

_SEE_TIME = (Action.PROBE_CACHE, Action.READ_CLOCK)


class Program(dict[int, Op]):
    """Instructions by address."""

    def __init__(
        self,
        image: Image,
        machine: Machine,
        local_store: LocalStore,
        actions: Mapping[Action, Handler],
        lenient: bool,
    ) -> None:
        self.size = len(image.code)
        self.handlers: dict[int, Handler] = {}  # of the instructions that are decoded
        self.entries = sorted({function.address for function in image.functions()})
        self._code = image.code
        self._machine = machine
        self._local_store = local_store
        self._actions = actions
        self._subroutines: dict[str, Handler] = {}
        self._lenient = lenient

    def __missing__(self, pc: int) -> Op:
        if pc >= self.size:
            raise Trap("the thread ran past the last instruction", self.size - 1)
        op = decode_op(self._machine, pc, self._code[pc])
        handler = self._handler(op)
        if self._may_overflow_stack(op):
            op.moves_stack = True
            handler = self._local_store.guard_stack(handler)
        op.is_tail_call = op.row.flow == "jump" and op.label is not None and self._is_call(pc, op.label)
        if cause := self._flaw(op):
            op.is_flawed = True
            handler = _trapping(cause)
        self[pc], self.handlers[pc] = op, handler
        return op

    def _handler(self, op: Op) -> Handler:
        if isinstance(op.meaning, Action):
            return self._actions[op.meaning]
        if isinstance(op.meaning, Subroutine):
            from toolchain.sim.core.subroutine import SubroutineRunner

            if op.name not in self._subroutines:
                self._subroutines[op.name] = SubroutineRunner(op.meaning.instruction).run
            return self._subroutines[op.name]
        if isinstance(op.meaning, Assignments):
            from toolchain.sim.core.unit2016 import assignments_handler

            return assignments_handler(op.row, op.meaning)
        return generate_handler(op.row, op.meaning)

    def sees_time(self) -> bool:
        """Whether it must be timed even if no one asks for its cycles."""
        opcodes = {
            row.opcode
            for row in self._machine.instructions.values()
            if meaning_on(self._machine, row) in _SEE_TIME
        }
        return any(encoded[0] in opcodes for encoded in self._code)

    def _is_call(self, pc: int, target: int) -> bool:
        index = bisect_right(self.entries, target)
        return index > 0 and self.entries[index - 1] == target and index != bisect_right(self.entries, pc)

    def _may_overflow_stack(self, op: Op) -> bool:
        if op.dest != registers.STACK_POINTER or not isinstance(op.meaning, Formula):
            return False
        is_constant = all(register == registers.ZERO for register in op.reads)
        return bool(self._local_store.stack_limit) and not is_constant

    def _flaw(self, op: Op) -> str | None:
        """What exporting keeps from the simtrax that it would harm, such as a large constant, is none."""
        if op.is_branch and op.pc == self.size - 1:
            return "a branch is the last instruction, which crashes simtrax 2014"
        _, _, second_word, _ = self._code[op.pc]
        if op.name in READ_UNUSED_OPERAND and second_word >= registers.COUNT:
            return f"simtrax reads the unused operand of {op.name} as a register: leave it 0"
        if op.is_branch and op.dest in op.reads and not self._lenient:
            return f"{op.name} goes astray when it links into the register that holds its target"
        return None


def _trapping(cause: str) -> Handler:
    def trap(thread: Thread, op: Op) -> None:
        raise Trap(cause)

    return trap
