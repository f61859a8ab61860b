"""Passes vectors whole to and from private functions, where the front end has made words of them."""

from collections.abc import Sequence

from toolchain.analysis.calls import CallGraph
from toolchain.analysis.lanes import Lane, is_vector, source_of, sources_of, whole_vector
from toolchain.analysis.patterns import has_vectors
from toolchain.backend.convention import Convention, Conventions
from toolchain.backend.lower.vector_words import rejoin_vectors
from toolchain.edit.lanes import gather, scalar_from
from toolchain.edit.splicing import replace_results
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Argument, Inst
from toolchain.ir.module import Function, Module
from toolchain.ir.signature import Param, Signature
from toolchain.ir.types import I32, Type, vector
from toolchain.ir.values import Value
from toolchain.target.registers import LANES

_WORDS = vector(I32, LANES)


def run(module: Module, conventions: Conventions) -> None:
    graph = CallGraph(module)
    for function in conventions.order:
        if (convention := conventions.of(function)).vectors:
            _join(function, [call for _, call in graph.sites[function]], convention)
    for function in filter(has_vectors, conventions.order):
        rejoin_vectors(function)


class _Grouping:
    """Which runs of words travel as vectors. Those come after the other words."""

    def __init__(self, types: Sequence[Type], starts: set[int], words: int, vectors: int) -> None:
        """It takes none unless everything then fits so many registers of each kind."""
        self._types = types
        self.starts: list[int] = []
        for start in sorted(starts)[:vectors]:
            if not self.starts or start >= self.starts[-1] + LANES:
                self.starts.append(start)
        if len(types) - LANES * len(self.starts) > words:
            self.starts = []
        grouped = {start + lane for start in self.starts for lane in range(LANES)}
        self.singles = [index for index in range(len(types)) if index not in grouped]
        self.types = [*(types[index] for index in self.singles), *[_WORDS] * len(self.starts)]

    def joined(self, build: Builder, words: Sequence[Value]) -> list[Value]:
        runs = [words[start : start + LANES] for start in self.starts]
        return [*(words[index] for index in self.singles), *(_vector_of(build, run) for run in runs)]

    def split(self, build: Builder, values: Sequence[Value]) -> list[Value]:
        words = dict(zip(self.singles, values, strict=False))
        for start, whole in zip(self.starts, values[len(self.singles) :], strict=True):
            for lane in range(LANES):
                words[start + lane] = scalar_from(build, Lane(whole, lane), self._types[start + lane])
        return [words[index] for index in range(len(words))]


def _vector_of(build: Builder, words: Sequence[Value]) -> Value:
    return gather(build, [build.cast(ops.BITCAST, word, I32) for word in words])


def _join(function: Function, calls: list[Inst], convention: Convention) -> None:
    old = function.signature
    if any(param.low_half for param in old.params):
        return
    returns = [block.terminator for block in function.blocks if block.terminator.op is ops.RETURN]
    passed = _taken_apart([call.args[1:] for call in calls]) | _gathered(function)
    room = len(convention.vectors)
    params = _Grouping([param.type for param in old.params], passed, len(convention.arguments), room)
    results = _Grouping(
        old.results, _taken_apart([each.args for each in returns]), len(convention.results), room
    )
    if not (params.starts or results.starts):
        return
    kept = [old.params[index] for index in params.singles]
    function.signature = Signature((*kept, *[Param(_WORDS)] * len(params.starts)), tuple(results.types))
    for call in calls:
        build = Builder.before(call)
        made = build.call(function, function.signature, params.joined(build, call.args[1:]))
        replace_results(call, results.split(build, build.results(made)))
    for each in returns:
        each.set_args(results.joined(Builder.before(each), each.args))
    old_args, function.args = function.args, [Argument(type_) for type_ in params.types]
    words = params.split(Builder.before(function.entry.first_non_phi), function.args)
    for arg, word in zip(old_args, words, strict=True):
        arg.replace_uses(word)


def _taken_apart(lists: list[list[Value]]) -> set[int]:
    """The places at which some list has the lanes of one vector."""
    starts = set()
    for words in lists:
        sources = [source_of(word) for word in words]
        starts |= {n for n in range(len(words) - LANES + 1) if whole_vector(sources[n : n + LANES])}
    return starts


def _gathered(function: Function) -> set[int]:
    """The arguments that the function makes lane 0 of a vector, with the next ones after it."""
    vectors = [
        sources_of(inst) for inst in function.instructions() if inst.op is ops.SET_LANE and is_vector(inst)
    ]
    return {n for n in range(len(function.args)) if function.args[n : n + LANES] in vectors}
