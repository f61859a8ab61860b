"""What names denote, and the scopes that hold them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from toolchain.frontend.sema.typed import AddressOf, Block, Expr, InitialValue, Place, Reference, whole_object
from toolchain.frontend.sema.types import VOLATILE, EnumType, Qualified, RecordType, Type
from toolchain.support.tokens import Token
from toolchain.target.intrinsics import Intrinsic

Linkage = Literal["external", "internal", None]


class Symbol:
    """A variable or a function. All the declarations of one with linkage share it."""

    __slots__ = (
        *("alias", "alignment", "at", "attributes", "first_mention", "is_defined", "label", "linkage"),
        *("mentions", "name", "quals", "type"),
    )

    def __init__(self, name: str, at: Token, declared: Qualified, linkage: Linkage = None) -> None:
        self.name = name  # empty for one that the compiler made
        self.at = at
        self.type, self.quals, self.alignment = declared  # an alignment of 0 means the type's
        self.linkage = linkage
        self.is_defined = False
        self.label: str | None = None  # from `asm("label")`
        self.alias: str | None = None  # from the attribute
        self.attributes: frozenset[str] = frozenset()
        self.mentions = 0
        self.first_mention: Token | None = None  # that is evaluated

    @property
    def link_name(self) -> str:
        return self.label or self.name

    @property
    def is_emitted(self) -> bool:
        """Whether this file has its definition."""
        return self.is_defined


class Variable(Symbol):
    __slots__ = (
        "assignments",
        "contents",
        "is_tentative",
        "is_thread_local",
        "outlives_its_scope",
        "storage",
    )

    def __init__(
        self,
        name: str,
        at: Token,
        declared: Qualified,
        storage: Literal["auto", "register", "static"] = "auto",
        linkage: Linkage = None,
    ) -> None:
        super().__init__(name, at, declared, linkage)
        self.storage = storage
        self.is_tentative = False
        self.is_thread_local = False
        self.outlives_its_scope = False  # of a variable-length array
        self.contents: list[InitialValue] | None = None  # of a static one, as constants
        self.assignments = 0  # the mentions that only set it

    @property
    def is_emitted(self) -> bool:
        return self.is_defined or self.is_tentative

    @property
    def is_volatile(self) -> bool:
        return bool(self.quals & VOLATILE)


class Format(NamedTuple):
    """The `format(printf, ...)` attribute. Positions count from 1."""

    text: int
    first_argument: int


class Function(Symbol):
    __slots__ = (
        *("body", "format", "hooks", "intrinsic", "is_implicit", "is_inline", "is_inline_only"),
        *("has_old_inline", "is_prototype_assumed", "library_name", "old_style_parameters", "parameters"),
    )

    def __init__(self, name: str, at: Token, ctype: Type, linkage: Linkage) -> None:
        super().__init__(name, at, Qualified(ctype), linkage)
        self.parameters: list[Variable] = []
        self.old_style_parameters: tuple[Type, ...] | None = None  # as promoted
        self.body: Block | None = None
        self.is_implicit = False
        self.is_prototype_assumed = False  # the file gives none, so the library's stands in
        self.is_inline = False
        self.is_inline_only = True  # no declaration so far has asked this file for the external definition
        self.has_old_inline = False  # gcc's rules from before C99 apply
        self.library_name = ""  # if it is known to be the standard function of that name
        self.intrinsic: Intrinsic | None = None
        self.format: Format | None = None
        self.hooks: dict[Literal["constructor", "destructor"], int] = {}  # the priority of each

    @property
    def is_main(self) -> bool:
        return self.name == "main" and self.linkage == "external"

    @property
    def is_replaceable(self) -> bool:
        """An old `extern inline` definition gives way to a later one."""
        return self.has_old_inline and self.is_inline and self.is_inline_only and self.linkage == "external"


class Redeclared(NamedTuple):
    """A symbol with linkage as a block declares it, with a type that holds in that block alone."""

    at: Token
    type: Type
    symbol: Symbol


class Typedef(NamedTuple):
    at: Token
    declared: Qualified


class Enumerator(NamedTuple):
    at: Token
    type: Type
    value: int


Entry: TypeAlias = Symbol | Redeclared | Typedef | Enumerator
Tagged: TypeAlias = RecordType | EnumType


class Scope:
    __slots__ = ("is_prototype", "names", "parent", "tags")

    def __init__(self, parent: Scope | None = None, is_prototype: bool = False) -> None:
        self.parent = parent
        self.is_prototype = is_prototype
        self.names: dict[str, Entry] = {}
        self.tags: dict[str, Tagged] = {}

    def find(self, name: str) -> Entry | None:
        scope: Scope | None = self
        while scope:
            if name in scope.names:
                return scope.names[name]
            scope = scope.parent
        return None

    def find_tag(self, tag: str) -> Tagged | None:
        return next((scope.tags[tag] for scope in self.outwards() if tag in scope.tags), None)

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


def named_function(callee: Expr) -> Function | None:
    """The function that a direct call names."""
    if isinstance(callee, AddressOf) and isinstance(callee.place, Reference):
        symbol = callee.place.symbol
        return symbol if isinstance(symbol, Function) else None
    return None


def variable_of(place: Place) -> Variable | None:
    """The variable that a place is, or is a part of."""
    whole = whole_object(place)
    return whole.symbol if isinstance(whole, Reference) and isinstance(whole.symbol, Variable) else None
