"""Running passes, and watching them: verifying, printing and timing each one."""

from collections.abc import Callable, Collection
from time import process_time

from toolchain.ir.module import Function, Module
from toolchain.ir.passes import ModulePass, Pass
from toolchain.support.diagnostics import ToolError


class Runner:
    """`show` is given the IR after each pass that `print_after` names ("all" names every one)."""

    def __init__(
        self,
        verify_each: bool = False,
        print_after: Collection[str] = (),
        show: Callable[[str], object] | None = None,
    ) -> None:
        self.verify_each = verify_each
        self.print_after = print_after
        self.show = show
        self.seconds: dict[str, float] = {}  # processor time by pass, in the order that they first ran

    def run(self, row: Pass | ModulePass, module: Module) -> bool:
        """True if the pass changed anything."""
        if isinstance(row, Pass):
            return sum(self.run_on(row, function) for function in module.functions) > 0
        start = process_time()
        return self._finish(row.name, module, row.run(module), start)

    def run_on(self, row: Pass, function: Function) -> bool:
        start = process_time()
        try:
            changed = row.run(function)
        except Exception as error:
            error.add_note(f"in pass '{row.name}' on function '{function.name}'")
            raise
        return self._finish(row.name, function, changed, start)

    def _finish(self, name: str, subject: Function | Module, changed: bool, start: float) -> bool:
        self.seconds[name] = self.seconds.get(name, 0.0) + process_time() - start
        if self.show and (name in self.print_after or "all" in self.print_after):
            self.show(f"; after {name}{'' if changed else ' (no change)'}\n{_text(subject)}")
        if self.verify_each:
            _verify(name, subject)
        return changed


def _text(subject: Function | Module) -> str:
    from toolchain.ir.printer import print_function, print_module

    return print_function(subject) if isinstance(subject, Function) else print_module(subject)


def _verify(name: str, subject: Function | Module) -> None:
    from toolchain.ir.verifier import verify, verify_function

    try:
        if isinstance(subject, Function):
            verify_function(subject)
        else:
            verify(subject)
    except ToolError as error:
        raise ToolError(f"pass '{name}' left invalid IR: {error}") from error
