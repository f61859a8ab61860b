"""The user's own passes: reading them from the files that --load-pass names, and running each in its turn."""

import runpy
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from attrs import field

from toolchain.driver import pipelines
from toolchain.driver.pass_runner import Runner, verify_after
from toolchain.ir.footprints import Footprints
from toolchain.ir.module import Function, Module
from toolchain.ir.passes import ModulePass, Pass, Row, Subject
from toolchain.opt.passes import PASSES
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.files import read_bytes
from toolchain.support.records import record
from toolchain.support.source import Position
from toolchain.support.spelling import did_you_mean

Loaded = dict[str, Pass | ModulePass]
_MOST_FRAMES = 20


def load_passes(paths: Iterable[str]) -> Loaded:
    """Runs each file as Python. Its passes are the values of its global names."""
    loaded: Loaded = {}
    taken = {*pipelines.all_passes(), *pipelines.backend_passes(), "all"}
    for path in dict.fromkeys(paths):
        read_bytes(path)  # which reports a missing file, and keeps an output from replacing it
        with _blaming(path, f"cannot load {path}"):
            names = runpy.run_path(path, run_name="loaded_pass")
        rows = list(dict.fromkeys(each for each in names.values() if isinstance(each, Pass | ModulePass)))
        if not rows:
            raise ToolError(
                f"{path} defines no pass; mark one with @function_pass(NAME) or @module_pass(NAME)"
            )
        for row in rows:
            _check(row, path, taken | loaded.keys(), [*PASSES, *loaded])
            loaded[row.name] = _guarded(row, path)
    return loaded


def _check(row: Pass | ModulePass, path: str, taken: set[str], anchors: list[str]) -> None:
    if not (isinstance(row.name, str) and row.name.replace("-", "_").isidentifier()):
        raise ToolError(f"{path}: a pass's name is made of letters, digits and hyphens, unlike {row.name!r}")
    if row.name in taken:
        raise ToolError(f"{path}: there is already a pass called '{row.name}'")
    for anchor in map(str, row.after):
        if anchor not in anchors:
            raise ToolError(
                f"{path}: '{row.name}' cannot run after '{anchor}', which is neither a pass of the optimiser "
                f"nor one loaded before it{did_you_mean(anchor, anchors)}"
            )


def _guarded(row: Pass | ModulePass, path: str) -> Pass | ModulePass:
    users_run: Callable[..., object] = row.run

    def run(subject: Function | Module) -> bool:
        where = f" on '{subject.name}'" if isinstance(subject, Function) else ""
        with _blaming(path, f"pass '{row.name}' failed{where}"):
            changed = users_run(subject) is not False
        verify_after(row.name, subject)
        if changed:
            _forget_effects(subject.module if isinstance(subject, Function) else subject)
        return changed

    return type(row)(row.name, run, row.summary, row.after)


def _forget_effects(module: Module) -> None:
    """The pass may have given a function an effect, and so its callers too."""
    module.footprints = Footprints()
    for function in module.functions:
        function.attributes -= {"pure", "const"}


@contextmanager
def _blaming(path: str, what: str) -> Iterator[None]:
    """Turn an exception in the user's file into an error there, with the traceback from its first frame."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = list(traceback.extract_tb(error.__traceback__))
        first = next((index for index, frame in enumerate(frames) if frame.filename == path), len(frames))
        notes = tuple(
            Diagnostic("note", f"in {frame.name}", Position(frame.filename, frame.lineno or 0), frame.line)
            for frame in frames[first:][-_MOST_FRAMES:]
        )
        own = [note.position for note in notes if note.position and note.position.file == path]
        position = own[-1] if own else None
        if isinstance(error, SyntaxError) and error.filename == path:
            position = Position(path, error.lineno or 0)
        message = f"{what}: {type(error).__name__}: {error}"
        raise ToolError.of([Diagnostic("error", message, position, notes=notes)]) from None


@record
class ExtendedRunner(Runner):
    """Runs each loaded pass once on each of its subjects: when its anchor first has, or else at the end."""

    is_automatic: bool = True  # if not, they run only by name
    _done: set[tuple[str, object]] = field(init=False, factory=set)
    _finished: set[Module] = field(init=False, factory=set)
    # Module passes that wait until every function has got so far.
    _due: dict[Pass | ModulePass, None] = field(init=False, factory=dict)

    def run_on(self, row: Row[Subject], subject: Subject) -> bool:
        if not (isinstance(subject, Function | Module) and self._applies_to(subject)):
            return super().run_on(row, subject)
        if isinstance(subject, Module):
            self._run_due(subject)
        changed = super().run_on(row, subject)
        for follower in self.loaded.values():
            if row.name in follower.after:
                changed |= self._follow(follower, subject)
        return changed

    def finish_optimising(self, module: Module) -> None:
        if self._applies_to(module):
            self._run_due(module)
            for row in self.loaded.values():
                self._follow(row, module)
            self._finished.add(module)
        super().finish_optimising(module)

    def _applies_to(self, subject: Function | Module) -> bool:
        """Under -flto they wait for the link, so as to run only once."""
        module = subject.module if isinstance(subject, Function) else subject
        return self.is_automatic and not module.options.lto and module not in self._finished

    def _follow(self, row: Pass | ModulePass, subject: Function | Module) -> bool:
        if isinstance(subject, Module) and isinstance(row, Pass):
            return sum(self._follow(row, function) for function in subject.functions) > 0
        if isinstance(subject, Function) and isinstance(row, ModulePass):
            self._due[row] = None
            return False
        if (row.name, subject) in self._done:
            return False
        self._done.add((row.name, subject))
        return self.run_on(row, subject)  # type: ignore[misc]

    def _run_due(self, module: Module) -> None:
        due, self._due = self._due, {}
        for row in due:
            self._follow(row, module)
