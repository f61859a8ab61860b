"""`step`, `next`, `until` and `finish`, as goals for one thread. The others run meanwhile, as they would."""

from collections.abc import Callable

from toolchain.debug.breakpoints import Goal
from toolchain.debug.control import Control, Stop
from toolchain.debug.executable import Executable, Sites, chain
from toolchain.debug.frames import Frame
from toolchain.sim.core.calls import RETURN_DISTANCE
from toolchain.sim.core.thread import Thread

Lines = list[tuple[str, int]]  # of an address and of each call that it is inlined through, outermost first


class Stepper:
    """`hidden` counts the inlined calls that the thread is at but has not entered. Each move updates it."""

    def __init__(self, executable: Executable, control: Control, thread: Thread, hidden: int) -> None:
        self.hidden = hidden
        self._executable = executable
        self._places = executable.places
        self._control = control
        self._thread = thread

    @property
    def _depth(self) -> int:
        return len(self._thread.calls.sites)

    def instruction(self, enters_calls: bool) -> Stop:
        depth, self.hidden = self._depth, 0
        stop = self._control.forward(Goal(self._thread, lambda: True))
        has_called = stop.has_arrived and self._depth > depth
        return self._return_to(depth) if has_called and not enters_calls else stop

    def line(self, enters_calls: bool, only_forwards: bool = False) -> Stop:
        thread = self._thread
        if enters_calls and self.hidden:
            self.hidden -= 1
            return Stop(self._control.running.moment, thread.number, [], has_arrived=True)
        depth, function = self._depth, self._places.function(thread.pc)
        start = self._lines()[: -self.hidden or None]
        self.hidden = 0

        def has_left() -> bool:
            return self._depth != depth or self._places.function(thread.pc) != function

        def is_at_new_line() -> bool:
            lines = self._lines() if enters_calls else self._lines()[: len(start)]
            if (hidden := self._hidden_at_stop()) is not None:
                lines = self._lines()[: -hidden or None]
                if len(lines) > len(start) and not enters_calls:
                    return False
            is_earlier = only_forwards and len(lines) == len(start) and lines < start
            return bool(lines) and lines != start and not is_earlier

        stop = self._out_to_lines() if not start else self._until(lambda: has_left() or is_at_new_line())
        while start and stop.has_arrived and has_left():
            callee = self._places.function(thread.pc)
            if self._depth >= depth and enters_calls and callee and self._places.has_lines(thread.pc):
                return self._enter(self._executable.body_of(callee))
            if self._depth <= depth:  # it has returned, or its call has become a jump
                return self._out_to_lines(at_least_once=self._depth == depth)
            stop = self._return_to(depth)
            if stop.has_arrived and not (self._may_stop() and is_at_new_line()):
                stop = self._until(lambda: has_left() or is_at_new_line())
        if stop.has_arrived:
            self._hide_past(start)
        return stop

    def finish(self, frame: Frame) -> Stop:
        self.hidden, depth = 0, frame.activation.depth
        if not frame.inlined:
            return self._return_to(depth - 1)
        call = self._calls(frame.activation.site)[: frame.inlined]
        stop = None
        while not stop or (stop.has_arrived and self._is_inside(depth, call)):
            stop = self._return_to(depth) if self._depth > depth else self._until(lambda: True)
        self.hidden = max(len(self._lines()) - frame.inlined, 0)
        return stop

    def advance(self, sites: Sites, frame: Frame, in_callees: bool) -> Stop:
        """To one of the sites, or until the frame returns."""
        thread, depth = self._thread, frame.activation.depth
        back = [thread.calls.sites[depth - 1] + RETURN_DISTANCE] if depth else []

        def is_reached() -> bool:
            return self._depth < depth or (thread.pc in sites and (in_callees or self._depth == depth))

        stop = self._control.forward(Goal(thread, is_reached, [*sites, *back]))
        self.hidden = sites.get(thread.pc, 0)
        return stop

    def _is_inside(self, depth: int, call: list[object]) -> bool:
        is_in_call = self._calls(self._thread.pc)[: len(call)] == call
        return self._depth > depth or (self._depth == depth and (is_in_call or not self._may_stop()))

    def _calls(self, pc: int) -> list[object]:
        position = self._places.position(pc)
        return list(position.inlined[::-1]) if position else []

    def _lines(self) -> Lines:
        return [(at.file, at.line) for at in reversed(chain(self._places.position(self._thread.pc)))]

    def _may_stop(self) -> bool:
        """A delay slot may belong to any line, and so may optimised code but where a line starts."""
        if self._executable.marks.covers(self._places.function(self._thread.pc)):
            return self._hidden_at_stop() is not None
        return not (self._thread.branch or self._executable.is_veneer(self._thread.pc))

    def _hidden_at_stop(self) -> int | None:
        """For the outermost line of optimised code that starts here."""
        return max(self._executable.marks.stops.get(self._thread.pc, ()), default=None)

    def _hide_past(self, start: Lines) -> None:
        lines = self._lines()
        same = next(
            (n for n, (old, new) in enumerate(zip(start, lines, strict=False)) if old != new), len(start)
        )
        marked = self._hidden_at_stop()
        self.hidden = max(len(lines) - same - 1, 0) if marked is None else marked

    def _enter(self, body: Sites) -> Stop:
        thread = self._thread
        stop = Stop(self._control.running.moment, thread.number, [], has_arrived=True)
        if thread.pc not in body:
            stop = self._control.forward(Goal(thread, lambda: thread.pc in body))
        self.hidden = body.get(thread.pc, 0)
        return stop

    def _out_to_lines(self, at_least_once: bool = False) -> Stop:
        stop = Stop(self._control.running.moment, self._thread.number, [], has_arrived=True)
        while stop.has_arrived and (at_least_once or not self._lines()):
            stop = self._return_to(self._depth - 1) if self._depth else self._control.forward()
            at_least_once = False
        return stop

    def _return_to(self, depth: int) -> Stop:
        """Any of the returns below may be the one, after a `longjmp`."""
        thread = self._thread
        traps = {site + RETURN_DISTANCE for site in thread.calls.sites[: depth + 1]}
        size = len(self._executable.image.code)
        return self._control.forward(
            Goal(thread, lambda: self._depth <= depth, [pc for pc in traps if pc < size])
        )

    def _until(self, is_reached: Callable[[], bool]) -> Stop:
        """Or until it is in another call."""
        depth = self._depth
        goal = Goal(self._thread, lambda: self._depth != depth or (self._may_stop() and is_reached()))
        return self._control.forward(goal)
