"""Files that the toolchain builds for itself: the parser tables and the bundled libraries.

An entry's name holds a fingerprint of all that it is made from, so an entry never changes. Installing puts
the usual ones into the package; others are built on first use into the user's cache.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import locked, read_bytes, write_bytes

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
PREBUILT = os.path.join(PACKAGE, "prebuilt")


def fingerprint(paths: Iterable[str]) -> str:
    """A short digest of the files' base names and contents, the same wherever they are installed."""
    from hashlib import blake2b

    digest = blake2b(digest_size=8)
    for path in paths:
        content = read_bytes(path)
        digest.update(os.fsencode(f"{os.path.basename(path)} {len(content)} ") + content)
    return digest.hexdigest()


def load(name: str, build: Callable[[], bytes]) -> bytes:
    """The content of an entry, whose name may hold slashes. Works even where nothing can be written."""
    path = find(name) or _store(name, build)
    return read_bytes(path) if path else build()


def locate(name: str, build: Callable[[], bytes]) -> str:
    """The path of an entry, which is built if need be."""
    path = find(name) or _store(name, build)
    if not path:
        raise ToolError(
            f"cannot write to the cache in '{_user_folder()}'; set TRAX_CACHE to a writable folder"
        )
    return path


def find(name: str) -> str | None:
    """The path of an entry, if it has been built."""
    paths = (os.path.join(folder, name) for folder in (PREBUILT, _user_folder()))
    return next((path for path in paths if os.path.isfile(path)), None)


def _user_folder() -> str:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.abspath(os.environ.get("TRAX_CACHE") or os.path.join(base, "trax-toolchain"))


def _store(name: str, build: Callable[[], bytes]) -> str | None:
    """Build an entry under a lock, so that the jobs of a parallel make share the work."""
    path = os.path.join(_user_folder(), name)
    folder, lock = os.path.dirname(path), f"{path}.lock"
    with suppress(OSError):
        os.makedirs(folder, exist_ok=True)
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        return None
    # The write is atomic, so a file system without locks costs only repeated work.
    with locked(lock):
        try:
            if not os.path.isfile(path):
                write_bytes(path, build())
        finally:
            with suppress(OSError):
                os.unlink(lock)
    return path
