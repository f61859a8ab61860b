"""The pipelines: what runs on a module, for each optimisation level and for legalization."""

from collections.abc import Container, Iterable
from typing import TYPE_CHECKING

from attrs import evolve

from toolchain.analysis.calls import calls_in, calls_returns_twice, has_must_tail
from toolchain.analysis.patterns import has_vectors
from toolchain.driver.pass_runner import Runner
from toolchain.ir.cfg import forget_history
from toolchain.ir.module import Function, Module
from toolchain.ir.passes import ModulePass, Pass
from toolchain.legalize import pipeline as legalization
from toolchain.opt import passes, schedule

if TYPE_CHECKING:
    from toolchain.backend.pipeline import MachinePass

_AFTER_LOWERING = (passes.SIMPLIFY, passes.CFG, passes.GVN, passes.UNMASK, passes.DCE)
_UNROLL_VECTORS = schedule.Step([legalization.VECTORS], when=has_vectors)
# Where registers hold vectors, those stay as written until inlining has shown how they are used.
_SETTLE_VECTORS = schedule.Step(
    [schedule.SPLIT_AGGREGATES, legalization.LANE_CHOICE, legalization.VECTORS],
    then=[schedule.SPLIT_AGGREGATES],
    when=lambda function: function.machine.keeps_vectors and has_vectors(function),
)


def all_passes() -> dict[str, Pass | ModulePass]:
    """Every pass that can be run by name."""
    return passes.PASSES | legalization_passes()


def legalization_passes() -> dict[str, Pass | ModulePass]:
    return {row.name: row for row in legalization.PASSES}


def backend_passes() -> dict[str, "Pass | MachinePass"]:
    """These can be watched, but not run by themselves."""
    from toolchain.backend import pipeline

    rows: list[Pass | MachinePass] = [
        *pipeline.LOWERING,
        pipeline.FIND_MARKS,
        pipeline.SELECT,
        *pipeline.ON_MACHINE_CODE,
    ]
    return {row.name: row for row in rows}


def run_passes(module: Module, names: Iterable[str], runner: Runner | None = None) -> None:
    runner = _start(module, runner)
    rows = all_passes() | runner.loaded
    for name in names:
        runner.run(rows[name], module)
    runner.finish_optimising(module)
    settle_marks(module)


def optimise(module: Module, runner: Runner | None = None) -> None:
    """Optimise at the module's own level."""
    runner = _start(module, runner)
    _optimise(module, runner)
    runner.finish_optimising(module)
    settle_marks(module)


def _optimise(module: Module, runner: Runner) -> None:
    if module.options.features.extension:
        runner.run(passes.BIND_INSTRUCTIONS, module)
    runner.run(passes.PRUNE, module)
    if module.options.lto and _hides_symbols(module):
        module.options = module.options._replace(lto=False)
    if module.options.opt_level == "0":
        if any("always_inline" in function.attributes for function in module.functions):
            runner.run(evolve(passes.INLINE, is_required=True), module)
            _drop_unused(module, runner)
        elif runner.run(passes.DROP_AVAILABLE, module):
            runner.run(passes.PRUNE, module)
        return
    # A setting or a pointer to a function that never changes is then a constant to the inliner.
    runner.run(passes.GLOBALS, module)
    _inline_bottom_up(module, runner)
    _drop_unused(module, runner)
    if module.machine.lanes:
        _vectorise(module, runner)
    if module.options.lto:
        return  # loops are shaped once, when the calls in them have been inlined
    originals = set(module.functions)
    if runner.run(passes.SPECIALISE, module):
        _inline_bottom_up(module, runner, done=originals)
        runner.run(passes.PRUNE, module)
    for row in (passes.GLOBALS, passes.SIGNATURES, passes.PURITY, passes.FOOTPRINTS):
        runner.run(row, module)
    for function in filter(_is_optimisable, module.functions):
        schedule.run_steps([_SETTLE_VECTORS, schedule.OPTIMISE], function, runner.run_on)
    runner.run(passes.PRUNE, module)


def legalize(module: Module, runner: Runner | None = None) -> None:
    """Leave only what the backend can select."""
    runner = runner or Runner()
    runner.run(passes.DROP_AVAILABLE, module)
    runner.run(legalization.INITIALISERS, module)
    tidy_up = _AFTER_LOWERING if module.options.opt_level != "0" else ()
    for function in module.functions:
        for count, row in enumerate(legalization.passes_for(function, tidy_up)):
            if not count:
                forget_history(function)
            runner.run_on(row, function)
    settle_marks(module)


def settle_marks(module: Module) -> None:
    if marked := [function for function in module.functions if function.is_marked]:
        from toolchain.edit.marks import settle

        for function in marked:
            settle(function)


def _inline_bottom_up(module: Module, runner: Runner, done: Container[Function] = ()) -> None:
    from toolchain.opt.inline import Inliner

    # A function that is `always_inline` may have no body of its own to call.
    inliner = Inliner(module, only_forced=passes.INLINE.name in runner.disabled)
    inline = Pass(passes.INLINE.name, inliner.run, passes.INLINE.summary, is_required=True)
    steps: list[Pass | schedule.Step] = [
        schedule.BUILD_SSA,
        *([] if module.machine.keeps_vectors else [_UNROLL_VECTORS]),
        schedule.SPLIT_AGGREGATES,
        # A second round takes the calls through pointers that the first has shown to be direct.
        schedule.Step([inline], then=[schedule.AFTER_INLINING], rounds=2),
    ]
    for function in inliner.graph.bottom_up:
        if function not in done:
            schedule.run_steps(steps if _is_optimisable(function) else [inline], function, runner.run_on)


def _vectorise(module: Module, runner: Runner) -> None:
    from toolchain.ir.simd import starts_life

    def has_marks(function: Function) -> bool:
        has_loop = any(block.terminator.hints.simd for block in function.blocks)
        return has_loop or any(map(starts_life, function.instructions()))

    if marked := list(filter(has_marks, module.functions)):
        runner.run(passes.PURITY, module)
        for function in marked:
            runner.run_on(passes.VECTORISE, function)
        runner.run(passes.PRUNE, module)


def _drop_unused(module: Module, runner: Runner) -> None:
    runner.run(passes.DROP_AVAILABLE, module)
    runner.run(passes.PRUNE, module)


def _hides_symbols(module: Module) -> bool:
    from toolchain.ir.inline_assembly import hides_symbols

    return hides_symbols(module)


def _is_optimisable(function: Function) -> bool:
    calls = calls_in(function)
    return not calls_returns_twice(calls) and not has_must_tail(calls)


def _start(module: Module, runner: Runner | None) -> Runner:
    for function in module.functions:
        forget_history(function)
    return runner or Runner()
