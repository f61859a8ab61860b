"""One debugging session: which thread and frame are selected, and what expressions mean there."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from toolchain.debug import expressions
from toolchain.debug.breakpoints import Breakpoint
from toolchain.debug.control import Control, Simulate
from toolchain.debug.evaluation import evaluate
from toolchain.debug.executable import Executable
from toolchain.debug.formatting import Formatter
from toolchain.debug.frames import Frame, delayed_store, frames_of
from toolchain.debug.listing import Listing
from toolchain.debug.names import Binding, Names
from toolchain.debug.values import Piece, Storage, Value, from_bits
from toolchain.frontend.sema import types as c
from toolchain.objects.image import Image
from toolchain.scene.memory import MainMemory
from toolchain.sim.core.thread import Thread
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers

NO_VARIABLES = "No symbol table info available: compile with -g for variables, types and lines."
_CODE_POINTER = c.PointerType(c.FunctionType(c.VOID, None))


class Host(NamedTuple):
    """What the command gives a session."""

    simulate: Simulate
    memory: MainMemory  # as every run starts with it
    write: Callable[[str], object]  # a line
    warn: Callable[[str], object]
    on_end: Callable[[Simulation], object]  # after a fault too


class Session:
    def __init__(self, image: Image, settings: Settings, host: Host) -> None:
        self.host = host
        self.write = host.write
        self.thread_count = settings.all_threads
        self.executable = Executable(image, host.warn)
        self.names = Names(self.executable)
        self.listing = Listing(self.executable, host.warn)
        self.control = Control(host.simulate, self._holds)
        self.thread_number = 0
        self.level = 0  # of the selected frame
        self.hidden: dict[int, int] = {}  # by thread, the inlined calls that it has not entered yet
        self.history: list[Value] = []
        self.displays: dict[int, str] = {}
        self.breakpoints_made = self.displays_made = 0
        self.last_examined: tuple[str, int, Piece | None] = (
            "x",
            c.WORD,
            None,
        )  # the format, the size, and what is next
        self._conditions: dict[tuple[str, int], expressions.Expression] = {}

    @property
    def thread(self) -> Thread:
        return self.control.running.chip.threads[self.thread_number]

    def frames(self, count: int | None = None, thread: Thread | None = None) -> list[Frame]:
        if not self.control.process:
            raise ToolError("No stack.")
        process, thread = self.control.process, thread or self.thread
        pc = process.fault_pc if thread is process.thread and process.fault_pc is not None else thread.pc
        return list(islice(frames_of(self.executable, thread, pc, self.hidden.get(thread.number, 0)), count))

    @property
    def frame(self) -> Frame | None:
        return self.frames(self.level + 1)[-1] if self.control.process else None

    def storage(self, thread: Thread | None = None) -> Storage:
        if not self.control.process:
            return Storage()
        thread = thread or self.thread
        delayed = delayed_store(self.executable, thread)
        return Storage(self.control.process.chip, thread, delayed, self.control.note_edit)

    def formatter(self, letter: str = "", thread: Thread | None = None) -> Formatter:
        return Formatter(self.executable, self.names.types, self.storage(thread), letter)

    def check(self, text: str, frame: Frame | None, is_condition: bool = False) -> expressions.Expression:
        try:
            return expressions.check(text, self.names, frame, self._convenience, is_condition)
        except ToolError as error:
            if str(error).startswith("No symbol") and not self.executable.unit.children:
                raise ToolError(f"{error} Compile with -g for variables, types and lines.") from None
            raise

    def evaluate(self, text: str) -> Value:
        """With gdb's `first@count` for an array."""
        first, at, count = text.rpartition("@")
        if not at or "'" in count or '"' in count:
            return evaluate(self.check(text, self.frame), self.frame, self.storage())
        start, length = self.evaluate(first), self.integer(count)
        if not start.type.is_complete:
            raise ToolError("Only values of a known size can be extended with '@'.")
        if length < 1:
            raise ToolError("Invalid number of repetitions.")
        return start.part(c.ArrayType(start.type, length), 0)

    def integer(self, text: str) -> int:
        value = self.evaluate(text)
        if isinstance(value.type, c.FunctionType):
            return value.pieces[0].address
        if not isinstance(value.type, c.IntegerType | c.PointerType):
            raise ToolError(f"'{text.strip()}' is not a whole number.")
        return int(self.storage().number(value))

    def _holds(self, breakpoint: Breakpoint, thread: Thread) -> bool:
        frame = next(frames_of(self.executable, thread, thread.pc, breakpoint.sites.get(thread.pc, 0)))
        key = breakpoint.condition, thread.pc
        test = self._conditions.get(key) or self.check(breakpoint.condition, frame, is_condition=True)
        if not any(each.has_varying_type for each in test.bindings.values()):
            self._conditions[key] = test
        storage = self.storage(thread)
        return bool(storage.bits(evaluate(test, frame, storage)))

    def _convenience(self, name: str) -> Binding | None:
        word = name[1:]
        if word in ("", "$") or word.isdecimal():
            number = int(word) if word.isdecimal() else len(self.history) - len(word)
            if not 0 < number <= len(self.history):
                raise ToolError(f"History has not yet reached ${number}.")
            value = self.history[number - 1]
            return Binding(value.type, lambda frame, storage: value)
        if word == "pc":
            return Binding(
                _CODE_POINTER, lambda frame, _: from_bits(_CODE_POINTER, _running(frame).activation.pc)
            )
        if word == "_thread":
            return Binding(
                c.INT, lambda _, storage: from_bits(c.INT, storage.thread.number if storage.thread else 0)
            )
        register = (
            registers.STACK_POINTER
            if word == "sp"
            else registers.BY_NAME.get(word, registers.BY_NAME.get(name))
        )
        if register is None:
            return None
        ctype = c.VOID_POINTER if word == "sp" else c.INT
        return Binding(ctype, lambda frame, storage: register_in(_running(frame), register, ctype))


def register_in(frame: Frame, register: int, ctype: c.Type) -> Value:
    return Value(ctype, [frame.activation.registers.get(register, Piece("nowhere", 0, 4))])


def _running(frame: Frame | None) -> Frame:
    if not frame:
        raise ToolError("No registers.")
    return frame
