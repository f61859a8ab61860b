"""An image's code, decoded as it is reached and checked for the traps that one instruction shows."""

from collections.abc import Mapping

from toolchain.objects.image import Image
from toolchain.sim import handlers
from toolchain.sim.formulas import FORMULAS
from toolchain.sim.local_store import LocalStore
from toolchain.sim.op import Handler, Op
from toolchain.sim.settings import Settings
from toolchain.sim.thread import Thread
from toolchain.sim.traps import Trap
from toolchain.target import registers
from toolchain.target.instructions import BY_OPCODE

_SCHEDULED = ("HALT", "BARRIER")  # after which the scheduler decides who runs


class Program(dict[int, Op]):
    """Instructions by address."""

    def __init__(
        self, image: Image, settings: Settings, local_store: LocalStore, units: Mapping[str, Handler]
    ) -> None:
        self.size = len(image.code)
        self._code = image.code
        self._settings = settings
        self._local_store = local_store
        self._units = units

    def __missing__(self, pc: int) -> Op:
        if pc >= self.size:
            raise Trap("the thread ran past the last instruction", self.size - 1)
        encoded = self._code[pc]
        row = BY_OPCODE[encoded[0]]
        op = self[pc] = Op(pc, row, encoded, self._settings.config.latencies.get(row.unit, 1))
        op.run = self._units.get(op.name) or handlers.generated(op.name)
        op.translatable = op.name not in _SCHEDULED
        if op.dest == registers.STACK_POINTER and self._may_overflow_stack(op):
            op.moves_stack = True
            op.run = self._local_store.guard_stack(op.run)
        if cause := self._flaw(op):
            op.translatable = False
            op.run = _trapping(cause)
        return op

    def _may_overflow_stack(self, op: Op) -> bool:
        is_constant = all(register == registers.ZERO for register in op.reads)
        return bool(self._local_store.stack_limit) and op.name in FORMULAS and not is_constant

    def _flaw(self, op: Op) -> str | None:
        """A large LOADIMM, `lbu`, `sb` and `sh` are none: exporting keeps them from the simtrax they harm."""
        if op.is_branch and op.pc == self.size - 1:
            return "a branch is the last instruction, which crashes simtrax 2014"
        if op.name in ("BNZ", "RAND", "PROF") and op.b >= registers.COUNT:
            return f"simtrax reads the unused operand of {op.name} as a register: leave it 0"
        if op.name == "brald" and op.a == op.b and not self._settings.lenient:
            return "brald goes astray when it links into the register that holds its target"
        return None


def _trapping(cause: str) -> Handler:
    def trap(thread: Thread, op: Op) -> None:
        raise Trap(cause)

    return trap
