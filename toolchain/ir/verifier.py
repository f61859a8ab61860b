"""What makes IR valid. Uses, edges and dominance are worked out afresh and compared with what is recorded."""

from collections import Counter
from collections.abc import Iterable, Iterator

from toolchain.ir import ops
from toolchain.ir.code import Argument, Block, Inst, Local
from toolchain.ir.dominance import Dominators
from toolchain.ir.module import Alias, Function, Module, Symbol, Variable
from toolchain.ir.printer import Printer
from toolchain.ir.types import VOID
from toolchain.ir.typing_rules import is_well_formed, is_well_typed
from toolchain.ir.values import ConstExpr, VectorConst
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.integers import exact_log2
from toolchain.support.source import Position

_MOST_FAULTS = 10
_TARGET_COUNTS = {ops.JUMP: 1, ops.BRANCH: 2}


def verify(module: Module, file: str | None = None) -> None:
    """Raise a ToolError that lists the faults. `file` names the text that the module was read from."""
    faults = [fault for symbol in module.symbols.values() for fault in _symbol_faults(module, symbol)]
    faults += _constant_faults(module, [hook.function for hook in module.hooks])
    _report(faults, file)


def verify_function(function: Function) -> None:
    _report(list(_symbol_faults(function.module, function)), None)


def _report(faults: list[str], file: str | None) -> None:
    if faults:
        position = Position(file) if file else None
        raise ToolError.of([Diagnostic("error", f"invalid IR: {f}", position) for f in faults[:_MOST_FAULTS]])


def _symbol_faults(module: Module, symbol: Symbol) -> Iterator[str]:
    faults: Iterable[str] = ()
    if not symbol.is_defined and symbol.linkage not in ("external", "weak"):
        faults = [f"a declaration cannot be {symbol.linkage}"]
    elif symbol.linkage == "common" and not (isinstance(symbol, Variable) and symbol.contents == []):
        faults = ["only a zeroed variable can be common"]
    elif isinstance(symbol, (Function, Variable)) and exact_log2(symbol.align) is None:
        faults = [f"alignment {symbol.align} is not a power of two"]
    elif isinstance(symbol, Function):
        faults = _FunctionChecker(symbol).faults()
    elif isinstance(symbol, Variable):
        faults = _variable_faults(module, symbol)
    elif isinstance(symbol, Alias):
        faults = _alias_faults(module, symbol)
    return (f"in {symbol}: {fault}" for fault in faults)


def _alias_faults(module: Module, alias: Alias) -> Iterator[str]:
    seen = set()
    target: Symbol = alias
    while isinstance(target, Alias) and target not in seen:
        seen.add(target)
        target = target.target
    if isinstance(target, Alias) or not target.is_defined or module.symbols.get(target.name) is not target:
        yield "an alias must lead to a definition in its module"


def _variable_faults(module: Module, variable: Variable) -> Iterator[str]:
    end = 0
    for offset, piece in variable.contents or ():
        if offset < end:
            yield f"the piece at {offset} overlaps the one before"
        end = offset + (len(piece) if isinstance(piece, bytes) else piece.type.size)
    if end > variable.size:
        yield f"its contents take {end} bytes, but its size is {variable.size}"
    yield from _constant_faults(module, [piece for _, piece in variable.contents or ()])


def _constant_faults(module: Module, values: Iterable[object]) -> Iterator[str]:
    pending = list(values)
    seen = set()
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

    def faults(self) -> list[str]:
        function = self._function
        signature = function.signature
        if [arg.type for arg in function.args] != [param.type for param in signature.params]:
            return ["its arguments do not match its signature"]
        if not is_well_formed(signature):
            return ["its signature is malformed"]
        if not function.blocks:
            return []
        # Each step relies on the ones before it.
        return list(self._block_faults()) or self._instruction_faults() or list(self._use_list_faults())

    def _block_faults(self) -> Iterator[str]:
        blocks = self._function.blocks
        edges: dict[Block, Counter[Block]] = {block: Counter() for block in blocks}
        if len(edges) != len(blocks):
            yield "a block is listed twice"
        for number, block in enumerate(blocks):
            if not block.is_terminated or any(inst.op.is_terminator for inst in block.insts[:-1]):
                yield f"b{number} must have one terminator, at its end"
                return
            if any(succ not in edges for succ in block.succs):
                yield f"b{number} jumps to a block that is not in the function"
                return
            for succ in block.succs:
                edges[succ][block] += 1
        for number, block in enumerate(blocks):
            if block.preds != edges[block]:
                yield f"the predecessors of b{number} are out of date"
            if any(inst.block is not block for inst in block.insts):
                yield f"an instruction of b{number} names another block as its own"
        if blocks[0].preds:
            yield "the entry block has a predecessor"

    def _instruction_faults(self) -> list[str]:
        dominators = Dominators(self._function)
        args = set(self._function.args)
        found = [
            (inst, fault)
            for inst in self._insts
            if (fault := self._shape_fault(inst) or self._operand_fault(inst, args, dominators))
        ]
        if not found:
            operands = [arg for inst in self._insts for arg in inst.args if arg.users is None]
            return list(_constant_faults(self._function.module, operands))
        printer = Printer()
        printer.name_locals(self._function)
        return [f"'{printer.instruction(inst)}' {fault}" for inst, fault in found[:_MOST_FAULTS]]

    def _shape_fault(self, inst: Inst) -> str | None:
        op, types = inst.op, [arg.type for arg in inst.args]
        if op is ops.RETURN:
            if tuple(types) != self._function.signature.results or inst.type is not VOID:
                return "does not match the function's results"
        elif not is_well_typed(op, inst.type, types, inst.attr):
            return f"cannot take ({', '.join(map(str, types))}) and give {inst.type}"
        if op is ops.PHI:
            if inst.prev is not None and inst.prev.op is not ops.PHI:
                return "is not at the top of its block"
            preds = inst.block.preds
            if not (len(inst.args) == len(inst.blocks) == len(preds) and preds.keys() == set(inst.blocks)):
                return "needs one value for each predecessor"
        elif len(inst.blocks) != (len(inst.attr) + 1 if op is ops.SWITCH else _TARGET_COUNTS.get(op, 0)):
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

    def _use_list_faults(self) -> Iterator[str]:
        uses: dict[object, dict[Inst, int]] = {value: {} for value in (*self._function.args, *self._insts)}
        for inst in self._insts:
            for arg in inst.args:
                if arg.users is not None:
                    uses[arg][inst] = uses[arg].get(inst, 0) + 1
        for value in (*self._function.args, *self._insts):
            if value.users != uses[value]:
                yield f"the use list of {value!r} is out of date"
