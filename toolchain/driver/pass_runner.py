"""Running passes, and watching them: verifying, printing, timing, skipping and stopping."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from attrs import field

from toolchain.ir.footprints import Footprints
from toolchain.ir.module import Function, Module
from toolchain.ir.passes import ModulePass, Pass, Row, Subject
from toolchain.ir.remarks import Remark
from toolchain.support.diagnostics import ToolError
from toolchain.support.records import record


@record
class Runner:
    """`show` is given the code around each pass that `print_before` or `print_after` names, or "all"."""

    verify_each: bool = False
    print_after: Collection[str] = ()
    show: Callable[[str], object] = lambda text: None
    print_before: Collection[str] = ()
    disabled: Collection[str] = ()
    stop_after: str | None = None  # no pass runs on a function once this one has
    loaded: dict[str, Pass | ModulePass] = field(factory=dict)  # the user's own passes
    clock: Callable[[], float] = lambda: 0.0  # a true one costs as much as a small pass
    seconds: dict[str, float] = field(init=False, factory=dict)  # by that clock, for each pass that ran
    remarks: list[Remark] = field(init=False, factory=list)  # of every module that has been optimised
    _stopped: set[Function | Module] = field(init=False, factory=set)

    def run(self, row: Pass | ModulePass, module: Module) -> bool:
        """True if the pass changed anything."""
        if isinstance(row, Pass):
            return sum(self.run_on(row, function) for function in module.functions) > 0
        return self.run_on(row, module)

    def run_on(self, row: Row[Subject], subject: Subject) -> bool:
        """The subject is a module, a function, or a function's machine code."""
        if self._stopped and self._has_stopped(_ir_of(subject)):
            return False
        is_disabled = row.name in self.disabled and not row.is_required
        changed = not is_disabled and self._run_watched(row, subject)
        if row.name == self.stop_after:
            self._stopped.add(_ir_of(subject))
        return changed

    def finish_optimising(self, module: Module) -> None:
        self.remarks += module.remarks
        module.remarks = []
        module.footprints = Footprints()

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        """Count a step that is no pass among the passes' times, less those that run inside it."""
        start = self.clock() - sum(self.seconds.values())
        yield
        self._count(step, self.clock() - sum(self.seconds.values()) - start)

    def _has_stopped(self, subject: Function | Module) -> bool:
        if isinstance(subject, Function):
            return subject in self._stopped or subject.module in self._stopped
        return subject in self._stopped or not self._stopped.isdisjoint(subject.functions)

    def _run_watched(self, row: Row[Subject], subject: Subject) -> bool:
        name = row.name
        if name in self.print_before or "all" in self.print_before:
            self.show(f"; before {name}\n{text_of(subject)}")
        own_check = row.checker(subject) if self.verify_each and row.checker else None
        start = self.clock()
        try:
            changed = row.run(subject)
        except Exception as error:
            error.add_note(f"in pass '{name}' on '{getattr(subject, 'name', 'the module')}'")
            raise
        self._count(name, self.clock() - start)
        if name in self.print_after or "all" in self.print_after:
            self.show(f"; after {name}{'' if changed else ' (no change)'}\n{text_of(subject)}")
        if self.verify_each:
            verify_after(name, subject, own_check)
        return changed

    def _count(self, name: str, seconds: float) -> None:
        self.seconds[name] = self.seconds.get(name, 0.0) + seconds


def text_of(subject: object) -> str:
    from toolchain.backend.mir import code, printer
    from toolchain.ir.printer import print_function, print_module

    if isinstance(subject, code.MFunction) and subject.blocks:
        return printer.print_function(subject)
    source = _ir_of(subject)
    return print_function(source) if isinstance(source, Function) else print_module(source)


def verify_after(name: str, subject: object, own_check: Callable[[], None] | None = None) -> None:
    from toolchain.backend.mir import code, verifier
    from toolchain.ir.verifier import verify, verify_function

    try:
        match subject:
            case code.MFunction():
                verifier.verify_function(subject)
            case Function():
                verify_function(subject)
            case Module():
                verify(subject)
        if own_check:
            own_check()
    except ToolError as error:
        raise ToolError(f"pass '{name}' left invalid code: {error}") from error


def _ir_of(subject: object) -> Function | Module:
    source = getattr(subject, "source", subject)
    assert isinstance(source, Function | Module)
    return source
