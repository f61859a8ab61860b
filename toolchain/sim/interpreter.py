"""Runs a thread one instruction at a time, with every check and both generations' timing."""

from collections.abc import Callable

from toolchain.sim.op import CALLS, NOWHERE, Op
from toolchain.sim.places import Places
from toolchain.sim.program import Program
from toolchain.sim.thread import Thread
from toolchain.sim.traps import Strictness, Trap
from toolchain.support.integers import signed


class Interpreter:
    def __init__(self, program: Program, strictness: Strictness) -> None:
        self._program = program
        self._strictness = strictness

    def step(self, thread: Thread) -> Op:
        op, branch = self._program[thread.pc], thread.branch
        if branch and op.is_branch:
            cause = "a branch is in a delay slot, where it runs one instruction at the first branch's target"
            self._strictness.survivable(cause, op.pc)
        target = op.run(thread, op)
        thread.clock.issue(op)
        thread.executed += 1
        op.runs += 1
        following = thread.next_pc
        if target is None:
            op.has_fallen_through = True
        elif target not in op.targets:
            self._learn_target(op, target)
        if branch:
            _finish_branch(thread, branch, following)
        if op.has_delay_slot:
            thread.branch = op
            thread.pc, thread.next_pc = following, following + 1 if target is None else target
        else:
            thread.pc = following if target is None else target
            thread.next_pc = thread.pc + 1
        return op

    def tracer(self, places: Places, write: Callable[[str], object]) -> Callable[[Thread], Op]:
        """A `step` that also writes a line: the cycle, the place, the instruction and its result."""

        def step(thread: Thread) -> Op:
            op = self.step(thread)
            line = f"{thread.clock.pipeline.now - 1:8} {op.pc:6} {places.name(op.pc):20} {op!s:36}"
            if op.dest != NOWHERE:
                line += f" = {signed(thread.words[op.dest]):<11} {thread.floats[op.dest]:<14.8g}"
            position = places.position(op.pc)
            write(f"{line:102} {position.file}:{position.line}" if position else line.rstrip())
            return op

        return step

    def _learn_target(self, op: Op, target: int) -> None:
        if target >= self._program.size:
            raise Trap(
                f"{op.name} to address {signed(target)}, outside the {self._program.size} instructions"
            )
        if target == 0 and op.name in (*CALLS, "brad") and not self._strictness.lenient:
            raise Trap("call through a null function pointer")
        op.targets.append(target)


def _finish_branch(thread: Thread, branch: Op, target: int) -> None:
    thread.branch = None
    if branch.name in CALLS:
        thread.calls.enter(branch.pc, target)
    elif branch.name == "rtsd":
        thread.calls.leave(target)
