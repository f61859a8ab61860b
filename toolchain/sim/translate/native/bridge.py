"""Keeps the chip and its threads, as Python has them, in step with their records in C."""

from ctypes import addressof, sizeof

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Thread
from toolchain.sim.translate.native.clock import NativeClock
from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.state import (
    NONE,
    Arena,
    ChipRecord,
    Place,
    ThreadRecord,
    Transfer,
    TransferRecord,
    address_of,
)

# The room in each thread's log of calls and returns.
_ALL_TRANSFERS = 1 << 18
_MOST_TRANSFERS = 1 << 14


class Bridge:
    def __init__(self, chip: Chip, code: Code, arena: Arena) -> None:
        self.record = _chip_record(chip, code)
        self._chip = chip
        self._arena = arena

    def thread_record(self, thread: Thread) -> ThreadRecord:
        room = min(_ALL_TRANSFERS // len(self._chip.threads), _MOST_TRANSFERS)
        record = ThreadRecord(
            number=thread.number,
            registers=address_of(thread.words),
            local=address_of(thread.local),
            clock=thread.clock.address if isinstance(thread.clock, NativeClock) else None,
            transfers=self._arena.zeros(room * sizeof(TransferRecord)),
            transfer_room=room,
        )
        self.write_thread(thread, record)
        return record

    def write_thread(self, thread: Thread, record: ThreadRecord) -> None:
        record.place = Place(thread.pc, thread.next_pc, thread.branch.pc if thread.branch else NONE)

    def read_thread(self, thread: Thread, record: ThreadRecord) -> None:
        place = record.place
        thread.pc, thread.next_pc = place.pc, place.next_pc
        thread.branch = None if place.branch == NONE else self._chip.program[place.branch]
        if record.transfer_count:
            _replay_transfers(thread, record)
        if isinstance(thread.clock, NativeClock):
            thread.clock.catch_up()

    def step(self, step: Step, thread: Thread) -> Op:
        """Run an instruction that C has left to Python."""
        op = step(thread)
        self.record.has_pixel = self._chip.pixels.written
        self.record.has_bad_pixel = self._chip.pixels.first_bad is not None
        return op


def _replay_transfers(thread: Thread, record: ThreadRecord) -> None:
    calls, clock = thread.calls, thread.clock
    for transfer in (TransferRecord * record.transfer_count).from_address(record.transfers):
        if isinstance(clock, NativeClock):
            clock.cycle = transfer.cycle
        if transfer.kind == Transfer.RETURN:
            calls.leave(transfer.target)
        elif transfer.kind == Transfer.CALL:
            calls.enter(transfer.site, transfer.target)
        else:
            calls.jump(transfer.site, transfer.target)
    record.transfer_count = 0
    calls.limit_depth()


def _chip_record(chip: Chip, code: Code) -> ChipRecord:
    store, memory, pixels = chip.local_store, chip.memory, chip.pixels
    return ChipRecord(
        ops=addressof(code.records),
        code_size=chip.program.size,
        thread_count=len(chip.threads),
        is_lenient=chip.timing.strictness.lenient,
        is_profiled=chip.timing.is_profiled,
        first_readable=store.first_readable,
        first_writable=store.first_writable,
        local_size=store.size,
        stack_limit=store.stack_limit,
        heap_end_index=NONE if store.heap_end_index is None else store.heap_end_index,
        words=address_of(memory.words),
        word_count=len(memory.words),
        globals=address_of(chip.global_unit.values),
        global_count=len(chip.global_unit.values),
        seed=address_of(chip.global_unit.seed),
        frame_start=memory.frame_buffer.start,
        frame_words=len(memory.frame_buffer),
        zeroed_pixels=address_of(pixels.zeroed),
        pixel_costs=None if pixels.costs is None else address_of(pixels.costs),
        last_pixel_cycles=address_of(pixels.last_cycles),
    )
