"""The keywords of each standard, and their other spellings."""

from toolchain.frontend.options import Standard

STORAGE_CLASSES = ("typedef", "extern", "static", "auto", "register", "_Thread_local", "constexpr")
QUALIFIERS = ("const", "volatile", "restrict", "_Atomic", "__global")
FUNCTION_SPECIFIERS = ("inline", "_Noreturn")
BASIC_TYPES = (
    "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool", "__auto_type",
    "_Complex",
    # The rest are read only so that they can be refused by name.
    "_Imaginary", "__int128", "__float128", "_Float16", "_Float128",
    "_Decimal32", "_Decimal64", "_Decimal128",
)  # fmt: skip
_OTHERS = (
    "struct", "union", "enum", "typeof", "_Alignas", "_Static_assert", "sizeof", "_Alignof", "_Generic",
    "if", "else", "switch", "case", "default", "while", "do", "for", "goto", "break", "continue", "return",
    "asm", "__attribute__", "__extension__", "__label__", "__real__", "__imag__",
    "__builtin_va_arg", "__builtin_offsetof", "__builtin_types_compatible_p", "__builtin_convertvector",
)  # fmt: skip

_UNDERSCORED = ("const", "volatile", "restrict", "inline", "signed", "typeof", "asm")
_ALIASES = {
    "__alignof": "_Alignof", "__alignof__": "_Alignof", "__attribute": "__attribute__",
    "__complex": "_Complex", "__complex__": "_Complex", "__real": "__real__", "__imag": "__imag__",
    "__thread": "_Thread_local", "__typeof_unqual": "typeof_unqual", "__typeof_unqual__": "typeof_unqual",
}  # fmt: skip

_OF_C23 = {
    "alignas": "_Alignas", "alignof": "_Alignof", "bool": "_Bool", "static_assert": "_Static_assert",
    "thread_local": "_Thread_local", "typeof": "typeof", "typeof_unqual": "typeof_unqual",
    "constexpr": "constexpr", **dict.fromkeys(("false", "nullptr", "true"), "named_constant"),
}  # fmt: skip
INTRODUCED = {
    "_Bool": 1999, "_Complex": 1999, "_Alignas": 2011, "_Alignof": 2011, "_Atomic": 2011, "_Generic": 2011,
    "_Noreturn": 2011, "_Static_assert": 2011, "_Thread_local": 2011,
}  # fmt: skip


def keywords(standard: Standard) -> dict[str, str]:
    """Each keyword's token kind, by its spelling."""
    kinds = {
        word: word for word in (*STORAGE_CLASSES, *QUALIFIERS, *FUNCTION_SPECIFIERS, *BASIC_TYPES, *_OTHERS)
    }
    is_gnu = standard.gnu if standard.gnu_keywords is None else standard.gnu_keywords
    if not is_gnu:
        del kinds["asm"], kinds["typeof"]
    del kinds["constexpr"]
    if standard.year >= 2023:
        kinds |= _OF_C23
    if standard.year == 1989:
        del kinds["restrict"]
        if not is_gnu:
            del kinds["inline"]
    return kinds | _ALIASES | {f"__{word}{end}": word for word in _UNDERSCORED for end in ("", "__")}
