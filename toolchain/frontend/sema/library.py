"""The C library's functions, as far as the compiler knows them: their types, and which need no call."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from toolchain.frontend import standard_names
from toolchain.frontend.sema import numerics, types
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.folding import after, integer, part_of, parts_of, primitive, saved
from toolchain.frontend.sema.relations import compatible
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Format, Function, Symbol
from toolchain.frontend.sema.typed import (
    IRREGULAR,
    AddressOf,
    Call,
    Expr,
    Primitive,
    Reference,
    VectorLiteral,
    string_at,
)
from toolchain.frontend.sema.types import (
    CONST,
    SIZE,
    VOID,
    WORD,
    FloatType,
    FunctionType,
    PointerType,
    Qualified,
    Type,
)
from toolchain.ir import ops
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token
from toolchain.target.intrinsics import bound_to

BUILTIN = "__builtin_"

_LETTERS = {
    "v": VOID, "i": types.INT, "l": types.LONG, "q": types.LLONG, "z": SIZE,
    "f": types.FLOAT, "d": types.DOUBLE, "D": types.LONG_DOUBLE,
    "p": types.VOID_POINTER, "P": PointerType(VOID, CONST), "s": PointerType(types.CHAR), "S": types.STRING,
    "I": PointerType(types.INT),
    "k": types.complex_of(types.FLOAT), "c": types.complex_of(types.DOUBLE),
    "C": types.complex_of(types.LONG_DOUBLE),
}  # fmt: skip
# By header and prototype: a letter for the result, one for each parameter, and a dot for `...`.
_FUNCTIONS = {
    "string.h": {
        "ppPz": "memcpy memmove", "ppiz": "memset", "iPPz": "memcmp", "pPiz": "memchr", "zS": "strlen",
        "ssS": "strcpy strcat", "ssSz": "strncpy strncat", "iSS": "strcmp", "iSSz": "strncmp",
        "sSi": "strchr strrchr", "sSS": "strstr strpbrk", "zSS": "strspn strcspn", "sS": "strdup",
    },
    "stdlib.h": {
        "v": "abort", "vi": "exit _Exit", "pz": "malloc alloca", "pzz": "calloc", "ppz": "realloc",
        "vp": "free", "ii": "abs", "ll": "labs", "qq": "llabs",
    },
    "stdio.h": {
        "iS.": "printf", "isS.": "sprintf", "iszS.": "snprintf", "iS": "puts", "ii": "putchar",
        "iSp": "vprintf", "isSp": "vsprintf", "iszSp": "vsnprintf",
    },
    "ctype.h": {"ii": "isalnum isalpha isdigit islower isprint isspace isupper isxdigit tolower toupper"},
}  # fmt: skip
# Here `x` is each floating type in turn. These have no effect but their result.
_PURE_MATHS = {
    "xx": "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor log log10 "
    "log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc",
    "xxx": "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "xxxx": "fma",
}
_OTHER_MATHS = {
    "xxi": "ldexp scalbn",
    "xxI": "frexp",
    "lx": "lrint lround",
    "qx": "llrint llround",
    "ix": "ilogb",
}
# The builtins that are routines of the runtime.
_ROUTINES = {"powif": ("ffi", "__powisf2"), "powi": ("ddi", "__powidf2"), "powil": ("DDi", "__powidf2")}
# And here `y` is the complex type of `x`.
_COMPLEX_MATHS = {
    "xy": "cabs carg cimag creal",
    "yy": "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh csqrt ctan "
    "ctanh",
    "yyy": "cpow",
}
_NEVER_FAIL = ("ceil", "copysign", "fabs", "floor", "fmax", "fmin", "nearbyint", "rint", "round", "trunc")
_NEVER_RETURN = ("abort", "exit", "_Exit")
_RETURN_TWICE = ("setjmp", "_setjmp", "sigsetjmp")
_BLOCK_OPERATIONS = {"memcpy": ops.MEMCPY, "memmove": ops.MEMMOVE, "memset": ops.MEMSET}


class Known(NamedTuple):
    header: str
    letters: str
    pure_maths: str = ""  # the name of its `double` form

    @property
    def type(self) -> FunctionType:
        result, *parameters = (_LETTERS[letter] for letter in self.letters.rstrip("."))
        return FunctionType(result, tuple(parameters), self.letters.endswith("."))


@cache
def known_functions() -> dict[str, Known]:
    known = {
        name: Known(header, letters)
        for header, rows in _FUNCTIONS.items()
        for letters, names in rows.items()
        for name in names.split()
    }
    for letters, names in (_PURE_MATHS | _OTHER_MATHS).items():
        for name in names.split():
            for suffix, letter in (("f", "f"), ("", "d"), ("l", "D")):
                known[name + suffix] = Known(
                    "math.h", letters.replace("x", letter), name * (letters in _PURE_MATHS)
                )
    for letters, names in _COMPLEX_MATHS.items():
        for suffix, forms in (("f", "fk"), ("", "dc"), ("l", "DC")):
            row = Known("complex.h", letters.translate(str.maketrans("xy", forms)))
            known |= {name + suffix: row for name in names.split()}
    return known


def header_hint(name: str) -> str:
    known = known_functions().get(name)
    return standard_names.header_hint(name, known.header if known else None)


def runtime_call(name: str, result: Type, arguments: Sequence[Expr], at: Token) -> Expr:
    """Of a routine of the runtime, which has no effect but its result."""
    ctype = FunctionType(result, tuple(each.type for each in arguments))
    function = Function(name, at, Qualified(ctype), "external", attributes=frozenset({"const"}))
    return Call(at, ctype, AddressOf(PointerType(ctype), at, Reference(ctype, at, function)), arguments)


def builtin_function(cx: Context, at: Token) -> Function | None:
    """`__builtin_NAME` is the library's NAME, whatever the file has declared."""
    name = at.text.removeprefix(BUILTIN)
    if name != at.text and name in _ROUTINES:
        letters, routine = _ROUTINES[name]
        function = Function(at.text, at, Qualified(Known("", letters).type), "external", label=routine)
        cx.file_scope.names[at.text] = function
        return function
    if name == at.text or name not in known_functions():
        return None
    function = Function(at.text, at, Qualified(known_functions()[name].type), "external", label=name)
    cx.file_scope.names[at.text] = function
    _adopt(function, name)
    return function


def recognise(cx: Context, function: Function) -> None:
    """Note what a function's name says about it."""
    name = function.name
    if name in _RETURN_TWICE:
        function.attributes |= {"returns_twice"}
    known = known_functions().get(name) if cx.options.builtins and function.linkage == "external" else None
    if known and isinstance(function.type, FunctionType) and compatible(known.type, function.type):
        function.is_prototype_assumed |= function.type.parameters is None
        function.type = known.type
        _adopt(function, name)


def _adopt(function: Function, name: str) -> None:
    function.library_name = name
    letters = known_functions()[name].letters
    if letters.endswith("."):
        function.format = Format(len(letters) - 2, len(letters) - 1)
    if name in _NEVER_RETURN:
        function.attributes |= {"noreturn"}


def is_maths(function: Function) -> bool:
    name = function.library_name
    return (
        name == function.link_name and not function.is_defined and known_functions()[name].header == "math.h"
    )


def may_set_errno(function: Function) -> bool:
    """Of a pure maths function. Under its `__builtin_` name it is the bare operation."""
    maths = known_functions()[function.library_name].pure_maths
    return bool(maths) and maths not in _NEVER_FAIL and not function.name.startswith(BUILTIN)


def expanded(function: Function, arguments: list[Expr], result: Type, at: Token) -> Expr | None:
    """What a call of a library function comes to, if that is not a call."""
    name = function.library_name
    if not (name and arguments) or function.is_defined or function.link_name != name:
        return None
    first = arguments[0]
    if name in _BLOCK_OPERATIONS:
        first = saved(first)
        return after([Primitive(VOID, at, _BLOCK_OPERATIONS[name], (first, *arguments[1:]))], first)
    if name == "alloca":
        return Primitive(result, at, ops.STACK_ALLOC, arguments)
    if name == "strlen" and (text := string_at(first)) is not None and 0 in text:
        return integer(text.index(0), at, SIZE, IRREGULAR)
    if name in ("abs", "labs", "llabs"):
        return numerics.absolute(first, at)
    if name.startswith(("creal", "cimag")):
        return part_of(first, is_imaginary=name.startswith("cimag"))
    if name.startswith("conj"):
        real, imaginary = parts_of(first)
        return VectorLiteral(result, at, [real, primitive(ops.FNEG, imaginary.type, at, imaginary)])
    maths = known_functions()[name].pure_maths
    return mathematical(maths, arguments, at) if maths else None


def mathematical(name: str, arguments: list[Expr], at: Token) -> Expr:
    """A pure function, by the name of its `double` form, of scalars or of vectors."""
    ctype = arguments[0].type
    if op := ops.OF_FUNCTION.get(name):
        return primitive(op, ctype, at, *arguments)
    return Primitive(ctype, at, ops.MATH, arguments, name)


def bind_intrinsic(symbol: Symbol, at: Token) -> None:
    row = bound_to(symbol.link_name)
    if row is None:
        raise CompileError(at, f"'{symbol.link_name}' is not an intrinsic of this machine")
    ctype = symbol.type
    if isinstance(symbol, Function) and isinstance(ctype, FunctionType) and not ctype.is_variadic:
        takes = "".join(_intrinsic_letter(each) for each in ctype.parameters or ())
        if takes == row.params and (ctype.result is VOID or _intrinsic_letter(ctype.result) == row.result):
            symbol.intrinsic = row
            return
    wanted = Known("", (row.result or "v") + row.params).type
    raise CompileError(at, f"'{symbol.link_name}' has type {quoted(wanted)}, not {quoted(ctype)}")


def _intrinsic_letter(ctype: Type) -> str:
    return "?" if not ctype.is_scalar or ctype.size != WORD else "f" if isinstance(ctype, FloatType) else "i"
