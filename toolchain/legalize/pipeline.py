"""Legalization's passes and their order. A pass is imported only once some function needs it."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

from toolchain.analysis.patterns import has_vectors
from toolchain.ir.module import Function
from toolchain.ir.passes import ModulePass, Pass
from toolchain.legalize import check, initialisers, table


def _pass(name: str, entry: str, summary: str, after: Sequence[Pass] = (), in_lanes: str = "") -> Pass:
    """`after` names the passes without which it cannot work. Run alone, it starts with those.

    `in_lanes` stands for `entry` on a machine that keeps vectors in registers.
    """

    def run(function: Function) -> bool:
        module, _, attribute = (in_lanes if in_lanes and function.machine.keeps_vectors else entry).partition(
            "."
        )
        needed = table.passes_needed(function)
        if name not in needed:
            return False
        for earlier in _needed(after, function, needed):
            earlier.run(function)
        return bool(getattr(import_module(f"toolchain.legalize.{module}"), attribute)(function))

    return Pass(name, run, summary, is_required=True)


def _choose_lanes(function: Function) -> bool:
    if not (function.machine.keeps_vectors and has_vectors(function)):
        return False
    from toolchain.legalize import lane_choice

    CONSTANT_EXPRS.run(function)
    return lane_choice.run(function)


INITIALISERS = ModulePass(
    "resolve-initialisers", initialisers.run, "reduce initialisers to data and relocations", is_required=True
)
CONSTANT_EXPRS = _pass(table.CONSTANT_EXPRS, "constant_exprs.run", "turn constant expressions into code")
VECTORS = _pass(
    table.VECTORS, "vectors.run", "turn vectors into what registers hold", [CONSTANT_EXPRS], "lanes.run"
)
LANE_CHOICE = Pass(table.LANE_CHOICE, _choose_lanes, "unroll the vectors that gain nothing in registers")
SOFT_FLOAT = _pass(table.SOFT_FLOAT, "soft_float.run", "call the runtime for missing float operations")
MEMORY = _pass(table.MEMORY, "memory.run", "turn block copies and fills into accesses, loops or calls")
SHIFTS = _pass(table.SHIFTS, "shifts.run", "turn shifts that the machine lacks into one-bit steps")
INTEGERS = _pass(
    table.INTEGERS,
    "integers.run",
    "promote and split scalars to words",
    [CONSTANT_EXPRS, VECTORS, SOFT_FLOAT],
)
FREEZES = _pass(table.FREEZES, "freezes.run", "replace each freeze by its operand")
CHECK = Pass(table.CHECK, check.run, "name any operation that survived legalization", is_required=True)
PASSES = (
    INITIALISERS,
    CONSTANT_EXPRS,
    LANE_CHOICE,
    VECTORS,
    SOFT_FLOAT,
    MEMORY,
    SHIFTS,
    INTEGERS,
    FREEZES,
    CHECK,
)

_WIDE_SHIFTS = _pass(table.SHIFTS, "shifts.run_on_wide", SHIFTS.summary)
_WORD_SHIFTS = _pass(table.SHIFTS, "shifts.run_on_words", SHIFTS.summary)

# Unrolled vectors hold doubles, soft-float makes wide integers, and a shift loop needs its operand whole.
_LOWER = (CONSTANT_EXPRS, VECTORS, SOFT_FLOAT, MEMORY, _WIDE_SHIFTS, INTEGERS)
# Splitting makes word shifts, which the simplifier should see as shifts. Folding makes constant expressions.
_FINISH = (*_LOWER, _WORD_SHIFTS, FREEZES)


def passes_for(function: Function, simplify: Sequence[Pass] = ()) -> Iterator[Pass]:
    """The passes that make `function` legal. Run each before asking for the next.

    `simplify` tidies up after them. A function that is legal already gets no pass at all.
    """
    needed = table.passes_needed(function)
    if not needed:
        return
    yield from _needed(_LOWER, function, needed)
    yield from simplify
    needed = table.passes_needed(function)
    if needed:
        yield from _needed(_FINISH, function, needed)
        yield CHECK


def _needed(rows: Iterable[Pass], function: Function, needed: set[str]) -> Iterator[Pass]:
    for row in rows:
        if row.name in needed:
            yield row
            needed = table.passes_needed(function)
