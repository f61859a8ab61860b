"""The flags of a host build, and its library: main memory, the picture, and the machine's maths functions."""

import os
import platform
import shlex
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from toolchain.driver.locations import bundled
from toolchain.support import cache
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.files import read_bytes

_LIBRARY = "trax-host"
_SAME_MEANING = ("-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing", "-fsigned-char")
_ROUND_AS_FLOATS = ("-msse2", "-mfpmath=sse")  # under -m32, the default keeps more bits
_LIBRARY_FLAGS = ("-O2", "-w", "-fPIC", "-fno-builtin", "-fno-math-errno", "-DTRAX=0")
_ENTRY = "libtrax/host/src/main.c"
_SOURCES = ("libtrax/host/src/*.c", "libtrax/src/math/**/*.c", "runtime/float/pack_*.c")
_HEADERS = ("libtrax/**/*.h", "runtime/**/*.h")


def host_flags() -> list[str]:
    """They are harmless anywhere in any command, whether it compiles or links."""
    headers = bundled("libtrax", "host")
    no_builtins = ["-include", os.path.join(headers, "builtins.h"), f"@{headers}/no-builtins.flags"]
    return ["-DTRAX=0", "-isystem", headers, *no_builtins, *_same_meaning(), *_linking()]


def _same_meaning() -> list[str]:
    return [*_SAME_MEANING, *(_ROUND_AS_FLOATS if _is_x86() else ())]


def _is_x86() -> bool:
    return platform.machine() in ("x86_64", "i686", "i386")


def _linking() -> list[str]:
    search = [f"-L{_library_folder()}"]
    if _is_x86() and sys.platform == "linux":
        with suppress(ToolError):  # most computers cannot build for 32 bits
            search += [f"-L{_library_folder('-m32')}", "-Wl,--no-warn-search-mismatch"]
    # Asking for one symbol brings in all the functions, even if the flags come before their callers.
    symbol = "___trax_host" if sys.platform == "darwin" else "__trax_host"
    return ["-Wno-unused-command-line-argument", *search, f"-Wl,-u,{symbol}", f"-l{_LIBRARY}", "-lm"]


def _library_folder(*flags: str) -> str:
    key = cache.fingerprint([__file__, *_matching(*_SOURCES, *_HEADERS)])
    entry = f"host-{key}/{sys.platform}-{platform.machine()}{''.join(flags)}/lib{_LIBRARY}.a"
    return os.path.dirname(cache.locate(entry, partial(_build, flags)))


def _matching(*patterns: str) -> list[str]:
    return [str(path) for pattern in patterns for path in sorted(Path(bundled()).glob(pattern))]


def _build(flags: tuple[str, ...]) -> bytes:
    compiler = shlex.split(os.environ.get("TRAX_HOST_CC") or "cc")
    compiler += [*flags, *_LIBRARY_FLAGS, *_same_meaning()]
    entry = os.path.normpath(bundled(_ENTRY))
    others = [source for source in _matching(*_SOURCES) if source != entry]
    with tempfile.TemporaryDirectory() as folder:
        first, rest, archive = (os.path.join(folder, name) for name in ("main.o", "library.o", "library.a"))
        _run([*compiler, "-c", entry, "-o", first])
        _run([*compiler, "-r", "-nostdlib", *others, "-o", rest])
        _run(["ar", "rcs", archive, first, rest])
        return read_bytes(archive)


def _run(command: list[str]) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except OSError as error:
        advice = "install gcc or clang and binutils, or name the compiler in TRAX_HOST_CC"
        raise ToolError(f"a host build needs '{command[0]}' ({error.strerror}): {advice}") from None
    if done.returncode:
        notes = tuple(Diagnostic("note", line) for line in done.stderr.splitlines()[:10])
        raise ToolError(f"'{command[0]}' could not build the library for the host", notes=notes)
