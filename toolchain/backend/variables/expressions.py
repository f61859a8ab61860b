"""Says where a mark's value is, as the text of a DWARF expression, which the linker encodes."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from toolchain.backend.mir.code import MFunction, StackObject
from toolchain.backend.mir.notes import Storage, object_at
from toolchain.ir.code import Inst
from toolchain.ir.marks import ANY_MEMORY, AT, JOIN, REPEATABLE, Formula, Term
from toolchain.ir.module import Symbol
from toolchain.ir.types import I32, VectorType
from toolchain.ir.values import Const, ConstExpr, Value, VectorConst, i32
from toolchain.support.integers import mask

Holders = Mapping[int, Storage]  # a place for each virtual register that has one
_Slice = tuple[int, Term | None]  # so many bytes, of at most a word unless they are unknown or constant

_WORD = 4
_DEEPEST = 3  # instructions to do again
_DEEPEST_ADDRESS = 5
_OPERATORS = {"add": "plus", "ptradd": "plus", "sub": "minus", "lshr": "shr", "ashr": "shra"}


class Expressions:
    def __init__(self, code: MFunction) -> None:
        assert code.tracking
        self._code = code
        self._tracking = code.tracking
        self._plans: dict[Term, tuple[list[_Slice], list[int]]] = {}  # with the registers that may serve
        self._texts: dict[object, str] = {}

    def of(self, term: Term, holders: Holders, stale: Collection[Storage]) -> str:
        """Empty if nothing is known."""
        is_in_memory = isinstance(term, Formula) and term.op == AT
        if isinstance(term, Formula) and is_in_memory and stale and self._is_stale(term.args[0], stale):
            return ""
        if term not in self._plans:
            slices = _slices(term.args[0] if isinstance(term, Formula) and is_in_memory else term)
            names = [name for _, part in slices if part for name in self._names_in(part, _DEEPEST)]
            self._plans[term] = slices, names
        slices, names = self._plans[term]
        key = term, *map(holders.get, names)
        if key not in self._texts:
            words = self._address(slices[0][1], holders) if is_in_memory else self._pieces(slices, holders)
            self._texts[key] = ",".join(words or ())
        return self._texts[key]

    def _is_stale(self, address: Term, stale: Collection[Storage]) -> bool:
        home = object_at(self._code, address) if isinstance(address, Value) else ANY_MEMORY
        if home is ANY_MEMORY:
            return any(not isinstance(each, int) for each in stale)
        return home in stale or ANY_MEMORY in stale

    def _name(self, term: Term) -> int | None:
        name = self._code.selected.get(term) if isinstance(term, Value) else None
        return None if name is None or name in self._code.vectors else self._tracking.aliases.get(name, name)

    def _names_in(self, term: Term, depth: int) -> Iterator[int]:
        if name := self._name(term):
            yield name
        if depth or not isinstance(term, Inst):
            for arg in _operation(term)[1]:
                yield from self._names_in(arg, depth - isinstance(term, Inst))

    def _address(self, term: Term | None, holders: Holders) -> list[str] | None:
        """Best without registers, even for a slot that is aligned at run time."""
        return self._computed(term, {}, _DEEPEST_ADDRESS) or self._computed(term, holders)

    def _pieces(self, slices: list[_Slice], holders: Holders) -> list[str]:
        places = [(size, self._place(part, size, holders)) for size, part in slices]
        while places and not places[-1][1]:
            places.pop()
        return [word for size, place in places for word in (*place, f"piece:{size}")]

    def _place(self, term: Term | None, size: int, holders: Holders) -> list[str]:
        if isinstance(term, Const):
            return [f"implicit_value:{(term.bits & mask(8 * size)).to_bytes(size, 'little').hex()}"]
        match words := self._computed(term, holders):
            case None:
                return []
            case [word] if word.startswith("bregx:"):
                return [f"regx:{word.split(':')[1]}"]
            case [address, "deref"]:
                return [address]
        return [*words, "stack_value"]

    def _computed(self, term: Term | None, holders: Holders, depth: int = _DEEPEST) -> list[str] | None:
        """What leaves it on DWARF's stack. The bits past its type's are not defined."""
        if term is None or not _is_word(term):
            return None
        if isinstance(term, Const):
            return [f"consts:{term.signed}"]
        if isinstance(term, Symbol):
            return None if "," in term.name else [f"addr:{term.name}"]
        if isinstance(term, Value) and term in self._code.homes:
            return [self._in_frame(self._code.homes[term])]
        place = holders.get(self._name(term) or 0)
        if place is not None:
            return (
                [self._in_frame(place), "deref"] if isinstance(place, StackObject) else [f"bregx:{place}:0"]
            )
        op, args = _operation(term)
        if not op or (isinstance(term, Inst) and not depth):
            return None
        if op == JOIN or not _is_word(args[0]):
            size, first = _slices(args[0])[0] if op in (JOIN, "trunc") else (0, None)
            return self._computed(first, holders, depth) if size >= term.type.size else None
        operands = [self._computed(arg, holders, depth - isinstance(term, Inst)) for arg in args]
        if not all(operands):
            return None
        words = [word for operand in operands for word in operand or ()]
        return _applied(op, words, args[0].type.bits, isinstance(args[-1], Const))

    def _in_frame(self, place: StackObject) -> str:
        return f"fbreg:{place.offset - self._code.frame_size}"


def _applied(op: str, operands: list[str], bits: int, has_constant: bool) -> list[str] | None:
    """`bits` is the width of the operands."""
    if op == "sext":
        return [*operands, f"consts:{32 - bits}", "shl", f"consts:{32 - bits}", "shra"]
    if REPEATABLE[op] == 1:
        is_widened = bits < 32 and op in ("zext", "inttoptr")
        return [*operands, f"consts:{mask(bits)}", "and"] if is_widened else operands
    if op in ("shl", "lshr", "ashr") and not (has_constant and (bits == 32 or op == "shl")):
        return None
    return [*operands, _OPERATORS.get(op, op)]


def _is_word(term: Term) -> bool:
    return 0 < term.type.size <= _WORD and not isinstance(term.type, VectorType)


def _operation(term: Term) -> tuple[str, Sequence[Term]]:
    """One that a debugger can do again, or none."""
    if isinstance(term, Formula) and term.op != AT:
        return term.op, term.args
    if isinstance(term, Inst | ConstExpr) and term.op.name in REPEATABLE:
        return term.op.name, term.args
    return "", ()


def _slices(term: Term) -> list[_Slice]:
    size = term.type.size
    op, args = _operation(term)
    if isinstance(term, VectorConst):
        op, args = JOIN, term.lanes
    if op == JOIN or (op in ("bitcast", "trunc") and not _is_word(term)):
        return _fitted([each for arg in args for each in _slices(arg)], size)
    if _is_word(term) or isinstance(term, Const):
        return [(size, term)]
    if op in ("zext", "sext") and size == 2 * _WORD and _is_word(args[0]):
        low = Formula(op, I32, (args[0],))
        return [(_WORD, low), (_WORD, Formula("ashr", I32, (low, i32(31))) if op == "sext" else i32(0))]
    return [(size, None)]


def _fitted(slices: list[_Slice], size: int) -> list[_Slice]:
    fitted = []
    for length, term in (*slices, (size, None)):
        if size > 0:
            fitted.append((min(length, size), term))
        size -= length
    return fitted
