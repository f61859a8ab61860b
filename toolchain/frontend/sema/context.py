"""The state that the parts of the type checker share."""

from __future__ import annotations

from abc import ABC, abstractmethod

from toolchain.frontend.options import Options
from toolchain.frontend.parse import syntax
from toolchain.frontend.sema.doubles import Doubles
from toolchain.frontend.sema.errors import ReportingErrors, conflict
from toolchain.frontend.sema.jumps import Jumps
from toolchain.frontend.sema.symbols import Entry, Function, Scope, Symbol, Variable
from toolchain.frontend.sema.typed import Expr
from toolchain.frontend.sema.types import INVALID, Qualified, Type
from toolchain.ir.code import BranchHints
from toolchain.support.reporter import Reporter
from toolchain.support.spelling import did_you_mean
from toolchain.support.tokens import Token

_STANDARD_NAMES = {1999: "C99", 2011: "C11", 2023: "C23"}
_MOST_NAMES_COMPARED = 30_000  # in one file, for suggestions, which are slow


class Region:
    """A `with` block that may nest, and is true while the checker is inside one."""

    def __init__(self) -> None:
        self._depth = 0

    def __bool__(self) -> bool:
        return self._depth > 0

    def __enter__(self) -> None:
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1

    def when(self, condition: bool) -> Region:
        return self if condition else Region()


class Inside:
    """A `with` block in which a scope is the current one."""

    def __init__(self, cx: Context, scope: Scope) -> None:
        self._cx, self._inner, self._outer = cx, scope, cx.scope

    def __enter__(self) -> Scope:
        self._cx.scope = self._inner
        return self._inner

    def __exit__(self, *_: object) -> None:
        self._cx.scope = self._outer


class Context(ABC):
    """Expressions and types nest in each other. The abstract methods close that circle."""

    jumps: Jumps  # of the current function

    def __init__(self, options: Options, reporter: Reporter) -> None:
        self.options = options
        self.is_c23 = options.standard.year >= 2023
        self.reporter = reporter
        self.error, self.warning, self.violation = reporter.error, reporter.warning, reporter.violation
        self.recovering = ReportingErrors(reporter)
        self.doubles = Doubles(reporter)
        self.unevaluated = Region()
        self.under_extension = Region()
        self.file_scope = self.scope = Scope()
        self.linked: dict[str, Symbol] = {}  # all that has linkage, whichever scope declared it
        self.statics: list[Symbol] = []  # those, and all other static objects, in the source's order
        self.external_names: dict[str, str] = {}  # from `#pragma redefine_extname`
        self.loop_hints: dict[Token, BranchHints] = {}  # from pragmas, by the keyword of each loop
        self.simd_loops: dict[Token, list[str]] = {}  # likewise, with the names in `private` clauses
        self.weak_pragmas: list[
            tuple[Token, str | None]
        ] = []  # each one's name, and what that is an alias of
        self.function: Function | None = None
        self.pending_sizes: list[Expr] = []  # work out the sizes of the variable-length types just read
        self.function_names: dict[Function | None, Variable] = {}  # each one's `__func__`
        self.inline_restrictions: list[tuple[Function, Token, str]] = []
        self.open_tags: list[object] = []  # the types whose definitions are being read
        self.reported: set[object] = set()  # what has had its one diagnostic
        self._names_compared = 0
        self.range_elements = 0  # that `[first ... last]` designators have made

    @abstractmethod
    def expression(self, node: syntax.Expression) -> Expr:
        """An expression before any conversion, or `Invalid`. It never raises."""

    @abstractmethod
    def type_name(self, node: syntax.TypeName, is_of_object: bool = False) -> Qualified:
        """A type, or `INVALID`. It never raises, and may add to `pending_sizes`.

        `is_of_object` is for a compound literal, whose type alone may have `_Alignas`.
        """

    @abstractmethod
    def tagged_type(self, node: syntax.Record | syntax.Enum, is_alone: bool) -> Type:
        """A struct, union or enum. `is_alone` is for `struct tag;`, which hides an outer one."""

    def inside(self, scope: Scope) -> Inside:
        return Inside(self, scope)

    def nested_scope(self, is_prototype: bool = False) -> Inside:
        return Inside(self, Scope(self.scope, is_prototype))

    def bind(self, name: str, entry: Entry) -> None:
        """Declare a name that has no linkage."""
        if earlier := self.scope.names.get(name):
            if type(earlier) is not type(entry):
                del self.scope.names[name]
                self.declare_invalid(entry.at)
            raise conflict(entry.at, earlier.at)
        self.scope.names[name] = entry

    def declare_invalid(self, name: Token) -> None:
        """If its declaration has failed, let any use of the name pass."""
        if name.text not in self.scope.names:
            self.scope.names[name.text] = Variable("", name, Qualified(INVALID))

    def suggestion(self, name: str) -> str:
        """The end of a message about an unknown name."""
        if self._names_compared > _MOST_NAMES_COMPARED:
            return ""
        known = [each for scope in self.scope.outwards() for each in scope.names]
        self._names_compared += len(known)
        return did_you_mean(name, known)

    def extension(self, at: Token, message: str, name: str = "pedantic") -> None:
        if not self.under_extension:
            self.reporter.extension(at, message, name)

    def needs_standard(self, year: int, at: Token, feature: str, name: str = "pedantic") -> None:
        if self.options.standard.year < year:
            self.extension(at, f"ISO C does not support {feature} before {_STANDARD_NAMES[year]}", name)

    def obsolete(self, at: Token, name: str, message: str) -> None:
        """Something that was valid only in C89."""
        if self.options.standard.year >= 1999:
            self.violation(at, name, message)
        elif self.wants("all"):
            self.warning(at, name, message)

    def wants(self, warning: str) -> bool:
        return self.reporter.policy.is_enabled(warning)

    def is_first_report(self, key: object) -> bool:
        is_first = key not in self.reported
        self.reported.add(key)
        return is_first

    def take_sizes(self, start: int) -> list[Expr]:
        """Those that were added since `pending_sizes` had this length."""
        sizes = self.pending_sizes[start:]
        del self.pending_sizes[start:]
        return sizes
