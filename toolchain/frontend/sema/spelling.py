"""Types as a programmer would write them, for messages."""

from toolchain.frontend.sema.types import (
    NULL_POINTER,
    QUALIFIERS,
    VOID,
    ArrayType,
    ComplexType,
    EnumType,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    RecordType,
    Type,
    VectorType,
)

# Typedefs can describe a type whose spelling is exponentially long.
_MAX_PARAMETER_DEPTH = 3


def quoted(ctype: Type, quals: int = 0) -> str:
    return f"'{_spell(ctype, quals, 0)}'"


def qualifier_words(quals: int) -> str:
    return " ".join(word for word, bit in QUALIFIERS.items() if quals & bit)


def _spell(ctype: Type, quals: int, depth: int) -> str:
    declarator = ""
    while True:
        if isinstance(ctype, PointerType) and ctype is not NULL_POINTER:
            declarator = f"*{qualifier_words(quals)}{' ' if quals and declarator else ''}{declarator}"
            quals, ctype = ctype.quals, ctype.target
            if isinstance(ctype, ArrayType | FunctionType):
                declarator = f"({declarator})"
        elif isinstance(ctype, ArrayType):
            unknown = "*" if ctype.is_complete else ""
            declarator += f"[{unknown if ctype.length is None else ctype.length}]"
            ctype = ctype.element
        elif isinstance(ctype, FunctionType):
            declarator += f"({_parameters(ctype, depth)})"
            ctype, quals = ctype.result, 0
        else:
            gap = "" if declarator.startswith("[") else " "
            return f"{qualifier_words(quals)} {_name(ctype)}{gap}{declarator}".strip()


def _parameters(function: FunctionType, depth: int) -> str:
    if function.parameters is None:
        return ""
    if depth == _MAX_PARAMETER_DEPTH:
        return "..."
    words = [_spell(parameter, 0, depth + 1) for parameter in function.parameters]
    return ", ".join([*words, "..."] if function.is_variadic else words) or "void"


def _name(ctype: Type) -> str:
    if isinstance(ctype, RecordType | EnumType):
        return ctype.name or f"{ctype.keyword} {ctype.tag or '<anonymous>'}"
    if isinstance(ctype, IntegerType | FloatType):
        return ctype.name
    if isinstance(ctype, ComplexType):
        return f"_Complex {_name(ctype.element)}"
    if isinstance(ctype, VectorType):
        return f"__vector({ctype.lanes}) {_name(ctype.element)}"
    return "nullptr_t" if ctype is NULL_POINTER else "void" if ctype is VOID else "<invalid>"
