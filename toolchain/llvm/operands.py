"""Reads values: constants, constant expressions, the names of globals and locals, and initialisers."""

from collections.abc import Callable
from typing import NamedTuple, cast

from toolchain.ir import ops
from toolchain.ir import types as ir
from toolchain.ir.module import Symbol
from toolchain.ir.values import Const, Constant, Undef, Value, const, splat, undef, vector_const
from toolchain.llvm.attributes import AttributeReader
from toolchain.llvm.numbers import read_float
from toolchain.llvm.operations import (
    BINARY,
    CASTS,
    OPERATIONS,
    Compute,
    compare,
    compute_constant,
    element_address,
)
from toolchain.llvm.scanner import ReadError, Scanner, bytes_of, symbol_name, unsupported
from toolchain.llvm.types import Array, Scalar, Struct, Type, TypeReader, starts_type

Contents = list[tuple[int, Constant | bytes]]

_UNDEFINED = ("undef", "poison")


class Operand(NamedTuple):
    type: Type
    leaves: list[Value]


def _no_locals(token: str, type_: Type) -> list[Value]:
    raise ReadError(f"a constant cannot use '{token}'")


class OperandReader:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.types = TypeReader(scanner)
        self.attributes = AttributeReader(scanner, self.types, OPERATIONS)
        self.symbols: dict[str, Symbol] = {}
        self.local: Callable[[str, Type], list[Value]] = _no_locals
        self._labels: dict[str, dict[str, int]] = {}

    def label_number(self, function: str, label: str) -> int:
        """The address of a label is a number from 1, and a jump to one is a switch."""
        numbers = self._labels.setdefault(function, {})
        return numbers.setdefault(label, len(numbers) + 1)

    def typed(self) -> Operand:
        type_ = self.types.read()
        return Operand(type_, self.leaves(type_))

    def typed_scalar(self) -> Value:
        return self.scalar(self.types.read())

    def scalar(self, type_: Type) -> Value:
        if self.scanner.token[:1] == "%":
            return self.local(self.scanner.take(), self.types.of(type_.scalar))[0]
        return self.constant(type_.scalar)

    def leaves(self, type_: Type) -> list[Value]:
        token = self.scanner.token
        if token[:1] == "%":
            return self.local(self.scanner.take(), type_)
        if isinstance(type_, Scalar):
            return [self.constant(type_.scalar)]
        leaf_types = [leaf for _, leaf in type_.leaves]
        if token in (*_UNDEFINED, "zeroinitializer"):
            self.scanner.take()
            return [undef(leaf) if token in _UNDEFINED else splat(leaf, 0) for leaf in leaf_types]
        if token.startswith('c"'):
            return [const(ir.I8, byte) for byte in self._string(type_)]
        leaves: list[Value] = []
        self._members(type_, lambda _, member: leaves.extend(self.leaves(member)))
        return leaves

    def initializer(self, type_: Type, offset: int, contents: Contents) -> None:
        """Add what is not zero in the constant that comes next."""
        token = self.scanner.token
        if token in (*_UNDEFINED, "zeroinitializer"):
            self.scanner.take()
        elif isinstance(type_, Scalar):
            value = self.constant(type_.scalar)
            if not (isinstance(value, Undef) or (isinstance(value, Const) and value.bits == 0)):
                contents.append((offset, value))
        elif token.startswith('c"'):
            if data := self._string(type_):
                contents.append((offset, data))
        else:
            self._members(type_, lambda at, member: self.initializer(member, offset + at, contents))

    def constant(self, type_: ir.Type) -> Constant:
        value = self._any_constant(type_)
        if value.type is not type_:
            raise ReadError(f"expected a constant of type {type_}, found one of type {value.type}")
        return value

    def operation(self, compute: Compute, name: str, is_constant: bool) -> Operand:
        """Read one of `OPERATIONS`, after its name."""
        scanner = self.scanner
        predicate = self.skip_flags()
        if is_constant:
            scanner.expect("(")
        if name == "select":
            result = self._select(compute)
        else:
            value = self._scalar_operation(compute, name, predicate, is_constant)
            result = Operand(self.types.of(value.type), [value])
        if is_constant:
            scanner.expect(")")
        return result

    def _any_constant(self, type_: ir.Type) -> Constant:
        scanner = self.scanner
        token = scanner.token
        if token in OPERATIONS:
            local, self.local = self.local, _no_locals
            leaves = self.operation(compute_constant, scanner.take(), is_constant=True).leaves
            self.local = local
            if len(leaves) != 1:
                raise unsupported("a constant 'select' of aggregates")
            return cast(Constant, leaves[0])
        if token[:1] == "@":
            return self._symbol(scanner.take())
        if token in _UNDEFINED or token in ("zeroinitializer", "null", "false", "true"):
            scanner.take()
            return undef(type_) if token in _UNDEFINED else splat(type_, token == "true")
        if scanner.accept("blockaddress"):
            scanner.expect("(")
            function = symbol_name(scanner.take())
            scanner.expect(",")
            number = self.label_number(function, scanner.take())
            scanner.expect(")")
            return const(ir.PTR, number)
        if isinstance(type_, ir.VectorType):
            return self._vector(type_)
        if isinstance(type_, ir.FloatType):
            return const(type_, read_float(scanner, type_.bits))
        if token[:1].isalpha():
            raise unsupported(f"the constant '{scanner.take()}'")
        return const(type_, scanner.integer())

    def _symbol(self, token: str) -> Symbol:
        name = symbol_name(token)
        if name in self.symbols:
            return self.symbols[name]
        if name.startswith("llvm."):
            raise unsupported(f"taking the address of the intrinsic '{name}'")
        raise ReadError(f"'{token}' is not defined")

    def _vector(self, type_: ir.VectorType) -> Constant:
        scanner = self.scanner
        is_splat = scanner.accept("splat")
        scanner.expect("(" if is_splat else "<")
        lanes: list[Constant] = []
        while scanner.goes_on(")" if is_splat else ">", not lanes):
            self.types.read()
            lanes.append(self.constant(type_.lane))
        if len(lanes) != (1 if is_splat else type_.count):
            raise ReadError(f"a constant of type {type_} cannot have {len(lanes)} lanes")
        return vector_const(tuple(lanes * type_.count if is_splat else lanes))

    def _string(self, type_: Type) -> bytes:
        data = bytes_of(self.scanner.take().removesuffix(":"))
        if not (isinstance(type_, Array) and type_.element.scalar is ir.I8 and type_.count == len(data)):
            raise ReadError(f"a string of {len(data)} bytes cannot have the type '{type_.name}'")
        return data

    def _members(self, type_: Type, read_member: Callable[[int, Type], None]) -> None:
        """Read an array or a struct. `read_member` reads each value, given its offset and type."""
        scanner = self.scanner
        if not isinstance(type_, (Array, Struct)):
            raise unsupported(f"the type '{type_.name}'")
        is_packed = scanner.accept("<")
        opener, closer, wanted = (
            ("[", "]", type_.count) if isinstance(type_, Array) else ("{", "}", len(type_.fields))
        )
        scanner.expect(opener)
        count = 0
        while scanner.goes_on(closer, not count):
            self.types.read()
            read_member(*type_.member(count))
            count += 1
        if is_packed:
            scanner.expect(">")
        if count != wanted:
            raise ReadError(f"a constant of type '{type_.name}' cannot have {count} members")

    def skip_flags(self) -> str:
        """Step over flags such as `nsw` and `inrange(0, 8)`. Returns the last: a comparison's predicate."""
        scanner = self.scanner
        word = ""
        while scanner.token[:1].isalpha() and not starts_type(scanner.token):
            word = scanner.take()
            if word == "inrange" and scanner.token == "(":
                scanner.skip_group()
        return word

    def _select(self, compute: Compute) -> Operand:
        condition = self.typed_scalar()
        self.scanner.expect(",")
        type_, if_true = self.typed()
        self.scanner.expect(",")
        self.types.read()
        pairs = zip(if_true, self.leaves(type_), strict=True)
        return Operand(type_, [compute(ops.SELECT, a.type, condition, a, b) for a, b in pairs])

    def _scalar_operation(self, compute: Compute, name: str, predicate: str, is_constant: bool) -> Value:
        scanner = self.scanner
        type_ = self.types.read()
        if name == "getelementptr":
            return self._element_address(compute, type_)
        first = self.scalar(type_)
        if name == "fneg":
            return compute(ops.FNEG, first.type, first)
        if name in CASTS:
            scanner.expect("to")
            target = self.types.read().scalar
            return first if target is first.type else compute(CASTS[name], target, first)
        scanner.expect(",")
        second = self.typed_scalar() if is_constant else self.scalar(type_)
        if name in BINARY:
            return compute(BINARY[name], first.type, first, second)
        return compare(compute, name, predicate, first, second)

    def _element_address(self, compute: Compute, pointee: Type) -> Value:
        scanner = self.scanner
        scanner.expect(",")
        base = self.typed_scalar()
        indices = []
        while scanner.token == "," and scanner.following[:1] != "!":
            scanner.take()
            scanner.accept("inrange")
            indices.append(self.typed_scalar())
        return element_address(compute, pointee, base, indices)
