"""The instructions that reach a thread's local store, and the rules for where they may."""

from functools import lru_cache
from itertools import chain

from toolchain.objects.image import Image
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Handler, Thread
from toolchain.sim.core.traps import Trap
from toolchain.support.integers import align_up, signed
from toolchain.target.registers import STACK_POINTER

HEAP_END_SYMBOL = "__heap_break"  # of the word in which malloc keeps the top of the heap
_NULL_BYTES = 4
_INDEXED_BYTES = 1 << 15


class LocalStore:
    def __init__(self, image: Image) -> None:
        self.size = image.local_size
        # Both are 0 for a program with start-up code of its own, whose use of memory we cannot know.
        self.stack_limit = image.stack_limit
        self.first_readable = _NULL_BYTES if image.stack_limit else 0
        self.first_writable = max(len(image.data), self.first_readable)
        heap_ends = [each.address for each in image.symbols if each.name == HEAP_END_SYMBOL]
        self.heap_end_index = heap_ends[0] // 4 if heap_ends and heap_ends[0] + 4 <= self.size else None

    def handlers(self) -> dict[Action, Handler]:
        return {Action.LOAD_LOCAL: self._load, Action.STORE_LOCAL: self._store}

    def read(self, thread: Thread, address: int, size: int) -> int:
        if not self.first_readable <= address <= self.size - size:
            raise Trap(f"load from {self._describe(address)}")
        return int.from_bytes(thread.local[address : address + size], "little")

    def write(self, thread: Thread, address: int, data: bytes) -> None:
        if not self.first_writable <= address <= self.size - len(data):
            raise Trap(f"store to {self._describe(address)}")
        thread.local[address : address + len(data)] = data

    def indices(self, size: int, is_store: bool) -> dict[int, int]:
        """For each address that is aligned and allowed, the index in a view of that size."""
        first = self.first_writable if is_store else self.first_readable
        return _indices(first, self.size, size)

    def guard_stack(self, handler: Handler) -> Handler:
        """Make an instruction that moves the stack pointer check for an overflow."""

        def guarded(thread: Thread, op: Op) -> None:
            old = thread.words[STACK_POINTER]
            handler(thread, op)
            new = signed(thread.words[STACK_POINTER])
            heap_end = self._heap_end(thread)
            floor = max(self.stack_limit, heap_end)
            if new < floor <= old <= self.size:
                victim = "the heap" if heap_end > self.stack_limit else "the program's data"
                raise Trap(
                    f"stack overflow: the stack needs {self.size - new} bytes, but only {self.size - floor} "
                    f"of the local store's {self.size} are above {victim}"
                )

        return guarded

    def _heap_end(self, thread: Thread) -> int:
        return 0 if self.heap_end_index is None else thread.local_words[self.heap_end_index]

    def _load(self, thread: Thread, op: Op) -> None:
        thread.words[op.a] = self.read(thread, address_of(thread, op), op.row.access_bytes)

    def _store(self, thread: Thread, op: Op) -> None:
        data = thread.words[op.a].to_bytes(4, "little")
        self.write(thread, address_of(thread, op), data[: op.row.access_bytes])

    def _describe(self, address: int) -> str:
        if address < self.first_readable:
            return f"local address {address}, through a null pointer"
        if address < self.first_writable:
            return f"local address {address}, which is in initialised, read-only data"
        return f"local address {signed(address)}, outside the local store of {self.size} bytes"


def address_of(thread: Thread, op: Op) -> int:
    letters, words = op.row.operands, thread.words
    return (
        (op.b if letters[1] == "i" else words[op.b]) + (op.c if letters[2] == "i" else words[op.c])
    ) & WORD


class _PartialIndices(dict[int, int]):
    """It works out what it lacks. That slows each look-up, so a store that can do without it does."""

    def __init__(self, table: dict[int, int], allowed: range) -> None:
        super().__init__(table)
        self._allowed = allowed

    def __missing__(self, address: int) -> int:
        if address not in self._allowed:
            raise KeyError(address)
        return address // self._allowed.step


@lru_cache(maxsize=12)
def _indices(start: int, end: int, size: int) -> dict[int, int]:
    """A large store has entries only for its two ends, where the data and the stack are."""
    allowed = range(align_up(start, size), end - size + 1, size)
    count = _INDEXED_BYTES // size
    table = {address: address // size for address in chain(allowed[:count], allowed[count:][-count:])}
    return table if len(table) == len(allowed) else _PartialIndices(table, allowed)
