"""Making instructions at an insertion point. An operation on scalar constants is folded instead."""

from __future__ import annotations

from collections.abc import Sequence

from toolchain.ir import ops
from toolchain.ir.code import Attr, Block, BranchHints, Inst
from toolchain.ir.fold import fold
from toolchain.ir.ops import Op
from toolchain.ir.signature import Signature
from toolchain.ir.types import F32, GPTR, I1, I32, PTR, VOID, TupleType, Type, result_type, with_lane
from toolchain.ir.values import Const, Value, i32
from toolchain.support.records import record
from toolchain.support.source import Position
from toolchain.target.intrinsics import Intrinsic
from toolchain.target.registers import STACK_ALIGNMENT

INTRINSIC_TYPES: dict[str, Type] = {"i": I32, "f": F32, "": VOID}
_TOO_MUCH_STACK = 1 << 30


def intrinsic_result(row: Intrinsic) -> Type:
    return result_type(tuple(INTRINSIC_TYPES[letter] for letter in row.result))


@record
class Builder:
    """Inserts before `anchor`, or without one at the end of `block`. Assign to the fields to move it."""

    block: Block
    anchor: Inst | None = None
    position: Position | None = None

    @classmethod
    def before(cls, inst: Inst) -> Builder:
        return cls(inst.block, inst, inst.position)

    def emit(
        self, op: Op, type_: Type, args: Sequence[Value] = (), attr: Attr = None, blocks: Sequence[Block] = ()
    ) -> Inst:
        return self.block.insert(Inst(op, type_, args, attr, blocks, self.position), self.anchor)

    def compute(self, op: Op, type_: Type, *args: Value) -> Value:
        return (isinstance(args[0], Const) and fold(op, type_, args)) or self.emit(op, type_, args)

    def unary(self, op: Op, operand: Value) -> Value:
        return self.compute(op, operand.type, operand)

    def binary(self, op: Op, left: Value, right: Value) -> Value:
        return self.compute(op, left.type, left, right)

    def compare(self, op: Op, left: Value, right: Value) -> Value:
        return self.compute(op, with_lane(left.type, I1), left, right)

    def cast(self, op: Op, value: Value, type_: Type) -> Value:
        return value if value.type is type_ else self.compute(op, type_, value)

    def resize(self, value: Value, type_: Type, signed: bool = False) -> Value:
        """An integer truncated or extended to another width."""
        if type_.bits < value.type.bits:
            return self.cast(ops.TRUNC, value, type_)
        return self.cast(ops.SEXT if signed else ops.ZEXT, value, type_)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        if isinstance(condition, Const):
            return if_true if condition.bits else if_false
        return self.emit(ops.SELECT, if_true.type, (condition, if_true, if_false))

    def phi(self, type_: Type, incoming: Sequence[tuple[Block, Value]] = ()) -> Inst:
        """A phi at the top of the block, wherever the insertion point is."""
        values, blocks = [value for _, value in incoming], [block for block, _ in incoming]
        return self.block.insert(Inst(ops.PHI, type_, values, None, blocks, self.position), self.block.first)

    def ptradd(self, pointer: Value, offset: Value | int) -> Value:
        if isinstance(offset, int):
            offset = i32(offset)
        return pointer if offset is i32(0) else self.binary(ops.PTRADD, pointer, offset)

    def align(self, pointer: Value, alignment: int) -> Value:
        """The first address from this one on that is a multiple of a power of two."""
        negated = self.binary(ops.SUB, i32(0), self.cast(ops.PTRTOINT, pointer, I32))
        return self.ptradd(pointer, self.binary(ops.AND, negated, i32(alignment - 1)))

    def stack_alloc(self, count: Value, alignment: int, element_size: int = 1) -> Value:
        """A count that is huge or negative stays too large for any stack, and never wraps to a small size."""
        most = i32(_TOO_MUCH_STACK // max(element_size, 1))
        size = self.select(self.compare(ops.UGT, count, most), most, count)
        if element_size != 1:
            size = self.binary(ops.MUL, size, i32(element_size))
        if alignment <= STACK_ALIGNMENT:
            return self.emit(ops.STACK_ALLOC, PTR, (size,))
        padded = self.binary(ops.ADD, size, i32(alignment))
        return self.align(self.emit(ops.STACK_ALLOC, PTR, (padded,)), alignment)

    def load(self, type_: Type, address: Value, volatile: bool = False) -> Inst:
        return self.emit(ops.LOAD, type_, (address,), volatile)

    def store(self, address: Value, value: Value, volatile: bool = False) -> Inst:
        return self.emit(ops.STORE, VOID, (address, value), volatile)

    def call(self, callee: Value, signature: Signature, args: Sequence[Value]) -> Inst:
        return self.emit(ops.CALL, signature.result_type, (callee, *args), signature)

    def results(self, inst: Inst) -> list[Value]:
        """Each result of an instruction, however many it has."""
        if isinstance(inst.type, TupleType):
            return [self.emit(ops.EXTRACT, type_, (inst,), n) for n, type_ in enumerate(inst.type.members)]
        return [] if inst.type is VOID else [inst]

    def intrinsic(self, row: Intrinsic, args: Sequence[Value]) -> Value:
        """A call of an intrinsic, as an ordinary operation where there is one. Arguments are i32 or f32."""
        type_ = intrinsic_result(row)
        if row.operation is None:
            return self.emit(ops.INTRINSIC, type_, args, row)
        op = ops.BY_NAME[row.operation]
        if op in (ops.LOAD, ops.STORE):
            address = self.ptradd(self.cast(ops.INTTOPTR, args[-2], GPTR), args[-1])
            return self.load(type_, address) if op is ops.LOAD else self.store(address, args[0])
        return self.compute(op, type_, *args)

    def jump(self, target: Block) -> Inst:
        return self.emit(ops.JUMP, VOID, blocks=(target,))

    def branch(self, condition: Value, if_true: Block, if_false: Block, likely: bool | None = None) -> Inst:
        return self.emit(ops.BRANCH, VOID, (condition,), BranchHints(likely), (if_true, if_false))

    def switch(self, value: Value, default: Block, cases: dict[int, Block]) -> Inst:
        """Each case is keyed by its unsigned bits."""
        return self.emit(ops.SWITCH, VOID, (value,), tuple(cases), (default, *cases.values()))

    def ret(self, *values: Value) -> Inst:
        return self.emit(ops.RETURN, VOID, values)

    def unreachable(self) -> Inst:
        return self.emit(ops.UNREACHABLE, VOID)
