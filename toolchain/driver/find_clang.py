"""Finds a clang, and the headers of the libc++ that belongs to it."""

import os
import shutil

from toolchain.support.diagnostics import ToolError

_CANDIDATES = ("clang", "clang++", *(f"clang-{version}" for version in range(30, 13, -1)))


def find_clang() -> str:
    """The one that TRAX_CLANG names, or else the first on PATH that has a libc++, or else the first."""
    chosen = os.environ.get("TRAX_CLANG")
    if paths := [path for name in ([chosen] if chosen else _CANDIDATES) if (path := shutil.which(name))]:
        return next(filter(_libcxx_beside, paths), paths[0])
    problem = f"TRAX_CLANG names '{chosen}', which is not a program" if chosen else "there is none on PATH"
    raise ToolError(
        f"C++ needs clang 14 or later, and {problem}; install it (as with 'apt install clang libc++-dev', "
        "'brew install llvm' or 'conda install -c conda-forge clang libcxx-devel'), "
        "or set TRAX_CLANG to its path"
    )


def find_libcxx(clang: str) -> str | None:
    """The folder that TRAX_LIBCXX names, or else the one beside clang. An empty TRAX_LIBCXX means none."""
    chosen = os.environ.get("TRAX_LIBCXX")
    if chosen is None:
        return _libcxx_beside(clang)
    if chosen and not _is_libcxx(chosen):
        raise ToolError(f"TRAX_LIBCXX names '{chosen}', which is not the folder of libc++'s headers")
    return chosen or None


def _libcxx_beside(clang: str) -> str | None:
    prefix = os.path.dirname(os.path.dirname(os.path.realpath(clang)))
    folder = os.path.join(prefix, "include", "c++", "v1")
    return folder if _is_libcxx(folder) else None


def _is_libcxx(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__config"))
