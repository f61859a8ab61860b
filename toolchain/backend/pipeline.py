"""The backend's passes, in order: from a legal module to assembly text."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

from attrs import evolve, frozen

from toolchain.analysis.costs import takes_long
from toolchain.analysis.patterns import has_vectors
from toolchain.backend.convention import Conventions
from toolchain.backend.emit.module import ModuleWriter
from toolchain.backend.finish import branches, delay_slots, frame, hazards, layout
from toolchain.backend.isel import constants, multiples, select
from toolchain.backend.lower import (
    addresses,
    arguments,
    conditions,
    slots,
    steps,
)
from toolchain.backend.mir.code import MFunction
from toolchain.backend.mir.effects import READS_MAIN
from toolchain.backend.regalloc import allocate, rewrite
from toolchain.ir import ops
from toolchain.ir.cfg import forget_history, remove_unreachable
from toolchain.ir.module import Function, Module, Options
from toolchain.ir.passes import Pass, Row, Subject, deferred, has_any


class Run(Protocol):
    def __call__(self, row: Row[Subject], subject: Subject, /) -> bool: ...


@frozen(eq=False, repr=False)
class MachinePass(Row[MFunction]):
    when: Callable[[Options], bool] = lambda _: True


def _optimising(options: Options) -> bool:
    return options.opt_level != "0"


def _describing(options: Options) -> bool:
    return options.debug


def _may_grow(options: Options) -> bool:
    return options.may_grow


def _has_own_instructions(function: Function) -> bool:
    options = function.module.options
    return bool(options.features.extension) and _optimising(options)


def _has_conditional_moves(function: Function) -> bool:
    return bool(function.machine.roles.conditional_move) and _optimising(function.module.options)


def _uses_lanes(function: Function) -> bool:
    return bool(function.machine.lanes) and has_vectors(function)


def _tests_lanes(function: Function) -> bool:
    return _optimising(function.module.options) and _uses_lanes(function)


def _may_wait_long(function: Function) -> bool:
    operations, machine = {inst.op for inst in function.instructions()}, function.machine
    return function.module.options.may_grow and any(takes_long(op, machine) for op in operations)


def _has_fusions(function: MFunction) -> bool:
    return bool(function.machine.fusions)


def _shares_units(function: MFunction) -> bool:
    return function.machine.threads > 1


def _can_stall(function: MFunction) -> bool:
    latencies = function.machine.latencies
    insts = (inst for block in function.blocks for inst in block.insts)
    return any(latencies.get(inst.op, 1) > 1 or inst.effect == READS_MAIN for inst in insts)


def _is_marked(function: MFunction) -> bool:
    return function.source.is_marked


def _checker_of_allocation(function: MFunction) -> Callable[[], None]:
    from toolchain.backend.regalloc.checker import Checker

    return Checker(function).check


# These are still IR to IR, and leave what selection can take block by block.
LOWERING = (
    Pass(
        "find-instructions",
        deferred("backend.isel.expressions", _has_own_instructions),
        "find the expressions of a machine file's instructions",
    ),
    Pass(
        "signed-loads",
        deferred("backend.lower.signed_loads", has_any([ops.LOAD8, ops.LOAD16])),
        "load a signed byte or half as the top of a word",
    ),
    Pass(
        "pipeline-loops",
        deferred("backend.lower.pipelining", _may_wait_long),
        "start a loop's next trip while this one waits for a divide",
    ),
    Pass("hoist-addresses", addresses.run, "add up an address's invariant terms before its loop"),
    Pass("rebase-steps", steps.run, "start the offsets from a stepped variable at its new value"),
    Pass(
        "align-slots",
        slots.run,
        "align at run time the slots that want more than the stack has",
        is_required=True,
    ),
    Pass("copy-arguments", arguments.run, "copy large struct arguments with loops", is_required=True),
    Pass(
        "lower-selects",
        deferred("backend.lower.selects", has_any([ops.SELECT])),
        "turn selects into branches, unless arithmetic is cheaper",
        is_required=True,
    ),
    Pass(
        "find-moves",
        deferred("backend.lower.conditional_moves", _has_conditional_moves),
        "choose by conditional moves, where they beat a branch",
        ("lower-selects",),
    ),
    Pass("split-conditions", conditions.run, "branch on each term of a merged test", ("lower-selects",)),
    Pass(
        "test-lanes",
        deferred("backend.lower.lane_tests", _tests_lanes),
        "branch on the first lane that is set",
    ),
    Pass(
        "place-vectors",
        deferred("backend.lower.vector_constants", _uses_lanes),
        "load constant vectors outside loops",
        is_required=True,
    ),
    Pass(
        "name-globals",
        deferred("backend.lower.global_registers", has_any([ops.INTRINSIC])),
        "switch over a global register's computed number",
        is_required=True,
    ),
    Pass(
        "lower-switches",
        deferred("backend.lower.switches", has_any([ops.SWITCH])),
        "turn switches into searches and jump tables",
        ("name-globals",),
        is_required=True,
    ),
)

FIND_MARKS = MachinePass(
    "find-marks",
    deferred("backend.variables.origins", _is_marked),
    "with -g, tie each instruction to the start of its line",
    is_required=True,
    when=_describing,
)

# Selection needs to know of the other functions, so `compile_functions` binds its `run` for each module.
SELECT = MachinePass(
    "select", select.run, "choose instructions, in SSA form", ("lower-switches",), is_required=True
)

ON_MACHINE_CODE = (
    MachinePass(
        "place-constants",
        constants.run,
        "give constants registers, outside loops",
        ("select",),
        is_required=True,
    ),
    MachinePass("share-multiples", multiples.run, "make products from one another", when=_may_grow),
    MachinePass(
        "expand-products",
        deferred("backend.isel.products", _shares_units),
        "shift and add, where threads would wait for a multiplier",
        ("share-multiples",),
        when=_may_grow,
    ),
    MachinePass(
        "fuse",
        deferred("backend.isel.fusion", _has_fusions),
        "make one instruction of two",
        ("expand-products",),
        when=_optimising,
    ),
    MachinePass(
        "schedule",
        deferred("backend.schedule.scheduler", _can_stall),
        "order each block, and fill its stalls from later ones",
        after=("place-constants", "expand-products", "fuse"),
        when=_optimising,
    ),
    MachinePass(
        "allocate",
        allocate.run,
        "give each register a place",
        ("place-constants", "schedule"),
        is_required=True,
    ),
    MachinePass(
        "name-values",
        deferred("backend.variables.naming", _is_marked),
        "with -g, note which value each result is",
        ("find-marks", "allocate"),
        is_required=True,
        when=_describing,
    ),
    MachinePass(
        "rewrite",
        rewrite.run,
        "leave SSA form: put in the places, with spill code and moves",
        after=("allocate",),
        is_required=True,
        checker=_checker_of_allocation,
    ),
    MachinePass(
        "frame",
        frame.run,
        "lay out the frame, and add the prologue and epilogues",
        ("rewrite",),
        is_required=True,
    ),
    MachinePass(
        "track-values",
        deferred("backend.variables.tracking", _is_marked),
        "with -g, find what each register and spill slot holds",
        ("name-values", "frame"),
        is_required=True,
        when=_describing,
    ),
    MachinePass("fold-branches", branches.fold, "bypass empty blocks, and merge straight lines", ("frame",)),
    MachinePass("duplicate-returns", branches.duplicate_returns, "copy bare returns", when=_may_grow),
    MachinePass(
        "add-waits",
        hazards.run,
        "wait where simtrax would hang",
        ("frame", "duplicate-returns"),
        is_required=True,
    ),
    MachinePass(
        "absorb-arms",
        branches.absorb_arms,
        "put a short arm in its delay slot",
        ("add-waits",),
        when=_optimising,
    ),
    MachinePass("layout", layout.run, "order the blocks so that hot edges fall through", ("absorb-arms",)),
    MachinePass("duplicate-tails", layout.duplicate_tails, "copy small targets", ("layout",), when=_may_grow),
    MachinePass(
        "delay-slots", delay_slots.run, "fill delay slots", ("add-waits", "duplicate-tails"), is_required=True
    ),
    MachinePass("invert-tests", layout.invert_tests, "spare the jump after a branch", ("delay-slots",)),
)


def generate_assembly(module: Module, run: Run) -> str:
    writer = ModuleWriter(module)
    for code in compile_functions(module, run):
        writer.add_function(code)
    return writer.finish()


def compile_functions(module: Module, run: Run) -> Iterator[MFunction]:
    """Uses the module up: its functions are lowered in place.

    Callees come before their callers, so that a caller knows which registers each destroys.
    """
    conventions = Conventions(module)
    if conventions.vector_bank and _optimising(module.options):
        from toolchain.backend.lower import vector_signatures

        vector_signatures.run(module, conventions)
    selection = evolve(SELECT, run=partial(select.run, conventions=conventions))
    rows = [row for row in (FIND_MARKS, selection, *ON_MACHINE_CODE) if row.when(module.options)]
    for function in conventions.order:
        _lower(function, run)
        code = MFunction(function, module.machine)
        for row in rows:
            run(row, code)
        if code.clobbers:  # unless the runner stopped it short
            conventions.record(function, code.clobbers)
        yield code


def _lower(function: Function, run: Run) -> None:
    forget_history(function)
    remove_unreachable(function)
    for row in LOWERING:
        run(row, function)
