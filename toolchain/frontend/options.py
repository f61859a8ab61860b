"""What the command line tells the front end."""

import os
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple, get_args

from toolchain.ir.module import OptLevel
from toolchain.support.diagnostics import ToolError
from toolchain.support.source import PrefixMap
from toolchain.target.features import Features


class Standard(NamedTuple):
    year: int = 2017  # 1989, 1999, 2011, 2017 or 2023
    gnu: bool = True
    trigraphs: bool = False  # -trigraphs; the strict standards have them anyway
    gnu_keywords: bool | None = None  # -fasm or -fno-asm: whether `asm` and `typeof` are keywords


_YEARS = {"89": 1989, "90": 1989, "99": 1999, "9x": 1999, "11": 2011, "1x": 2011, "17": 2017, "18": 2017}
_YEARS |= {"2x": 2023, "23": 2023}
_ISO_YEARS = {"1990": 1989, "199409": 1989, "1999": 1999, "2011": 2011, "2017": 2017, "2018": 2017}
_ISO_YEARS |= {"2024": 2023}

STANDARDS = {  # by the value of -std=
    **{f"c{digits}": Standard(year, gnu=False) for digits, year in _YEARS.items()},
    **{f"gnu{digits}": Standard(year) for digits, year in _YEARS.items()},
    **{f"iso9899:{date}": Standard(year, gnu=False) for date, year in _ISO_YEARS.items()},
}


class Options(NamedTuple):
    standard: Standard = Standard()
    macro_flags: tuple[str, ...] = ()  # in order and joined: "-DNAME", "-DNAME(x)=x", "-UNAME"
    quote_paths: tuple[str, ...] = ()  # -iquote
    include_paths: tuple[str, ...] = ()  # -I
    system_paths: tuple[str, ...] = ()  # -isystem, then the bundled headers
    forced_includes: tuple[str, ...] = ()  # -include
    features: Features = Features()
    level: OptLevel = "0"
    debug: bool = False  # -g
    fast_math: bool = False  # -ffast-math
    common: bool = False  # -fcommon
    builtins: bool = True  # off under -fno-builtin and -ffreestanding
    gnu89_inline: bool = False  # -fgnu89-inline; the 1989 standards imply it
    cxx_flags: tuple[str, ...] = ()  # for clang alone: a standard of C++, its dialect and the warning flags
    hosted: bool = True  # off under -ffreestanding
    input_charset: str | None = None  # -finput-charset; by default, any UTF form
    macro_prefixes: PrefixMap = ()  # -fmacro-prefix-map
    generated_headers: bool = False  # -MG: a missing header is listed, and is no error
    single_precision_constants: bool = False  # -fsingle-precision-constant: `0.1` is a float


def check_options(options: Options) -> None:
    """Refuse what no command line could have made. A Python program may have put anything in a field."""
    if not isinstance(options, Options):
        raise ToolError(f"the options must be an Options, not {options!r}")
    for name, value in options._asdict().items():
        is_valid, wanted = _SWITCH if isinstance(Options._field_defaults[name], bool) else _FIELDS[name]
        if not is_valid(value):
            raise ToolError(f"Options.{name} must be {wanted}, not {value!r}")


def _each(is_valid: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda items: isinstance(items, (tuple, list)) and all(map(is_valid, items))


def _is_path(path: object) -> bool:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    return isinstance(text, str) and "\0" not in text


def _is_flag(flag: object, starts: tuple[str, ...] = ("-",)) -> bool:
    return isinstance(flag, str) and flag.startswith(starts) and "\0" not in flag


def _is_standard(value: object) -> bool:
    return isinstance(value, Standard) and Standard(value.year, value.gnu) in STANDARDS.values()


def _is_prefix_pair(pair: object) -> bool:
    return isinstance(pair, tuple) and len(pair) == 2 and all(isinstance(each, str) for each in pair)


def is_charset(name: object) -> bool:
    try:
        b"text".decode(str(name), "surrogateescape")
    except (LookupError, ValueError):
        return False
    return isinstance(name, str)


def _are_features(features: object) -> bool:
    """Whether they are what their own words say, as IR text and objects must carry them."""
    try:
        return isinstance(features, Features) and features == reduce(
            Features.with_word, features.words(), Features()
        )
    except (ValueError, TypeError, AttributeError):
        return False


_Rule = tuple[Callable[[object], bool], str]
_SWITCH: _Rule = (lambda value: value in (False, True), "True or False")
_PATHS: _Rule = (_each(_is_path), "a tuple of paths")
_FIELDS: dict[str, _Rule] = {
    "standard": (_is_standard, "one of STANDARDS"),
    "macro_flags": (_each(lambda flag: _is_flag(flag, ("-D", "-U"))), "a tuple of flags like '-DNAME=1'"),
    "quote_paths": _PATHS,
    "include_paths": _PATHS,
    "system_paths": _PATHS,
    "forced_includes": _PATHS,
    "features": (_are_features, "Features that -m flags could give"),
    "level": (lambda value: value in get_args(OptLevel), "'0', '1', '2', '3' or 's'"),
    "cxx_flags": (_each(_is_flag), "a tuple of flags"),
    "input_charset": (lambda name: name is None or is_charset(name), "the name of an encoding"),
    "macro_prefixes": (_each(_is_prefix_pair), "a tuple of pairs of paths"),
}
