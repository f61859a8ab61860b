"""The order of the passes, for each optimisation level and for legalization."""

from collections.abc import Iterable

from toolchain.driver.pass_runner import Runner
from toolchain.ir.cfg import forget_history
from toolchain.ir.module import Module
from toolchain.ir.passes import ModulePass, Pass
from toolchain.support.diagnostics import ToolError


def all_passes() -> dict[str, Pass | ModulePass]:
    """Every pass that can be run by name."""
    from toolchain.legalize.pipeline import FINISH, LOWER

    return {row.name: row for row in (*LOWER, *FINISH)}


def run_passes(module: Module, names: Iterable[str], runner: Runner | None = None) -> None:
    runner = _start(module, runner)
    rows = all_passes()
    for name in names:
        if name not in rows:
            raise ToolError(f"unknown pass '{name}'")
        runner.run(rows[name], module)


def optimise(module: Module, runner: Runner | None = None) -> None:
    """Optimise at the module's own level."""
    _start(module, runner)


def legalize(module: Module, runner: Runner | None = None) -> None:
    """Leave only what the backend can select."""
    from toolchain.legalize.pipeline import FINISH, LOWER

    runner = _start(module, runner)
    for row in (*LOWER, *FINISH):
        runner.run(row, module)


def _start(module: Module, runner: Runner | None) -> Runner:
    for function in module.functions:
        forget_history(function)
    return runner or Runner()
