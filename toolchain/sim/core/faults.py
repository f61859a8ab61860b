"""Words a fault for people: the thread, the function, the source line and a backtrace."""

from itertools import groupby

from toolchain.sim.core.places import Places
from toolchain.sim.core.shape import Shape
from toolchain.sim.core.thread import Thread
from toolchain.support.diagnostics import Diagnostic
from toolchain.support.files import source_line
from toolchain.support.source import Position

FAULT_STATUS = 134
_FRAMES_AT_EACH_END = 10
_OTHER_WAITERS = 4


class FaultReporter:
    def __init__(self, places: Places, shape: Shape) -> None:
        self._places = places
        self._shape = shape

    def fault(
        self, thread: Thread, cause: str, pc: int | None = None, inside: Position | None = None
    ) -> Diagnostic:
        pc = thread.pc if pc is None else pc
        position = self._places.position(pc)
        message = f"{self._who(thread.number, pc)}: {cause}"
        frames = [Diagnostic("error", message, position), *self._inliners(pc), *self._backtrace(thread)]
        if inside:
            use = Diagnostic("note", f"the instruction is used {self._where(pc)}", position)
            frames[:1] = Diagnostic("error", message, inside), use
        # The libraries have no lines, so what is shown may be a call.
        for index, frame in enumerate(frames):
            if frame.position:
                frames[index] = frame._replace(source_line=source_line(frame.position))
                break
        return frames[0]._replace(notes=tuple(frames[1:]))

    def warning(self, thread: int, cause: str, pc: int) -> Diagnostic:
        return Diagnostic("warning", f"{self._who(thread, pc)}: {cause}", self._places.position(pc))

    def deadlock(self, waits: list[tuple[Thread, str]]) -> Diagnostic:
        """`waits` has every thread that has not halted."""
        places: dict[tuple[int, str], list[Thread]] = {}
        for thread, wait in waits:
            places.setdefault((thread.pc, wait), []).append(thread)
        notes = []
        for (pc, wait), threads in list(places.items())[:_OTHER_WAITERS]:
            message = f"{_count(len(threads))} in {self._places.name(pc)} {wait}"
            notes.append(Diagnostic("note", message, self._places.position(pc)))
        if halted := self._shape.all_threads - len(waits):
            subject = "1 thread has" if halted == 1 else f"{halted} threads have"
            notes.append(Diagnostic("note", f"{subject} halted"))
        thread, wait = waits[0]
        fault = self.fault(thread, f"deadlock: it waits {wait}, and no other thread can run")
        return fault._replace(notes=(*fault.notes, *notes)) if self._shape.all_threads > 1 else fault

    def _who(self, thread: int, pc: int) -> str:
        place, core, _ = self._shape.locate(thread)
        has_cores = self._shape.all_threads > self._shape.threads
        name = f"thread {thread} (number {place} of core {core})" if has_cores else f"thread {thread}"
        return f"{name}, {self._where(pc)}"

    def _where(self, pc: int) -> str:
        at = f"at instruction {pc}"
        function = self._places.frames(pc)[0].function
        return f"in {function} {at}" if function else at

    def _backtrace(self, thread: Thread) -> list[Diagnostic]:
        calls = [(site, len(list(repeats))) for site, repeats in groupby(reversed(thread.calls.sites))]
        omitted = len(calls) - 2 * _FRAMES_AT_EACH_END
        if omitted <= 1:
            return self._callers(calls)
        inner, outer = calls[:_FRAMES_AT_EACH_END], calls[-_FRAMES_AT_EACH_END:]
        gap = Diagnostic("note", f"... {omitted} more calls ...")
        return [*self._callers(inner), gap, *self._callers(outer)]

    def _callers(self, calls: list[tuple[int, int]]) -> list[Diagnostic]:
        notes = []
        for site, repeats in calls:
            times = f", {repeats} times" if repeats > 1 else ""
            message = f"called from {self._where(site).removeprefix('in ')}{times}"
            notes += [Diagnostic("note", message, self._places.position(site)), *self._inliners(site)]
        return notes

    def _inliners(self, pc: int) -> list[Diagnostic]:
        return [
            Diagnostic("note", f"called from {function or '??'}, which has it inlined", position)
            for function, position in self._places.frames(pc)[1:]
        ]


def _count(waiting: int) -> str:
    return "1 thread waits" if waiting == 1 else f"{waiting} threads wait"
