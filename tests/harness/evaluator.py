"""Runs IR at any stage, to check that a pass keeps its meaning. It shares no arithmetic with the passes.

A scalar is its unsigned bits, and a vector or several results are a tuple of those. Whatever is undefined
reads as junk, and whatever would stop the machine raises TrapError.
"""

from tests.harness.ir_arithmetic import JUNK, TrapError, apply, apply_math, wrap
from tests.harness.ir_runtime import call_routine
from toolchain.ir import ops
from toolchain.ir.module import Alias, Function, Symbol, Variable
from toolchain.ir.types import GPTR, TupleType, VectorType, lane_of
from toolchain.ir.values import Const, ConstExpr, Undef, VectorConst

_LOCAL_SIZE = 1 << 16
_FIRST_DATUM = 16
_FIRST_FUNCTION = 1 << 20


def pack(value, type_):
    if not isinstance(type_, VectorType):
        return value
    return sum(lane << index * type_.lane.bits for index, lane in enumerate(value))


def unpack(bits, type_):
    if not isinstance(type_, VectorType):
        return wrap(bits, type_.bits)
    return tuple(wrap(bits >> index * type_.lane.bits, type_.lane.bits) for index in range(type_.count))


def _lanewise(function, type_, operands):
    if isinstance(type_, VectorType):
        return tuple(function(lanes) for lanes in zip(*operands, strict=True))
    return function(operands)


def _compute(op, type_, args, operands):
    """An operation that a constant expression may have too."""
    if op is ops.FREEZE:
        return operands[0]
    if op is ops.BITCAST:
        return unpack(pack(operands[0], args[0].type), type_)
    if op is ops.SELECT:
        return _lanewise(lambda row: row[1] if row[0] else row[2], args[0].type, operands)
    widths = lane_of(args[0].type).bits, lane_of(type_).bits
    return _lanewise(lambda row: apply(op, row, *widths), type_, operands)


class Machine:
    """`events` lists the intrinsics, volatile accesses and calls to undefined functions, in order."""

    def __init__(self, module, max_steps=2_000_000):
        self.module = module
        self.local = bytearray(b"\xcd" * _LOCAL_SIZE)
        self.main_memory = {}
        self.events = []
        self._steps_left = max_steps
        self._stack = _LOCAL_SIZE
        self._addresses = {}
        self._functions = {}
        self._lay_out()

    def run(self, name, *args):
        function = self.module.symbols[name]
        return self._call(function, function.signature, list(args))

    def contents(self, name):
        """The bytes that a variable holds now."""
        variable = self.module.symbols[name]
        return bytes(self.local[self._addresses[variable] :][: variable.size])

    def _lay_out(self):
        end = _FIRST_DATUM
        for symbol in sorted(self.module.symbols.values(), key=lambda symbol: symbol.name):
            if symbol.linkage == "weak" and not symbol.is_defined:
                self._addresses[symbol] = 0
            elif isinstance(symbol, Variable):
                self._addresses[symbol] = start = end + -end % symbol.align
                end = start + max(symbol.size, 1)
            elif isinstance(symbol, Function):
                self._addresses[symbol] = _FIRST_FUNCTION + len(self._functions)
                self._functions[self._addresses[symbol]] = symbol
        self._data_end = end
        for variable in self.module.variables:
            start = self._addresses[variable]
            self._write(start, bytes(variable.size))
            for offset, piece in variable.contents:
                data = piece if isinstance(piece, bytes) else _bytes(self._value(piece, {}), piece.type)
                self._write(start + offset, data)

    def _value(self, value, frame):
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
                return _compute(
                    value.op, value.type, value.args, [self._value(arg, {}) for arg in value.args]
                )
        return frame[value]

    def _check(self, address, size):
        if size and not _FIRST_DATUM <= address <= _LOCAL_SIZE - size:
            raise TrapError(f"access of {size} bytes at {address:#x}")

    def _read(self, address, size, pointer=None):
        if pointer is GPTR:
            words = (self.main_memory.get(wrap(address + n, 32), 0) for n in range((size + 3) // 4))
            return b"".join(word.to_bytes(4, "little") for word in words)[:size]
        self._check(address, size)
        return bytes(self.local[address : address + size])

    def _write(self, address, data, pointer=None):
        if pointer is GPTR:
            for n in range(len(data) // 4):
                self.main_memory[wrap(address + n, 32)] = int.from_bytes(data[4 * n : 4 * n + 4], "little")
        else:
            self._check(address, len(data))
            self.local[address : address + len(data)] = data

    def _push(self, data, align=8):
        self._stack = (self._stack - max(len(data), 1)) // align * align
        if self._stack < self._data_end:
            raise TrapError("stack overflow")
        self._write(self._stack, data)
        return self._stack

    def _call(self, function, signature, args):
        if not function.blocks:
            return self._call_outside(function.name, signature, args)
        stack = self._stack
        for index, param in enumerate(signature.params):
            if param.byval:
                args[index] = self._push(self._read(args[index], param.byval))
        frame = dict(zip(function.args, args, strict=False))
        if function.signature.variadic:
            frame["varargs"] = self._push_varargs(signature.params, args, len(function.args))
        results = self._run_blocks(function, frame)
        self._stack = stack
        return results[0] if len(results) == 1 else tuple(results)

    def _push_varargs(self, params, args, named):
        data, start = b"", None
        for index, (param, arg) in enumerate(zip(params, args, strict=True)):
            start = len(data) if index == named else start
            if param.type.size == 8:
                data += bytes(len(data) % 8)
            data += self._read(arg, param.byval) if param.byval else _bytes(arg, param.type)
            data += bytes(-len(data) % 4)
        return self._push(data) + (len(data) if start is None else start)

    def _call_outside(self, name, signature, args):
        if name in ("memcpy", "memmove", "memset"):
            self._block_write(name, args)
            return args[0]
        whole = _join_halves(signature.params, args)
        result = call_routine(name, whole)
        if result is None:
            self.events.append((name, *whole))
            result = len(self.events)
        if isinstance(signature.result_type, TupleType):
            return divmod(result, 1 << 32)
        return unpack(result, signature.result_type)

    def _block_write(self, name, args, to_type=None, from_type=None):
        target, source, size = args
        if size > _LOCAL_SIZE:
            raise TrapError(f"{name} of {size} bytes")
        data = bytes([source % 256]) * size if name == "memset" else self._read(source, size, from_type)
        self._write(target, data, to_type)

    def _run_blocks(self, function, frame):
        previous, block = None, function.entry
        while True:
            phis = block.phis
            frame.update([(phi, self._value(phi.incoming(previous), frame)) for phi in phis])
            for inst in block.insts[len(phis) : -1]:
                frame[inst] = self._execute(inst, [self._value(arg, frame) for arg in inst.args], frame)
            self._steps_left -= len(block.insts)
            last = block.terminator
            operands = [self._value(arg, frame) for arg in last.args]
            if last.op is ops.RETURN:
                return operands
            if last.op is ops.UNREACHABLE or self._steps_left < 0:
                raise TrapError("too many steps" if self._steps_left < 0 else "unreachable")
            previous, block = block, _successor(last, operands)

    def _execute(self, inst, operands, frame):
        op, type_ = inst.op, inst.type
        if op in ops.MEMORY_ACCESSES:
            return self._access(inst, operands)
        match op:
            case ops.CALL:
                if operands[0] not in self._functions:
                    raise TrapError(f"call to {operands[0]:#x}")
                return self._call(self._functions[operands[0]], inst.attr, operands[1:])
            case ops.INTRINSIC:
                if inst.attr.effect == "pure":
                    return sum(operands)
                self.events.append((inst.attr.name, *operands))
                return len(self.events)
            case ops.ALLOCA:
                return self._push(b"\xcd" * inst.attr.size, inst.attr.align)
            case ops.STACK_ALLOC:
                return self._push(b"\xcd" * min(operands[0], _LOCAL_SIZE))
            case ops.STACK_SAVE:
                return self._stack
            case ops.STACK_RESTORE:
                self._stack = operands[0]
                return None
            case ops.VA_START:
                return frame["varargs"]
            case ops.ADDC:
                return divmod(sum(operands), 1 << 32)[::-1]
            case ops.EXTRACT:
                return operands[0][inst.attr]
            case ops.MATH:
                return _lanewise(lambda row: apply_math(inst.attr, row, lane_of(type_).bits), type_, operands)
            case ops.GET_LANE:
                return operands[0][operands[1]] if operands[1] < len(operands[0]) else unpack(JUNK, type_)
            case ops.SET_LANE:
                return tuple(operands[2] if n == operands[1] else old for n, old in enumerate(operands[0]))
            case ops.SHUFFLE:
                return tuple((operands[0] + operands[1])[index] for index in inst.attr)
        return _compute(op, type_, inst.args, operands)

    def _access(self, inst, operands):
        pointer = inst.args[0].type
        if inst.op in ops.BLOCK_WRITES:
            return self._block_write(inst.op.name, operands, pointer, inst.args[1].type)
        if inst.attr:
            self.events.append(("volatile load" if inst.op in ops.LOADS else "volatile store",))
        if inst.op in ops.LOADS:
            return unpack(
                int.from_bytes(self._read(operands[0], inst.access_size, pointer), "little"), inst.type
            )
        return self._write(operands[0], _bytes(operands[1], inst.args[1].type)[: inst.access_size], pointer)


def _bytes(value, type_):
    return pack(value, type_).to_bytes(type_.size, "little")


def _join_halves(params, args):
    whole, words = [], iter(zip(params, args, strict=True))
    for param, arg in words:
        whole.append(arg | next(words)[1] << 32 if param.low_half else arg)
    return whole


def _successor(terminator, operands):
    if terminator.op is ops.BRANCH:
        return terminator.blocks[0 if operands[0] else 1]
    if terminator.op is ops.SWITCH and operands[0] in terminator.attr:
        return terminator.blocks[1 + terminator.attr.index(operands[0])]
    return terminator.blocks[0]
