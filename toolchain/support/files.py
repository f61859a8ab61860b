"""Reading and writing whole files. The path `-` is standard input or output."""

import contextlib
import functools
import json
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import BinaryIO

from toolchain.support.diagnostics import ToolError
from toolchain.support.source import Position

STANDARD_STREAM = "-"
MAX_FILE_BYTES = 1 << 30
_LONG_AGO = 315_619_200  # 2 January 1980, which every file system and ZIP can record

# The names of the running command's inputs, by device and inode.
_inputs: ContextVar[dict[tuple[int, int], str]] = ContextVar("inputs")


@contextlib.contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this, a file that has been read cannot be overwritten under any name. Uses may nest."""
    token = _inputs.set(_inputs.get({}))
    try:
        yield
    finally:
        _inputs.reset(token)


def protect(paths: Iterable[str]) -> None:
    """Count files as inputs, though they are yet to be read, or another program reads them."""
    for path in paths:
        if identity := _identity(path):
            _inputs.get({}).setdefault(identity, path)


def read_bytes(path: str) -> bytes:
    protect([path])
    data = bytearray()
    try:
        with open(0 if path == STANDARD_STREAM else path, "rb", closefd=path != STANDARD_STREAM) as file:
            # In pieces, since a device or a pipe may never end.
            while piece := file.read(1 << 20):
                data += piece
                if max(len(data), os.fstat(file.fileno()).st_size) > MAX_FILE_BYTES:
                    raise ToolError(f"{path}: the file is past the limit of {MAX_FILE_BYTES} bytes")
    except (OSError, ValueError) as error:
        raise ToolError(f"cannot read {path}: {_reason(error)}") from None
    return bytes(data)


def read_text(path: str, encoding: str | None = None) -> str:
    try:
        return decode_text(read_bytes(path), encoding)
    except UnicodeDecodeError as error:
        raise ToolError(f"{path}: this is a binary file, or damaged {error.encoding} text") from None


def source_lines(path: str) -> Sequence[str]:
    """The lines of a source file that a message would like to quote; none if it cannot be read."""
    if not os.path.isfile(path):
        return ()
    status = os.stat(path)
    return _shared_lines(path, version=(status.st_ino, status.st_size, status.st_ctime_ns))


@functools.lru_cache(maxsize=16)
def _shared_lines(path: str, version: tuple[int, ...]) -> Sequence[str]:
    """Thousands of messages may quote one file."""
    try:
        return read_text(path).split("\n")
    except ToolError:
        return ()


def source_checksum(path: str) -> int:
    """By which a debugger knows that a source has changed."""
    return zlib.crc32(encode_text("\n".join(source_lines(path))))


def source_line(position: Position | None) -> str | None:
    if position is None:
        return None
    lines = source_lines(position.file)
    return lines[position.line - 1] if 0 < position.line <= len(lines) else None


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """Text in any UTF form, with plain newlines. Other bytes survive `encode_text`."""
    text = data.decode(encoding or json.detect_encoding(data), "surrogateescape")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encode_text(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def write_bytes(path: str, data: bytes, executable: bool = False) -> None:
    """Write an output, which must be none of the command's inputs."""
    refuse_overwrite(path)
    rewrite(path, data, executable)


def write_text(path: str, text: str) -> None:
    write_bytes(path, encode_text(text))


def rewrite(path: str, data: bytes, executable: bool = False) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole. Devices are just written."""
    try:
        if path == STANDARD_STREAM:
            sys.stdout.flush()
            _write_all(sys.stdout.buffer, data)
        elif _is_stream(path):
            with open(path, "ab") as file:  # /dev/stdout may be a log that holds earlier lines
                _write_all(file, data)
        else:
            _replace(os.path.realpath(path), data, 0o777 if executable else 0o666)
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        name = "standard output" if path == STANDARD_STREAM else path
        raise ToolError(f"cannot write {name}: {_reason(error)}") from None


def check_writable(path: str) -> None:
    """Refuse, before long work, an output that could not be written after it."""
    from tempfile import TemporaryDirectory

    if path == STANDARD_STREAM:
        return
    if os.path.isdir(path) or path.endswith("/"):
        raise ToolError(f"cannot write {path}: it is a folder")
    try:
        if _is_stream(path):
            if not os.access(path, os.W_OK):  # opening a named pipe would end its reader
                raise ToolError(f"cannot write {path}: it is not open to writing")
            return
        folder, name = os.path.split(os.path.realpath(path))
        if not os.path.isdir(folder):
            raise ToolError(f"cannot write {path}: there is no such folder")
        with TemporaryDirectory(prefix=".trax-", dir=folder) as trial, open(f"{trial}/{name}", "wb") as file:
            file.write(b"\0")
    except (OSError, ValueError) as error:
        raise ToolError(f"cannot write {path}: {_reason(error)}") from None


def backdate(path: str) -> None:
    """Make an unfinished output older than any source, so that make builds it again."""
    if path != STANDARD_STREAM and not _is_stream(path):
        with contextlib.suppress(OSError):
            os.utime(path, (_LONG_AGO, _LONG_AGO))


def _write_all(file: BinaryIO, data: bytes) -> None:
    # An unbuffered stream (`python -u`) may take only a part.
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    file.flush()


def _is_stream(path: str) -> bool:
    if path in ("/dev/stdout", "/dev/stderr") or path.startswith("/dev/fd/") or path.endswith("/"):
        return True
    try:
        return not stat.S_ISREG(os.stat(path).st_mode)
    except FileNotFoundError:
        return False


def _replace(path: str, data: bytes, mode: int) -> None:
    old = os.stat(path) if os.path.exists(path) else None
    draft = os.path.join(os.path.dirname(path), f".trax-{os.urandom(8).hex()}")
    try:
        # The old file may be private, so its draft is until it has the same permissions.
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if old else mode), "wb") as file:
            file.write(data)
        if old:
            _copy_permissions(old, draft)
        os.replace(draft, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        raise


def _copy_permissions(old: os.stat_result, path: str) -> None:
    # Only root may give a file away, only a member may give it to a group, and FAT has no permissions.
    with contextlib.suppress(OSError):
        os.chown(path, -1, old.st_gid)
        os.chown(path, old.st_uid, -1)
    with contextlib.suppress(PermissionError):
        os.chmod(path, old.st_mode & 0o777)


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Makes the processes that update a file take turns. One that dies gives up its turn."""
    folder, name = os.path.split(os.path.realpath(path))
    lock_path = os.path.join(folder, f".trax-{zlib.crc32(os.fsencode(name)):08x}.lock")
    try:
        lock = _acquire(lock_path)
    except OSError as error:
        raise ToolError(f"cannot lock {path} for writing: {_reason(error)}") from None
    with lock:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                os.unlink(lock_path)


def _acquire(lock_path: str) -> BinaryIO:
    import fcntl

    while True:
        with contextlib.ExitStack() as attempt:
            lock = attempt.enter_context(open(lock_path, "ab"))
            fcntl.flock(lock, fcntl.LOCK_EX)
            # The last holder removed the file that it had locked.
            if _identity(lock_path) == _identity(lock.fileno()):
                attempt.pop_all()
                return lock


def refuse_overwrite(output: str, inputs: Iterable[str] = ()) -> None:
    """Refuse an output that is, under any name, one of `inputs` or a file that the command has read."""
    identity = None if output == STANDARD_STREAM else _identity(output)
    if identity is None:
        return
    for path in (*inputs, _inputs.get({}).get(identity, "")):
        if _identity(path) == identity:
            raise ToolError(f"input file '{path}' is the same as output file '{output}'")


def refuse_collisions(outputs: Iterable[str]) -> None:
    """Refuse two outputs that are one file. A device may be shared."""
    seen = set()
    for path in outputs:
        if path != STANDARD_STREAM and (os.path.isfile(path) or not os.path.exists(path)):
            if (real := os.path.realpath(path)) in seen:
                raise ToolError(f"two outputs would both be written to '{path}'")
            seen.add(real)


def _identity(file: str | int) -> tuple[int, int] | None:
    """What all the names of a regular file share. Standard input may be one."""
    try:
        status = os.stat(0 if file == STANDARD_STREAM else file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
