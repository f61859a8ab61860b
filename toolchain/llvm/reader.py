"""Reads a module in LLVM's text form, from any clang since 14, into our IR.

Things may be used before they are defined, so the text is cut into its top-level entities, which are then
read in an order of our own: types and attribute groups, every global's heading, and last the definitions.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.module import (
    LAST_PRIORITY,
    Alias,
    Attribute,
    Function,
    Hook,
    Linkage,
    Module,
    Symbol,
    Variable,
    symbols_in,
)
from toolchain.ir.slots import keep_address, slot_keeping
from toolchain.ir.strings import ONLY_READ
from toolchain.ir.types import PTR
from toolchain.ir.values import Const
from toolchain.ir.verifier import verify
from toolchain.llvm import target
from toolchain.llvm.convention import Formal, Prototype
from toolchain.llvm.function import BodyReader
from toolchain.llvm.metadata import Metadata
from toolchain.llvm.operands import Contents, OperandReader
from toolchain.llvm.operations import OPERATIONS
from toolchain.llvm.scanner import END, ReadError, Scanner, symbol_name, text_of, unsupported
from toolchain.llvm.types import Array, Type
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.recursion import deep_recursion
from toolchain.target.entries import POINTED_ALIGNMENT

MAX_FRAMES = 20_000  # a level of nesting takes up to seven

_HEADINGS = ("define", "declare", "attributes", "target", "source_filename", "module")
# Where LLVM has optimised, a slot may no longer hold its variable, so none is described.
_SIGNS_OF_OPTIMISING = frozenset({"DISPFlagOptimized", "@llvm.dbg.value", "#dbg_value"})
# For describing variables: the text is as clang wrote it and stays so, or we will optimise it, or LLVM has.
Plan = Literal["plain", "to optimise", "optimised"]
_LINKAGES: dict[str, Linkage] = {
    "private": "internal", "internal": "internal", "linkonce_odr": "linkonce", "weak_odr": "linkonce",
    "linkonce": "weak", "weak": "weak", "extern_weak": "weak", "common": "common",
    "available_externally": "available",
}  # fmt: skip
_ATTRIBUTES: dict[str, Attribute] = {
    "alwaysinline": "always_inline", "inlinehint": "inline", "noinline": "noinline", "cold": "cold",
    "noreturn": "noreturn", "returns_twice": "returns_twice",
    "weak_odr": "used",  # a linkonce symbol may be dropped, but an explicit instantiation must stay
}  # fmt: skip


def read_llvm(text: str, name: str, plan: Plan | None = None) -> Module:
    """A refusal names the line of the text, and has a note at the source's position where that is known."""
    if text.startswith("BC\udcc0"):
        raise ToolError(f"{name}: this is LLVM bitcode; ask clang for text, with -S -emit-llvm")
    reader = _ModuleReader(Scanner(text, name))
    try:
        with deep_recursion(MAX_FRAMES):
            module = reader.read()
    except ReadError as error:
        raise reader.refusal(str(error)) from None
    except RecursionError:
        raise reader.refusal("types or constants are nested past the limit") from None
    verify(module, name)
    for function in module.functions:
        remove_unreachable(function)
        if plan == "plain":
            _keep_pointers(function)
    reader.describe(plan)
    return module


def _keep_pointers(function: Function) -> None:
    """clang 14 gives no slot to the pointer through which an object with a copy constructor is passed."""
    for argument, param in zip(function.args, function.signature.params, strict=True):
        if param.type is PTR and not (param.byval or param.sret or slot_keeping(function, argument)):
            keep_address(function, Builder.before(function.entry.terminator), argument)


class _ModuleReader:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._operands = OperandReader(scanner)
        self._types = self._operands.types
        self._attributes = self._operands.attributes
        self._metadata = Metadata(scanner)
        self._bodies = BodyReader(self._operands, self._metadata)
        self._module = Module(scanner.name)
        self._nodes: dict[Symbol, str] = {}  # each one's `!dbg`
        self._data: list[tuple[int, Callable[[], None]]] = []  # where each definition is, and its reader
        self._code: list[tuple[int, Callable[[], None]]] = []

    def read(self) -> Module:
        scanner = self._scanner
        headings = []
        for start in list(self._entities()):
            if step := self._read_early(start):
                headings.append((start, step))
        is_described = "FullDebug" in scanner.tokens
        self._bodies.bodies = [] if is_described else None
        for steps in (headings, self._data, self._code):
            for start, step in steps:
                scanner.index = start
                step()
        return self._module

    def describe(self, plan: Plan | None) -> None:
        """Under -g, once the module is known to be sound."""
        if self._bodies.bodies is not None:
            from toolchain.llvm.debug import Describer

            looks_optimised = not (plan or _SIGNS_OF_OPTIMISING.isdisjoint(self._scanner.tokens))
            is_optimised = plan == "optimised" or looks_optimised
            describer = Describer(self._operands, self._metadata, is_optimised, plan != "plain")
            self._module.debug = describer.describe(self._nodes, self._bodies.bodies)

    def refusal(self, message: str) -> ToolError:
        origin = self._bodies.build.position
        notes = (Diagnostic("note", "that was compiled from here", origin),) if origin else ()
        return ToolError(message, *self._scanner.place(), notes)

    def _entities(self) -> Iterator[int]:
        """Where each starts: on a new line outside all brackets, or at a heading."""
        scanner = self._scanner
        line_end = 0
        while scanner.token != END:
            if scanner.token in _HEADINGS or (scanner.index >= line_end and scanner.following == "="):
                yield scanner.index
            elif scanner.index >= line_end and scanner.token not in ("{", "[", "<", ","):
                raise scanner.unexpected("a definition or a declaration")
            scanner.skip_group()
            line_end = scanner.end_of_line(scanner.index - 1)

    def _read_early(self, start: int) -> Callable[[], None] | None:
        """Read an entity that refers to no global. For a global, give the reader of its heading."""
        scanner = self._scanner
        scanner.index = start
        token = scanner.token
        if token in ("define", "declare"):
            return self._function
        if token[0] == "@":
            return self._global
        if token[0] == "%":
            self._types.define()
        elif token[0] == "!":
            self._metadata.define()
        elif token == "attributes":
            self._attributes.define_group()
        elif token[0] not in "$^":  # a comdat's members are all weak, which is enough
            self._setting()
        return None

    def _setting(self) -> None:
        scanner = self._scanner
        key = scanner.take()
        if key in ("target", "module"):
            key += " " + scanner.take()
        if key == "module asm":
            self._module.assembly[:] = ["\n".join([*self._module.assembly, text_of(scanner.take())])]
            return
        if key not in ("target datalayout", "target triple", "source_filename"):
            raise unsupported(f"'{key[:80]}'")
        scanner.expect("=")
        value = text_of(scanner.take())
        if key == "source_filename":
            self._module.source_name = value or scanner.name
        else:
            (target.check_triple if key == "target triple" else target.check_layout)(value)

    def _add(self, symbol: Symbol, words: set[str], start: int) -> None:
        if symbol.name in self._module.symbols:
            raise ReadError(f"'@{symbol.name}' is defined twice")
        if "optnone" in words:  # clang's -O0 marks every function so, and `noinline` with it
            words = words - {"noinline"}
        symbol.linkage = next((linkage for word, linkage in _LINKAGES.items() if word in words), "external")
        symbol.attributes.update(attribute for word, attribute in _ATTRIBUTES.items() if word in words)
        self._nodes[symbol] = self._metadata.attached("!dbg", start)
        symbol.position = self._metadata.position(self._nodes[symbol])
        if symbol.position:
            self._module.options = self._module.options._replace(debug=True)
        self._module.add(symbol)
        self._operands.symbols[symbol.name] = symbol

    def _function(self) -> None:
        scanner = self._scanner
        start = scanner.index
        is_defined = scanner.take() == "define"
        while scanner.token[:1] == "!":
            scanner.take()
            scanner.skip_group()
        attributes = self._attributes.read()
        result = Formal(self._types.read(), attributes)
        if scanner.token[:1] != "@":
            raise scanner.unexpected("a function's name")
        name = symbol_name(scanner.take())
        if name.startswith("llvm.") and not is_defined:
            return
        formals, names, variadic = self._parameters()
        prototype = Prototype(result, formals, variadic)
        function = Function(name, prototype.signature)
        trailing = self._attributes.read_trailing()
        if trailing.section:
            raise unsupported(f"a function in the 'section' named '{trailing.section}'")
        if trailing.align > POINTED_ALIGNMENT:  # the linker sees to that much, and only where it shows
            function.align = trailing.align
        self._add(function, attributes.words | trailing.words, start)
        # clang says that a declaration will return only if it takes it for the library's.
        if name in ONLY_READ and not is_defined and "willreturn" in trailing.words:
            function.attributes.add("pure")
        if is_defined:
            self._code.append((scanner.index, partial(self._bodies.read, function, prototype, names)))

    def _parameters(self) -> tuple[list[Formal], list[str | None], bool]:
        scanner = self._scanner
        formals: list[Formal] = []
        names: list[str | None] = []
        scanner.expect("(")
        while scanner.goes_on(")", not formals):
            if scanner.accept("..."):
                scanner.expect(")")
                return formals, names, True
            formals.append(Formal(self._types.read(), self._attributes.read()))
            names.append(scanner.take() if scanner.token[:1] == "%" else None)
        return formals, names, False

    def _global(self) -> None:
        """A thread-local variable needs nothing special: every variable here is one."""
        scanner = self._scanner
        start = scanner.index
        name = symbol_name(scanner.take())
        scanner.expect("=")
        words = self._attributes.read().words
        type_ = self._types.read()
        if "alias" in words:
            scanner.expect(",")
            alias = Alias(name, Symbol(name, "external"))
            self._add(alias, words, start)
            self._data.append((scanner.index, partial(self._alias_target, alias)))
        elif not words & {"global", "constant"}:
            raise ReadError(f"expected 'global', 'constant' or 'alias' in the definition of '@{name}'")
        elif name.startswith("llvm."):
            self._data.append((scanner.index, partial(self._special_list, name, type_)))
        elif "appending" in words:
            raise unsupported("the linkage 'appending'")
        else:
            is_defined = not words & {"external", "extern_weak", "available_externally"}
            variable = Variable(name, type_.size if is_defined else 0, type_.align if is_defined else 1)
            variable.readonly = "constant" in words
            self._add(variable, words - {"available_externally"}, start)
            if is_defined:
                self._data.append((scanner.index, partial(self._initialize, variable, type_)))

    def _alias_target(self, alias: Alias) -> None:
        if self._scanner.token not in OPERATIONS:
            self._types.read()
        aliased = self._operands.constant(PTR)
        if not isinstance(aliased, Symbol):
            raise unsupported("an 'alias' of anything but a symbol")
        alias.target = aliased

    def _initialize(self, variable: Variable, type_: Type) -> None:
        variable.contents = []
        self._operands.initializer(type_, 0, variable.contents)
        trailing = self._attributes.read_trailing()
        variable.align = trailing.align or variable.align
        if trailing.section:
            variable.section = trailing.section
            variable.attributes.add("used")  # the section's bounds may reach it

    def _special_list(self, name: str, type_: Type) -> None:
        if name == "llvm.global.annotations":
            return
        if name not in ("llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"):
            raise unsupported(f"'@{name}'")
        contents: Contents = []
        self._operands.initializer(type_, 0, contents)
        if name.endswith("used"):
            for symbol in symbols_in(piece for _, piece in contents):
                symbol.attributes.add("used")
            return
        # An entry is a priority, a function, and the datum that it is for.
        stride = type_.element.size if isinstance(type_, Array) else 0
        pieces = dict(contents)
        for offset, function in contents:
            if stride and offset % stride == 4 and isinstance(function, Symbol):
                priority = pieces.get(offset - 4)
                rank = min(priority.bits, LAST_PRIORITY) if isinstance(priority, Const) else 0
                self._module.hooks.append(
                    Hook("constructor" if "ctors" in name else "destructor", function, rank)
                )
