"""Inlining. Callees are simplified before their callers, so a decision sees what a body really costs."""

from toolchain.analysis.calls import CallGraph, calls_in, calls_returns_twice, has_must_tail, matches
from toolchain.analysis.costs import code_size
from toolchain.analysis.flow import flow_of
from toolchain.analysis.patterns import callee_of
from toolchain.edit.rewiring import reachable_flow
from toolchain.edit.splicing import Splicer
from toolchain.ir import ops
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Inst
from toolchain.ir.module import Function, Module
from toolchain.ir.remarks import Remark
from toolchain.ir.values import Constant
from toolchain.target.entries import ENTRIES

# The largest callee for a call in a loop or under one, and for any other. Code has a memory of its own and
# no cache misses, so it is compile time that these bound.
_LIMITS = {"0": (-1, -1), "s": (0, 0), "1": (30, 15), "2": (450, 40), "3": (1200, 100)}
_LARGEST_MOVED = 3000  # for the only call of a function, which then disappears
_GROWTH = 8000  # for the module, beyond one more copy of itself
_FORCED_GROWTH = 200_000  # a chain of `always_inline` functions can double at each step
_FRAME_GROWTH = 1024
_RECURSIVE_FRAME_GROWTH = 32


def run(module: Module) -> bool:
    inliner = Inliner(module)
    changes = [inliner.run(function) for function in inliner.graph.bottom_up]
    return any(changes)


def _saved_with(call: Inst) -> int:
    """Besides the call and the return: moving arguments, and storing and loading each word of a struct."""
    copied_words = sum((param.byval or param.sret) // 4 for param in call.signature.params)
    return 2 + len(call.args) + sum(isinstance(arg, Constant) for arg in call.args[1:]) + 2 * copied_words


def _remark(caller: Function, call: Inst, callee: Function, objection: str | None) -> None:
    what = f"'{callee.name}' into '{caller.name}'"
    text = f"did not inline {what}: {objection}" if objection else f"inlined {what}"
    caller.module.remarks.append(Remark("inline", call.position, not objection, text))


class _Body:
    """What a finished callee is like."""

    def __init__(self, function: Function) -> None:
        remove_unreachable(function)
        insts = function.instructions()
        self.size = code_size(function.blocks)
        self.frame = sum(inst.allocation.size for inst in insts if inst.op is ops.ALLOCA)
        calls = calls_in(function)
        self.callees = [callee for call in calls if (callee := callee_of(call))]
        self.moves_stack = any(inst.op is ops.STACK_ALLOC for inst in insts)
        owns_frame = calls_returns_twice(calls) or has_must_tail(calls)
        self.is_copyable = not owns_frame and all(inst.op is not ops.VA_START for inst in insts)


class Inliner:
    """Call `run` on functions in the order of `graph.bottom_up`, and simplify each before the next."""

    def __init__(self, module: Module, only_forced: bool = False) -> None:
        self.graph = graph = CallGraph(module)
        self._level = "0" if only_forced else module.options.opt_level
        self._bodies: dict[Function, _Body] = {}
        self._visited: set[Function] = set()
        self._call_counts = {function: len(sites) for function, sites in graph.sites.items()}
        self._budget = _GROWTH + sum(len(block.insts) for each in graph.calls for block in each.blocks)
        self._forced_budget = _FORCED_GROWTH
        self._hot: set[Function] = set()  # those that may run many times
        if self._level != "0":
            self._find_hot()

    def run(self, function: Function) -> bool:
        self._bodies.pop(function, None)
        self._visited.add(function)
        calls = []
        for call in calls_in(function):
            if callee := callee_of(call):
                obstacle = self._obstacle(call, callee, function)
                if not obstacle:
                    calls.append(call)
                elif callee.is_defined:
                    _remark(function, call, callee, obstacle)
        if not calls:
            return False
        flow = reachable_flow(function)
        all_hot, looping = function in self._hot, flow.loops.innermost
        sites = [(call, all_hot or call.block in looping) for call in calls if call.is_placed]
        room = _RECURSIVE_FRAME_GROWTH if function in self.graph.recursive else _FRAME_GROWTH
        splicer = Splicer(function)
        # Last first, so that splitting a block at each of its calls moves every instruction once.
        for call, is_hot in reversed(sites):
            callee = callee_of(call)
            assert callee
            room_left = max(room - splicer.frame_growth, 0)
            objection = None if self._is_forced(callee) else self._objection(call, callee, is_hot, room_left)
            _remark(function, call, callee, objection)
            if not objection:
                self._count_calls(callee)
                splicer.splice(call, callee)
        return splicer.has_spliced

    def _obstacle(self, call: Inst, callee: Function, caller: Function) -> str | None:
        """Why this call cannot be inlined, whatever the gain."""
        is_forced = "always_inline" in callee.attributes
        if not callee.is_final:
            return "another definition may replace it"
        if "noinline" in callee.attributes:
            return "it is marked noinline"
        if callee is caller or (
            callee in self.graph.recursive and not is_forced and not self._shortens_cycle(callee, caller)
        ):
            return "it is recursive"
        if self._level == "0" and not is_forced:
            return "inlining is off"
        if not matches(call, callee):
            return "the call's types are not the function's"
        if "returns_twice" in callee.attributes or not self._body(callee).is_copyable:
            return "its body cannot be copied"
        return None

    def _shortens_cycle(self, callee: Function, caller: Function) -> bool:
        """As when a parser's `term` takes in its `factor`. The last of a cycle is left to call itself."""
        is_simplified = callee in self._visited
        return is_simplified and caller in self.graph.recursive and callee not in self._body(callee).callees

    def _is_forced(self, callee: Function) -> bool:
        size = self._body(callee).size
        if "always_inline" not in callee.attributes or size > self._forced_budget:
            return False
        self._forced_budget -= size
        return True

    def _objection(self, call: Inst, callee: Function, is_hot: bool, frame_room: int) -> str | None:
        """Why inlining would not pay. If it would, its growth is taken from the budget."""
        body = self._body(callee)
        if body.moves_stack or body.frame > frame_room:
            return "the caller's stack frame would grow too much"
        growth = body.size - _saved_with(call)
        if growth <= 0:
            return None
        if self._call_counts[callee] == 1 and self._vanishes(callee):
            limit = _LARGEST_MOVED
        elif "cold" in callee.attributes or call.block.terminator.op is ops.UNREACHABLE:
            return "the call is rare"
        else:
            hot_limit, cool_limit = _LIMITS[self._level]
            limit = hot_limit if is_hot else cool_limit
            if "inline" in callee.attributes:
                limit *= 2
        if growth > limit:
            return f"it adds {growth} instructions, and the limit here is {limit}"
        if growth > self._budget:
            return "the module has grown as much as it may"
        self._budget -= growth
        return None

    def _vanishes(self, callee: Function) -> bool:
        """Whether nothing but calls in this module keeps it here."""
        is_copy = callee.linkage == "linkonce" and callee not in self.graph.address_taken
        return is_copy or self.graph.is_private(callee)

    def _body(self, function: Function) -> _Body:
        if function not in self._bodies:
            self._bodies[function] = _Body(function)
        return self._bodies[function]

    def _count_calls(self, inlined: Function) -> None:
        self._call_counts[inlined] -= 1
        if self._call_counts[inlined] or not self._vanishes(inlined):
            for callee in self._body(inlined).callees:
                if callee in self._call_counts:
                    self._call_counts[callee] += 1

    def _find_hot(self) -> None:
        """Mark those that are under a loop, a recursion or a pointer. An unseen caller may be a loop too."""
        graph = self.graph
        repeated = {each for each in graph.calls if each in graph.recursive or each in graph.address_taken}
        for function in reversed(graph.bottom_up):
            if function in repeated:
                function.attributes.add("hot")
                repeated.update(graph.callees(function))
            elif graph.callees(function):
                looping = flow_of(function).loops.innermost
                calls = [call for call in graph.calls[function] if call.block in looping]
                repeated.update(filter(None, map(callee_of, calls)))
            has_unseen_callers = not self._vanishes(function) and function.name not in ENTRIES
            if has_unseen_callers or function in repeated or function in self._hot:
                self._hot.update((function, *graph.callees(function)))
