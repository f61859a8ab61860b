"""The instructions that print."""

import math
from collections.abc import Callable

from toolchain.sim.local_store import LocalStore
from toolchain.sim.op import Handler, Op
from toolchain.sim.thread import Thread
from toolchain.sim.traps import Strictness, Trap
from toolchain.support.floats import to_float
from toolchain.support.integers import signed
from toolchain.target import registers
from toolchain.target.instructions import PRINTF_NO_NEWLINE, PRINTF_TO_STDERR

Sink = Callable[[bytes], object]

_MAX_NUMBER_LENGTH = 31  # what simtrax's buffer holds


class Console:
    def __init__(self, stdout: Sink, stderr: Sink, local_store: LocalStore, strictness: Strictness) -> None:
        self._stdout, self._stderr = stdout, stderr
        self._local_store = local_store
        self._strictness = strictness

    def handlers(self) -> dict[str, Handler]:
        return {"PRINT": self._print_register, "PRINTF": self._print_formatted}

    def _print_register(self, thread: Thread, op: Op) -> None:
        bits = thread.words[op.a]
        register = f'Register {op.a} ("{registers.NAMES[op.a]}")'
        line = f"<Thread: {thread.number}> {register} has value {signed(bits)}, {bits}, {_fixed(bits)}"
        self._stdout(f"{line if op.a else ''}\n".encode())

    def _print_formatted(self, thread: Thread, op: Op) -> None:
        argument = thread.words[op.a]
        template = self._string(thread, self._local_store.read(thread, argument, 4))
        text = bytearray()
        while True:
            literal, _, rest = template.partition(b"%")
            text += literal
            if not rest:
                break
            argument += 4
            text += self._converted(op, chr(rest[0]), self._local_store.read(thread, argument, 4))
            template = rest[1:]
        hints, thread.print_hints = thread.print_hints, 0
        sink = self._stderr if hints & PRINTF_TO_STDERR else self._stdout
        sink(bytes(text) if hints & PRINTF_NO_NEWLINE else bytes(text) + b"\n")

    def _string(self, thread: Thread, address: int) -> bytes:
        self._local_store.read(thread, address, 1)
        end = thread.local.find(0, address)
        if end < 0:
            raise Trap(f"PRINTF's format, at local address {address}, has no end")
        return bytes(thread.local[address:end])

    def _converted(self, op: Op, conversion: str, bits: int) -> bytes:
        if conversion == "c":
            return bytes([bits & 255])
        if conversion not in "duf":
            cause = f"PRINTF knows only %d, %u, %c and %f, and prints nothing for {'%' + conversion!a}"
            self._strictness.survivable(cause, op.pc)
            return b""
        text = _fixed(bits) if conversion == "f" else str(signed(bits) if conversion == "d" else bits)
        if len(text) > _MAX_NUMBER_LENGTH:
            self._strictness.survivable(f"PRINTF's %f of {float(text):g} overruns a buffer in simtrax", op.pc)
        return text.encode()


def _fixed(bits: int) -> str:
    """As glibc's `%f`, which gives a NaN its sign."""
    value = to_float(bits, 32)
    return "-nan" if math.isnan(value) and signed(bits) < 0 else f"{value:f}"
