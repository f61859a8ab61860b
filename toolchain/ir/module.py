"""Modules and their symbols: functions, variables and aliases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from attrs import define, field

from toolchain.ir.code import Argument, Block, Inst
from toolchain.ir.footprints import Footprints
from toolchain.ir.remarks import Remark
from toolchain.ir.signature import Signature
from toolchain.ir.types import PTR, Type
from toolchain.ir.values import Constant, ConstExpr, VectorConst
from toolchain.support.source import Position
from toolchain.target.features import Features
from toolchain.target.machine import Machine, machine_for

# weak       another object may replace it; undefined, its address may be null
# linkonce   every object's copy is the same, so it may be inlined, and dropped if unused
# available  a copy of another object's definition, for inlining only (C's `inline`)
# common     a zeroed variable that the linker merges
Linkage = Literal["external", "internal", "weak", "linkonce", "available", "common"]
# inline     a hint                      pure, const  as gcc's attributes
# artificial inlined code has the call's position
# hot        a loop calls it, directly or not
# used       keep it though nothing refers to it
Attribute = Literal[
    "always_inline",
    "artificial",
    "cold",
    "const",
    "hot",
    "inline",
    "noinline",
    "noreturn",
    "pure",
    "returns_twice",
    "used",
]
HookKind = Literal["constructor", "destructor"]
OptLevel = Literal["0", "1", "2", "3", "s"]
LAST_PRIORITY = 65535  # of a constructor or a destructor, and the default


@define(eq=False, repr=False)
class Symbol(Constant):
    """As an operand, a symbol is its address."""

    name: str
    linkage: Linkage
    type: Type = field(init=False, default=PTR)
    attributes: set[Attribute] = field(init=False, factory=set)
    position: Position | None = field(init=False, default=None)

    def __repr__(self) -> str:
        return f"@{self.name}"

    @property
    def is_defined(self) -> bool:
        return True

    @property
    def is_final(self) -> bool:
        """Whether the definition here, or an equal one, is what the program will run with."""
        return self.is_defined and self.linkage not in ("weak", "common")


@define(eq=False, repr=False)
class Function(Symbol):
    """`blocks[0]` is the entry, which nothing jumps to. A declaration has no blocks."""

    signature: Signature
    linkage: Linkage = "external"
    align: int = field(init=False, default=1)  # of its address, which counts instructions
    args: list[Argument] = field(init=False)
    blocks: list[Block] = field(init=False, factory=list)
    module: Module = field(init=False)  # set by Module.add
    flow: object = field(init=False, default=None)  # what `flow_of` last found

    def __attrs_post_init__(self) -> None:
        self.args = [Argument(param.type) for param in self.signature.params]

    @property
    def is_defined(self) -> bool:
        return bool(self.blocks)

    @property
    def is_marked(self) -> bool:
        """Whether it has the marks of -g, which `marks.py` describes."""
        return self.module.options.debug and any(block.marks for block in self.blocks)

    @property
    def machine(self) -> Machine:
        return self.module.machine

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def add_block(self) -> Block:
        self.blocks.append(block := Block())
        return block

    def instructions(self) -> list[Inst]:
        """A snapshot, in the order of `blocks`."""
        return [inst for block in self.blocks for inst in block.insts]


@define(eq=False, repr=False)
class Variable(Symbol):
    """`contents` is None in a declaration. Otherwise it lists (offset, piece) in order; gaps are zero."""

    size: int
    align: int
    linkage: Linkage = "external"
    readonly: bool = False
    contents: list[tuple[int, Constant | bytes]] | None = None
    section: str = ""  # a name under which the linker gathers variables

    @property
    def is_defined(self) -> bool:
        return self.contents is not None


@define(eq=False, repr=False)
class Alias(Symbol):
    """Another name for a symbol that this module defines."""

    target: Symbol
    linkage: Linkage = "external"


class Options(NamedTuple):
    """What the module was compiled for. Later stages default to these."""

    opt_level: OptLevel = "0"
    features: Features = Features()
    debug: bool = False
    fast_math: bool = False
    lto: bool = False  # the object carries the IR, and the link finishes optimising it
    unrolls: bool = True  # loops that no pragma names

    @property
    def may_grow(self) -> bool:
        """Whether code may be copied to save cycles."""
        return self.opt_level in ("2", "3")

    @property
    def inlines_routines(self) -> bool:
        """Whether a dozen or two instructions are better than a call of the runtime."""
        return self.opt_level not in ("0", "s")


class Hook(NamedTuple):
    """A function that runs before or after `main`."""

    kind: HookKind
    function: Symbol
    priority: int = LAST_PRIORITY


@define(eq=False, repr=False)
class Module:
    source_name: str
    options: Options = field(factory=Options)
    symbols: dict[str, Symbol] = field(factory=dict)
    hooks: list[Hook] = field(factory=list)
    required: list[str] = field(factory=list)  # names that the link must pull in, though no code uses them
    assembly: list[str] = field(factory=list)  # from `asm` outside any function
    debug: list[str] = field(factory=list)  # under -g, the lines of support/debug_entries.py
    remarks: list[Remark] = field(factory=list)  # until the runner takes them
    footprints: Footprints = field(factory=Footprints)

    @property
    def machine(self) -> Machine:
        return machine_for(self.options.features)

    @property
    def functions(self) -> list[Function]:
        """Those that have a body."""
        return [each for each in self.symbols.values() if isinstance(each, Function) and each.blocks]

    @property
    def variables(self) -> list[Variable]:
        """Those that are defined here."""
        return [each for each in self.symbols.values() if isinstance(each, Variable) and each.is_defined]

    def add(self, symbol: Symbol) -> None:
        assert symbol.name not in self.symbols, symbol
        self.symbols[symbol.name] = symbol
        if isinstance(symbol, Function):
            symbol.module = self

    def unused_name(self, stem: str) -> str:
        """For a symbol that a pass makes."""
        name = stem
        while name in self.symbols:
            name += f".{len(self.symbols)}"
        return name

    def declare(self, name: str, signature: Signature) -> Symbol:
        """The symbol of this name, declared as a function if it is new: for calls to the libraries."""
        if name not in self.symbols:
            self.add(Function(name, signature))
        return self.symbols[name]


def symbols_in(values: Iterable[object]) -> Iterator[Symbol]:
    """The symbols among these values, and inside their constant expressions and vectors."""
    for value in values:
        if isinstance(value, Symbol):
            yield value
        elif isinstance(value, (ConstExpr, VectorConst)):
            pending: list[Constant] = [value]
            seen = set()
            while pending:
                part = pending.pop()
                if isinstance(part, Symbol):
                    yield part
                elif isinstance(part, (ConstExpr, VectorConst)) and part not in seen:
                    seen.add(part)
                    pending += part.args if isinstance(part, ConstExpr) else part.lanes
