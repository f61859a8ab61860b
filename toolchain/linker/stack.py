"""How deep the stack gets, and where the program must check it because the link cannot tell.

A depth counts every direct call but those that close a cycle. A call through a pointer counts as the deepest
function whose address is taken. What that leaves out is checked as the program runs: each check asks for all
the room that is needed from there on, until the next check.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from toolchain.linker.call_graph import CallGraph, Function
from toolchain.linker.program import Piece
from toolchain.objects.object_file import Frame
from toolchain.support.graphs import postorder

HEAP_MARGIN_SYMBOL = "__heap_margin"
LEAST_HEAP_MARGIN = 1024  # so that a full heap still leaves room for some recursion


class Check(NamedTuple):
    function: Function
    offset: int  # in its piece
    need: int  # in bytes below the stack pointer
    reason: str
    follows_move: bool = False  # it comes after the instruction there, and not before
    sites: Sequence[tuple[Piece, int]] = ()  # the only branches that need it; without any, all that come do


class Chain(NamedTuple):
    """The deepest calls from a function on."""

    depth: int  # in bytes
    function: Function
    rest: Chain | None = None
    keeps_frame: bool = True

    def frames(self) -> Iterator[tuple[str, Frame]]:
        link: Chain | None = self
        while link:
            yield link.function.name, link.function.frame if link.keeps_frame else Frame(0)
            link = link.rest


class StackUse(NamedTuple):
    chain: Chain  # the heap stays clear of this
    checks: list[Check]
    heap_margin: int  # and of this much below the stack pointer

    @property
    def depth(self) -> int:
        return self.chain.depth


def stack_use(graph: CallGraph, room: int) -> StackUse:
    """The depth is past `room` only if direct calls alone go so deep."""
    reached = graph.reached_from([graph.root])
    pointed = [call for call in graph.address_taken if call.callee in reached]
    if not any(function.calls_pointer for function in reached):
        pointed = []
    order = postorder([graph.root, *(call.callee for call in pointed)], _direct_callees)
    direct = _chains(order, None)

    # One that itself leads to a call through a pointer may reach itself, so it is checked.
    pointer_callers = [function for function in order if function.calls_pointer]
    nesting = graph.reaching(pointer_callers, through_pointers=False)
    checked = [call for call in pointed if call.callee in nesting]
    chains = _chains(order, _deepest(direct[call.callee] for call in pointed if call.callee not in nesting))
    reason = "may call itself through a pointer"
    if chains[graph.root].depth > room:  # the deepest of them need not be called from the deepest place
        chains, checked, reason = direct, pointed, "is called through a pointer, and may not fit"

    entries = dict.fromkeys((call.callee, call.entry) for call in checked)
    checks = list(_at_moves(order, chains))
    checks += [check for check in _on_cycles(order, chains) if (check.function, check.offset) not in entries]
    checks += [Check(callee, entry, chains[callee].depth, reason) for callee, entry in entries]
    kept_clear = _chains(order, _deepest(chains[call.callee] for call in pointed))[graph.root]
    if kept_clear.depth > room:
        kept_clear = chains[graph.root]
    return StackUse(kept_clear, checks, _heap_margin(graph, chains, checks))


def _direct_callees(function: Function) -> list[Function]:
    return [call.callee for call in function.calls]


def _deepest(chains: Iterable[Chain]) -> Chain | None:
    return max(chains, key=lambda chain: chain.depth, default=None)


def _chains(order: list[Function], through_pointer: Chain | None) -> dict[Function, Chain]:
    """`order` has callees first, so a call to one that has no chain yet closes a cycle."""
    chains: dict[Function, Chain] = {}
    for function in order:
        onward = [(chains.get(call.callee), call.keeps_frame) for call in function.calls]
        if function.calls_pointer:
            onward.append((through_pointer, True))
        size = function.frame.size
        deepest = Chain(size, function)
        for rest, keeps_frame in onward:
            if rest and (depth := rest.depth + (size if keeps_frame else 0)) > deepest.depth:
                deepest = Chain(depth, function, rest, keeps_frame)
        chains[function] = deepest
    return chains


def _on_cycles(order: list[Function], chains: dict[Function, Chain]) -> Iterator[Check]:
    """Where it can, a check is only for the calls that close a cycle: the others are counted."""
    rank = {function: index for index, function in enumerate(order)}
    closing: dict[tuple[Function, int], list[tuple[Function, int | None]]] = {}
    for caller in order:
        for call in caller.calls:
            if rank[call.callee] >= rank[caller]:
                closing.setdefault((call.callee, call.entry), []).append((caller, call.site))
    for (callee, entry), callers in closing.items():
        # A check of a move may take a branch, or the callee's first instruction, from its place.
        sites = [(each.piece, site) for each, site in callers if site is not None and not each.run_time_moves]
        can_redirect = len(sites) == len(callers) and not callee.run_time_moves
        yield Check(callee, entry, chains[callee].depth, "is recursive", sites=sites if can_redirect else ())


def _at_moves(order: list[Function], chains: dict[Function, Chain]) -> Iterator[Check]:
    for function in order:
        need = _below_frame(chains[function])
        for offset in function.run_time_moves:
            yield Check(function, offset, need, "has a frame of run-time size", follows_move=True)


def _below_frame(chain: Chain) -> int:
    """What a function that is under way may still take. Only a declared frame is known to be made by then."""
    function = chain.function
    return chain.depth - (function.frame.size if function.is_declared else 0)


def _heap_margin(graph: CallGraph, chains: dict[Function, Chain], checks: list[Check]) -> int:
    """The room that a check has found must still be there after a later `malloc`."""
    if not checks:
        return 0
    past_a_check = graph.reached_from([check.function for check in checks])
    active = past_a_check & graph.reaching(graph.users_of(HEAP_MARGIN_SYMBOL))
    return max([LEAST_HEAP_MARGIN, *(_below_frame(chains[function]) for function in active)])
