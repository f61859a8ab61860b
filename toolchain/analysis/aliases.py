"""Which accesses may touch the same bytes of the local store. For main memory, see `threads.py`."""

from collections.abc import Container
from typing import Literal, NamedTuple

from toolchain.analysis.addresses import (
    CHOICES,
    Span,
    object_of,
    sources_of,
    spans_around,
    split_offset,
    uses_through,
)
from toolchain.analysis.calls import parameters_given
from toolchain.analysis.patterns import call_effect, callee_of
from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst, Local
from toolchain.ir.module import Function, Variable
from toolchain.ir.types import GPTR, PTR
from toolchain.ir.values import Const, Value

_UNBOUNDED = 1 << 32
_FROM_ELSEWHERE = (ops.LOAD, ops.CALL, ops.EXTRACT, ops.STACK_ALLOC, ops.ALLOCA)


class Location(NamedTuple):
    """The bytes from `start` to `end` past `base`, inside the object that `root` points into."""

    base: Value
    start: int
    end: int
    root: Value | None
    arrays: tuple[Span, ...] = ()  # the members of structs that it is an element of


# A function stands for what a call of it writes. "escaped" is every local byte that any other could reach.
Clobber = Location | Function | Literal["escaped"]


def locate(address: Value, size: int) -> Location:
    base, offset = split_offset(address)
    return Location(base, offset, offset + size, object_of(base), spans_around(base))


def location_of(access: Inst, operand: int = 0) -> Location:
    """What a load, a store, or one side of a block operation touches."""
    if access.op in ops.BLOCK_WRITES:
        size = access.args[2]
        return locate(access.args[operand], size.bits if isinstance(size, Const) else _UNBOUNDED)
    return locate(access.args[0], access.access_size)


def clobber_of(inst: Inst) -> Clobber | None:
    """What an instruction may change in the local store."""
    op = inst.op
    if op.effect == "writes":
        return None if inst.args[0].type is GPTR else location_of(inst)
    if op is ops.INTRINSIC:
        return None
    if op is ops.ASM:
        return "escaped" if "memory" in inst.assembly.clobbers else None
    if op is ops.CALL:
        return (callee_of(inst) or "escaped") if call_effect(inst) == "opaque" else None
    return "escaped" if op.effect == "opaque" else None


def escapes(pointer: Local, uncaptured: Container[Value] = ()) -> bool:
    """Whether anything but an access or a comparison sees the pointer, or one derived from it.

    Passing it as one of the `uncaptured` parameters does not count.
    """
    derivations = [pointer]
    for each in derivations:
        for user, derived, _ in uses_through(each):
            if user.op in CHOICES and object_of(user) is pointer:
                if user not in derivations:
                    derivations.append(user)
            elif user.op is ops.CALL:
                params = parameters_given(user, derived)
                if not params or not all(param in uncaptured for param in params):
                    return True
            elif not _only_looks(user, derived):
                return True
    return False


def _only_looks(user: Inst, pointer: Value) -> bool:
    if user.op in ops.STORES:
        return user.args[1] is not pointer
    return user.op in ops.MEMORY_ACCESSES or user.op.shape == "int-compare"


class Aliases:
    """Holds while no new use lets a pointer escape."""

    def __init__(self, function: Function) -> None:
        params = zip(function.args, function.signature.params, strict=True)
        self._own_arguments = {arg for arg, param in params if param.byval or param.sret or param.noalias}
        self._footprints = function.module.footprints
        self._private: dict[Value | None, bool] = {}
        self._captured: dict[Value, bool] = {}
        self._sources: dict[Value, list[Value] | None] = {}

    def may_change(self, clobber: Clobber, place: Location) -> bool:
        root = place.root
        if isinstance(root, Variable) and root.readonly:
            return False
        if isinstance(clobber, Location):
            return self.may_overlap(clobber, place)
        return self._may_reach(self._footprints.writes.get(clobber), root)

    def may_read(self, inst: Inst, place: Location) -> bool:
        """Whether it may read the place, or let other code do so."""
        op = inst.op
        if op in ops.LOADS or op is ops.MEMCPY or op is ops.MEMMOVE:
            return self.may_overlap(location_of(inst, 1), place)
        if op.effect != "opaque" or self.is_private_slot(place.root):
            return False
        reads = self._footprints.reads.get(callee_of(inst))
        return reads is None or self._may_reach(reads, place.root)

    def may_overlap(self, a: Location, b: Location) -> bool:
        if a.base is b.base:
            return a.start < b.end and b.start < a.end
        if a.base.type is not b.base.type or ((a.arrays or b.arrays) and _are_other_members(a, b)):
            return False
        x, y = a.root, b.root
        if x is y or x is None or y is None:
            return True
        return not (self._stands_apart(x, y) or self._stands_apart(y, x))

    def is_private(self, root: Value | None) -> bool:
        """Whether only addresses visibly derived from this one can reach its object."""
        if root not in self._private:
            own = isinstance(root, Local) and root.type is PTR and self._is_own(root)
            self._private[root] = own and isinstance(root, Local) and not escapes(root)
        return self._private[root]

    def is_private_slot(self, root: Value | None) -> bool:
        """Whether, besides, the object ends with this call, so that nothing sees it after a `longjmp`."""
        return isinstance(root, Inst) and self.is_private(root)

    def _may_reach(self, footprint: int | None, root: Value | None) -> bool:
        """Whether a call with this footprint, or with an unknown one, may touch the object."""
        if footprint is not None and not footprint & self._footprints.of_objects(self._objects(root)):
            return False
        return not self.is_private(root)

    def _objects(self, root: Value | None) -> list[Value] | None:
        """The pointers that a root may be, unless one of them could be made from any address."""
        if root is None:
            return None
        if root not in self._sources:
            sources = sources_of(root)
            self._sources[root] = sources if sources and all(map(_is_traceable, sources)) else None
        return self._sources[root]

    def _is_own(self, root: Value) -> bool:
        if isinstance(root, Inst):
            return root.op is ops.ALLOCA
        return root in self._own_arguments or root in self._footprints.exclusive

    def _is_captured(self, root: Value) -> bool:
        """Whether a pointer that this function loads, or is given back, could reach the root's object."""
        if root not in self._captured:
            assert isinstance(root, Local)
            self._captured[root] = root.type is not PTR or escapes(root, self._footprints.uncaptured)
        return self._captured[root]

    def _stands_apart(self, root: Value, other: Value) -> bool:
        if isinstance(root, Variable):
            if isinstance(other, Variable):
                return True
            objects = self._objects(other) if root in self._footprints.confined else None
            return objects is not None and root not in objects
        if not self._is_own(root):
            return False
        return isinstance(other, (Argument, Variable)) or self._is_own(other) or not self._is_captured(root)


def _is_traceable(source: Value) -> bool:
    """Whether it can be the address of a confined variable only by being that variable."""
    if isinstance(source, Inst):
        return source.op in _FROM_ELSEWHERE
    return isinstance(source, (Argument, Variable, Const))


def _are_other_members(a: Location, b: Location) -> bool:
    return any(
        base is other and (end <= other_start or other_end <= start)
        for base, start, end in (a[:3], *a.arrays)
        for other, other_start, other_end in (b[:3], *b.arrays)
    )
