"""Runs a thread one instruction at a time, with every check and both generations' timing."""

from collections.abc import Callable

from toolchain.sim.core.op import Op
from toolchain.sim.core.program import Program
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Strictness, Trap
from toolchain.support.integers import signed

Step = Callable[[Thread], Op]


class Interpreter:
    def __init__(self, program: Program, strictness: Strictness) -> None:
        self._program = program
        self._handlers = program.handlers
        self._strictness = strictness

    def step(self, thread: Thread) -> Op:
        """Run the thread's next instruction, and return it. Raises `Trap` or `Blocked` if it cannot run."""
        op, branch = self._program[thread.pc], thread.branch
        if branch and op.is_branch:
            cause = "a branch is in a delay slot, where it runs one instruction at the first branch's target"
            self._strictness.survivable(cause, op.pc)
        target = self._handlers[op.pc](thread, op)
        thread.clock.issue(op)
        thread.executed += 1
        op.runs += 1
        if target is None:
            op.has_fallen_through = True
        elif target not in op.targets:
            self._learn_target(op, target)

        following = thread.next_pc
        if branch:
            _finish_branch(thread, branch, following)
        if op.has_delay_slot:
            thread.branch = op
            thread.pc = following
            thread.next_pc = following + 1 if target is None else target
        else:
            thread.pc = following if target is None else target
            thread.next_pc = thread.pc + 1
        return op

    def _learn_target(self, op: Op, target: int) -> None:
        size = self._program.size
        if target >= size:
            raise Trap(f"{op.name} to address {signed(target)}, outside the {size} instructions")
        may_be_call = op.row.flow == "call" or (op.row.flow == "jump" and op.label is None)
        if target == 0 and may_be_call and not self._strictness.lenient:
            raise Trap("call through a null function pointer")
        op.targets.append(target)


def _finish_branch(thread: Thread, branch: Op, target: int) -> None:
    thread.branch = None
    if branch.row.flow == "call":
        thread.calls.enter(branch.pc, target)
    elif branch.row.flow == "return":
        thread.calls.leave(target)
    elif branch.is_tail_call:
        thread.calls.jump(branch.pc, target)
