"""Gives calls a copy of their callee in which the constant arguments that matter are built in.

Those are callbacks, which can then be inlined, divisors, and what a loop's branches test. A recursive
function is specialised only on what it hands on to itself unchanged. An exported function of vectors is
copied even for no constants, since only a private one can take them whole.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache

from toolchain.analysis.calls import CallGraph, calls_in, calls_returns_twice, has_must_tail, matches
from toolchain.analysis.costs import code_size
from toolchain.analysis.flow import flow_of
from toolchain.analysis.patterns import callee_of, has_vectors
from toolchain.edit.cloning import copy_function
from toolchain.edit.splicing import bind_argument
from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst
from toolchain.ir.module import Function, Module
from toolchain.ir.remarks import Remark
from toolchain.ir.values import Const, Value
from toolchain.target.registers import LANES

_LARGEST = 1000
_GROWTH = 3000  # for the module
_MOST_COPIES = 4  # of one function
_DEEPEST_WRAPPER = 3

_Bindings = tuple[tuple[int, Value], ...]  # the arguments to build in, by number


def run(module: Module) -> bool:
    if not module.options.may_grow:
        return False
    specialiser = _Specialiser(cache(lambda: CallGraph(module)))
    callers = module.functions
    for caller in callers:
        for call in calls_in(caller):
            if copy := specialiser.redirect(call):
                callers.append(copy)
    return bool(specialiser.copies)


class _Specialiser:
    def __init__(self, graph: Callable[[], CallGraph]) -> None:
        self._graph = graph
        self.copies: dict[tuple[Function, _Bindings], Function] = {}
        self._counts: Counter[Function] = Counter()
        self._budget = _GROWTH
        self._matters: dict[tuple[Argument, bool], bool] = {}

    def redirect(self, call: Inst) -> Function | None:
        """Returns the copy, if it had to be made."""
        callee = callee_of(call)
        if not (callee and callee.is_final and not callee.signature.variadic and matches(call, callee)):
            return None
        bindings = tuple(
            (index, given)
            for index, given in enumerate(call.args[1:])
            if isinstance(given, (Const, Function))
            and self._gains(callee, index, isinstance(given, Function))
        )
        if not bindings and not self._wants_whole_vectors(callee):
            return None
        is_new = (callee, bindings) not in self.copies
        if is_new:
            if not self._can_afford(callee):
                return None
            self.copies[callee, bindings] = _copy(callee, bindings)
            text = f"specialised '{callee.name}' on {'constant' if bindings else 'vector'} arguments"
            callee.module.remarks.append(Remark("inline", call.position, True, text))
        call.set_arg(0, copy := self.copies[callee, bindings])
        return copy if is_new else None

    def _wants_whole_vectors(self, callee: Function) -> bool:
        signature = callee.signature
        is_wide = signature.words >= LANES or any(param.sret for param in signature.params)
        if not (is_wide and callee.linkage != "internal" and callee.machine.keeps_vectors):
            return False
        return has_vectors(callee) and callee not in self._graph().recursive

    def _can_afford(self, callee: Function) -> bool:
        size, calls = code_size(callee.blocks), calls_in(callee)
        graph = self._graph()
        if len(graph.sites.get(callee, ())) == 1 and graph.is_private(callee):
            size = 0  # the copy takes its place
        if size > min(_LARGEST, self._budget) or self._counts[callee] >= _MOST_COPIES:
            return False
        if calls_returns_twice(calls) or has_must_tail(calls) or not _is_copyable(callee):
            return False
        self._budget -= size
        self._counts[callee] += 1
        return True

    def _gains(
        self, function: Function, index: int, is_callback: bool, depth: int = _DEEPEST_WRAPPER
    ) -> bool:
        key = function.args[index], is_callback
        if key not in self._matters:
            self._matters[key] = False
            arg = function.args[index]
            if any(self._is_helped(user, arg, function, is_callback, depth) for user in arg.users):
                own_calls = [call for call in calls_in(function) if callee_of(call) is function]
                self._matters[key] = all(call.args[index + 1 : index + 2] == [arg] for call in own_calls)
        return self._matters[key]

    def _is_helped(self, user: Inst, arg: Value, function: Function, is_callback: bool, depth: int) -> bool:
        callee = callee_of(user)
        if callee and depth and callee.is_final and matches(user, callee):
            return self._gains(callee, user.args.index(arg) - 1, is_callback, depth - 1)
        if is_callback:
            return user.op is ops.CALL and user.args[0] is arg
        if user.op.shape == "int-binary":
            return user.op.effect == "traps" and user.args[1] is arg
        is_decided = user.op is ops.SWITCH or (user.op.shape == "int-compare" and user.args[1].users is None)
        return is_decided and user.block in flow_of(function).loops.innermost


def _is_copyable(function: Function) -> bool:
    """Assembly may define labels, and a `noreturn` or `cold` function is not worth it."""
    has_assembly = any(inst.op is ops.ASM for inst in function.instructions())
    return not has_assembly and not function.attributes & {"cold", "noreturn", "returns_twice"}


def _copy(function: Function, bindings: _Bindings) -> Function:
    """It keeps the signature, which `signatures` then trims."""
    copy = copy_function(function, function.module.unused_name(f"{function.name}.specialised"))
    function.module.add(copy)
    for index, given in bindings:
        bind_argument(copy, copy.args[index], given)
    return copy
