"""The instructions that print, and the hints that libtrax's stdio/console.c adds to them."""

import math
from collections import defaultdict
from collections.abc import Callable
from operator import indexOf

from attrs import Factory, define

from toolchain.sim.core.local_store import LocalStore
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.shape import Shape
from toolchain.sim.core.thread import Handler, Thread
from toolchain.sim.core.traps import Strictness, Trap
from toolchain.support.floats import to_float
from toolchain.support.integers import signed
from toolchain.target import registers
from toolchain.target.trax import (
    CHARACTER_BUFFERED,
    PRINTF_FLUSH,
    PRINTF_FROM_BUFFER,
    PRINTF_NO_NEWLINE,
    PRINTF_TO_STDERR,
)

Sink = Callable[[bytes], object]

_MAX_NUMBER_LENGTH = 31  # what simtrax's buffer holds


@define
class _Pending:
    """What one thread has given the console, and the console has not passed on."""

    hints: int = 0
    # By stream: printed, but the line is not whole.
    line_starts: defaultdict[int, bytearray] = Factory(lambda: defaultdict(bytearray))
    buffered: bytearray = Factory(bytearray)  # a copy of the program's own buffer
    buffered_stream: int = 0


class Console:
    def __init__(
        self, stdout: Sink, stderr: Sink, shape: Shape, local_store: LocalStore, strictness: Strictness
    ) -> None:
        self._sinks = {0: stdout, PRINTF_TO_STDERR: stderr}
        self._is_shared = shape.all_threads > 1
        self._local_store = local_store
        self._strictness = strictness
        self._pending: defaultdict[int, _Pending] = defaultdict(_Pending)  # by thread

    def handlers(self) -> dict[Action, Handler]:
        return {
            Action.HINT: self._take_hints,
            Action.PRINT_REGISTER: self._print_register,
            Action.PRINT_FORMATTED: self._print_formatted,
        }

    def drain(self) -> None:
        """Pass on every unfinished line, once the run has ended in whatever way."""
        for number in sorted(self._pending):
            pending = self._pending.pop(number)
            pending.line_starts[pending.buffered_stream] += pending.buffered
            for stream, text in pending.line_starts.items():
                self._sinks[stream](bytes(text))

    def _take_hints(self, thread: Thread, op: Op) -> None:
        if not op.a:
            return
        pending = self._pending[thread.number]
        if op.a == CHARACTER_BUFFERED:
            character, hints = op.reads
            pending.buffered.append(thread.words[character] & 255)
            pending.buffered_stream = thread.words[hints] & PRINTF_TO_STDERR
        else:
            pending.hints |= op.a

    def _print_register(self, thread: Thread, op: Op) -> None:
        bits = thread.words[op.a]
        register = f'Register {op.a} ("{registers.NAMES[op.a]}")'
        line = f"<Thread: {thread.number}> {register} has value {signed(bits)}, {bits}, {_fixed(bits)}"
        self._sinks[0](f"{line if op.a else ''}\n".encode())

    def _print_formatted(self, thread: Thread, op: Op) -> None:
        text = self._formatted(thread, op)
        pending = self._pending[thread.number]
        hints, pending.hints = pending.hints, 0
        if hints & PRINTF_FROM_BUFFER:
            pending.buffered.clear()
        stream = hints & PRINTF_TO_STDERR
        pending.line_starts[stream] += text if hints & PRINTF_NO_NEWLINE else text + b"\n"
        # A line that comes in pieces waits for its end, or another thread's could come in between.
        if hints & PRINTF_FLUSH or not hints & PRINTF_NO_NEWLINE or not self._is_shared:
            self._sinks[stream](bytes(pending.line_starts.pop(stream)))

    def _formatted(self, thread: Thread, op: Op) -> bytearray:
        argument = thread.words[op.a]
        template = self._string(thread, self._local_store.read(thread, argument, 4))
        text = bytearray()
        while True:
            literal, _, rest = template.partition(b"%")
            text += literal
            if not rest:
                return text
            argument += 4
            text += self._converted(op, chr(rest[0]), self._local_store.read(thread, argument, 4))
            template = rest[1:]

    def _string(self, thread: Thread, address: int) -> bytes:
        self._local_store.read(thread, address, 1)
        try:
            length = indexOf(thread.local[address:], 0)
        except ValueError:
            raise Trap(f"the format to print, at local address {address}, has no end") from None
        return bytes(thread.local[address : address + length])

    def _converted(self, op: Op, conversion: str, bits: int) -> bytes:
        if conversion == "c":
            return bytes([bits & 255])
        if conversion not in "duf":
            cause = f"{op.name} knows only %d, %u, %c and %f, and prints nothing for {'%' + conversion!a}"
            self._strictness.survivable(cause, op.pc)
            return b""
        text = _fixed(bits) if conversion == "f" else str(signed(bits) if conversion == "d" else bits)
        if len(text) > _MAX_NUMBER_LENGTH:
            cause = f"{op.name}'s %f of {float(text):g} overruns a buffer in simtrax"
            self._strictness.survivable(cause, op.pc)
        return text.encode()


def _fixed(bits: int) -> str:
    """As glibc's `%f`, which gives a NaN its sign."""
    value = to_float(bits, 32)
    return "-nan" if math.isnan(value) and signed(bits) < 0 else f"{value:f}"
