"""IR to text. `reader.py` reads it back unchanged, and docs/ir.md describes it."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from toolchain.ir import ops
from toolchain.ir.code import Argument, Block, Inst
from toolchain.ir.module import Alias, Function, Module, Symbol, Variable
from toolchain.ir.signature import Param
from toolchain.ir.types import I1, VOID, FloatType, Type
from toolchain.ir.values import Const, ConstExpr, Undef, Value, VectorConst
from toolchain.support import floats
from toolchain.support.source import Position

if TYPE_CHECKING:
    from toolchain.ir.mark_printer import MarkPrinter

FORMAT_VERSION = 2
PLAIN_NAME = r"[A-Za-z_.$][A-Za-z0-9_.$]*"


def print_module(module: Module) -> str:
    printer = Printer()
    body = [printer.symbol(symbol) for symbol in module.symbols.values()]
    options = module.options
    flags = _those_set({"debug": options.debug, "fast-math": options.fast_math, "lto": options.lto})
    flags += _those_set({"no-unroll": not options.unrolls}) + options.features.words()
    head = [
        f"trax-ir {FORMAT_VERSION}",
        f"source {_quote(module.source_name)}",
        " ".join([f"options O{options.opt_level}", *flags]),
        *(f"file {number} {_quote(name)}" for name, number in printer.files.items()),
        *(f"{hook.kind} {_name(hook.function.name)} {hook.priority}" for hook in module.hooks),
        *(f"require {_name(name)}" for name in module.required),
        *(f"asm {_quote(text)}" for text in module.assembly),
        *(f"debug {_quote(line)}" for line in module.debug),
    ]
    return "\n\n".join(["\n".join(head), *body]) + "\n"


def print_function(function: Function, positions: bool = False) -> str:
    return Printer(positions).symbol(function) + "\n"


def is_same_code(one: Module, other: Module) -> bool:
    """Whether they differ only in what -g adds."""
    texts = ([*map(Printer(positions=False).symbol, each.symbols.values())] for each in (one, other))
    return next(texts) == next(texts)


class Printer:
    def __init__(self, positions: bool = True) -> None:
        self.files: dict[str, int] = {}
        self._positions = positions
        self._arguments: Sequence[Value] = ()  # of the function that is being printed
        self._names: dict[Value | Block, str] = {}

    def symbol(self, symbol: Symbol) -> str:
        traits = [] if symbol.linkage == "external" else [symbol.linkage]
        suffix = "".join(f" {word}" for word in [*traits, *sorted(symbol.attributes)])
        position = self._position(symbol.position)
        if isinstance(symbol, Function):
            return self._function(symbol, suffix + position)
        if isinstance(symbol, Alias):
            return f"alias {_name(symbol.name)} = {_name(symbol.target.name)}{suffix}{position}"
        assert isinstance(symbol, Variable)
        kind = "constant" if symbol.readonly else "variable"
        section = f" section {_quote(symbol.section)}" if symbol.section else ""
        head = (
            f"{kind} {_name(symbol.name)} size {symbol.size} align {symbol.align}{section}{suffix}{position}"
        )
        if symbol.contents is None:
            return head
        pieces = [
            f"  {offset}: {_quote(piece) if isinstance(piece, bytes) else self._operand(piece)}"
            for offset, piece in symbol.contents
        ]
        return "\n".join([head + " {", *pieces, "}"])

    def name_locals(self, function: Function) -> None:
        values = [*function.args, *(inst for inst in function.instructions() if inst.type is not VOID)]
        self._names = {value: f"%{number}" for number, value in enumerate(values)}
        self._names.update((block, f"b{number}") for number, block in enumerate(function.blocks))

    def _function(self, function: Function, suffix: str) -> str:
        self.name_locals(function)
        self._arguments = function.args
        signature = function.signature
        params = self._params(signature.params, function.args if function.blocks else (), signature.variadic)
        result = f" -> {signature.result_type}" if signature.results else ""
        align = f" align {function.align}" if function.align != 1 else ""
        head = f"function {_name(function.name)}({params}){result}{align}{suffix}"
        if not function.blocks:
            return head
        lines = [head + " {"]
        marks = self._mark_printer(function)
        for block in function.blocks:
            lines.append(f"{self._names[block]}:")
            for inst in block.insts:
                if marks and block.marks:
                    lines += map(marks.line, block.marks.get(inst, ()))
                lines.append(f"  {self.instruction(inst)}{self._position(inst.position)}")
        return "\n".join([*lines, "}"])

    def _mark_printer(self, function: Function) -> "MarkPrinter | None":
        if not (self._positions and function.is_marked):
            return None
        from toolchain.ir.mark_printer import MarkPrinter

        return MarkPrinter(self._operand, self._position)

    def _params(self, params: Sequence[Param], values: Sequence[Value], variadic: bool) -> str:
        texts = [_param(param) for param in params]
        for index, value in enumerate(values[: len(params)]):
            texts[index] += f" {self._operand(value, params[index].type)}"
            if isinstance(value, Argument) and value.origin and values is self._arguments and self._positions:
                texts[index] += f" origin {value.origin}"
        return ", ".join([*texts, "..."] if variadic else texts)

    def instruction(self, inst: Inst) -> str:
        details = self._details(inst)
        head = inst.op.name if inst.type is VOID else f"{self._operand(inst)} = {inst.op} {inst.type}"
        return f"{head} {details}" if details else head

    def _details(self, inst: Inst) -> str:
        args = [self._operand(arg, inst.type) for arg in inst.args]
        blocks = [self._names.get(block, "<foreign block>") for block in inst.blocks]
        match inst.op:
            case ops.PHI:
                return ", ".join(f"{block}: {arg}" for block, arg in zip(blocks, args, strict=False))
            case ops.CALL:
                params, _, variadic, must_tail = inst.signature
                mark = " [musttail]" if must_tail else ""
                return f"{args[0]}({self._params(params, inst.args[1:], variadic)}){mark}"
            case ops.INTRINSIC:
                return f"{inst.intrinsic.name}({', '.join(args)})"
            case ops.ASM:
                text, constraints, clobbers, is_volatile = inst.assembly
                traits = ", ".join([*_those_set({"volatile": is_volatile}), *clobbers])
                return f"{_quote(text)} [{', '.join(constraints)}] ({', '.join(args)}) [{traits}]"
            case ops.MATH:
                return f"{inst.function_name}({', '.join(args)})"
            case ops.ALLOCA:
                size, align, name = inst.allocation
                return f"size {size} align {align}" + (f" {_quote(name)}" if name else "")
            case ops.SWITCH:
                cases = (f"{bits}: {block}" for bits, block in zip(inst.cases, blocks[1:], strict=False))
                return ", ".join([*args, *blocks[:1], *cases])
            case ops.EXTRACT:
                return f"{args[0]} [{inst.result_index}]"
            case ops.SHUFFLE:
                return f"{', '.join(args)} [{', '.join(map(str, inst.lane_indices))}]"
            case ops.PTRADD if inst.bounds:
                return f"{', '.join(args)} [{inst.bounds[0]}, {inst.bounds[1]}]"
            case ops.BRANCH:
                likely, unroll, simd = inst.hints
                hints = {
                    "likely": likely is True,
                    "unlikely": likely is False,
                    f"unroll {unroll}": unroll is not None,
                    f"simd {simd}": simd is not None,
                }
                return ", ".join(args + blocks) + "".join(f" [{hint}]" for hint in _those_set(hints))
        return ", ".join(args + blocks) + (" [volatile]" if inst.is_volatile else "")

    def _operand(self, value: Value, implied: Type | None = None) -> str:
        """A constant leaves out its type where that is the `implied` one."""
        prefix = "" if value.type is implied else f"{value.type} "
        match value:
            case Const():
                return prefix + _number(value)
            case Undef():
                return prefix + "undef"
            case Symbol():
                return _name(value.name)
            case VectorConst():
                return f"{prefix}[{', '.join(self._operand(lane, lane.type) for lane in value.lanes)}]"
            case ConstExpr():
                return self._expression(value)
        return self._names.get(value, "<foreign value>")

    def _expression(self, root: ConstExpr) -> str:
        parts = []
        pending: list[str | Value] = [root]
        while pending:
            part = pending.pop()
            if isinstance(part, ConstExpr):
                parts.append(f"{part.type} {part.op}(")
                pending.append(")")
                for index, arg in reversed(list(enumerate(part.args))):
                    pending += [arg, ", "] if index else [arg]
            else:
                parts.append(part if isinstance(part, str) else self._operand(part))
        return "".join(parts)

    def _position(self, position: Position | None) -> str:
        if position is None or not self._positions:
            return ""
        calls = (f" in {_name(function)} {self._place(site)}" for function, site in position.inlined)
        return f"  {self._place(position)}{''.join(calls)}"

    def _place(self, position: Position) -> str:
        return f"!{self.files.setdefault(position.file, len(self.files))}:{position.line}:{position.column}"


def _those_set(flags: dict[str, bool]) -> list[str]:
    return [word for word, is_set in flags.items() if is_set]


def _param(param: Param) -> str:
    words = [param.type.name, *_those_set({"noalias": param.noalias, "low": param.low_half})]
    sizes = (f"{word}({size})" for word, size in (("byval", param.byval), ("sret", param.sret)) if size)
    return " ".join([*words, *sizes])


def _number(value: Const) -> str:
    if not isinstance(value.type, FloatType):
        return str(value.bits if value.type is I1 else value.signed)
    if not math.isfinite(value.as_float):
        return hex(value.bits)
    for digits in range(1, 10):
        short = float(f"{value.as_float:.{digits}g}")
        if floats.from_float(short, value.type.bits) == value.bits:
            return repr(short)
    return repr(value.as_float)


def _name(name: str) -> str:
    return "@" + (name if re.fullmatch(PLAIN_NAME, name) else _quote(name))


def _quote(text: str | bytes) -> str:
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    return '"' + re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%02x" % found[0][0], data).decode() + '"'
