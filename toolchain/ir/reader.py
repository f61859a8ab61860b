"""Text to IR. The symbols' first lines are read before any body, so a name may be used before its place."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, cast, get_args

from toolchain.ir import ops
from toolchain.ir.cfg import forget_history
from toolchain.ir.code import Assembly, Attr, Block, BranchHints, Inst, Local, Slot
from toolchain.ir.module import (
    LAST_PRIORITY,
    Alias,
    Attribute,
    Function,
    Hook,
    HookKind,
    Linkage,
    Module,
    OptLevel,
    Symbol,
    Variable,
)
from toolchain.ir.ops import Op
from toolchain.ir.printer import FORMAT_VERSION
from toolchain.ir.scanner import Scanner
from toolchain.ir.sections import is_named_section
from toolchain.ir.signature import Param, Signature
from toolchain.ir.types import VOID, TupleType, Type, VectorType, results_of
from toolchain.ir.values import Constant, Value, const_expr, undef, vector_const
from toolchain.ir.verifier import verify
from toolchain.support.diagnostics import ToolError
from toolchain.support.source import InlinedCall, Position

if TYPE_CHECKING:
    from toolchain.ir.mark_reader import MarkReader


def read_module(text: str, name: str) -> Module:
    """A verified module. `name` is the text's file, for messages."""
    lines = [Scanner(name, number, line) for number, line in enumerate(text.split("\n"), 1)]
    lines = [line for line in lines if line.next]
    if not lines or not lines[0].accept("trax-ir"):
        raise ToolError(f"{name}: not IR text, which starts with 'trax-ir {FORMAT_VERSION}'")
    if not 1 <= (version := lines[0].number()) <= FORMAT_VERSION:
        lines[0].fail(
            f"IR format version {version} is not known; this release reads 1 to {FORMAT_VERSION}", back=1
        )
    reader = _ModuleReader(name)
    module = reader.read(lines[1:])
    verify(module, name, reader.lines)
    return module


class _ModuleReader:
    def __init__(self, name: str) -> None:
        self.module = Module(name)
        self.lines: dict[object, Scanner] = {}  # where each subject of the verifier's faults was written
        self._files: dict[int, str] = {}
        self._arg_names: dict[Function, list[str]] = {}
        self._aliases: list[tuple[Scanner, Alias, str]] = []

    def read(self, lines: list[Scanner]) -> Module:
        bodies: list[tuple[Scanner, Symbol, list[Scanner]]] = []
        hooks = []
        remaining = iter(lines)
        for line in remaining:
            if line.next in ("constructor", "destructor"):
                hooks.append(line)
            elif (symbol := self._top_line(line)) and line.opens_body:
                bodies.append((line, symbol, body := []))
                while not (inner := next(remaining, None) or line.fail("no '}' closes this")).accept("}"):
                    body.append(inner)
                inner.finish()
        for line in hooks:
            kind = cast(HookKind, line.take())
            self.module.hooks.append(Hook(kind, self._symbol(line), line.number(LAST_PRIORITY)))
            line.finish()
        for line, alias, target in self._aliases:
            alias.target = self.module.symbols.get(target) or line.fail(f"@{target} is not declared")
        for line, symbol, body in bodies:
            if isinstance(symbol, Function) and body:
                _BodyReader(self, symbol, self._arg_names[symbol]).read(body)
            elif isinstance(symbol, Variable):
                symbol.contents = [self._piece(inner) for inner in body]
                self.lines |= {(symbol, number): inner for number, inner in enumerate(body)}
            else:
                line.fail(f"{symbol} cannot have this body", back=1)
        return self.module

    def _top_line(self, line: Scanner) -> Symbol | None:
        symbol = None
        match word := line.take():
            case "source":
                self.module.source_name = line.string()
            case "options":
                while line.next:
                    self._option(line)
            case "file":
                number = line.number()
                self._files[number] = line.string()
            case "asm":
                self.module.assembly.append(line.string())
            case "debug":
                self.module.debug.append(line.string())
            case "require":
                self.module.required.append(line.symbol_name())
            case "function" | "variable" | "constant" | "alias":
                symbol = self._declare(word, line)
            case _:
                line.fail(f"expected a function, a variable or a directive, not '{word}'", back=1)
        line.finish()
        return symbol

    def _option(self, line: Scanner) -> None:
        options, word = self.module.options, line.take()
        if word[0] == "O" and word[1:] in get_args(OptLevel):
            options = options._replace(opt_level=cast(OptLevel, word[1:]))
        elif word == "debug":
            options = options._replace(debug=True)
        elif word == "fast-math":
            options = options._replace(fast_math=True)
        elif word == "no-unroll":
            options = options._replace(unrolls=False)
        elif word == "lto":
            options = options._replace(lto=True)
        else:
            try:
                options = options._replace(features=options.features.with_word(word))
            except ValueError as error:
                line.fail(str(error), back=1)
        self.module.options = options

    def _declare(self, kind: str, line: Scanner) -> Symbol:
        name = line.symbol_name()
        if name in self.module.symbols:
            line.fail(f"@{name} is declared twice", back=1)
        symbol: Symbol
        if kind == "function":
            symbol = self._function(name, line)
        elif kind == "alias":
            line.expect("=")
            symbol = Alias(name, Symbol(name, "external"))
            self._aliases.append((line, symbol, line.symbol_name()))
        else:
            symbol = Variable(name, line.labelled("size"), line.labelled("align"))
            symbol.readonly = kind == "constant"
            if line.accept("section"):
                symbol.section = line.string()
                if not is_named_section(symbol.section):
                    line.fail("a section's name must be an identifier")
        if line.next in get_args(Linkage):
            symbol.linkage = cast(Linkage, line.take())
        while line.next in get_args(Attribute):
            symbol.attributes.add(cast(Attribute, line.take()))
        symbol.position = self.position(line)
        line.accept("{")
        self.module.add(symbol)
        self.lines[symbol] = line
        return symbol

    def _function(self, name: str, line: Scanner) -> Function:
        names: list[str] = []
        origins: list[int] = []

        def named_param() -> Param | None:
            if param := _param(line):
                if line.next in names:
                    line.fail(f"{line.next} is defined twice")
                names.append(line.take() if line.next[:1] == "%" else f"unnamed {len(names)}")
                origins.append(line.labelled("origin") if line.next == "origin" else 0)
            return param

        params = line.enclosed("(", named_param, ")")
        function = Function(name, _signature(params, line.result_type() if line.accept("->") else VOID))
        if line.next == "align":
            function.align = line.labelled("align")
        self._arg_names[function] = names
        for argument, origin in zip(function.args, origins, strict=True):
            argument.origin = origin
        return function

    def _piece(self, line: Scanner) -> tuple[int, Constant | bytes]:
        offset = line.number()
        line.expect(":")
        piece = line.data() if line.next[:1] == '"' else self.constant(line, VOID)
        line.finish()
        return offset, piece

    def _symbol(self, line: Scanner) -> Symbol:
        name = line.symbol_name()
        return self.module.symbols.get(name) or line.fail(f"@{name} is not declared", back=1)

    def position(self, line: Scanner) -> Position | None:
        if line.next != "!":
            return None
        place, calls = self._place(line), []
        while line.accept("in"):
            calls.append(InlinedCall(line.symbol_name(), self._place(line)))
        return place._replace(inlined=tuple(calls)) if calls else place

    def _place(self, line: Scanner) -> Position:
        line.expect("!")
        file = self._files.get(line.number())
        if file is None:
            line.fail("no 'file' line has this number", back=1)
        return Position(file, line.labelled(":"), line.labelled(":"))

    def constant(self, line: Scanner, implied: Type) -> Constant:
        """Expressions nest to any depth, so the open ones are kept on a stack."""
        open_ones: list[tuple[Op, Type, list[Constant]]] = []
        while True:
            type_ = line.type() if line.at_type else VOID if open_ones else implied
            if line.next in ops.BY_NAME and line.after_next == "(":
                open_ones.append((ops.BY_NAME[line.take()], type_, []))
                line.take()
                continue
            value = self._literal(line, type_)
            while open_ones:
                op, type_, args = open_ones[-1]
                args.append(value)
                if line.accept(","):
                    break
                line.expect(")")
                open_ones.pop()
                value = const_expr(op, type_, tuple(args))
            else:
                return value

    def _literal(self, line: Scanner, type_: Type) -> Constant:
        if line.next[:1] == "@":
            return self._symbol(line)
        if type_ is VOID or isinstance(type_, TupleType):
            line.expected("an operand with a type")
        if line.accept("undef"):
            return undef(type_)
        if not isinstance(type_, VectorType):
            return line.scalar(type_)
        lanes = line.enclosed("[", lambda: self._lane(line, type_.lane), "]")
        if len(lanes) != type_.count or any(lane.type is not type_.lane for lane in lanes):
            line.fail(f"these lanes do not make a {type_}", back=1)
        return vector_const(tuple(lanes))

    def _lane(self, line: Scanner, type_: Type) -> Constant:
        return line.expected("a scalar") if line.next == "<" else self.constant(line, type_)


class _BodyReader:
    def __init__(self, outer: _ModuleReader, function: Function, arg_names: list[str]) -> None:
        self._outer = outer
        self._function = function
        self._values: dict[str, Local] = dict(zip(arg_names, function.args, strict=True))
        self._awaited: dict[str, tuple[Local, Scanner]] = {}
        self._blocks: dict[str, Block] = {}

    def read(self, lines: list[Scanner]) -> None:
        for line in lines:
            if line.after_next == ":":
                if line.next in self._blocks:
                    line.fail(f"block {line.next} is defined twice")
                self._blocks[line.next] = self._function.add_block()
        block = None
        for line in lines:
            if line.after_next == ":":
                block = self._block(line)
                self._outer.lines[block] = line
                line.take()
            elif block and line.next == "mark":
                block.add_marks(None, [self._marks.read(line)])
            else:
                (block or line.expected("a block's label")).insert(self._instruction(line))
            line.finish()
        for name, (_, line) in self._awaited.items():
            line.fail(f"{name} is never defined")
        forget_history(self._function)

    @cached_property
    def _marks(self) -> "MarkReader":
        from toolchain.ir.mark_reader import MarkReader

        return MarkReader(lambda line: self._operand(line, VOID), self._outer.position)

    def _instruction(self, line: Scanner) -> Inst:
        name = line.take() if line.next[0] == "%" else None
        if name in self._values:
            line.fail(f"{name} is defined twice", back=1)
        if name:
            line.expect("=")
        op = ops.BY_NAME.get(line.next) or line.expected("an operation")
        line.take()
        type_ = line.result_type() if name else VOID
        inst = Inst(op, type_)
        self._outer.lines[inst] = line
        self._details(line, inst)
        inst.position = self._outer.position(line)
        if name:
            self._values[name] = inst
            if name in self._awaited:
                self._awaited.pop(name)[0].replace_uses(inst)
        return inst

    def _details(self, line: Scanner, inst: Inst) -> None:
        args: list[Value] = []

        def operand(implied: Type = inst.type) -> None:
            args.append(self._operand(line, implied))

        def incoming() -> None:
            inst.blocks.append(self._block(line))
            line.expect(":")
            operand()

        def argument() -> Param | None:
            if param := _param(line):
                operand(param.type)
            return param

        match inst.op:
            case ops.PHI:
                line.separated(incoming)
            case ops.CALL:
                operand()
                inst.attr = _signature(line.enclosed("(", argument, ")"), inst.type)
                if line.accept("["):
                    line.expect("musttail")
                    line.expect("]")
                    inst.attr = inst.signature._replace(must_tail=True)
            case ops.INTRINSIC:
                inst.attr = self._function.machine.intrinsic(line.next) or line.expected("an intrinsic")
                line.take()
                line.enclosed("(", operand, ")")
            case ops.ASM:
                text, constraints = line.string(), line.enclosed("[", line.take, "]")
                line.enclosed("(", operand, ")")
                traits = line.enclosed("[", line.take, "]")
                clobbers = tuple(each for each in traits if each != "volatile")
                inst.attr = Assembly(text, tuple(constraints), clobbers, "volatile" in traits)
            case ops.MATH:
                inst.attr = line.take() if re.fullmatch(r"[a-z]\w*", line.next) else line.expected("a name")
                line.enclosed("(", operand, ")")
            case ops.ALLOCA:
                size, align = line.labelled("size"), line.labelled("align")
                inst.attr = Slot(size, align, line.string() if line.next[:1] == '"' else "")
            case ops.JUMP:
                inst.blocks.append(self._block(line))
            case ops.BRANCH | ops.SWITCH:
                operand()
                self._targets(line, inst)
            case _:
                if line.next not in ("", "!"):
                    line.separated(operand)
                inst.attr = _bracketed(line, inst.op)
        inst.set_args(args)

    def _targets(self, line: Scanner, inst: Inst) -> None:
        cases = []
        while line.accept(","):
            if inst.op is ops.SWITCH and inst.blocks:
                cases.append(line.number(limit=None))
                line.expect(":")
            inst.blocks.append(self._block(line))
        inst.attr = tuple(cases) if inst.op is ops.SWITCH else _bracketed(line, inst.op)

    def _block(self, line: Scanner) -> Block:
        block = self._blocks.get(line.next) or line.expected("a block of this function")
        line.take()
        return block

    def _operand(self, line: Scanner, implied: Type) -> Value:
        if line.next[:1] != "%":
            return self._outer.constant(line, implied)
        name = line.take()
        return self._values.get(name) or self._awaited.setdefault(name, (Local(VOID), line))[0]


def _bracketed(line: Scanner, op: Op) -> Attr:
    """The `attr` that follows the operands."""
    if op is ops.SHUFFLE or (op is ops.PTRADD and line.next == "["):
        return tuple(line.enclosed("[", line.number, "]"))
    if op is ops.EXTRACT:
        index = line.labelled("[")
        line.expect("]")
        return index
    if op is ops.BRANCH:
        return _branch_hints(line)
    if op not in ops.MEMORY_ACCESSES:
        return None
    if is_volatile := line.accept("["):
        line.expect("volatile")
        line.expect("]")
    return is_volatile


def _branch_hints(line: Scanner) -> BranchHints:
    hints = BranchHints()
    while line.accept("["):
        if line.accept("unroll"):
            hints = hints._replace(unroll=max(line.number(), 0))
        elif line.accept("simd"):
            if line.next not in ("exact", "reduction"):
                line.expected("'exact' or 'reduction'")
            hints = hints._replace(simd="exact" if line.take() == "exact" else "reduction")
        elif line.next in ("likely", "unlikely"):
            hints = hints._replace(likely=line.take() == "likely")
        else:
            line.expected("'likely' or 'unlikely' or 'unroll'")
        line.expect("]")
    return hints


def _param(line: Scanner) -> Param | None:
    """None stands for `...`."""
    if line.accept("..."):
        return None
    type_, noalias, low_half = line.type(), line.accept("noalias"), line.accept("low")
    sizes = []
    for word in ("byval", "sret"):
        sizes.append(line.labelled("(") if (present := line.accept(word)) else 0)
        if present:
            line.expect(")")
    return Param(type_, sizes[0], sizes[1], noalias, low_half)


def _signature(params: list[Param | None], result: Type) -> Signature:
    return Signature(tuple(filter(None, params)), results_of(result), None in params)
