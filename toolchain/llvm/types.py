"""LLVM's types and their layout. Our IR has no aggregates: a value of one is the list of its leaves."""

import re
from functools import cached_property

from toolchain.ir import types as ir
from toolchain.llvm.scanner import ReadError, Scanner, text_of, unsupported
from toolchain.support.integers import align_up

MAX_LEAVES = 4096
MAX_OBJECT_BYTES = 2**31 - 1

_PLAIN = {"float": ir.F32, "double": ir.F64, "ptr": ir.PTR}
_FOREIGN = ("half", "bfloat", "fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "token", "opaque")
_STARTS = frozenset(("void", "metadata", "label", "{", "<", "[", *_PLAIN, *_FOREIGN))


class Type:
    """As it stands, a type that can be named but has no values here, such as `half` or an opaque struct."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def align(self) -> int:
        raise unsupported(f"the type '{self.name}'")

    @cached_property
    def size(self) -> int:
        """With the padding that an array of it has."""
        raise unsupported(f"the type '{self.name}'")

    @cached_property
    def leaves(self) -> list[tuple[int, ir.Type]]:
        """The offset and type of each scalar or vector in it."""
        raise unsupported(f"a value of the type '{self.name}'")

    @property
    def scalar(self) -> ir.Type:
        raise unsupported(f"this use of the type '{self.name}'")

    def member(self, index: int) -> tuple[int, "Type"]:
        """The offset and type of a member or an element."""
        raise ReadError(f"the type '{self.name}' has no member {index}")

    def first_leaf(self, index: int) -> int:
        """How many leaves come before a member's."""
        offset, _ = self.member(index)
        return sum(1 for at, _ in self.leaves if at < offset)


class Scalar(Type):
    """Vectors included."""

    def __init__(self, type_: ir.Type) -> None:
        super().__init__(type_.name)
        natural = 1 << (type_.size - 1).bit_length()
        self.align = natural if isinstance(type_, ir.VectorType) else min(natural, 8)
        self.size = align_up(type_.size, self.align)
        self.leaves = [(0, type_)]

    @property
    def scalar(self) -> ir.Type:
        return self.leaves[0][1]


class Array(Type):
    def __init__(self, element: Type, count: int) -> None:
        super().__init__(f"[{count} x {element.name[:80]}]")
        self.element = element
        self.count = count

    @cached_property
    def align(self) -> int:
        return self.element.align

    @cached_property
    def size(self) -> int:
        return _checked_size(self.element.size * self.count)

    @cached_property
    def leaves(self) -> list[tuple[int, ir.Type]]:
        inner = self.element.leaves
        _check_leaves(len(inner) * self.count)
        offsets = range(0, self.size, self.element.size or 1)
        return [(offset + at, leaf) for offset in offsets for at, leaf in inner]

    def member(self, index: int) -> tuple[int, Type]:
        return (index * self.element.size, self.element) if 0 <= index < self.count else super().member(index)


class Struct(Type):
    def __init__(self, name: str, members: list[Type] | None = None, packed: bool = False) -> None:
        super().__init__(name)
        self.members = members  # None while it is opaque
        self.packed = packed

    @cached_property
    def fields(self) -> list[tuple[int, Type]]:
        members, self.members = self.members, None  # so that one that contains itself is caught
        if members is None:
            raise ReadError(f"the type '{self.name}' is opaque, undefined or part of itself")
        fields = []
        end = 0
        for member in members:
            offset = align_up(end, 1 if self.packed else member.align)
            fields.append((offset, member))
            end = offset + member.size
        return fields

    @cached_property
    def align(self) -> int:
        return max((1 if self.packed else member.align for _, member in self.fields), default=1)

    @cached_property
    def size(self) -> int:
        return _checked_size(
            align_up(max((at + each.size for at, each in self.fields), default=0), self.align)
        )

    @cached_property
    def leaves(self) -> list[tuple[int, ir.Type]]:
        _check_leaves(sum(len(member.leaves) for _, member in self.fields))
        return [(offset + at, leaf) for offset, member in self.fields for at, leaf in member.leaves]

    def member(self, index: int) -> tuple[int, Type]:
        return self.fields[index] if 0 <= index < len(self.fields) else super().member(index)


class FunctionType(Type):
    """Only a call needs one, and finds the parameters from its arguments."""

    def __init__(self, result: Type, variadic: bool) -> None:
        super().__init__("function")
        self.result = result
        self.variadic = variadic


def _checked_size(size: int) -> int:
    if size > MAX_OBJECT_BYTES:
        raise ReadError(f"a type's size is past the limit of {MAX_OBJECT_BYTES} bytes")
    return size


def _check_leaves(count: int) -> None:
    if count > MAX_LEAVES:
        raise ReadError(f"an aggregate value is past the limit of {MAX_LEAVES} members")


def starts_type(token: str) -> bool:
    return token in _STARTS or token[:1] == "%" or (token[:1] in ("i", "b") and token[1:].isdecimal())


class TypeReader:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._named: dict[str, Struct] = {}
        self._known: dict[str, Type] = {word: Scalar(type_) for word, type_ in _PLAIN.items()}
        self._known["void"] = Struct("void", [])

    def define(self) -> None:
        """Read `%name = type ...`."""
        scanner = self._scanner
        named = self._by_name(scanner.take())
        scanner.expect("=")
        scanner.expect("type")
        if not scanner.accept("opaque"):
            body = self.read()
            if not isinstance(body, Struct):
                raise unsupported("a name for a type that is not a struct")
            named.members, named.packed = body.members, body.packed

    def read(self) -> Type:
        scanner = self._scanner
        type_ = self._known.get(scanner.token)
        if type_:
            scanner.index += 1
        else:
            type_ = self._read_base()
        while (token := scanner.token) in ("*", "(", "addrspace"):
            if token == "*":
                scanner.index += 1
                type_ = self._known["ptr"]
            elif token == "(":
                scanner.skip_group()
                type_ = FunctionType(type_, variadic=scanner.tokens[scanner.index - 2] == "...")
            else:
                self.read_address_space()
        return type_

    def read_address_space(self) -> None:
        self._scanner.expect("addrspace")
        self._scanner.expect("(")
        if space := self._scanner.count():
            raise unsupported(f"'addrspace({space})'")
        self._scanner.expect(")")

    def of(self, type_: ir.Type) -> Type:
        if type_.name not in self._known:
            self._known[type_.name] = Scalar(type_)
        return self._known[type_.name]

    def _read_base(self) -> Type:
        scanner = self._scanner
        if not starts_type(scanner.token):
            raise scanner.unexpected("a type")
        token = scanner.take()
        if token[0] == "%":
            return self._by_name(token)
        if token == "{":
            return self._read_struct(packed=False)
        if token == "[":
            count, element = self._read_sequence("]")
            return Array(element, count)
        if token == "<":
            return self._read_struct(packed=True) if scanner.accept("{") else self._read_vector()
        if re.fullmatch(r"[ib][0-9]+", token):  # `b` is the byte type of the newest versions
            if len(token) > 9 or not 1 <= int(token[1:]) <= ir.MAX_INTEGER_BITS:
                raise ReadError(f"an integer's width is past the limit of 1 to {ir.MAX_INTEGER_BITS} bits")
            return self.of(ir.integer(int(token[1:])))
        return Type(token)

    def _by_name(self, token: str) -> Struct:
        return self._named.setdefault(text_of(token), Struct(token))

    def _read_struct(self, packed: bool) -> Struct:
        members: list[Type] = []
        while self._scanner.goes_on("}", not members):
            members.append(self.read())
        if packed:
            self._scanner.expect(">")
        return Struct("{...}", members, packed)

    def _read_vector(self) -> Type:
        if self._scanner.accept("vscale"):
            raise unsupported("a scalable vector ('vscale')")
        count, element = self._read_sequence(">")
        if not 1 <= count <= ir.MAX_LANES:
            raise ReadError(f"a vector's length is past the limit of 1 to {ir.MAX_LANES} lanes")
        if isinstance(element.scalar, ir.VectorType):
            raise ReadError("a vector cannot hold vectors")
        return self.of(ir.vector(element.scalar, count))

    def _read_sequence(self, closer: str) -> tuple[int, Type]:
        count = self._scanner.count()
        self._scanner.expect("x")
        element = self.read()
        self._scanner.expect(closer)
        return count, element
