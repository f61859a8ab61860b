"""Initialisers (C11 6.7.9): braces, designators and elision become a flat list of values at offsets."""

from collections.abc import Sequence
from typing import NamedTuple

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding
from toolchain.frontend.sema.constants import Evaluator, integer_constant, static_pieces
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import assigned, value_of
from toolchain.frontend.sema.declarators import array_type
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.places import path_to_member
from toolchain.frontend.sema.relations import compatible
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import (
    CompoundLiteral,
    Expr,
    InitialValue,
    IntConstant,
    Load,
    StringLiteral,
    Zeros,
)
from toolchain.frontend.sema.types import (
    BOOL,
    CHARACTERS,
    INVALID,
    LLONG,
    ArrayType,
    Field,
    IntegerType,
    RecordType,
    Type,
    VectorType,
)
from toolchain.support.records import record
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token

MAX_RANGE_ELEMENTS = 1_000_000
_LONG_TABLE = 2048  # bytes


class _Slot(NamedTuple):
    """A part of the object that is to be initialised."""

    type: Type
    offset: int
    bit_field: Field | None = None


@record
class _Level:
    """An array, a vector, a struct or a union, and which of its parts comes next."""

    type: Type
    offset: int
    count: int | None  # of its parts, if that is known
    fields: Sequence[Field] = ()
    index: int = 0

    @property
    def is_full(self) -> bool:
        return self.count is not None and self.index >= self.count


def initialise(cx: Context, variable: Variable, given: syntax.Initializer | Expr) -> list[InitialValue]:
    """The variable's contents, as constants if it is static. An array of unknown length gets its length."""
    ctype, at = variable.type, given.at if isinstance(given, Expr) else given.token
    if ctype.runtime_size or (isinstance(ctype, ArrayType) and ctype.element.runtime_size):
        if isinstance(given, syntax.InitializerList) and not given.items and cx.is_c23 and ctype.runtime_size:
            return []
        raise CompileError(at, "a variable-sized object cannot have an initializer")
    filler = _Filler(cx, variable)
    filler.fill_whole(given)
    if isinstance(ctype, ArrayType) and not ctype.is_complete:
        if not filler.length:
            cx.extension(variable.at, "ISO C forbids zero-size arrays")
        variable.type = array_type(cx, ctype.element, IntConstant(LLONG, at, filler.length), at)
    if variable.storage == "static" or variable.is_constexpr:
        return static_pieces(cx, filler.pieces)
    if cx.options.standard.year < 1999 and isinstance(given, syntax.InitializerList) and _has_parts(ctype):
        for _, value, _ in filler.pieces:
            if not (isinstance(value, (StringLiteral, Zeros)) or Evaluator(reads_objects=False).value(value)):
                cx.needs_standard(1999, value.at, "elements that are not constant")
    return filler.pieces


class _Filler:
    def __init__(self, cx: Context, variable: Variable) -> None:
        self._cx = cx
        self._whole = variable.type
        self._is_static = variable.storage == "static"
        self._is_constexpr = variable.is_constexpr
        self.pieces: list[InitialValue] = []
        self.length = 0  # of the whole, if it is an array
        self._end = 0  # of all the pieces so far: nothing from here on can need clearing
        self._union_members: dict[tuple[Type, int], Field] = {}

    def fill_whole(self, given: syntax.Initializer | Expr) -> None:
        slot = _Slot(self._whole, 0)
        if isinstance(given, syntax.InitializerList):
            return self._fill_braced(slot, given)
        expr = given if isinstance(given, Expr) else self._cx.expression(given)
        if not isinstance(slot.type, ArrayType) or expr.type is INVALID or _takes_whole(slot.type, expr):
            if isinstance(given, syntax.Parenthesized) and isinstance(slot.type, ArrayType):
                self._cx.extension(given.token, "ISO C forbids parentheses around the string for an array")
            return self._store(slot, expr)
        if not (self._is_static and isinstance(expr, CompoundLiteral) and compatible(slot.type, expr.type)):
            raise CompileError(
                expr.at, f"an array of type {quoted(slot.type)} needs an initializer in braces"
            )
        assert isinstance(expr.type, ArrayType)
        self.length = expr.type.length or 0
        self.pieces.append(InitialValue(0, Load(expr)))

    def _fill_braced(self, slot: _Slot, node: syntax.InitializerList) -> None:
        if slot.type is INVALID:
            raise Cascade
        if not _has_parts(slot.type) or _is_braced_string(slot.type, node):
            return self._fill_single(slot, node)
        self._clear(slot, node.token)
        if not node.items:
            return
        levels = [self._enter(slot, node.token)]
        if self._is_static and isinstance(slot.type, ArrayType) and self._fill_table(slot, slot.type, node):
            return
        for item in node.items:
            with self._cx.recovering:
                if isinstance(item, syntax.Designated):
                    del levels[1:]
                    self._fill_designated(levels, item.path, item.value)
                else:
                    self._fill_next(levels, item)

    def _fill_table(self, slot: _Slot, array: ArrayType, node: syntax.InitializerList) -> bool:
        """Takes a long array of plain numbers all at once. False if this is not one."""
        length = len(node.items)
        if length * array.element.size < _LONG_TABLE or (array.length is not None and length > array.length):
            return False
        if self._cx.options.single_precision_constants:
            return False
        from toolchain.frontend.sema.tables import packed

        data = packed(array.element, node.items)
        if data is None:
            return False
        contents = StringLiteral(ArrayType(array.element, length), node.token, data)
        self.pieces.append(InitialValue(slot.offset, contents))
        self._end = max(self._end, self.pieces[-1].end)
        if array is self._whole:
            self.length = length
        return True

    def _fill_single(self, slot: _Slot, node: syntax.InitializerList) -> None:
        if not node.items and self._cx.is_c23:
            return self._store(slot, folding.integer(0, node.token))
        if not node.items:
            raise CompileError(node.token, f"empty initializer for a scalar of type {quoted(slot.type)}")
        for extra in node.items[1:]:
            if isinstance(slot.type, ArrayType):
                raise CompileError(extra.token, f"excess elements after the string for {quoted(slot.type)}")
            self._excess(extra, slot.type)
        first = node.items[0]
        if isinstance(first, syntax.Designated):
            raise CompileError(first.token, f"a designator cannot initialize {quoted(slot.type)}")
        if isinstance(first, syntax.InitializerList):
            self._cx.violation(first.token, "", "too many braces around a scalar initializer")
            return self._fill_single(slot, first)
        self._store(slot, self._cx.expression(first))

    def _fill_next(self, levels: list[_Level], node: syntax.Initializer) -> None:
        while levels[-1].is_full and len(levels) > 1:
            levels.pop()
        if levels[-1].is_full:
            return self._excess(node, levels[-1].type)
        slot = self._take(levels[-1], node.token)
        if isinstance(node, syntax.InitializerList):
            return self._fill_braced(slot, node)
        expr = self._cx.expression(node)
        while expr.type is not INVALID and _has_parts(slot.type) and not _takes_whole(slot.type, expr):
            levels.append(self._enter(slot, node.token))
            if levels[-1].is_full:
                return self._excess(node, slot.type)
            slot = self._take(levels[-1], node.token)
        if _is_run_of_lanes(levels[-1], expr.type) and isinstance(expr.type, VectorType):
            levels[-1].index += expr.type.lanes - 1
            slot = slot._replace(type=expr.type)
        self._store(slot, expr)

    def _fill_designated(
        self, levels: list[_Level], path: list[syntax.Designator], node: syntax.Initializer
    ) -> None:
        ranges = []
        for position, step in enumerate(path):
            if position:
                levels.append(self._enter(self._take(levels[-1], step.token), step.token))
            if isinstance(step, syntax.FieldDesignator):
                self._seek_member(levels, step.token)
            elif earlier := self._seek_element(levels[-1], step):
                ranges.append(earlier)
        start = len(self.pieces)
        if ranges:
            self._end = max(self._end, self._whole.size)  # so that the copies clear what they replace
        self._fill_next(levels, node)
        for shifts in ranges:
            self._repeat(start, shifts, node.token)

    def _seek_member(self, levels: list[_Level], name: Token) -> None:
        for position, field in enumerate(path_to_member(levels[-1].type, name)):
            if position:
                levels.append(self._enter(self._take(levels[-1], name), name))
            levels[-1].index = levels[-1].fields.index(field)

    def _seek_element(self, level: _Level, step: syntax.IndexDesignator) -> range:
        """Go to a range's last element. The result is how far from it each of the others is."""
        if not isinstance(level.type, ArrayType):
            raise CompileError(step.token, f"an array index cannot initialize {quoted(level.type)}")
        first = last = integer_constant(self._cx, step.first, "an index in an initializer").value
        if step.last:
            last = integer_constant(self._cx, step.last, "an index in an initializer").value
        if first < 0 or (level.count is not None and last >= level.count):
            index = first if first < 0 else last
            raise CompileError(
                step.first.token, f"index {index} is outside the bounds of {quoted(level.type)}"
            )
        if last < first:
            raise CompileError(step.token, "empty index range in initializer")
        level.index = last
        size = level.type.element.size
        return range((first - last) * size, 0, size or 1)

    def _repeat(self, start: int, shifts: range, at: Token) -> None:
        pieces = [each._replace(value=_shared(each.value)) for each in self.pieces[start:]]
        self._cx.range_elements += max(len(pieces), 1) * ((shifts.stop - shifts.start) // shifts.step)
        if self._cx.range_elements > MAX_RANGE_ELEMENTS:
            raise CompileError(
                at, f"index ranges initialize more than the limit of {MAX_RANGE_ELEMENTS} values"
            )
        self.pieces[start:] = [
            each._replace(offset=each.offset + shift) for shift in (*shifts, 0) for each in pieces
        ]

    def _enter(self, slot: _Slot, at: Token) -> _Level:
        if slot.type is INVALID:
            raise Cascade
        self._check_flexible(slot, at)
        ctype = slot.type
        if isinstance(ctype, RecordType):
            fields = [field for field in ctype.fields if not field.is_padding]
            return _Level(ctype, slot.offset, len(fields), fields)
        if isinstance(ctype, VectorType):
            return _Level(ctype, slot.offset, ctype.lanes)
        return _Level(ctype, slot.offset, ctype.length if isinstance(ctype, ArrayType) else None)

    def _check_flexible(self, slot: _Slot, at: Token) -> None:
        if slot.type.is_complete or slot.type is self._whole:
            return
        is_outermost = isinstance(self._whole, RecordType) and self._whole.fields[-1].type is slot.type
        if not (self._is_static and is_outermost):
            raise CompileError(
                at, "a flexible array member can be initialized only at the end of a static struct"
            )
        self._cx.extension(at, "ISO C forbids initializing a flexible array member")

    def _take(self, level: _Level, at: Token) -> _Slot:
        ctype, index = level.type, level.index
        level.index += 1
        if isinstance(ctype, (ArrayType, VectorType)):
            if ctype is self._whole:
                self.length = max(self.length, level.index)
            return _Slot(ctype.element, level.offset + index * ctype.element.size)
        field = level.fields[index]
        if isinstance(ctype, RecordType) and ctype.is_union:
            level.index = len(level.fields)
            if self._union_members.setdefault((ctype, level.offset), field) is not field:
                self._union_members[ctype, level.offset] = field
                self._clear(_Slot(ctype, level.offset), at)
        return _Slot(field.type, level.offset + field.offset, field if field.bit_width else None)

    def _clear(self, slot: _Slot, at: Token) -> None:
        if slot.offset < self._end and slot.type.size:
            self.pieces.append(InitialValue(slot.offset, Zeros(slot.type, at)))

    def _store(self, slot: _Slot, expr: Expr) -> None:
        if isinstance(slot.type, ArrayType) and isinstance(expr, StringLiteral):
            value: Expr = self._fitted(expr, slot, slot.type)
        else:
            given = value_of(self._cx, expr)
            value = assigned(self._cx, given, slot.type, "initialization", expr.at)
            if self._is_constexpr:
                from toolchain.frontend.sema.constexpr import check_exact

                check_exact(given, value)
        self.pieces.append(InitialValue(slot.offset, value, slot.bit_field))
        self._end = max(self._end, self.pieces[-1].end)

    def _fitted(self, string: StringLiteral, slot: _Slot, array: ArrayType) -> StringLiteral:
        unit = string.type.element if isinstance(string.type, ArrayType) else INVALID
        if not (compatible(unit, array.element) or (unit in CHARACTERS and array.element in CHARACTERS)):
            raise CompileError(
                string.at, f"cannot initialize {quoted(array)} from a string of {quoted(unit)}"
            )
        self._check_flexible(slot, string.at)
        self._clear(slot, string.at)
        length = len(string.data) // unit.size
        if array is self._whole:
            self.length = length
        if array.length is None or length <= array.length:
            return string
        if length - 1 > array.length:
            self._cx.violation(string.at, "", f"the string is too long for an array of type {quoted(array)}")
        return StringLiteral(array, string.at, string.data[: array.size])

    def _excess(self, node: syntax.Initializer | syntax.Designated, ctype: Type) -> None:
        self._cx.violation(node.token, "", f"excess elements in the initializer of {quoted(ctype)}")
        if not isinstance(node, (syntax.InitializerList, syntax.Designated)):
            self._cx.expression(node)


def _has_parts(ctype: Type) -> bool:
    return isinstance(ctype, (ArrayType, RecordType, VectorType))


def _takes_whole(ctype: Type, expr: Expr) -> bool:
    if isinstance(ctype, ArrayType):
        return isinstance(expr, StringLiteral) and _holds_characters(ctype)
    return compatible(ctype, expr.type)


def _is_braced_string(ctype: Type, node: syntax.InitializerList) -> bool:
    first = node.items[0] if node.items else None
    if isinstance(first, syntax.Parenthesized):
        first = syntax.unparenthesized(first)
    return isinstance(first, syntax.String) and _holds_characters(ctype)


def _holds_characters(ctype: Type) -> bool:
    return (
        isinstance(ctype, ArrayType) and ctype.element is not BOOL and isinstance(ctype.element, IntegerType)
    )


def _is_run_of_lanes(level: _Level, given: Type) -> bool:
    """As in `(float4){v.xyz, 1}`, once the run's first lane has been taken."""
    vector = level.type
    if not (isinstance(vector, VectorType) and isinstance(given, VectorType) and vector.has_swizzles):
        return False
    return given.element is vector.element and level.index + given.lanes - 1 <= vector.lanes


def _shared(value: Expr) -> Expr:
    return value if isinstance(value, (StringLiteral, Zeros)) else folding.saved(value)
