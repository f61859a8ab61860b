"""The values of a loop that is being widened, and the code for each instruction that is no branch.

Each value has a stack slot for now, so that blocks may be skipped and reordered. `promote` restores SSA.
"""

from toolchain.analysis.addresses import split_offset
from toolchain.analysis.lanes import Lane
from toolchain.edit.lanes import gather, scalar_from
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst, Slot
from toolchain.ir.module import Function
from toolchain.ir.types import I1, I32, PTR, VOID, PointerType, Type, lane_of
from toolchain.ir.values import Const, Value, const, i32, splat, undef
from toolchain.opt.simd.costs import goes_lane_by_lane, is_contiguous, lanes_of
from toolchain.opt.simd.divergence import Divergence, private_size
from toolchain.target.registers import LANES

MASK = lanes_of(I1)
ALL_LANES = splat(MASK, 1)
_READABLE, _LONGEST_FIELD_OFFSET = 4, 64  # an address of every local store, and how far it surely reaches
_DIVISIONS = (ops.SDIV, ops.SREM, ops.UDIV, ops.UREM)


class Variable:
    def __init__(self, function: Function, type_: Type) -> None:
        self.type = type_
        self._slot = function.entry.insert(Inst(ops.ALLOCA, PTR, attr=Slot(type_.size)), function.entry.first)

    def read(self, build: Builder) -> Value:
        return build.load(self.type, self._slot)

    def write(self, build: Builder, value: Value) -> None:
        build.store(self._slot, value)

    def forget(self, build: Builder) -> None:
        self.write(build, undef(self.type))

    def blend(self, build: Builder, mask: Value, value: Value) -> None:
        self.write(build, build.select(mask, value, self.read(build)))


class LaneValues:
    def __init__(self, function: Function, divergence: Divergence, build: Builder) -> None:
        self._function = function
        self._divergence = divergence
        self._strides = divergence.strides
        self._build = build
        self.variables = {  # of a value with a stride, lane 0
            inst: Variable(function, lanes_of(inst.type) if self.is_wide(inst) else inst.type)
            for block in divergence.order
            for inst in block.insts
            if inst.type is not VOID
        }
        self._private: dict[Value, Value] = {}
        for slot in divergence.shape.private:
            roomy = slot.allocation._replace(size=LANES * private_size(slot))
            self._private[slot] = Builder.before(slot).emit(ops.ALLOCA, PTR, attr=roomy)

    def is_wide(self, value: Value) -> bool:
        return value in self._divergence.varying and value not in self._strides

    def held(self, value: Value) -> Value:
        """What its variable holds."""
        if isinstance(value, Inst) and value in self.variables:
            return self.variables[value].read(self._build)
        return self._private.get(value, value)

    def vector(self, value: Value) -> Value:
        build = self._build
        if self.is_wide(value):
            return self.held(value)
        first = self.held(value)
        if isinstance(first.type, PointerType):
            first = build.cast(ops.PTRTOINT, first, I32)
        spread = gather(build, [first] * LANES)
        if value not in self._strides:
            return spread
        steps = gather(build, [const(first.type, self._strides[value] * lane) for lane in range(LANES)])
        return build.binary(ops.ADD, spread, steps)

    def lane(self, value: Value, number: int) -> Value:
        build, is_pointer = self._build, isinstance(value.type, PointerType)
        if not self.is_wide(value):
            step = const(I32 if is_pointer else value.type, number * self._strides.get(value, 0))
            first = self.held(value)
            return build.binary(ops.PTRADD if is_pointer else ops.ADD, first, step) if step.bits else first
        if isinstance(value, Inst) and value.op is ops.PTRADD:  # which keeps in sight what it points into
            return build.binary(ops.PTRADD, *(self.lane(arg, number) for arg in value.args))
        whole = self.held(value)
        word = scalar_from(build, Lane(whole, number), lane_of(whole.type))
        return build.cast(ops.INTTOPTR, word, value.type)

    def compute(self, inst: Inst, mask: Value) -> None:
        """For the lanes in the mask. Unless it is safe on garbage, at least one is."""
        build = self._build
        build.position = inst.position
        if not self.is_wide(inst):
            attr = None if inst.op is ops.PTRADD else inst.attr  # bounds hold only for lanes that are active
            result: Value = build.emit(inst.op, inst.type, [self.held(arg) for arg in inst.args], attr)
        elif inst in self._divergence.copies:
            self.variables[inst].blend(build, mask, self.vector(inst.args[0]))
            return
        elif mask is ALL_LANES and is_contiguous(inst, self._divergence):
            result = self._access_neighbours(inst)
        elif mask is not ALL_LANES and inst.op is ops.LOAD and inst.args[0].type is PTR:
            result = self._load_under_mask(inst, mask)
        else:
            result = self._lane_by_lane(inst, mask) if goes_lane_by_lane(inst) else self._at_once(inst, mask)
        if inst.type is not VOID:
            self.variables[inst].write(build, result)

    def _access_neighbours(self, access: Inst) -> Value:
        address = self.held(access.args[0])
        if access.op is ops.LOAD:
            return self._build.load(lanes_of(access.type), address)
        return self._build.store(address, self.vector(access.args[1]))

    def _at_once(self, inst: Inst, mask: Value) -> Value:
        build, op, type_ = self._build, inst.op, lanes_of(inst.type)
        args = [self.vector(arg) for arg in inst.args]
        if op in (ops.PTRTOINT, ops.INTTOPTR):
            return build.resize(args[0], type_)
        if op is ops.BITCAST:
            return build.cast(op, args[0], type_)
        if op is ops.PTRADD:
            return build.binary(ops.ADD, args[0], args[1])
        if op is ops.SELECT and inst.args[0] not in self._divergence.varying:
            args[0] = self.held(inst.args[0])
        divisor = inst.args[-1]
        may_trap = op in _DIVISIONS and not (isinstance(divisor, Const) and divisor.signed > 0)
        if may_trap and mask is not ALL_LANES:
            args[1] = build.select(mask, args[1], splat(type_, 1))
        return build.emit(op, type_, args, inst.attr)

    def _load_under_mask(self, load: Inst, mask: Value) -> Value:
        """Idle lanes read the start of the local store, which is cheaper than branching round them."""
        build, (base, offset) = self._build, split_offset(load.args[0])
        if not 0 <= offset <= _LONGEST_FIELD_OFFSET:
            base, offset = load.args[0], 0
        bases = build.select(mask, self.vector(base), splat(lanes_of(PTR), _READABLE))
        pointers = [
            build.cast(ops.INTTOPTR, scalar_from(build, Lane(bases, n), I32), PTR) for n in range(LANES)
        ]
        word = lane_of(lanes_of(load.type))
        loads = [build.load(load.type, build.ptradd(pointer, offset)) for pointer in pointers]
        return gather(build, [build.cast(ops.PTRTOINT, each, word) for each in loads])

    def _lane_by_lane(self, inst: Inst, mask: Value) -> Value:
        build, function = self._build, self._function
        word = inst.type if inst.type is VOID else lane_of(lanes_of(inst.type))
        results = [Variable(function, word) for _ in range(LANES) if word is not VOID]
        for number in range(LANES):
            if results:
                results[number].forget(build)
            after = None if mask is ALL_LANES else self._branch_on_lane(mask, number)
            made = build.emit(inst.op, inst.type, [self.lane(arg, number) for arg in inst.args], inst.attr)
            if results:
                results[number].write(build, build.cast(ops.PTRTOINT, made, word))
            if after:
                build.jump(after)
                build.block = after
        return gather(build, [result.read(build) for result in results]) if results else made

    def _branch_on_lane(self, mask: Value, number: int) -> Block:
        """Goes on in a block that runs only if the lane is set. Returns the one for after it."""
        build, active, after = self._build, self._function.add_block(), self._function.add_block()
        build.branch(build.compare(ops.NE, self.mask_words(mask)[number], i32(0)), active, after)
        build.block = active
        return after

    def mask_words(self, mask: Value) -> list[Value]:
        words = self._build.cast(ops.SEXT, mask, lanes_of(I32))
        return [scalar_from(self._build, Lane(words, number), I32) for number in range(LANES)]
