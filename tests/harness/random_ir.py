"""Seeded random IR, with vectors, odd widths, doubles, constant expressions and both memories.

`main` prints words with the `printi` intrinsic. They depend on no address, no NaN's payload and nothing
undefined, so the evaluator and the simulator must print the same.
"""

import random
import re

from tests.harness.evaluator import Machine
from toolchain.evaluate.arithmetic import encode
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Slot
from toolchain.ir.module import Function, Module, Variable
from toolchain.ir.signature import signature
from toolchain.ir.types import (
    F32,
    F64,
    GPTR,
    I1,
    I32,
    PTR,
    VOID,
    FloatType,
    IntType,
    VectorType,
    integer,
    lane_of,
    vector,
    with_lane,
)  # fmt: skip
from toolchain.ir.values import const, const_expr, i32, splat, vector_const
from toolchain.target import intrinsics

_WIDTHS = (1, 5, 8, 8, 16, 16, 24, 31, 32, 32, 32, 33, 40, 64, 64, 64, 72, 128)
_FLOATS = (
    0.0,
    -0.0,
    0.5,
    1.0,
    -1.5,
    0.1,
    3.0,
    1e-40,
    1e-310,
    2.0**31,
    -(2.0**63),
    2.0**70,
    3e38,
    1e300,
    16777217.0,
)
_SCRATCH_SIZE = 256
_FRAME_BUFFER_WORD = 7


def _ops(shape):
    return [op for op in ops.BY_NAME.values() if op.shape == shape]


def random_module(seed, options, steps=30):
    module = Module(f"random-{seed}", options)
    _Generator(random.Random(seed), module, "main", signature((), I32), depth=0).write(steps)
    return module


def printed_by_evaluator(module):
    machine = Machine(module)
    machine.run("main")
    return [event[1] for event in machine.events if event[0] == "printi"]


def printed_in(output):
    """The same words, from the simulator's output."""
    return [int(word) for word in re.findall(r"has value -?\d+, (\d+),", output)]


class _Generator:
    def __init__(self, rng, module, name, shape, depth):
        self.rng, self.module, self.depth = rng, module, depth
        self.function = Function(name, shape, "internal" if depth else "external")
        self.function.attributes.add("noinline")
        module.add(self.function)
        self.build = Builder(self.function.add_block())
        self.scratch = self.build.emit(ops.ALLOCA, PTR, (), Slot(_SCRATCH_SIZE))
        self.values = list(self.function.args)

    def write(self, steps):
        self.statements(steps)
        results = self.function.signature.results
        self.build.ret(*([self.value(type_) for type_ in results] if self.depth else [i32(0)]))

    def statements(self, count):
        kinds = {
            self.integer_op: 12, self.float_op: 5, self.cast: 9, self.select: 3, self.lanes: 3,
            self.memory: 2, self.block_write: 1, self.expression: 1,
            self.control: 2 * (self.depth < 2), self.call: self.depth < 1,
        }  # fmt: skip
        for make in self.rng.choices(list(kinds), list(kinds.values()), k=count):
            self.values.append(value := make())
            if self.rng.random() < 0.7:
                self.show(value)

    def emit(self, op, type_, *args, attr=None):
        return self.build.emit(op, type_, args, attr)

    def pick_type(self, kind=object):
        """Often the type of a recent value, so that operations feed one another."""
        recent = [value.type for value in self.values[-6:] if isinstance(lane_of(value.type), kind)]
        if recent and self.rng.random() < 0.55:
            return self.rng.choice(recent)
        lane = self.pick_lane(kind)
        is_vector = self.rng.random() < 0.25 and lane.bits <= 64
        return (
            vector(lane, self.rng.choice((1, 2, 3, 4, 6) if lane.bits <= 32 else (2, 3)))
            if is_vector
            else lane
        )

    def pick_lane(self, kind):
        if kind is FloatType or (kind is object and self.rng.random() < 0.3):
            return self.rng.choice((F32, F64))
        return integer(self.rng.choice(_WIDTHS))

    def constant(self, type_):
        rng = self.rng
        if isinstance(type_, VectorType):
            return vector_const(tuple(self.constant(type_.lane) for _ in range(type_.count)))
        if isinstance(type_, FloatType):
            number = rng.choice((*_FLOATS, float("inf"), float("nan"), *(rng.uniform(-300, 300),) * 12))
            return const(type_, encode(number, type_.bits))
        power = 1 << rng.randrange(type_.bits)
        edges = (0, 1, -1, 3, 10, power, power, power - 1, -power, 1 << type_.bits - 1, rng.randrange(power))
        return const(type_, rng.choice(edges) if rng.random() < 0.6 else rng.getrandbits(type_.bits))

    def variable(self, contents, size):
        self.module.add(variable := Variable(f"data{len(self.module.symbols)}", size, 4, "internal"))
        variable.contents = [(0, contents)]
        return variable

    def value(self, type_):
        """An earlier value, a constant, or a constant that the compiler cannot see."""
        known = [value for value in self.values if value.type is type_]
        roll = self.rng.random()
        if known and roll < 0.5:
            return self.rng.choice(known[-4:])
        if roll > 0.8:
            return self.constant(type_)
        if roll > 0.7 and isinstance(type_, IntType) and type_.bits > 32:
            return self.emit(self.rng.choice((ops.ZEXT, ops.SEXT)), type_, self.value(I32))
        if roll > 0.6 and type_ is F64:
            return self.emit(ops.FPEXT, F64, self.value(F32))
        return self.build.load(type_, self.variable(self.constant(type_), type_.size), volatile=True)

    def without_nans(self, value):
        if not isinstance(lane_of(value.type), FloatType):
            return value
        return self.build.select(self.build.compare(ops.FUNO, value, value), splat(value.type, 1), value)

    def show(self, value):
        bits = self.build.cast(ops.BITCAST, self.without_nans(value), integer(value.type.bits))
        for start in range(0, bits.type.bits, 32):
            word = self.build.binary(ops.LSHR, bits, const(bits.type, start)) if start else bits
            self.build.intrinsic(intrinsics.BY_NAME["printi"], [self.build.resize(word, I32)])

    def integer_op(self):
        build, type_ = self.build, self.pick_type(IntType)
        op = self.rng.choice(_ops("int-binary") * 2 + _ops("int-unary") + _ops("int-compare"))
        a, b, width = self.value(type_), self.value(type_), lane_of(type_).bits
        if op.shape == "int-unary":
            return self.emit(op, type_, a)
        if op.effect == "traps":
            safe = splat(type_, 1)
            if type_ is lane_of(type_) and self.rng.random() < 0.5:
                b = self.constant(type_)
            for bad in (0, -1):
                b = build.select(build.compare(ops.EQ, b, splat(type_, bad)), safe, b)
        elif op in (ops.SHL, ops.LSHR, ops.ASHR):
            in_range = splat(type_, (1 << width.bit_length() - 1) - 1)
            b = (
                build.binary(ops.AND, b, in_range)
                if self.rng.random() < 0.6
                else splat(type_, self.rng.randrange(width))
            )
        return self.emit(op, with_lane(type_, I1) if op.shape == "int-compare" else type_, a, b)

    def float_op(self):
        type_ = self.pick_type(FloatType)
        op = self.rng.choice(
            _ops("float-binary") * 2 + _ops("float-unary") + _ops("float-compare") + [ops.MATH]
        )
        if op is ops.MATH:
            return self.emit(
                op,
                type_,
                self.value(type_),
                attr=self.rng.choice(("floor", "ceil", "trunc", "round", "rint")),
            )
        args = [self.value(type_) for _ in range(1 if op.shape == "float-unary" else 2)]
        result = self.emit(op, with_lane(type_, I1) if op.shape == "float-compare" else type_, *args)
        return (
            self.emit(ops.FPTRUNC, F32, result) if result.type is F64 and self.rng.random() < 0.3 else result
        )

    def cast(self):
        build, rng, source = self.build, self.rng, self.value(self.pick_type())
        if rng.random() < 0.2:
            bits = source.type.bits
            lanes = [
                lane for lane in (I1, *map(integer, (8, 16, 24, 32, 64)), F32, F64) if bits % lane.bits == 0
            ]
            shapes = [vector(lane, bits // lane.bits) for lane in lanes if bits // lane.bits <= 8]
            type_ = rng.choice([integer(bits), *shapes, *(lane for lane in lanes if lane.bits == bits)])
            return build.cast(ops.BITCAST, self.without_nans(source), type_)
        old, new = lane_of(source.type), self.pick_lane(object)
        type_ = with_lane(source.type, new if source.type is old or new.bits <= 64 else I32)
        match old, lane_of(type_):
            case IntType(), IntType():
                return build.resize(source, type_, signed=rng.random() < 0.5)
            case IntType(), FloatType():
                return self.emit(rng.choice((ops.SITOFP, ops.UITOFP)), type_, source)
            case FloatType(), FloatType():
                return build.cast(ops.FPEXT if old is F32 else ops.FPTRUNC, source, type_)
        return self.to_integer(source, type_, signed=rng.random() < 0.5)

    def to_integer(self, source, type_, signed):
        build = self.build
        size = build.unary(ops.FABS, source)
        limit = splat(source.type, encode(2 ** (lane_of(type_).bits - signed), lane_of(source.type).bits))
        safe = build.select(
            build.compare(ops.FLT, size, limit), source if signed else size, splat(source.type, 0)
        )
        return self.emit(ops.FPTOSI if signed else ops.FPTOUI, type_, safe)

    def select(self):
        type_ = self.pick_type()
        condition = self.value(self.rng.choice((I1, with_lane(type_, I1))))
        return self.emit(ops.SELECT, type_, condition, self.value(type_), self.value(type_))

    def lanes(self):
        rng, type_ = self.rng, self.pick_type()
        if not isinstance(type_, VectorType):
            type_ = vector(type_ if type_.bits <= 64 else I32, rng.choice((2, 3, 5)))
        whole, index = self.value(type_), self.build.binary(ops.UREM, self.value(I32), i32(type_.count))
        match rng.randrange(3):
            case 0:
                return self.emit(ops.GET_LANE, type_.lane, whole, index)
            case 1:
                return self.emit(ops.SET_LANE, type_, whole, index, self.value(type_.lane))
        picks = tuple(rng.choices(range(2 * type_.count), k=rng.randint(1, 4)))
        return self.emit(ops.SHUFFLE, vector(type_.lane, len(picks)), whole, self.value(type_), attr=picks)

    def main_memory(self):
        header = self.build.cast(ops.INTTOPTR, i32(_FRAME_BUFFER_WORD), GPTR)
        return self.build.load(GPTR, header)

    def memory(self):
        """Store a value, and load it back as another type."""
        value = self.without_nans(self.value(self.pick_type()))
        if value.type.bits % 32 == 0 and self.rng.random() < 0.3:
            address, type_ = self.main_memory(), self.rng.choice((value.type, I32))
        else:
            address = self.build.ptradd(self.scratch, self.rng.randrange(8))
            type_ = self.rng.choice((value.type, integer(self.rng.randint(1, value.type.bits))))
        self.build.store(address, value, volatile=self.rng.random() < 0.5)
        return self.build.load(type_, address)

    def block_write(self):
        rng, build = self.rng, self.build
        size = rng.choice((8, 11, 14, 24, 150))
        words = size + -size % 4
        source = self.variable(rng.randbytes(words), words)
        if rng.random() < 0.4:
            self.emit(ops.MEMCPY, VOID, shared := self.main_memory(), source, i32(words))
            source = shared
        length = (
            i32(size) if rng.random() < 0.6 else build.load(I32, self.variable(i32(size), 4), volatile=True)
        )
        self.emit(ops.MEMCPY, VOID, self.scratch, source, length)
        near, far = rng.sample([self.scratch, build.ptradd(self.scratch, 1)], 2)
        if rng.random() < 0.5:
            self.emit(ops.MEMMOVE, VOID, near, far, i32(size - 1))
        else:
            self.emit(ops.MEMSET, VOID, near, self.value(I32), i32(size - 3))
        return build.load(integer(64), build.ptradd(self.scratch, size - 8))

    def expression(self):
        """A nest of constant expressions around the distance between two addresses."""
        rng, table = self.rng, self.variable(self.rng.randbytes(16), 16)
        inside = const_expr(ops.PTRADD, PTR, (table, i32(rng.randrange(12))))
        if rng.random() < 0.3:
            return self.build.load(I32, inside)
        type_ = integer(rng.choice((16, 32, 40, 64)))
        nest = const_expr(
            ops.SUB, type_, tuple(const_expr(ops.PTRTOINT, type_, (each,)) for each in (inside, table))
        )
        for op in rng.choices((ops.ADD, ops.MUL, ops.XOR, ops.ROTL), k=rng.randrange(4)):
            nest = const_expr(op, type_, (nest, self.constant(type_)))
        if rng.random() < 0.3:
            nest = const_expr(ops.SITOFP, F64, (nest,))
        return vector_const((nest, self.constant(nest.type))) if rng.random() < 0.2 else nest

    def arm(self, block, type_, join):
        """Fill a block that is not always run. Returns where it ends and the value that it gives."""
        outer, self.depth, self.build.block = list(self.values), self.depth + 1, block
        self.statements(self.rng.randrange(3))
        result = self.value(type_)
        self.values, self.depth = outer, self.depth - 1
        if join:
            self.build.jump(join)
        return self.build.block, result

    def control(self):
        build, rng, type_ = self.build, self.rng, self.pick_type()
        if rng.random() < 0.35:
            return self.loop(type_)
        key = self.value(self.pick_lane(IntType))
        direct, head = self.value(type_), build.block
        cases = dict.fromkeys(self.constant(key.type).bits for _ in range(3))
        if rng.random() < 0.6:
            key = build.select(self.value(I1), const(key.type, next(iter(cases))), key)
        join, *arms = (self.function.add_block() for _ in range(3))
        if key.type is I1 and rng.random() < 0.7:
            build.branch(key, join, arms[0])
        else:
            build.switch(key, join, {case: rng.choice([join, *arms]) for case in cases})
        incoming = [self.arm(block, type_, join) for block in arms]
        build.block = join
        return build.phi(type_, [(head, direct), *incoming])

    def loop(self, type_):
        build, first = self.build, self.value(type_)
        head, body, done = build.block, self.function.add_block(), self.function.add_block()
        build.jump(body)
        build.block = body
        carried, count = build.phi(type_, [(head, first)]), build.phi(I32, [(head, i32(3))])
        self.values.append(carried)
        latch, result = self.arm(body, type_, None)
        result = build.binary(ops.FADD if isinstance(lane_of(type_), FloatType) else ops.SUB, result, carried)
        carried.add_incoming(latch, result)
        count.add_incoming(latch, left := build.binary(ops.SUB, count, i32(1)))
        build.branch(build.compare(ops.NE, left, i32(0)), body, done)
        build.block = done
        return result

    def call(self):
        params, results = ([self.pick_type() for _ in range(self.rng.randint(1, most))] for most in (4, 2))
        shape = signature(tuple(params), *results)
        callee = _Generator(self.rng, self.module, f"callee{len(self.module.symbols)}", shape, depth=1)
        callee.write(3)
        *others, last = self.build.results(
            self.build.call(callee.function, shape, list(map(self.value, params)))
        )
        self.values += others
        return last
