"""The macros that gcc predefines, with this target's values."""

from toolchain.frontend.options import Options
from toolchain.target.intrinsics import UNSIGNED_HIGH_PRODUCT
from toolchain.target.machine import machine_for

_VERSIONS = {1999: "199901L", 2011: "201112L", 2017: "201710L", 2023: "202311L"}

_FIXED = {
    "__ELF__": "1", "__ILP32__": "1", "_ILP32": "1",
    "__GNUC__": "12", "__GNUC_MINOR__": "2", "__GNUC_PATCHLEVEL__": "0", "__VERSION__": '"12.2.0 (trax-cc)"',
    "__STDC__": "1", "__STDC_UTF_16__": "1", "__STDC_UTF_32__": "1",
    "__STDC_NO_THREADS__": "1",
    "__STDC_EMBED_NOT_FOUND__": "0", "__STDC_EMBED_FOUND__": "1", "__STDC_EMBED_EMPTY__": "2",
    "__ORDER_LITTLE_ENDIAN__": "1234", "__ORDER_BIG_ENDIAN__": "4321", "__ORDER_PDP_ENDIAN__": "3412",
    "__BYTE_ORDER__": "__ORDER_LITTLE_ENDIAN__", "__FLOAT_WORD_ORDER__": "__ORDER_LITTLE_ENDIAN__",
    "__CHAR_BIT__": "8", "__BIGGEST_ALIGNMENT__": "8", "__USER_LABEL_PREFIX__": "", "__REGISTER_PREFIX__": "",
    "__FLT_RADIX__": "2", "__FLT_EVAL_METHOD__": "0", "__DECIMAL_DIG__": "17",
    "__WCHAR_MIN__": "(-__WCHAR_MAX__ - 1)", "__WINT_MIN__": "0U",
    "__SIG_ATOMIC_MIN__": "(-__SIG_ATOMIC_MAX__ - 1)",
    "__CHAR16_TYPE__": "short unsigned int", "__CHAR32_TYPE__": "unsigned int",
}  # fmt: skip

_SIZES = {
    "SHORT": 2, "INT": 4, "LONG": 4, "LONG_LONG": 8, "FLOAT": 4, "DOUBLE": 8, "LONG_DOUBLE": 8,
    "POINTER": 4, "SIZE_T": 4, "PTRDIFF_T": 4, "WCHAR_T": 4, "WINT_T": 4,
}  # fmt: skip

# By width: the signed type, the unsigned type, and their constants' suffixes.
_INTEGERS = {
    8: ("signed char", "unsigned char", "", ""),
    16: ("short int", "short unsigned int", "", ""),
    32: ("int", "unsigned int", "", "U"),
    64: ("long long int", "long long unsigned int", "LL", "ULL"),
}

_FLOAT_FIELDS = (
    "MANT_DIG", "DIG", "DECIMAL_DIG", "MIN_EXP", "MAX_EXP", "MIN_10_EXP", "MAX_10_EXP",
    "MAX", "MIN", "EPSILON", "DENORM_MIN",
)  # fmt: skip
_SINGLE = "24 6 9 (-125) 128 (-37) 38 3.40282347e+38@ 1.17549435e-38@ 1.19209290e-7@ 1.40129846e-45@"
_DOUBLE = (
    "53 15 17 (-1021) 1024 (-307) 308 "
    "1.7976931348623157e+308@ 2.2250738585072014e-308@ 2.2204460492503131e-16@ 4.9406564584124654e-324@"
)


def predefined_macros(options: Options) -> dict[str, str]:
    """Each name, and the rest of its definition."""
    values = _FIXED | _integer_limits() | _float_limits() | _atomics() | _from_options(options)
    values |= {f"__SIZEOF_{name}__": str(size) for name, size in _SIZES.items()}
    return {name: f" {value}" for name, value in values.items()} | _constant_makers()


def machine_macros(options: Options) -> list[str]:
    """The macros that are 1 because of this machine and our code generator, in C++ too."""
    machine = machine_for(options.features)
    flags = {
        "__FAST_MATH__": options.fast_math,
        "__FINITE_MATH_ONLY__": options.fast_math,
        "__TRAX_SOFT_FLOAT__": not options.features.hard_float,
        "__TRAX_NO_BARREL_SHIFT__": not options.features.barrel_shift,
        "__TRAX_HIGH_PRODUCT__": UNSIGNED_HIGH_PRODUCT in machine.intrinsics,
        "__TRAX_VECTORS__": bool(machine.lanes),
    }
    return ["__TRAX__", "TRAX", *(name for name in flags if flags[name])]


def double_limits() -> dict[str, str]:
    """Spelt so that they stay doubles under -fsingle-precision-constant, in C++ too."""
    names = ("MAX", "NORM_MAX", "MIN", "EPSILON", "DENORM_MIN")
    limits = _float_limits()
    return {f"__DBL_{name}__": f"((double){limits[f'__LDBL_{name}__']})" for name in names}


def _from_options(options: Options) -> dict[str, str]:
    year = options.standard.year
    old_inline = options.gnu89_inline or year == 1989
    flags = {
        "__STRICT_ANSI__": not options.standard.gnu,
        "__GNUC_GNU_INLINE__": old_inline,
        "__GNUC_STDC_INLINE__": not old_inline,
        "__NO_INLINE__": options.level == "0",
        "__OPTIMIZE__": options.level != "0",
        "__OPTIMIZE_SIZE__": options.level == "s",
    }
    values = dict.fromkeys([*machine_macros(options), *(name for name in flags if flags[name])], "1")
    values.setdefault("__FINITE_MATH_ONLY__", "0")
    values["__STDC_HOSTED__"] = str(int(options.hosted))
    if options.single_precision_constants:
        values |= double_limits()
    if year in _VERSIONS:
        values["__STDC_VERSION__"] = _VERSIONS[year]
    return values


def _integer_limits() -> dict[str, str]:
    pairs = {f"INT{sort}{bits}": bits for bits in _INTEGERS for sort in ("", "_LEAST", "_FAST")}
    pairs |= {"INT_FAST16": 32, "INTMAX": 64, "INTPTR": 32}
    signed = pairs | {"PTRDIFF": 32, "WCHAR": 32, "SIG_ATOMIC": 32}
    unsigned = {f"U{name}": bits for name, bits in pairs.items()} | {"SIZE": 32, "WINT": 32}
    values = {
        "__LONG_MAX__": "0x7fffffffL",
        "__LONG_WIDTH__": "32",
        "__SIZE_WIDTH__": "32",
        "__WINT_WIDTH__": "32",
    }
    for name, bits in (signed | {"SCHAR": 8, "SHRT": 16, "INT": 32, "LONG_LONG": 64}).items():
        values[f"__{name}_MAX__"] = f"{2 ** (bits - 1) - 1:#x}{_INTEGERS[bits][2]}"
        values[f"__{name}_WIDTH__"] = str(bits)
    for name, bits in signed.items():
        values[f"__{name}_TYPE__"] = _INTEGERS[bits][0]
    for name, bits in unsigned.items():
        values[f"__{name}_MAX__"] = f"{2**bits - 1:#x}{_INTEGERS[bits][3]}"
        values[f"__{name}_TYPE__"] = _INTEGERS[bits][1]
    return values


def _atomics() -> dict[str, str]:
    orders = ("RELAXED", "CONSUME", "ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST")
    types = ("BOOL", "CHAR", "CHAR16_T", "CHAR32_T", "WCHAR_T", "SHORT", "INT", "LONG", "LLONG", "POINTER")
    values = {f"__ATOMIC_{order}": str(number) for number, order in enumerate(orders)}
    values |= {f"__GCC_ATOMIC_{name}_LOCK_FREE": "2" for name in types}
    values |= {f"__GCC_HAVE_SYNC_COMPARE_AND_SWAP_{size}": "1" for size in (1, 2, 4, 8)}
    return values | {"__GCC_ATOMIC_TEST_AND_SET_TRUEVAL": "1"}


def _constant_makers() -> dict[str, str]:
    makers = {}
    for width, (_, _, *suffixes) in (*_INTEGERS.items(), ("MAX", _INTEGERS[64])):
        for prefix, suffix in zip(("INT", "UINT"), suffixes, strict=True):
            makers[f"__{prefix}{width}_C"] = f"(c) c ## {suffix}" if suffix else "(c) c"
    return makers


def _float_limits() -> dict[str, str]:
    values: dict[str, str] = {}
    for prefix, row, suffix in (("FLT", _SINGLE, "F"), ("DBL", _DOUBLE, ""), ("LDBL", _DOUBLE, "L")):
        fields = dict(zip(_FLOAT_FIELDS, row.replace("@", suffix).split(), strict=True))
        fields |= {"NORM_MAX": fields["MAX"], "HAS_DENORM": "1", "HAS_INFINITY": "1", "HAS_QUIET_NAN": "1"}
        values |= {f"__{prefix}_{field}__": value for field, value in fields.items()}
    return values
