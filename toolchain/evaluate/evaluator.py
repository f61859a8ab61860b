"""Runs IR at any stage, to check that a pass keeps its meaning. It shares no arithmetic with the passes.

Whatever is undefined reads as junk, and whatever would stop the machine raises TrapError.
"""

from collections.abc import Callable, Sequence
from itertools import count

from attrs import field

from toolchain.evaluate.arithmetic import EXACT_MATH, JUNK, TrapError, apply, apply_math
from toolchain.evaluate.memory import FIRST_ADDRESS, Datum, Memory, pack, parts, scalar, to_bytes, unpack
from toolchain.evaluate.routines import call_routine
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Alias, Function, Module, Symbol, Variable
from toolchain.ir.ops import Op
from toolchain.ir.signature import Param, Signature
from toolchain.ir.types import PTR, TupleType, Type, VectorType, lane_of
from toolchain.ir.values import Const, ConstExpr, Undef, Value, VectorConst
from toolchain.support.records import record
from toolchain.target.intrinsics import Intrinsic

_FIRST_FUNCTION = 1 << 30
_MOST_DATA = 1 << 28


@record
class _Frame:
    values: dict[Value, Datum] = field(factory=dict)
    varargs: int = 0  # the address of the first


class Evaluator:
    """What IR alone does not define is refused, unless a subclass gives it a meaning."""

    def __init__(self, module: Module, max_steps: int) -> None:
        self.module = module
        self._max_steps = self._steps_left = max_steps
        self._addresses: dict[Symbol, int] = {}
        self._functions: dict[int, Function] = {}
        self._memory = Memory(self._lay_out())
        for variable in module.variables:
            self._initialise(variable)

    @property
    def main_memory(self) -> dict[int, int]:
        """The words that have been written, by address."""
        return self._memory.main

    @main_memory.setter
    def main_memory(self, words: dict[int, int]) -> None:
        self._memory.main = words

    def run(self, name: str, *args: Datum) -> Datum:
        function = self.module.symbols[name]
        assert isinstance(function, Function)
        return self._call(function, function.signature, list(args))

    def contents(self, name: str) -> bytes:
        """The bytes that a variable holds now."""
        variable = self.module.symbols[name]
        assert isinstance(variable, Variable)
        return self._memory.read(self._addresses[variable], variable.size)

    def call_undefined(self, name: str, args: list[Datum]) -> int:
        raise TrapError(f"'{name}' is not defined in this module")

    def intrinsic(self, row: Intrinsic, args: list[int]) -> int:
        raise TrapError(f"the intrinsic '{row.name}' needs the simulator")

    def library_math(self, name: str, args: list[int], width: int) -> int:
        raise TrapError(f"'{name}' needs the maths library")

    def volatile_access(self, is_load: bool) -> None:
        """Nothing else sees the memory, so there is no more to do."""

    def _lay_out(self) -> int:
        """Returns the address past the variables."""
        end = FIRST_ADDRESS
        for symbol in sorted(self.module.symbols.values(), key=lambda symbol: symbol.name):
            if symbol.linkage == "weak" and not symbol.is_defined:
                self._addresses[symbol] = 0
            elif isinstance(symbol, Variable):
                self._addresses[symbol] = start = end + -end % symbol.align
                end = start + max(symbol.size, 1)
            elif isinstance(symbol, Function):
                self._addresses[symbol] = _FIRST_FUNCTION + 4 * len(self._functions)
                self._functions[self._addresses[symbol]] = symbol
        if end > _MOST_DATA:
            raise TrapError(f"the variables are past the limit of {_MOST_DATA >> 20} MiB")
        return end

    def _initialise(self, variable: Variable) -> None:
        start = self._addresses[variable]
        self._memory.write(start, bytes(variable.size))
        for offset, piece in variable.contents or ():
            data = piece if isinstance(piece, bytes) else to_bytes(self._value(piece, _Frame()), piece.type)
            self._memory.write(start + offset, data)

    def _value(self, value: Value, frame: _Frame) -> Datum:
        match value:
            case Const():
                return value.bits
            case Undef():
                return unpack(JUNK, value.type)
            case Alias():
                return self._value(value.target, frame)
            case Symbol():
                return self._addresses[value]
            case VectorConst():
                return tuple(self._value(lane, frame) for lane in value.lanes)
            case ConstExpr():
                operands = [self._value(arg, frame) for arg in value.args]
                return _compute(value.op, value.type, value.args[0].type, operands)
        return frame.values[value]

    def _call(self, function: Function, signature: Signature, args: list[Datum]) -> Datum:
        if not function.blocks:
            return self._call_outside(function.name, signature, args)
        memory = self._memory
        stack = memory.stack
        for index, param in enumerate(signature.params):
            if param.byval:
                args[index] = memory.push(memory.read(scalar(args[index]), param.byval))
        if len(args) < len(function.args):
            raise TrapError(f"'{function.name}' is called with too few arguments")
        frame = _Frame(dict(zip(function.args, args, strict=False)))
        if function.signature.variadic:
            frame.varargs = self._push_varargs(signature.params, args, len(function.args))
        results = self._run_blocks(function, frame)
        memory.stack = stack
        return results[0] if len(results) == 1 else tuple(results)

    def _push_varargs(self, params: Sequence[Param], args: list[Datum], named: int) -> int:
        data, start = b"", None
        for index, (param, arg) in enumerate(zip(params, args, strict=True)):
            start = len(data) if index == named else start
            if param.type.size == 8:
                data += bytes(len(data) % 8)
            data += self._memory.read(scalar(arg), param.byval) if param.byval else to_bytes(arg, param.type)
            data += bytes(-len(data) % 4)
        return self._memory.push(data) + (len(data) if start is None else start)

    def _call_outside(self, name: str, signature: Signature, args: list[Datum]) -> Datum:
        if name in ("memcpy", "memmove", "memset"):
            self._block_write(name, args, PTR, PTR)
            return args[0]
        if name in ("memcmp", "strcmp", "strncmp"):
            return self._compare_bytes(name, *map(scalar, args)) % (1 << 32)
        if name == "strlen":
            return next(n for n in count() if self._memory.read(scalar(args[0]) + n, 1) == b"\0")
        whole = _join_halves(signature.params, args)
        result = call_routine(name, [each for each in whole if isinstance(each, int)])
        if result is None:
            result = self.call_undefined(name, whole)
        if isinstance(signature.result_type, TupleType):
            return divmod(result, 1 << 32)
        return unpack(result, signature.result_type)

    def _compare_bytes(self, name: str, first: int, second: int, limit: int = 1 << 32) -> int:
        for offset in range(limit):
            (a,), (b,) = self._memory.read(first + offset, 1), self._memory.read(second + offset, 1)
            if a != b or (a == 0 and name != "memcmp"):
                return a - b
        return 0

    def _block_write(self, name: str, args: list[Datum], to_type: Type, from_type: Type) -> None:
        target, source, size = map(scalar, args)
        if size > len(self._memory.local):
            raise TrapError(f"{name} of {size} bytes")
        data = (
            bytes([source % 256]) * size if name == "memset" else self._memory.read(source, size, from_type)
        )
        self._memory.write(target, data, to_type)

    def _run_blocks(self, function: Function, frame: _Frame) -> list[Datum]:
        previous = block = function.entry
        while True:
            phis = block.phis
            frame.values.update([(phi, self._value(phi.incoming(previous), frame)) for phi in phis])
            for inst in block.insts[len(phis) : -1]:
                frame.values[inst] = self._execute(
                    inst, [self._value(arg, frame) for arg in inst.args], frame
                )
            self._steps_left -= len(block.insts)
            last = block.terminator
            operands = [self._value(arg, frame) for arg in last.args]
            if last.op is ops.RETURN:
                return operands
            if self._steps_left < 0:
                raise TrapError(f"too many steps: the limit is {self._max_steps:,}")
            if last.op is ops.UNREACHABLE:
                raise TrapError("unreachable")
            previous, block = block, _successor(last, operands)

    def _execute(self, inst: Inst, operands: list[Datum], frame: _Frame) -> Datum:
        op, type_, memory = inst.op, inst.type, self._memory
        if op in ops.MEMORY_ACCESSES:
            return self._access(inst, operands)
        match op:
            case ops.CALL:
                address = scalar(operands[0])
                if address not in self._functions:
                    raise TrapError(f"call to {address:#x}")
                return self._call(self._functions[address], inst.signature, operands[1:])
            case ops.INTRINSIC:
                return self.intrinsic(inst.intrinsic, list(map(scalar, operands)))
            case ops.ASM:
                raise TrapError("inline assembly, which only the simulator runs")
            case ops.ALLOCA:
                return memory.reserve(inst.allocation.size, inst.allocation.align)
            case ops.STACK_ALLOC:
                return memory.reserve(scalar(operands[0]))
            case ops.STACK_SAVE:
                return memory.stack
            case ops.STACK_RESTORE:
                memory.stack = scalar(operands[0])
                return ()
            case ops.VA_START:
                return frame.varargs
            case ops.ADDC:
                return divmod(sum(map(scalar, operands)), 1 << 32)[::-1]
            case ops.EXTRACT:
                return parts(operands[0])[inst.result_index]
            case ops.MATH:
                name, width = inst.function_name, lane_of(type_).bits
                meaning = apply_math if name in EXACT_MATH else self.library_math
                return _lanewise(lambda row: meaning(name, row, width), type_, operands)
            case ops.GET_LANE:
                lanes, index = parts(operands[0]), scalar(operands[1])
                return lanes[index] if index < len(lanes) else unpack(JUNK, type_)
            case ops.SET_LANE:
                return tuple(
                    operands[2] if n == operands[1] else old for n, old in enumerate(parts(operands[0]))
                )
            case ops.SHUFFLE:
                lanes = parts(operands[0]) + parts(operands[1])
                return tuple(lanes[index] for index in inst.lane_indices)
        return _compute(op, type_, inst.args[0].type, operands)

    def _access(self, inst: Inst, operands: list[Datum]) -> Datum:
        address, pointer = scalar(operands[0]), inst.args[0].type
        if inst.op in ops.BLOCK_WRITES:
            self._block_write(inst.op.name, operands, pointer, inst.args[1].type)
            return ()
        if inst.is_volatile:
            self.volatile_access(inst.op in ops.LOADS)
        if inst.op in ops.LOADS:
            data = self._memory.read(address, inst.access_size, pointer)
            return unpack(int.from_bytes(data, "little"), inst.type)
        self._memory.write(address, to_bytes(operands[1], inst.args[1].type)[: inst.access_size], pointer)
        return ()


def _lanewise(function: Callable[[list[int]], int], type_: Type, operands: list[Datum]) -> Datum:
    if isinstance(type_, VectorType):
        return tuple(function(list(map(scalar, lanes))) for lanes in zip(*map(parts, operands), strict=True))
    return function(list(map(scalar, operands)))


def _compute(op: Op, type_: Type, first_type: Type, operands: list[Datum]) -> Datum:
    """An operation that a constant expression may have too."""
    if op is ops.FREEZE:
        return operands[0]
    if op is ops.BITCAST:
        return unpack(pack(operands[0], first_type), type_)
    if op is ops.SELECT and not isinstance(first_type, VectorType):
        return operands[1] if operands[0] else operands[2]
    if op is ops.SELECT:
        return _lanewise(lambda row: row[1] if row[0] else row[2], first_type, operands)
    widths = lane_of(first_type).bits, lane_of(type_).bits
    return _lanewise(lambda row: apply(op, row, *widths), type_, operands)


def _join_halves(params: Sequence[Param], args: list[Datum]) -> list[Datum]:
    whole: list[Datum] = []
    words = iter(zip(params, args, strict=True))
    for param, arg in words:
        whole.append(scalar(arg) | scalar(next(words)[1]) << 32 if param.low_half else arg)
    return whole


def _successor(terminator: Inst, operands: list[Datum]) -> Block:
    if terminator.op is ops.BRANCH:
        return terminator.blocks[0 if operands[0] else 1]
    if terminator.op is ops.SWITCH and operands[0] in terminator.cases:
        return terminator.blocks[1 + terminator.cases.index(operands[0])]
    return terminator.blocks[0]
