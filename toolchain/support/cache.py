"""Files that the toolchain builds for itself: the parser tables and the bundled libraries.

An entry's name holds a fingerprint of all that it is made from, so an entry never changes. Installing puts
the usual ones into the package; others are built on first use into the user's cache.
Beside each entry lies its checksum, and an entry that does not match counts as missing.
"""

import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import locked, read_bytes, rewrite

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
    return read(name) or _build_and_keep(name, build)


def read(name: str) -> bytes | None:
    """The content of an entry, if it has been built."""
    return next(filter(None, map(_intact_content, _places(name))), None)


def locate(name: str, build: Callable[[], bytes]) -> str:
    """The path of an entry, which is built if need be."""
    load(name, build)
    if path := next(filter(_intact_content, _places(name)), None):
        return path
    raise ToolError(f"cannot write to the cache in '{_user_folder()}'; set TRAX_CACHE to a writable folder")


def _places(name: str) -> list[str]:
    return [os.path.join(folder, name) for folder in (PREBUILT, _user_folder())]


def _user_folder() -> str:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.abspath(os.environ.get("TRAX_CACHE") or os.path.join(base, "trax-toolchain"))


def _checksum(content: bytes) -> bytes:
    return f"{zlib.crc32(content):08x} {len(content)}\n".encode()


def _intact_content(path: str) -> bytes | None:
    if os.path.isfile(path):
        with suppress(ToolError):
            content = read_bytes(path)
            if read_bytes(f"{path}.sum") == _checksum(content):
                return content
    return None


def _build_and_keep(name: str, build: Callable[[], bytes]) -> bytes:
    """Under a lock, so that the jobs of a parallel make share the work."""
    path = os.path.join(_user_folder(), name)
    with ExitStack() as held:
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            held.enter_context(locked(path))
        except (OSError, ToolError):
            return build()  # a cache that cannot be locked is not written
        if content := _intact_content(path):
            return content
        content = build()
        with suppress(ToolError):  # a full cache costs only time
            rewrite(path, content)
            rewrite(f"{path}.sum", _checksum(content))
        return content
