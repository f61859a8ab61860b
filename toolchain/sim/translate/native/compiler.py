"""Compiles C with the host's compiler, through the cache, and loads it."""

import ctypes
import os
import shlex
import shutil
import subprocess
import tempfile
from hashlib import blake2b
from pathlib import Path

from toolchain.support import cache
from toolchain.support.diagnostics import ToolError

_FLAGS = (
    "-shared",
    "-fPIC",
    "-pipe",
    "-w",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
    "-fno-math-errno",
)
_ADVICE = (
    "install gcc or clang ('apt install gcc', 'dnf install gcc', or on macOS 'xcode-select --install'), "
    "or name one in TRAX_HOST_CC"
)
_SHOWN_CHARACTERS = 2000


class Compiler:
    def __init__(self) -> None:
        try:
            self._name, *arguments = shlex.split(os.environ.get("TRAX_HOST_CC", "")) or ["cc"]
        except ValueError as error:
            raise ToolError(f"TRAX_HOST_CC is not a command: {error}") from None
        if not (path := shutil.which(self._name)):
            raise ToolError(f"--native needs a C compiler, and there is no '{self._name}': {_ADVICE}")
        self._command = [os.path.abspath(path), *_FLAGS, *arguments]
        status = os.stat(path)
        self._identity = (self._command, status.st_size, status.st_mtime_ns, os.uname().machine)

    def load(self, source: str, *flags: str) -> ctypes.CDLL:
        key = blake2b(repr((self._identity, flags, source)).encode(), digest_size=16).hexdigest()
        try:
            with tempfile.TemporaryDirectory(prefix="trax-sim-") as folder:
                path = Path(folder, f"{key}.so")
                path.write_bytes(cache.load(f"native/{key}.so", lambda: self._compile(source, flags, path)))
                return ctypes.CDLL(str(path))
        except OSError as error:
            raise ToolError(f"--native cannot run what '{self._name}' makes: {error}") from None

    def _compile(self, source: str, flags: tuple[str, ...], path: Path) -> bytes:
        done = subprocess.run(
            [*self._command, *flags, "-x", "c", "-", "-o", path],
            input=source.encode(),
            capture_output=True,
            start_new_session=True,  # Ctrl-C is for the simulator, which stops in good order
        )
        if done.returncode or not path.exists():
            report = done.stderr.decode(errors="replace")[:_SHOWN_CHARACTERS].strip()
            raise ToolError(f"'{self._name}' failed to compile for --native: {report or _ADVICE}")
        return path.read_bytes()
