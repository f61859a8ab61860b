"""Works out the value of a checked expression in a stopped thread."""

from toolchain.debug.expressions import Expression
from toolchain.debug.frames import Frame
from toolchain.debug.values import OptimisedOut, Storage, Value, constant, from_bits, pointed_at
from toolchain.frontend.sema import typed
from toolchain.frontend.sema.representation import float_conversion, lane_type, machine_type
from toolchain.frontend.sema.types import VOID, WORD, FloatType, FunctionType, PointerType, Type, VectorType
from toolchain.ir import ops
from toolchain.ir.fold import fold
from toolchain.ir.ops import Op
from toolchain.ir.values import const
from toolchain.support.diagnostics import ToolError


def evaluate(expression: Expression, frame: Frame | None, storage: Storage) -> Value:
    """An object stays where it is, and is read only as far as it is needed."""
    return _Evaluator(expression, frame, storage).value(expression.tree)


class _Evaluator:
    def __init__(self, expression: Expression, frame: Frame | None, storage: Storage) -> None:
        self._bindings = expression.bindings
        self._frame = frame
        self._storage = storage
        self._saved: dict[typed.Expr, Value] = {}

    def value(self, node: typed.Expr) -> Value:
        match node:
            case typed.Place():
                return self._place(node)
            case typed.Constant():
                return from_bits(node.type, node.value)
            case typed.Load():
                return self._place(node.place)
            case typed.AddressOf():
                return from_bits(node.type, _address(self._place(node.place)))
            case typed.Convert():
                return self._convert(self.value(node.operand), node.type)
            case typed.Binary():
                return self._operate(node.op, node.type, [self.value(node.left), self.value(node.right)])
            case typed.Primitive(op=ops.BITCAST):
                return self.value(node.operands[0]).part(node.type, 0)
            case typed.Primitive():
                return self._operate(node.op, node.type, [*map(self.value, node.operands)])
            case typed.VectorLiteral():
                return self._vector(node.type, [*map(self.value, node.lanes)])
            case typed.Not():
                return from_bits(node.type, not self._holds(node.test))
            case typed.Logical():
                return from_bits(node.type, (all if node.is_and else any)(map(self._holds, node.tests)))
            case typed.Conditional():
                return self.value(node.then if self._holds(node.test) else node.otherwise)
            case typed.Comma():
                return [*map(self.value, [*node.effects, node.value])][-1]
            case typed.Saved():
                if node not in self._saved:
                    self._saved[node] = self._copy(self.value(node.value))
                return self._saved[node]
            case typed.Assign() | typed.Update():
                return self._assign(node)
            case typed.Call():
                raise ToolError("Functions cannot be called: that would change the run.")
        raise ToolError("This kind of expression cannot be evaluated here.")

    def _place(self, node: typed.Place) -> Value:
        match node:
            case typed.Reference() if node.symbol in self._bindings:
                return self._bindings[node.symbol].find(self._frame, self._storage)
            case typed.StringLiteral():
                return constant(node.type, node.data)
            case typed.Temporary():
                return self.value(node.value)
            case typed.Dereference():
                return self._dereference(node)
            case typed.Member():
                return self._place(node.base).member(node.field)
            case typed.Element():
                return self._place(node.base).part(node.type, self._integer(node.offset))
            case typed.Lanes():
                whole, lane = self._place(node.base), lane_type(node.type)
                lanes = [whole.part(lane, lane.size * self._integer(index)) for index in node.indices]
                return lanes[0] if len(lanes) == 1 else self._vector(node.type, lanes)
        raise ToolError("This kind of expression cannot be evaluated here.")

    def _dereference(self, node: typed.Dereference) -> Value:
        match node.pointer:  # an array that is in registers or in the history has no address
            case typed.Binary(op=ops.PTRADD, left=typed.AddressOf(place=array), right=offset):
                whole = self._place(array)
                if whole.pieces and whole.pieces[0].space not in ("local", "main"):
                    return whole.part(node.type, self._integer(offset))
        pointer = self.value(node.pointer)
        assert isinstance(node.pointer.type, PointerType)
        value = pointed_at(node.pointer.type, self._storage.bits(pointer))
        if isinstance(node.type, FunctionType):
            return Value(node.type, [value.pieces[0]._replace(space="code")])
        return value

    def _assign(self, node: typed.Assign | typed.Update) -> Value:
        target = self._place(node.target)
        previous = self._copy(target)
        if isinstance(node, typed.Update):
            self._saved[node.previous] = previous
        self._storage.write(target, self._storage.read(self.value(node.value)))
        return previous if isinstance(node, typed.Update) and node.gives_previous else target

    def _convert(self, value: Value, target: Type) -> Value:
        source = value.type
        if target is VOID:
            return Value(VOID, [])
        if isinstance(target, VectorType):
            return self._vector(target, [self._convert(lane, target.element) for lane in _lanes(value)])
        if not (isinstance(source, FloatType) or isinstance(target, FloatType)):
            return from_bits(target, int(self._storage.number(value)))
        if machine_type(source) is machine_type(target):
            return value._replace(type=target)
        return self._operate(float_conversion(source, target), target, [value])

    def _operate(self, op: Op, ctype: Type, operands: list[Value]) -> Value:
        if isinstance(ctype, VectorType):
            rows = zip(*map(_lanes, operands), strict=True)
            lanes = [self._operate(op, ctype.element, list(row)) for row in rows]
            if op.shape.endswith("compare"):
                lanes = [from_bits(ctype.element, -self._storage.bits(lane)) for lane in lanes]
            return self._vector(ctype, lanes)
        if not all(each.type.is_scalar for each in operands):
            raise ToolError("This kind of expression cannot be evaluated here.")
        arguments = [const(machine_type(each.type), self._storage.bits(each)) for each in operands]
        if (result := fold(op, machine_type(ctype), arguments)) is None:
            divides = op.effect == "traps" and not arguments[-1].bits
            raise ToolError("Division by zero" if divides else "The result is not defined.")
        return from_bits(ctype, result.bits)

    def _vector(self, ctype: Type, lanes: list[Value]) -> Value:
        return constant(ctype, b"".join(map(self._storage.read, lanes)).ljust(ctype.size, b"\0"))

    def _copy(self, value: Value) -> Value:
        return constant(value.type, self._storage.read(value))

    def _integer(self, node: typed.Expr) -> int:
        return int(self._storage.number(self.value(node)))

    def _holds(self, test: typed.Expr) -> bool:
        return bool(self._integer(test))


def _lanes(vector: Value) -> list[Value]:
    assert isinstance(vector.type, VectorType)
    lane = vector.type.element
    return [vector.part(lane, lane.size * index) for index in range(vector.type.lanes)]


def _address(value: Value) -> int:
    if value.is_optimised_out:
        raise OptimisedOut
    if len(value.pieces) != 1 or value.pieces[0].space not in ("local", "main", "code"):
        raise ToolError("Attempt to take address of value not located in memory.")
    space, address, *_ = value.pieces[0]
    return address // WORD if space == "main" else address
