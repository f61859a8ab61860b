"""The names in an assembly file: labels, assignments, and what directives declare of them."""

from typing import NamedTuple

from attrs import Factory

from toolchain.assembler.expressions import Expression, Value, evaluate
from toolchain.assembler.sections import OpenSection
from toolchain.assembler.syntax import AssemblyError
from toolchain.objects.object_file import Frame
from toolchain.support.records import record
from toolchain.target.spelling import PRIVATE_PREFIXES


class Place(NamedTuple):
    section: OpenSection
    address: int


class Deferred(NamedTuple):
    """An expression that waits for the end of the file, and the line to blame for it."""

    expression: Expression
    line: int


class Common(NamedTuple):
    size: int
    alignment: int


@record
class Symbols:
    labels: dict[str, Place] = Factory(dict)
    assignments: dict[str, Deferred] = Factory(dict)
    values: dict[str, Value] = Factory(dict)  # of the assignments that are worked out
    commons: dict[str, Common] = Factory(dict)
    bindings: dict[str, str] = Factory(dict)
    types: dict[str, str] = Factory(dict)
    sizes: dict[str, Deferred] = Factory(dict)
    frames: dict[str, Frame] = Factory(dict)
    _numbered: dict[str, int] = Factory(dict)  # how often each label such as `1:` has been defined

    def is_defined(self, name: str) -> bool:
        return name in self.labels or name in self.assignments or name in self.commons

    def is_private(self, name: str) -> bool:
        """Whether the name stays out of the object."""
        return name.startswith(PRIVATE_PREFIXES) and self.bindings.get(name, "local") == "local"

    def require_new(self, name: str) -> None:
        if self.is_defined(name):
            raise AssemblyError(f"symbol '{name}' is already defined")

    def numbered(self, digits: str, forward: bool) -> str:
        """The name of the next or the last label with this number."""
        return f".L{digits} (number {self._numbered.get(digits, 0) + forward})"

    def define_numbered(self, digits: str) -> str:
        self._numbered[digits] = self._numbered.get(digits, 0) + 1
        return self.numbered(digits, forward=False)

    def assign(self, name: str, deferred: Deferred) -> None:
        """A name that holds a plain number may be given another."""
        if self.values.pop(name, None) is None:
            self.require_new(name)
        self.assignments[name] = deferred
        names = [term for term in deferred.expression if isinstance(term, str)]
        if all(each in self.labels for each in names):
            value = self.evaluate(deferred.expression)
            if value.is_number:
                self.values[name] = value

    def evaluate(self, expression: Expression) -> Value:
        return evaluate(expression, self.value_of, self._distance)

    def value_of(self, name: str) -> Value:
        if name in self.assignments and name not in self.values:
            self._work_out(name)
        value = self.values.get(name)
        # Another object may replace an exported alias, so a reference keeps its name.
        if value is None or (not value.is_number and self.bindings.get(name, "local") != "local"):
            return Value(0, (name,))
        return value

    def place_of(self, name: str) -> Place | None:
        """Where a label is, or an alias that has been worked out."""
        offset = 0
        while (value := self.values.get(name)) and len(value.added) == 1 and not value.subtracted:
            name, offset = value.added[0], offset + value.number
        place = self.labels.get(name)
        return Place(place.section, place.address + offset) if place and offset else place

    def _distance(self, upper: str, lower: str) -> int | None:
        first, second = self.place_of(upper), self.place_of(lower)
        if first and second and first.section is second.section:
            return first.address - second.address
        return 0 if upper == lower else None

    def _work_out(self, name: str) -> None:
        """Evaluates an assignment after those that it uses, without recursion."""
        path = {name: iter(self.assignments[name].expression)}
        while path:
            current = next(reversed(path))
            for term in path[current]:
                if isinstance(term, str) and term in self.assignments and term not in self.values:
                    if term in path:
                        raise AssemblyError(f"symbol '{term}' is defined in terms of itself")
                    path[term] = iter(self.assignments[term].expression)
                    break
            else:
                self.values[current] = self.evaluate(self.assignments[current].expression)
                del path[current]
