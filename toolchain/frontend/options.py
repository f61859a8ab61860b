"""What the command line tells the front end."""

from typing import NamedTuple

from toolchain.ir.module import OptLevel
from toolchain.target.features import Features


class Standard(NamedTuple):
    year: int = 2017  # 1989, 1999, 2011 or 2017
    gnu: bool = True


_YEARS = {"89": 1989, "90": 1989, "99": 1999, "9x": 1999, "11": 2011, "1x": 2011, "17": 2017, "18": 2017}
_ISO_YEARS = {"1990": 1989, "199409": 1989, "1999": 1999, "2011": 2011, "2017": 2017, "2018": 2017}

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
    cxx_flags: tuple[str, ...] = ()  # for clang alone: a standard of C++, and the warning flags
