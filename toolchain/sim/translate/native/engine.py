"""Runs threads in C. Whatever is unusual there, the interpreter does, with its checks and its messages."""

from collections.abc import Mapping
from ctypes import addressof

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.thread import Thread
from toolchain.sim.translate.native.clock import NativeClock, StoppedClock
from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.compiler import Compiler
from toolchain.sim.translate.native.planner import Planner
from toolchain.sim.translate.native.state import NONE, ChipRecord, Stop, ThreadRecord, Transfer, address_of
from toolchain.sim.translate.native.stepper import Stepper


class NativeEngine:
    def __init__(self, chip: Chip, counts_cycles: bool, watchers: Mapping[int, Step]) -> None:
        """A thread whose number is in `watchers` is only interpreted, by that stand-in for `chip.step`."""
        self._chip = chip
        self._watchers = watchers
        self._is_timed = is_timed = counts_cycles or chip.program.sees_time()
        compiler = Compiler()
        self._code = Code(chip.program, Stepper(chip.machine, is_timed, compiler), is_timed)
        self._record = _chip_record(chip, self._code)
        self._planner = None if is_timed else Planner(self._code, self._record, compiler)
        for thread in chip.threads:
            if thread.number not in watchers:
                thread.clock = NativeClock(chip.timing, self._code) if is_timed else StoppedClock(chip.timing)
        self._threads = [_thread_record(thread) for thread in chip.threads]

    def run(self, thread: Thread, end: int) -> bool:
        watcher = self._watchers.get(thread.number)
        while thread.executed < end and thread.status is None:
            if not watcher and (
                self._run_c(thread, end) != Stop.UNUSUAL or self._code.decode_around(thread.pc)
            ):
                continue
            op = (watcher or self._chip.step)(thread)
            self._record.has_pixel = self._chip.pixels.written
            self._record.has_bad_pixel = self._chip.pixels.first_bad is not None
            if op.meaning is Action.AWAIT_BARRIER:
                return True
        return False

    def settle(self) -> None:
        counts = self._chip.timing.step_cache
        for piece in self._code.decoded.values() if self._is_timed else ():
            for pc in piece:
                record = self._code.records[pc]
                counts.executions[pc] += record.runs
                counts.stalls[pc] += record.stalls
                record.runs = record.stalls = 0

    def _run_c(self, thread: Thread, end: int) -> int:
        chip, record, clock = self._record, self._threads[thread.number], thread.clock
        if self._planner and chip.steps >= self._planner.next_review:
            self._planner.review()
        record.pc, record.next_pc = thread.pc, thread.next_pc
        record.branch = thread.branch.pc if thread.branch else NONE
        record.left = end - thread.executed
        chip.is_profiled = thread.calls.is_profiled
        stop: int = self._code.stepper.run(addressof(chip), addressof(record))
        thread.executed = end - record.left
        thread.pc, thread.next_pc = record.pc, record.next_pc
        thread.branch = None if record.branch == NONE else self._code.program[record.branch]
        if chip.transfer_count:
            self._replay_transfers(thread)
        if isinstance(clock, NativeClock):
            clock.catch_up()
            if stop == Stop.HAZARD:
                clock.judge(self._code.program[record.culprit])
        return stop

    def _replay_transfers(self, thread: Thread) -> None:
        chip, calls, clock = self._record, thread.calls, thread.clock
        for transfer in chip.transfers[: chip.transfer_count]:
            if isinstance(clock, NativeClock):
                clock.cycle = transfer.cycle
            if transfer.kind == Transfer.RETURN:
                calls.leave(transfer.target)
            elif transfer.kind == Transfer.CALL:
                calls.enter(transfer.site, transfer.target)
            else:
                calls.jump(transfer.site, transfer.target)
        chip.transfer_count = 0


def _chip_record(chip: Chip, code: Code) -> ChipRecord:
    store, memory, pixels = chip.local_store, chip.memory, chip.pixels
    return ChipRecord(
        ops=addressof(code.records),
        code_size=chip.program.size,
        thread_count=len(chip.threads),
        is_lenient=chip.timing.strictness.lenient,
        first_readable=store.first_readable,
        first_writable=store.first_writable,
        local_size=store.size,
        stack_limit=store.stack_limit,
        heap_end_index=NONE if store.heap_end_index is None else store.heap_end_index,
        words=address_of(memory.words),
        word_count=len(memory.words),
        globals=address_of(chip.global_unit.values),
        seed=address_of(chip.global_unit.seed),
        frame_start=memory.frame_buffer.start,
        frame_words=len(memory.frame_buffer),
        pixel_costs=None if pixels.costs is None else address_of(pixels.costs),
        last_pixel_cycles=address_of(pixels.last_cycles),
    )


def _thread_record(thread: Thread) -> ThreadRecord:
    return ThreadRecord(
        number=thread.number,
        registers=address_of(thread.words),
        local=address_of(thread.local),
        clock=thread.clock.address if isinstance(thread.clock, NativeClock) else None,
    )
