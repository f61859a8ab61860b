"""gcc's `vector_size` and clang's `ext_vector_type`: operands, lanes, swizzles and shuffles."""

from collections.abc import Sequence

from toolchain.frontend.sema import folding
from toolchain.frontend.sema.relations import compatible
from toolchain.frontend.sema.representation import lane_type
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import (
    Assign,
    Constant,
    Convert,
    Element,
    Expr,
    IntConstant,
    Lanes,
    Load,
    Place,
    Primitive,
    VectorLiteral,
)
from toolchain.frontend.sema.types import GLOBAL, INT, ArrayType, FloatType, IntegerType, Type, VectorType
from toolchain.ir import ops
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token

_MOST_LANES_PICKED_IN_REGISTERS = 8
_HALVES = ("lo", "hi", "even", "odd")
_LANE_NAMES = ("xyzw", "rgba")
_NUMBERED_LANES = "0123456789abcdef"


def balanced(left: Expr, right: Expr, is_shift: bool = False) -> tuple[Expr, Expr] | None:
    """Two operands as vectors of one type, if they can be."""
    vector = left.type if isinstance(left.type, VectorType) else right.type
    if not isinstance(vector, VectorType):
        return None
    a, b = _as_vector(left, vector, is_shift), _as_vector(right, vector, is_shift)
    return (a, b) if a and b else None


def _as_vector(value: Expr, vector: VectorType, is_shift: bool) -> Expr | None:
    ctype, element = value.type, vector.element
    if isinstance(ctype, VectorType):
        is_alike = isinstance(ctype.element, FloatType) == isinstance(element, FloatType)
        if ctype.lanes != vector.lanes or not is_alike or (ctype.size != vector.size and not is_shift):
            return None
        return value if ctype.element is element else Convert(vector, value.at, value)
    if not ctype.is_arithmetic or (isinstance(ctype, FloatType) and isinstance(element, IntegerType)):
        return None
    if ctype.size > element.size and not (vector.has_swizzles or is_shift or _survives(value, element)):
        return None
    return folding.splat(value, vector)


def _survives(value: Expr, element: Type) -> bool:
    """Whether a constant loses nothing in a lane."""
    if not isinstance(value, Constant):
        return False
    if isinstance(value, IntConstant) and isinstance(element, IntegerType):
        return -(1 << element.width - 1) <= value.value < 1 << element.width
    back = folding.convert(folding.convert(value, element), value.type)
    return isinstance(back, Constant) and back.value == value.value


def select(mask: Expr, then: Expr, otherwise: Expr, at: Token) -> Expr:
    """`?:` lane by lane, which evaluates both arms."""
    assert isinstance(mask.type, VectorType)
    if isinstance(then.type, (IntegerType, FloatType)):
        shape = VectorType(then.type, mask.type.lanes, mask.type.has_swizzles)
        then, otherwise = folding.splat(then, shape), folding.splat(otherwise, shape)
    if not (isinstance(then.type, VectorType) and then.type.lanes == mask.type.lanes):
        raise CompileError(at, f"a condition of type {quoted(mask.type)} cannot choose a {quoted(then.type)}")
    test = folding.arithmetic("!=", mask, folding.number(0, at, mask.type), at)
    return Primitive(then.type, at, ops.SELECT, (test, then, otherwise))


def lane(base: Place, index: Expr, at: Token) -> Place:
    element = lane_type(base.type)
    if base.quals & GLOBAL and not isinstance(base, Lanes):
        return Element(element, at, base, folding.scaled(index, folding.size_of(element, at)))
    return Lanes(element, at, base, (folding.convert(index, INT),))


def swizzle(base: Place, vector: VectorType, name: Token) -> Place:
    numbers = _lanes_named(name.text, vector.lanes)
    if not numbers or (name.text not in _HALVES and max(numbers) >= vector.lanes):
        raise CompileError(name, f"a vector of type {quoted(vector)} has no component '{name.text}'")
    indices: Sequence[Expr] = [folding.integer(min(number, vector.lanes - 1), name) for number in numbers]
    if isinstance(base, Lanes):
        indices = [base.indices[min(number, vector.lanes - 1)] for number in numbers]
        base = base.base
    if len(indices) == 1:
        return lane(base, indices[0], name)
    return Lanes(VectorType(vector.element, len(indices), has_swizzles=True), name, base, indices)


def _lanes_named(name: str, count: int) -> list[int]:
    if name in _HALVES:
        half = (count + 1) // 2
        every = list(range(2 * half))
        return (every[:half], every[half:], every[::2], every[1::2])[_HALVES.index(name)]
    for letters in _LANE_NAMES:
        if not name.strip(letters):
            return [letters.index(letter) for letter in name]
    digits = name.lower()[1:]
    if name[0] in "sS" and not digits.strip(_NUMBERED_LANES):
        return [int(digit, 16) for digit in digits]
    return []


def repeats_a_lane(place: Lanes) -> bool:
    numbers = [index.value for index in place.indices if isinstance(index, IntConstant)]
    return len(set(numbers)) < len(numbers)


def _get_lane(vector: Expr, index: Expr) -> Expr:
    return Primitive(lane_type(vector.type), index.at, ops.GET_LANE, (vector, folding.convert(index, INT)))


def shuffle(at: Token, operands: list[Expr]) -> Expr:
    """gcc's `__builtin_shuffle`, whose last operand is a vector of lane numbers."""
    vector, mask = operands[0].type, operands[-1].type
    if not (isinstance(vector, VectorType) and isinstance(mask, VectorType)):
        raise CompileError(at, f"the arguments of '{at.text}' must be vectors")
    if not isinstance(mask.element, IntegerType) or (mask.lanes, mask.size) != (vector.lanes, vector.size):
        raise CompileError(
            at, f"the last argument of '{at.text}' must be an integer vector of the same shape"
        )
    *sources, numbers = (folding.saved(each) for each in operands)
    if len(sources) > 2 or not compatible(sources[-1].type, vector):
        raise CompileError(at, f"'{at.text}' takes one or two vectors of one type, and a mask")
    last = folding.integer(vector.lanes * len(sources) - 1, at)
    indices = []
    for position in range(vector.lanes):
        number = folding.convert(_get_lane(numbers, folding.integer(position, at)), INT)
        indices.append(folding.arithmetic("&", number, last, at))
    if vector.lanes > _MOST_LANES_PICKED_IN_REGISTERS:
        return _picked_from_memory(at, sources, vector, indices)
    lanes = _lanes_of(at, sources)
    joined = folding.saved(VectorLiteral(VectorType(vector.element, len(lanes)), at, lanes))
    return VectorLiteral(vector, at, [_get_lane(joined, index) for index in indices])


def _picked_from_memory(at: Token, sources: list[Expr], vector: VectorType, indices: list[Expr]) -> Expr:
    """One copy serves all the lanes, where a pick from registers would make a copy for each."""
    table = folding.temporary(ArrayType(vector, len(sources)), at)
    copies: list[Expr] = [
        Assign(at, Element(vector, at, table, folding.integer(place * vector.size, at)), source)
        for place, source in enumerate(sources)
    ]
    lanes = [Load(Lanes(vector.element, at, table, (index,))) for index in indices]
    return folding.after(copies, VectorLiteral(vector, at, lanes))


def shuffle_by_constants(at: Token, operands: list[Expr]) -> Expr:
    """clang's `__builtin_shufflevector`."""
    sources = [folding.saved(each) for each in operands[:2]]
    lanes = _lanes_of(at, sources)
    chosen = []
    for number in operands[2:]:
        if not (isinstance(number, IntConstant) and -1 <= number.value < len(lanes)):
            raise CompileError(
                number.at, f"a lane number of '{at.text}' must be a constant below {len(lanes)}"
            )
        chosen.append(lanes[number.value])
    vector = sources[0].type
    assert isinstance(vector, VectorType)
    return folding.after(
        sources, VectorLiteral(VectorType(vector.element, len(chosen), vector.has_swizzles), at, chosen)
    )


def _lanes_of(at: Token, sources: list[Expr]) -> list[Expr]:
    lanes = []
    for source in sources:
        if not (isinstance(source.type, VectorType) and source.type.element is lane_type(sources[0].type)):
            raise CompileError(source.at, f"'{at.text}' needs vectors of one element type")
        lanes += [_get_lane(source, folding.integer(index, at)) for index in range(source.type.lanes)]
    return lanes


def converted(value: Expr, target: Type, at: Token) -> Expr:
    """`__builtin_convertvector`."""
    source = value.type
    if not (
        isinstance(source, VectorType) and isinstance(target, VectorType) and source.lanes == target.lanes
    ):
        raise CompileError(at, f"cannot convert {quoted(source)} to {quoted(target)} lane by lane")
    return Convert(target, at, value)
