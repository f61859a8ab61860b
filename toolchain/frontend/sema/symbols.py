"""What names denote, and the scopes that hold them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from attrs import field

from toolchain.frontend.sema.typed import AddressOf, Block, Expr, InitialValue, Place, Reference, whole_object
from toolchain.frontend.sema.types import VOLATILE, EnumType, Qualified, RecordType, Type
from toolchain.support.records import record
from toolchain.support.tokens import Token
from toolchain.target.intrinsics import Intrinsic

Linkage = Literal["external", "internal", None]


@record
class Symbol:
    """A variable or a function. All the declarations of one with linkage share it."""

    name: str  # empty for one that the compiler made
    at: Token
    declared: Qualified  # by the first declaration
    linkage: Linkage = None
    type: Type = field(init=False)
    quals: int = field(init=False)
    alignment: int = field(init=False)  # 0 means the type's
    is_defined: bool = False
    label: str | None = None  # from `asm("label")` or `#pragma redefine_extname`
    alias: str | None = None  # from the attribute
    section: str = ""  # likewise
    attributes: frozenset[str] = frozenset()
    mentions: int = 0
    first_mention: Token | None = None  # that is evaluated

    def __attrs_post_init__(self) -> None:
        self.type, self.quals, self.alignment = self.declared

    @property
    def link_name(self) -> str:
        return self.label or self.name

    @property
    def is_emitted(self) -> bool:
        """Whether this file has its definition."""
        return self.is_defined


@record
class Variable(Symbol):
    storage: Literal["auto", "register", "static"] = "auto"
    is_tentative: bool = False
    is_thread_local: bool = False
    is_constexpr: bool = False
    outlives_its_scope: bool = False  # of a variable-length array
    contents: list[InitialValue] | None = None  # of a static or `constexpr` one, as constants
    register: str = ""  # from `asm("r5")`: where it is as an operand of `asm`
    starts_as_word_address: bool = False  # for warnings
    assignments: int = 0  # the mentions that only set it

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


@record
class Function(Symbol):
    parameters: list[Variable] = field(factory=list)
    old_style_parameters: tuple[Type, ...] | None = None  # as promoted
    body: Block | None = None
    is_implicit: bool = False
    is_prototype_assumed: bool = False  # the file gives none, so the library's stands in
    is_inline: bool = False
    is_inline_only: bool = True  # no declaration so far has asked this file for the external definition
    has_old_inline: bool = False  # gcc's rules from before C99 apply
    library_name: str = ""  # if it is known to be the standard function of that name
    intrinsic: Intrinsic | None = None
    format: Format | None = None
    hooks: dict[Literal["constructor", "destructor"], int] = field(factory=dict)  # the priority of each

    @property
    def is_main(self) -> bool:
        return self.name == "main" and self.linkage == "external"

    @property
    def is_replaceable(self) -> bool:
        """An old `extern inline` definition gives way to a later one."""
        return self.has_old_inline and self.is_inline and self.is_inline_only and self.linkage == "external"


@record
class Redeclared:
    """A symbol with linkage as a block declares it, with a type that holds in that block alone."""

    at: Token
    type: Type
    symbol: Symbol


class Typedef(NamedTuple):
    at: Token
    declared: Qualified


@record
class Enumerator:
    at: Token
    type: Type
    value: int
    enum: EnumType


Entry: TypeAlias = Symbol | Redeclared | Typedef | Enumerator
Tagged: TypeAlias = RecordType | EnumType


@record
class Scope:
    parent: Scope | None = None
    is_prototype: bool = False
    names: dict[str, Entry] = field(factory=dict)
    tags: dict[str, Tagged] = field(factory=dict)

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


class Unit(NamedTuple):
    """A checked file, in the source's order."""

    statics: list[Symbol]
    assembly: list[str]  # from outside any function
    scope: Scope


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
