"""Seeded random IR in the front end's style: variables in memory, small helpers, and tangled control flow.

The optimiser's own diet, which `tests.harness.random_ir` leaves out: aliasing, counted loops, stacks, gotos.
"""

import random
from functools import partial

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Slot
from toolchain.ir.module import Function, Module, Variable
from toolchain.ir.signature import Param, Signature
from toolchain.ir.types import F32, GPTR, I1, I8, I16, I32, PTR, VOID
from toolchain.ir.values import float_const, i32
from toolchain.target import intrinsics

_NUMBERS = (0, 0, 1, 1, -1, 2, 3, 4, 5, 7, 8, 12, 31, 255, 256, -8, 1000, 65535, 2**31 - 1, -(2**31), 2**30)
_FLOATS = (0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 3.5, 255.0, 1e30, float("inf"), float("nan"))
_TESTS = (ops.EQ, ops.NE, ops.SLT, ops.SLE, ops.SGT, ops.SGE, ops.ULT, ops.ULE, ops.UGT, ops.UGE)
_FLOAT_TESTS = (ops.FLT, ops.FLE, ops.FGT, ops.FGE, ops.FEQ, ops.FNE)
_WORDS = 8  # in every array
_STRUCT = 12
_RECURSIVE = Signature((Param(I32), Param(I32)), (I32,))
_HELPER = Signature(
    (Param(PTR, sret=_STRUCT, noalias=True), Param(I32), Param(I32), Param(PTR), Param(PTR, byval=_STRUCT)),
    (I32,),
)


def random_program(seed, options, size=14):
    rng, module = random.Random(seed), Module(f"program-{seed}", options)
    for index, linkage in enumerate(("external", "internal", "internal", "internal")):
        module.add(array := Variable(f"array{index}", 4 * _WORDS, 4, linkage))
        array.contents = [(4 * n, i32(rng.choice(_NUMBERS))) for n in range(_WORDS)]
        array.readonly = index == 3
    for name in ("total", "confined"):
        module.add(Variable(name, 4 * _WORDS, 4, "internal", contents=[]))
    module.add(_recursive_function(rng))
    for index in range(rng.randrange(3)):
        helper = Function(f"helper{index}", _HELPER, "internal")
        helper.attributes.update(rng.choice(([], [], ["noinline"])))
        _Writer(rng, module, helper).write(rng.randrange(1, 5))
    _Writer(rng, module, Function("main", Signature((), (I32,)))).write(size)
    return module


def _recursive_function(rng):
    """Of a depth and a value. Each of its two arms calls it once or twice, and combines what it gets."""
    function = Function("recursive", _RECURSIVE, "internal")
    depth, value = function.args
    entry, base, choice, *arms = (Builder(function.add_block()) for _ in range(5))
    entry.branch(entry.compare(ops.SLE, depth, i32(0)), base.block, choice.block)
    base.ret(rng.choice((value, i32(3))))
    choice.branch(choice.cast(ops.TRUNC, value, I1), *(arm.block for arm in arms))
    for build in arms:
        result = value
        for _ in range(rng.randint(1, 2)):
            args = build.binary(ops.ADD, depth, i32(-1)), build.binary(ops.ADD, result, i32(rng.randrange(4)))
            operands = rng.sample((result, call := build.call(function, _RECURSIVE, args)), 2)
            op = rng.choice((ops.ADD, ops.ADD, ops.SUB, ops.MUL, ops.AND, ops.OR, ops.XOR, None))
            result = build.binary(op, *operands) if op else call
        build.ret(result)
    return function


class _Writer:
    def __init__(self, rng, module, function):
        self.rng, self.function = rng, function
        self.recursive, *self.helpers = module.functions
        self.table = module.symbols["array3"]
        self.total, self.confined = module.symbols["total"], module.symbols["confined"]
        self.arrays = [module.symbols[f"array{n}"] for n in range(3)]
        module.add(function)
        self.build = build = Builder(function.add_block())
        self.ints, self.floats, self.counters = ([self.slot(4) for _ in range(count)] for count in (4, 3, 3))
        self.structs = [self.slot(_STRUCT) for _ in range(2)]
        self.arrays += [self.slot(4 * _WORDS) for _ in range(2)]
        self.pointer, self.fuel, self.height = (self.slot(4) for _ in range(3))
        self.stack = self.slot(4 * _WORDS)
        self.narrows = [(self.slot(4), type_) for type_ in (I8, I16)]
        self.choices, self.offset = self.slot(12), self.slot(4)
        self.state, self.steps = self.slot(4), self.slot(4)
        self.exits, self.labels, self.conditions, self.depth = [], [], [], 0
        self.is_quiet = function.name != "main" and rng.random() < 0.5
        for slot in (*self.ints, *self.counters):
            build.store(slot, self.unknown() if rng.random() < 0.5 else self.number())
        for slot, type_ in self.narrows:
            build.store(slot, build.resize(self.unknown(), type_))
        for slot in self.floats:
            build.store(slot, self.float(0))
        for slot in (*self.structs, *self.arrays[3:], self.stack, self.choices):
            build.emit(ops.MEMSET, VOID, (slot, i32(rng.randrange(3)), i32(slot.attr.size)))
        build.store(self.pointer, function.args[3] if function.args else rng.choice(self.arrays))
        build.store(self.fuel, i32(3))
        build.store(self.height, i32(0))
        self.structs += function.args[4:]

    def slot(self, size):
        return self.build.emit(ops.ALLOCA, PTR, (), Slot(size))

    def write(self, size):
        build = self.build
        self.statements(size)
        if self.function.args:
            build.emit(ops.MEMCPY, VOID, (self.function.args[0], self.structs[0], i32(_STRUCT)))
        else:
            for slot in (
                self.total,
                self.confined,
                *self.ints,
                *self.rng.sample(self.arrays + self.structs + self.counters, 3),
            ):
                self.show(build.load(I32, slot))
        build.ret(self.integer(1))

    def show(self, value):
        self.build.intrinsic(intrinsics.BY_NAME["printi"], [value])

    def number(self):
        return i32(self.rng.choice(_NUMBERS))

    def unknown(self):
        if self.function.args:
            return self.rng.choice(self.function.args[1:3])
        return self.build.load(I32, self.build.ptradd(self.arrays[0], 4 * self.rng.randrange(_WORDS)))

    def op(self, op, *args, type_=None):
        return self.build.emit(op, type_ or args[0].type, args)

    def index(self):
        if self.rng.random() < 0.5:
            return i32(self.rng.randrange(_WORDS))
        return self.op(ops.AND, self.integer(1), i32(_WORDS - 1))

    def place(self, writable=True):
        rng, build = self.rng, self.build
        match rng.randrange(12):
            case 9 | 10 if not self.is_quiet:
                return build.ptradd(
                    rng.choice((self.total, self.confined, self.arrays[0])), rng.choice((0, 4))
                )
            case 11 if not self.is_quiet:
                return self.member_element()
            case 0 | 1 | 2 | 3:
                return rng.choice(self.ints)
            case 4:
                return build.ptradd(rng.choice(self.structs), rng.choice((0, 4, 8, 0, 4, 8, 2)))
            case 5 if not self.is_quiet:
                return self.op(ops.PTRADD, self.op(ops.INTTOPTR, i32(100), type_=GPTR), self.index())
        arrays = (
            self.arrays[3:] if self.is_quiet and writable else [*self.arrays, build.load(PTR, self.pointer)]
        )
        array = rng.choice(arrays + [self.table] * (2 * (not writable)))
        return self.op(ops.PTRADD, array, self.op(ops.MUL, self.index(), i32(4)))

    def chosen_element(self):
        """Its index comes through a variable that the arms of a branch set to constants."""
        build, rng = self.build, self.rng
        first, second = (i32(n) for n in rng.sample((0, 4, 8), 2))
        if rng.random() < 0.5:
            return self.op(ops.PTRADD, self.choices, build.select(self.condition(0), first, second))
        build.store(self.offset, first)
        self.guarded(self.condition(0), lambda: build.store(self.offset, second))
        return self.op(ops.PTRADD, self.choices, build.load(I32, self.offset))

    def assign_narrow(self):
        slot, type_ = self.rng.choice(self.narrows)
        self.build.store(slot, self.build.resize(self.integer(2), type_))

    def assign_bytes(self):
        """Neighbours, in any order: of a word, of constants, or of another array. Others may come between."""
        build, rng = self.build, self.rng
        target, source, word, kind = self.bytes(), self.bytes(), self.integer(1), rng.randrange(3)
        for n in rng.sample(range(4), rng.choice((2, 4, 4))):
            values = (
                self.op(ops.LSHR, word, i32(8 * n)),
                self.number(),
                build.load(I8, build.ptradd(source, n)),
            )
            build.store(build.ptradd(target, n), build.resize(values[kind], I8))
            if rng.random() < 0.1:
                self.assign()

    def gather_bytes(self):
        build, rng, source, word = self.build, self.rng, self.bytes(), i32(0)
        for n in range(rng.choice((2, 4))):
            byte = build.resize(build.load(I8, build.ptradd(source, n)), I32, rng.random() < 0.05)
            word = self.op(rng.choice((ops.OR, ops.ADD)), self.op(ops.SHL, byte, i32(8 * n)), word)
            if rng.random() < 0.1:
                build.store(build.ptradd(source, rng.randrange(4)), build.resize(self.number(), I8))
        build.store(self.place(), word)

    def bytes(self):
        return self.build.ptradd(self.rng.choice(self.arrays[3:]), self.rng.randrange(5))

    def look_up(self):
        build, rng = self.build, self.rng
        default, *arms, after = (self.function.add_block() for _ in range(6))
        keys = [i32(key).bits for key in rng.sample(range(-2, 6), 5)]
        build.switch(self.integer(1), default, {key: rng.choice(arms) for key in keys})
        target = rng.choice(self.ints)
        for arm in (default, *arms):
            build.block = arm
            build.store(target, self.number())
            self.go_on_at(after)

    def run_machine(self):
        """A loop round a switch, whose cases set the next state to a constant, to a value, or not at all."""
        build, rng = self.build, self.rng
        top, *cases, latch, after = (self.function.add_block() for _ in range(7))
        build.store(self.state, rng.choice((i32(0), self.index())))
        build.store(self.steps, self.op(ops.OR, self.index(), i32(1)))
        self.go_on_at(top)
        build.switch(build.load(I32, self.state), rng.choice((latch, cases[0])), dict(enumerate(cases)))
        for case in cases:
            build.block = case
            self.assign()
            following = self.index() if rng.random() < 0.2 else i32(rng.randrange(4))
            self.guarded(self.condition(0), partial(build.store, self.state, following))
            self.go_on_at(rng.choice((latch, latch, latch, after)))
        build.block = latch
        build.store(self.steps, left := self.op(ops.ADD, build.load(I32, self.steps), i32(-1)))
        build.branch(build.compare(ops.SGT, left, i32(0)), top, after)
        build.block = after

    def recurse(self):
        depth = self.op(ops.AND, self.integer(0), i32(3))
        self.build.store(self.place(), self.build.call(self.recursive, _RECURSIVE, (depth, self.integer(0))))

    def assign_chosen(self):
        self.build.store(self.chosen_element(), self.integer(1))

    def clamp(self):
        """Twice the same choice of values, as unrolling and inlining leave."""
        build, (source, *targets) = self.build, self.rng.sample(self.ints, 3)
        low, high = self.number(), self.integer(0)
        for target in targets:
            build.store(target, value := build.load(I32, source))
            for test, limit in ((ops.SLT, low), (ops.SGT, high)):
                self.guarded(build.compare(test, value, limit), partial(build.store, target, limit))

    def member_element(self):
        """Of an array that fills the second to the fifth word of a struct."""
        build = self.build
        record = self.rng.choice((self.confined, self.arrays[0], build.load(PTR, self.pointer)))
        offset = self.op(ops.MUL, self.op(ops.AND, self.integer(1), i32(3)), i32(4))
        return build.emit(ops.PTRADD, PTR, (build.ptradd(record, 4), offset), (0, 16))

    def integer(self, depth):
        rng, build = self.rng, self.build
        match rng.randrange(22 if depth else 4):
            case 18 | 19:
                slot, type_ = rng.choice(self.narrows)
                return build.resize(build.load(type_, slot), I32, rng.random() < 0.5)
            case 20:
                return build.load(I32, self.chosen_element())
            case 0:
                return self.number()
            case 1 | 2:
                return build.load(I32, rng.choice(self.ints))
            case 3:
                return build.load(I32, rng.choice(self.counters))
            case 4 | 5:
                place = self.place(writable=False)
                narrow = rng.choice((I32, I32, I8, I16)) if place.type is PTR else I32
                return build.resize(build.load(narrow, place), I32, rng.random() < 0.5)
            case 6:
                shift = rng.choice((ops.SHL, ops.LSHR, ops.ASHR))
                return self.op(shift, self.integer(depth - 1), i32(rng.choice((1, 2, 8, 16, 24, 31))))
            case 7:
                divisor = i32(rng.choice((2, 3, 4, 7, 12, 256, -5)))
                if self.function.args and rng.random() < 0.3:
                    divisor = self.function.args[2]
                if rng.random() < 0.3:
                    divisor = self.op(ops.ADD, self.op(ops.AND, self.integer(0), i32(63)), i32(1))
                return self.op(
                    rng.choice((ops.SDIV, ops.SREM, ops.UDIV, ops.UREM)), self.integer(depth - 1), divisor
                )
            case 8:
                return build.resize(self.condition(depth - 1), I32)
            case 9:
                return build.select(self.condition(depth - 1), self.integer(0), self.integer(0))
            case 10:
                narrow = build.resize(self.integer(depth - 1), rng.choice((I8, I16)))
                return build.resize(narrow, I32, rng.random() < 0.5)
            case 11 | 12 | 13:
                return self.op(
                    rng.choice((ops.ADD, ops.MUL, ops.AND)), self.integer(depth - 1), self.number()
                )
        op = rng.choice((ops.ADD, ops.ADD, ops.SUB, ops.SUB, ops.MUL, ops.AND, ops.OR, ops.XOR))
        return self.op(op, self.integer(depth - 1), self.integer(depth - 1))

    def float(self, depth):
        rng = self.rng
        match rng.randrange(7 if depth else 2):
            case 0:
                return float_const(F32, rng.choice(_FLOATS))
            case 1:
                return self.op(rng.choice((ops.SITOFP, ops.UITOFP)), self.integer(depth), type_=F32)
            case 2 | 3:
                return self.build.load(F32, rng.choice(self.floats))
            case 4:
                return self.op(rng.choice((ops.FNEG, ops.FABS, ops.FSQRT)), self.float(depth - 1))
        op = rng.choice((ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FMIN, ops.FMAX))
        return self.op(op, self.float(depth - 1), self.float(1))

    def condition(self, depth=1):
        """Often on the operands of an earlier one, so that one may decide the other."""
        rng, build = self.rng, self.build
        if rng.random() < 0.25:
            return build.compare(rng.choice(_FLOAT_TESTS), self.float(1), self.float(1))
        if rng.random() < 0.4:
            return build.compare(rng.choice(_TESTS), self.integer(depth), self.integer(0))
        if not self.conditions or rng.random() < 0.4:
            self.conditions.append(
                (rng.choice(self.ints + self.counters), rng.choice((*self.ints, None, None)))
            )
        left, right = rng.choice(self.conditions[-2:])
        return build.compare(
            rng.choice(_TESTS), build.load(I32, left), build.load(I32, right) if right else self.number()
        )

    def statements(self, count):
        kinds = {
            self.assign: 8,
            self.assign_float: 2,
            self.assign_narrow: 2,
            self.assign_chosen: 0.5,
            self.clamp: 0.5,
            self.run_machine: 0.3,
            self.recurse: 0.3,
            self.assign_bytes: 0.7,
            self.gather_bytes: 0.5,
            self.look_up: 0.3,
            self.copy: 1,
            self.push_or_pop: 1,
            self.leave: 1,
            self.goto: 0.5,
        }
        kinds |= {self.report: 3, self.call: 1.5} if not self.is_quiet else {}
        kinds |= {self.choose: 4, self.loop: 3, self.switch: 0.5, self.minimise: 1} if self.depth < 3 else {}
        self.depth += 1
        for write in self.rng.choices(list(kinds), list(kinds.values()), k=count):
            write()
        self.depth -= 1

    def assign(self):
        place, value = self.place(), self.integer(self.rng.randrange(4))
        is_narrow = place.type is PTR and self.rng.random() < 0.1
        self.build.store(place, self.build.resize(value, I8) if is_narrow else value)

    def assign_float(self):
        self.build.store(self.rng.choice(self.floats), self.float(2))

    def copy(self):
        rng = self.rng
        if rng.random() < 0.3:
            self.build.store(self.pointer, rng.choice(self.arrays[:4]))
        else:
            source = rng.choice([*self.structs, *self.arrays, self.table])
            self.build.emit(
                ops.MEMMOVE, VOID, (rng.choice(self.structs), source, i32(rng.choice((4, 7, 12))))
            )

    def report(self):
        if self.rng.random() < 0.7:
            self.show(self.integer(2))
        else:
            value = self.float(1)
            is_nan = self.build.compare(ops.FUNO, value, value)
            self.show(self.build.select(is_nan, i32(1), self.build.cast(ops.BITCAST, value, I32)))

    def call(self):
        if self.helpers:
            rng, result = self.rng, self.structs[1]
            divisor = i32(rng.choice((1, 2, 3, 1000, -8)))
            args = (result, self.integer(1), divisor, rng.choice(self.arrays), self.structs[0])
            self.build.store(self.place(), self.build.call(rng.choice(self.helpers), _HELPER, args))

    def guarded(self, condition, write):
        body, after = self.function.add_block(), self.function.add_block()
        self.build.branch(condition, body, after)
        self.build.block = body
        write()
        self.go_on_at(after)

    def go_on_at(self, block):
        if not self.build.block.is_terminated:
            self.build.jump(block)
        self.build.block = block

    def minimise(self):
        build, best = self.build, self.rng.choice(self.floats)
        value = self.float(1)
        condition = build.compare(self.rng.choice(_FLOAT_TESTS), value, build.load(F32, best))
        self.guarded(condition, lambda: build.store(best, value))

    def push_or_pop(self):
        build, pushes = self.build, self.rng.random() < 0.6

        def move():
            old = build.load(I32, self.height)
            build.store(self.height, new := self.op(ops.ADD, old, i32(1 if pushes else -1)))
            top = self.op(ops.PTRADD, self.stack, self.op(ops.MUL, old if pushes else new, i32(4)))
            to, source = (top, self.ints[0]) if pushes else (self.ints[1], top)
            build.store(to, build.load(I32, source))

        test = (ops.SLT, i32(_WORDS)) if pushes else (ops.SGT, i32(0))
        self.guarded(build.compare(test[0], build.load(I32, self.height), test[1]), move)

    def choose(self):
        build, (*arms, after) = self.build, [self.function.add_block() for _ in range(3)]
        build.branch(self.condition(), *arms)
        for arm in arms:
            build.block = arm
            self.statements(self.rng.randrange(3))
            self.go_on_at(after)

    def switch(self):
        build, blocks = self.build, [self.function.add_block() for _ in range(4)]
        cases = {self.number().bits: self.rng.choice(blocks) for _ in range(4)}
        build.switch(self.integer(1), self.rng.choice(blocks), cases)
        for block in blocks:
            self.go_on_at(block)
            self.statements(1)

    def loop(self):
        rng, build, counter = self.rng, self.build, self.counters[len(self.exits)]
        step, trips = (
            rng.choice((1, 1, 1, 2, -1, -3)),
            rng.choice((0, 1, 2, 3, 4, 9, 70 if self.depth == 1 else 2)),
        )
        start = rng.choice((0, 0, 0, 1, 300, 2**31 - 300))
        build.store(counter, i32(start))
        bound = i32(start + step * trips)
        if rng.random() < 0.3:
            bound = self.op(
                ops.ADD, self.op(ops.MUL, self.op(ops.AND, self.integer(0), i32(3)), i32(step)), i32(start)
            )
        test = rng.choice((ops.NE, *((ops.SLT, ops.SLE, ops.ULT) if step > 0 else (ops.SGT, ops.SGE))))
        top, body, latch, after = (self.function.add_block() for _ in range(4))
        self.go_on_at(top)
        build.branch(build.compare(test, build.load(I32, counter), bound), body, after)
        build.block = body
        self.exits.append((latch, after))
        self.statements(rng.randint(1, 3))
        self.exits.pop()
        self.go_on_at(latch)
        build.store(counter, self.op(ops.ADD, build.load(I32, counter), i32(step)))
        build.jump(top)
        build.block = after

    def leave(self):
        if self.exits:
            target = self.rng.choice(self.rng.choice(self.exits))
            self.guarded(self.condition(), lambda: self.build.jump(target))

    def goto(self):
        """Outside loops, a label, or a jump back to one while there is fuel. It may be inside a branch."""
        build = self.build
        if self.exits:
            return
        if not self.labels or self.rng.random() < 0.4:
            self.labels.append(self.function.add_block())
            self.go_on_at(self.labels[-1])
            return
        build.store(self.fuel, left := self.op(ops.ADD, build.load(I32, self.fuel), i32(-1)))
        self.guarded(build.compare(ops.SGE, left, i32(0)), lambda: build.jump(self.rng.choice(self.labels)))
