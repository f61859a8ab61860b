"""Declaration specifiers (C11 6.7.1 to 6.7.5): the type that they name, and what else they say."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import attributes, folding, types
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.relations import storable
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Typedef
from toolchain.frontend.sema.typed import Place, bit_field_of, type_alignment
from toolchain.frontend.sema.types import (
    INT,
    INVALID,
    QUALIFIERS,
    RESTRICT,
    FunctionType,
    PointerType,
    Qualified,
    Type,
    innermost_element,
)
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token

_SPELLINGS = {
    types.VOID: "void",
    types.BOOL: "_Bool",
    types.CHAR: "char",
    types.SCHAR: "signed char",
    types.UCHAR: "unsigned char",
    types.SHORT: "short, signed short, short int, signed short int",
    types.USHORT: "unsigned short, unsigned short int",
    types.INT: "int, signed, signed int",
    types.UINT: "unsigned, unsigned int",
    types.LONG: "long, signed long, long int, signed long int",
    types.ULONG: "unsigned long, unsigned long int",
    types.LLONG: "long long, signed long long, long long int, signed long long int",
    types.ULLONG: "unsigned long long, unsigned long long int",
    types.FLOAT: "float",
    types.DOUBLE: "double",
    types.LONG_DOUBLE: "long double",
}
_BASIC_TYPES = {
    tuple(sorted(each.split())): ctype for ctype, row in _SPELLINGS.items() for each in row.split(",")
}
_BASIC_WORDS = frozenset(word for words in _BASIC_TYPES for word in words)


class Specified(NamedTuple):
    node: syntax.Specifiers
    base: Qualified
    storage: str | None = None  # `_Thread_local` adds nothing: every static object is private to a thread
    alignment: int = 0  # from `_Alignas`

    @property
    def is_implicit_int(self) -> bool:
        return not (self.node.basic or self.node.types)

    @property
    def is_inferred(self) -> bool:
        return _is_inferred(self.node)

    @property
    def is_constexpr(self) -> bool:
        return any(token.kind == "constexpr" for token in self.node.storage)

    @property
    def thread_local(self) -> Token | None:
        return next((token for token in self.node.storage if token.kind == "_Thread_local"), None)

    def says(self, function_specifier: str) -> Token | None:
        return next((token for token in self.node.function if token.kind == function_specifier), None)


def specified(
    cx: Context, node: syntax.Specifiers, is_alone: bool = False, may_infer: bool = False
) -> Specified:
    """`is_alone` means that no declarator follows. It never raises."""
    if cx.is_c23 and not (node.basic or node.types):
        node = _with_auto_as_type(node)
    with cx.recovering:
        if _is_inferred(node) and not may_infer:
            raise CompileError(node.basic[0], f"'{node.basic[0].text}' needs a variable and its initializer")
        base = _named_type(cx, node, is_alone)
        if node.qualifiers:
            base = base._replace(quals=qualifiers(cx, node.qualifiers, base.type, base.quals))
        if (
            base.quals & types.ATOMIC
            and base.type.size in (2, 4, 8)
            and not isinstance(base.type, types.ArrayType)
        ):
            base = base._replace(
                alignment=max(base.alignment, base.type.size)
            )  # as an integer, in gcc and clang
        alignment = max((_alignment(cx, each) for each in node.alignments), default=0)
        return Specified(node, base, _storage(cx, node.storage), alignment)
    return Specified(node, Qualified(INVALID), _storage(cx, node.storage))


def _with_auto_as_type(node: syntax.Specifiers) -> syntax.Specifiers:
    return evolve(
        node,
        storage=[token for token in node.storage if token.kind != "auto"],
        basic=[token.with_text("__auto_type", "auto") for token in node.storage if token.kind == "auto"],
    )


def _is_inferred(node: syntax.Specifiers) -> bool:
    return len(node.basic) == 1 and node.basic[0].kind == "__auto_type"


def qualifiers(cx: Context, tokens: Sequence[Token], ctype: Type, quals: int = 0) -> int:
    """`quals` are those that a typedef name has brought."""
    for token in tokens:
        if token.kind == "_Atomic":
            _check_atomic(ctype, token)
        bit = QUALIFIERS[token.kind]
        if bit & quals:
            cx.needs_standard(1999, token, f"a repeated '{token.text}'")
        if isinstance(ctype, FunctionType):
            cx.extension(token, "ISO C forbids qualified function types")
        elif bit == RESTRICT and not _is_object_pointer(innermost_element(ctype)):
            raise CompileError(token, f"'restrict' needs a pointer to an object, not {quoted(ctype)}")
        else:
            quals |= bit
    return quals


def _check_atomic(ctype: Type, at: Token) -> None:
    if isinstance(ctype, (types.ArrayType, FunctionType)):
        raise CompileError(at, f"'_Atomic' cannot be applied to {quoted(ctype)}")


def _is_object_pointer(ctype: Type) -> bool:
    return ctype is INVALID or (isinstance(ctype, PointerType) and not isinstance(ctype.target, FunctionType))


def _storage(cx: Context, tokens: list[Token]) -> str | None:
    if not tokens:
        return None
    kinds = [token.kind for token in tokens if token.kind != "constexpr"]
    if not kinds:
        return None if cx.function else "static"
    if "_Thread_local" in kinds and {*kinds} <= {"_Thread_local", "static", "extern"}:
        kinds.remove("_Thread_local")
        if not kinds and cx.function:
            cx.error(tokens[0], f"in a block, '{tokens[0].text}' needs 'static' or 'extern'")
    if len(kinds) > 1:
        cx.error(tokens[1], f"more than one storage class: '{tokens[0].text}' and '{tokens[1].text}'")
    return kinds[0] if kinds else None


def _named_type(cx: Context, node: syntax.Specifiers, is_alone: bool) -> Qualified:
    if not node.types:
        return Qualified(_basic_type(cx, node.basic) if node.basic else INT)
    named = [_other_type(cx, each, is_alone and not (node.qualifiers or node.storage)) for each in node.types]
    if node.basic or len(named) > 1:
        last = max([*node.basic, *(each.token for each in node.types)], key=lambda token: token.offset)
        raise CompileError(last, "two or more data types in declaration specifiers")
    return named[0]


def _basic_type(cx: Context, tokens: list[Token]) -> Type:
    words = tuple(sorted([token.kind for token in tokens]))
    if words == ("__auto_type",):
        return INT
    if words.count("_Complex") == 1:
        return _complex_type(cx, tokens)
    if words not in _BASIC_TYPES:
        for token in tokens:
            if token.kind not in (*_BASIC_WORDS, "_Complex"):
                raise CompileError(token, f"'{token.text}' is not supported")
        raise CompileError(tokens[-1], f"'{' '.join(token.text for token in tokens)}' is not a type")
    if words.count("long") == 2:
        cx.needs_standard(1999, tokens[0], "'long long'", "long-long")
    return _BASIC_TYPES[words]


def _complex_type(cx: Context, tokens: list[Token]) -> Type:
    rest = [token for token in tokens if token.kind != "_Complex"]
    element = _basic_type(cx, rest) if rest else types.DOUBLE
    if not element.is_arithmetic or element is types.BOOL:
        raise CompileError(tokens[-1], f"'{' '.join(token.text for token in tokens)}' is not a type")
    if not (rest and isinstance(element, types.FloatType)):
        cx.extension(tokens[0], "ISO C allows '_Complex' only with a floating type")
    return types.complex_of(element)


def _other_type(
    cx: Context, node: syntax.TypedefName | syntax.Record | syntax.Enum | syntax.TypeOf, is_alone: bool
) -> Qualified:
    if isinstance(node, syntax.TypedefName):
        entry = cx.scope.find(node.token.text)
        return entry.declared if isinstance(entry, Typedef) else Qualified(INVALID)
    if isinstance(node, syntax.TypeOf):
        named = _type_of(cx, node)
        return named._replace(quals=0) if node.token.kind == "typeof_unqual" else named
    return Qualified(cx.tagged_type(node, is_alone))


def _type_of(cx: Context, node: syntax.TypeOf) -> Qualified:
    if node.token.kind == "_Atomic":
        assert isinstance(node.operand, syntax.TypeName)
        named = cx.type_name(node.operand)
        _check_atomic(named.type, node.token)
        if named.quals:
            raise CompileError(node.token, "'_Atomic' cannot be applied to a qualified type")
        return named._replace(quals=types.ATOMIC)
    if isinstance(node.operand, syntax.TypeName):
        return cx.type_name(node.operand)
    with cx.unevaluated:
        operand = cx.expression(node.operand)
    if bit_field_of(operand):
        raise CompileError(node.token, "cannot apply 'typeof' to a bit-field")
    if operand.type.is_variably_modified:
        cx.pending_sizes.append(folding.for_effects(operand))
    quals = operand.quals if isinstance(operand, Place) else 0
    return Qualified(storable(operand.type), quals, type_alignment(operand))


def _alignment(cx: Context, node: syntax.AlignAs) -> int:
    if isinstance(node.operand, syntax.TypeName):
        return alignment_of(cx, cx.type_name(node.operand), node.token)
    return attributes.alignment(cx, node.operand)


def alignment_of(cx: Context, declared: Qualified, at: Token) -> int:
    check_measurable(cx, declared.type, at)
    return declared.alignment or declared.type.alignment


def check_measurable(cx: Context, ctype: Type, at: Token) -> None:
    """For `sizeof` and `_Alignof`."""
    if ctype is types.VOID or isinstance(ctype, FunctionType):
        cx.extension(at, f"ISO C forbids applying '{at.text}' to {quoted(ctype)}")
    elif not ctype.is_complete:
        raise CompileError(at, f"cannot apply '{at.text}' to the incomplete type {quoted(ctype)}")


def refuse_function_specifiers(cx: Context, what: Specified, kind: str) -> None:
    for token in what.node.function:
        cx.violation(token, "", f"{kind} cannot be '{token.text}'")


def refuse_alignas(what: Specified, kind: str) -> None:
    if what.node.alignments:
        raise CompileError(what.node.alignments[0].token, f"'_Alignas' cannot be applied to {kind}")


def requested_alignment(what: Specified, ctype: Type, found: attributes.Attributes) -> int:
    if 0 < what.alignment < ctype.alignment:
        at = what.node.alignments[0].token
        raise CompileError(at, f"'_Alignas' cannot reduce the alignment of {quoted(ctype)}")
    return max(what.alignment, found.alignment)
