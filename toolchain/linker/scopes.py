"""Gives a function's blocks their addresses, and adds an entry for each call that was inlined into it."""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from toolchain.linker.locations import Locator, runs_of
from toolchain.support.debug_entries import Entry, Ranges, ordinal, walk
from toolchain.support.source import InlinedCall, Position

# The description of an inlined function, from its symbol and a file that it has code in.
Lookup = Callable[[str, str], Entry | None]


def fill_in(
    function: Entry, positions: Mapping[int, Position], locator: Locator, lookup: Lookup, depth: int = 0
) -> None:
    """`positions` has those of its addresses, and `depth` counts the inlined calls that it is in."""
    for _, each in walk(function.children):
        if each.tag in ("variable", "formal_parameter") and "symbol" not in each.attributes:
            locator.locate(each, function, depth, positions)
    for bound in function.tagged("bound") if not (depth or function.number("APPLE_optimized")) else ():
        locator.measure(bound)
    function.children = [each for each in function.children if each.tag != "bound"]
    scopes = _bound_blocks(function, {address: at.at_depth(depth) for address, at in positions.items()})
    calls: defaultdict[InlinedCall, dict[int, Position]] = defaultdict(dict)
    for address, position in positions.items():
        if len(position.inlined) > depth:
            calls[position.inlined[~depth]][address] = position
    for (name, site), own in calls.items():
        address, position = next(iter(own.items()))
        if origin := lookup(name, position.at_depth(depth + 1).file):
            call = _call_of(origin, site, own)
            call.attributes |= {"APPLE_optimized": True} if function.number("APPLE_optimized") else {}
            fill_in(call, own, locator, lookup, depth + 1)
            scopes.get(address, function).children.append(call)


def copied(subprogram: Entry) -> Entry:
    """Nothing refers to what is inside a function."""
    root = copy.copy(subprogram)
    for _, each in walk([root]):
        each.attributes = dict(each.attributes)
        each.children = [copy.copy(child) for child in each.children]
    return root


def _call_of(origin: Entry, site: Position, addresses: Iterable[int]) -> Entry:
    call = Entry("inlined_subroutine", {"abstract_origin": origin}, copied(origin).children)
    call.attributes |= {"call_file": site.file, "call_line": site.line, "call_column": site.column}
    call.attributes["ranges"] = _ranges(addresses)
    return call


def _bound_blocks(function: Entry, positions: Mapping[int, Position]) -> dict[int, Entry]:
    """Each instruction goes to the blocks that its position is in. Returns the innermost of each.

    The blocks of one macro all look alike.
    """
    file = (function.get("abstract_origin", Entry) or function).text("decl_file")
    innermost: dict[int, Entry] = {}
    pending = [(function, {address: ordinal(at) for address, at in positions.items() if at.file == file})]
    while pending:
        parent, free = pending.pop()
        for block in parent.tagged("lexical_block"):
            span = range(block.number("first"), block.number("last") + 1)
            if own := {address: number for address, number in free.items() if number in span}:
                block.attributes["ranges"] = _ranges(own)
                innermost |= dict.fromkeys(own, block)
                free = {address: number for address, number in free.items() if address not in own}
                pending.append((block, own))
    return innermost


def _ranges(addresses: Iterable[int]) -> Ranges:
    return Ranges(runs_of(dict.fromkeys(addresses, b"")))
