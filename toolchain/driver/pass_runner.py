"""Running passes, and watching them: verifying, printing and timing each one."""

from collections.abc import Callable, Collection
from time import process_time

from toolchain.ir.module import Function, Module
from toolchain.ir.passes import ModulePass, Pass, Row, Subject
from toolchain.support.diagnostics import ToolError


class Runner:
    """`show` is given the IR or machine code after each pass that `print_after` names, or "all"."""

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
        return self.run_on(row, module)

    def run_on(self, row: Row[Subject], subject: Subject) -> bool:
        """The subject is a module, a function, or a function's machine code."""
        own_check = row.checker(subject) if self.verify_each and row.checker else None
        start = process_time()
        try:
            changed = row.run(subject)
        except Exception as error:
            error.add_note(f"in pass '{row.name}' on '{getattr(subject, 'name', 'the module')}'")
            raise
        self.seconds[row.name] = self.seconds.get(row.name, 0.0) + process_time() - start
        if self.show and (row.name in self.print_after or "all" in self.print_after):
            self.show(f"; after {row.name}{'' if changed else ' (no change)'}\n{_text(subject)}")
        if self.verify_each:
            try:
                _verify(subject)
                if own_check:
                    own_check()
            except ToolError as error:
                raise ToolError(f"pass '{row.name}' left invalid code: {error}") from error
        return changed


def _text(subject: object) -> str:
    from toolchain.backend.mir import code, printer
    from toolchain.ir.printer import print_function, print_module

    if isinstance(subject, code.MFunction):
        return printer.print_function(subject)
    assert isinstance(subject, Function | Module)
    return print_function(subject) if isinstance(subject, Function) else print_module(subject)


def _verify(subject: object) -> None:
    from toolchain.backend.mir import code, verifier
    from toolchain.ir.verifier import verify, verify_function

    match subject:
        case code.MFunction():
            verifier.verify_function(subject)
        case Function():
            verify_function(subject)
        case Module():
            verify(subject)
