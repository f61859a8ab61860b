"""What makes IR valid. Uses, edges and dominance are worked out afresh and compared with what is recorded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from toolchain.ir import ops
from toolchain.ir.code import Argument, Block, Inst, Local
from toolchain.ir.dominance import Dominators
from toolchain.ir.module import Alias, Function, Module, Symbol, Variable
from toolchain.ir.printer import Printer
from toolchain.ir.scanner import Scanner
from toolchain.ir.signature import MAX_ARGUMENT_SIZE, Signature
from toolchain.ir.types import VOID
from toolchain.ir.typing_rules import is_well_formed, is_well_typed
from toolchain.ir.values import ConstExpr, VectorConst
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.integers import exact_log2
from toolchain.support.records import record
from toolchain.support.source import Position

_MOST_FAULTS = 10
_TOO_LARGE = f"has an argument whose size is past the limit of {MAX_ARGUMENT_SIZE} bytes"
_TARGET_COUNTS = {ops.JUMP: 1, ops.BRANCH: 2}


@record
class _Fault:
    message: str
    subject: object = None  # an instruction, a block, or (a variable, its piece's number); else the symbol


def verify(module: Module, file: str | None = None, lines: Mapping[object, Scanner] | None = None) -> None:
    """Raise a ToolError that lists the faults. `file` and `lines` say where the module was read from."""
    _check(module, module.symbols.values(), file, lines or {})
    for fault in _constant_faults(module, [hook.function for hook in module.hooks], set()):
        raise ToolError(f"invalid IR: {fault}")


def verify_function(function: Function) -> None:
    _check(function.module, [function], None, {})


def _check(
    module: Module, symbols: Iterable[Symbol], file: str | None, lines: Mapping[object, Scanner]
) -> None:
    faults = ((symbol, fault) for symbol in symbols for fault in _symbol_faults(module, symbol))
    errors = []
    for symbol, fault in islice(faults, _MOST_FAULTS):
        line = lines.get(fault.subject or symbol)
        subject = _describe(symbol, fault.subject, is_shown=line is not None)
        message = f"invalid IR: in {symbol}: {subject}{fault.message}"
        errors.append(
            line.error(message) if line else Diagnostic("error", message, Position(file) if file else None)
        )
    if errors:
        raise ToolError.of(errors)


def _describe(symbol: Symbol, subject: object, is_shown: bool) -> str:
    """The printer's names are not those of a file, so they are for IR that has no line to show."""
    if not isinstance(symbol, Function) or not isinstance(subject, (Inst, Block)):
        return ""
    if isinstance(subject, Block):
        return "this block " if is_shown else f"b{symbol.blocks.index(subject)} "
    if is_shown:
        return f"this '{subject.op}' "
    printer = Printer()
    printer.name_locals(symbol)
    return f"'{printer.instruction(subject)}' "


def _symbol_faults(module: Module, symbol: Symbol) -> Iterable[_Fault]:
    if not symbol.is_defined and symbol.linkage not in ("external", "weak"):
        return [_Fault(f"a declaration cannot be {symbol.linkage}")]
    if symbol.linkage == "common" and not (isinstance(symbol, Variable) and symbol.contents == []):
        return [_Fault("only a zeroed variable can be common")]
    if isinstance(symbol, (Function, Variable)) and exact_log2(symbol.align) is None:
        return [_Fault(f"alignment {symbol.align} is not a power of two")]
    if isinstance(symbol, Function):
        return _FunctionChecker(symbol).faults()
    if isinstance(symbol, Variable):
        return _variable_faults(module, symbol)
    return map(_Fault, _alias_faults(module, symbol)) if isinstance(symbol, Alias) else ()


def _alias_faults(module: Module, alias: Alias) -> Iterator[str]:
    seen = set()
    target: Symbol = alias
    while isinstance(target, Alias) and target not in seen:
        seen.add(target)
        target = target.target
    if isinstance(target, Alias) or not target.is_defined or module.symbols.get(target.name) is not target:
        yield "an alias must lead to a definition in its module"


def _variable_faults(module: Module, variable: Variable) -> Iterator[_Fault]:
    end = 0
    seen: set[object] = set()
    for number, (offset, piece) in enumerate(variable.contents or ()):
        if offset < end:
            yield _Fault(f"the piece at {offset} overlaps the one before", (variable, number))
        end = offset + (len(piece) if isinstance(piece, bytes) else piece.type.size)
        yield from (_Fault(fault, (variable, number)) for fault in _constant_faults(module, [piece], seen))
    if end > variable.size:
        yield _Fault(f"its contents take {end} bytes, but its size is {variable.size}")


def _has_too_large_an_argument(signature: Signature) -> bool:
    return any(param.byval > MAX_ARGUMENT_SIZE for param in signature.params)


def _constant_faults(module: Module, values: Iterable[object], seen: set[object]) -> Iterator[str]:
    """`seen` has the expressions that are checked already."""
    pending = list(values)
    while pending:
        value = pending.pop()
        if isinstance(value, Symbol) and module.symbols.get(value.name) is not value:
            yield f"{value} is not in this module"
        elif isinstance(value, VectorConst):
            pending += value.lanes
        elif isinstance(value, ConstExpr) and value not in seen:
            seen.add(value)
            pending += value.args
            allowed = value.op.shape != "special" or value.op in (ops.SELECT, ops.PTRADD)
            if not (allowed and is_well_typed(value.op, value.type, [arg.type for arg in value.args])):
                yield f"a constant '{value.op}' cannot have these operands and type {value.type}"


class _FunctionChecker:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._insts = function.instructions()
        self._order = {inst: number for number, inst in enumerate(self._insts)}

    def faults(self) -> list[_Fault]:
        function = self._function
        signature = function.signature
        if [arg.type for arg in function.args] != [param.type for param in signature.params]:
            return [_Fault("its arguments do not match its signature")]
        if not is_well_formed(signature):
            return [_Fault("its signature is malformed")]
        if _has_too_large_an_argument(signature):
            return [_Fault(f"it {_TOO_LARGE}")]
        if not function.blocks:
            return []
        # Each step relies on the ones before it.
        return list(self._block_faults()) or self._instruction_faults() or list(self._use_list_faults())

    def _block_faults(self) -> Iterator[_Fault]:
        blocks = self._function.blocks
        edges: dict[Block, Counter[Block]] = {block: Counter() for block in blocks}
        if len(edges) != len(blocks):
            yield _Fault("a block is listed twice")
        for block in blocks:
            if not block.is_terminated or any(inst.op.is_terminator for inst in block.insts[:-1]):
                yield _Fault("must have one terminator, at its end", block)
                return
            if any(succ not in edges for succ in block.succs):
                yield _Fault("jumps to a block that is not in the function", block)
                return
            for succ in block.succs:
                edges[succ][block] += 1
        for block in blocks:
            if block.preds != edges[block]:
                yield _Fault("has predecessors that are out of date", block)
            if any(inst.block is not block for inst in block.insts):
                yield _Fault("has an instruction that names another block as its own", block)
        for pred in blocks[0].preds:
            yield _Fault("gives the entry block a predecessor", pred.terminator)

    def _instruction_faults(self) -> list[_Fault]:
        dominators = Dominators(self._function)
        args = set(self._function.args)
        found = [
            _Fault(fault, inst)
            for inst in self._insts
            if (fault := self._shape_fault(inst) or self._operand_fault(inst, args, dominators))
        ]
        return found or list(self._constant_operand_faults())

    def _constant_operand_faults(self) -> Iterator[_Fault]:
        constants = {arg: inst for inst in self._insts for arg in inst.args if arg.users is None}
        seen: set[object] = set()
        for constant, user in constants.items():
            for fault in _constant_faults(self._function.module, [constant], seen):
                yield _Fault(f"has a wrong operand: {fault}", user)

    def _shape_fault(self, inst: Inst) -> str | None:
        op, types = inst.op, [arg.type for arg in inst.args]
        if op is ops.RETURN:
            if tuple(types) != self._function.signature.results or inst.type is not VOID:
                return "does not match the function's results"
        elif not is_well_typed(op, inst.type, types, inst.attr):
            return f"cannot take ({', '.join(map(str, types))}) and give {inst.type}"
        if op is ops.CALL and _has_too_large_an_argument(inst.signature):
            return _TOO_LARGE
        if op is ops.PHI:
            if inst.prev is not None and inst.prev.op is not ops.PHI:
                return "is not at the top of its block"
            preds = inst.block.preds
            if not (len(inst.args) == len(inst.blocks) == len(preds) and preds.keys() == set(inst.blocks)):
                return "needs one value for each predecessor"
        elif len(inst.blocks) != (len(inst.cases) + 1 if op is ops.SWITCH else _TARGET_COUNTS.get(op, 0)):
            return "has the wrong number of targets"
        if op is ops.ALLOCA and inst.block is not self._function.entry:
            return "is not in the entry block"
        return None

    def _operand_fault(self, inst: Inst, args: set[Argument], dominators: Dominators) -> str | None:
        for index, arg in enumerate(inst.args):
            if not isinstance(arg, Local) or arg in args:
                continue
            if not isinstance(arg, Inst) or arg not in self._order:
                return "uses a value that is not in the function"
            place = inst.blocks[index].terminator if inst.op is ops.PHI else inst
            if place.block not in dominators.number:
                continue
            if arg.block is place.block:
                available = self._order[arg] < self._order[place]
            else:
                available = arg.block in dominators.number and dominators.dominates(arg.block, place.block)
            if not available:
                return "uses a value that does not dominate it"
        return None

    def _use_list_faults(self) -> Iterator[_Fault]:
        uses: dict[object, dict[Inst, int]] = {value: {} for value in (*self._function.args, *self._insts)}
        for inst in self._insts:
            for arg in inst.args:
                if arg.users is not None:
                    uses[arg][inst] = uses[arg].get(inst, 0) + 1
        for value in (*self._function.args, *self._insts):
            if value.users != uses[value]:
                yield _Fault(f"the use list of {value!r} is out of date")
