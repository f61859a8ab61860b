"""Reading and writing whole files. The path `-` is standard input or output."""

import codecs
import contextlib
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from toolchain.support.diagnostics import ToolError
from toolchain.support.source import Position

STANDARD_STREAM = "-"
MAX_FILE_BYTES = 1 << 30
_LONG_AGO = 315_619_200  # 2 January 1980, which every file system and ZIP can record

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: str) -> bytes:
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


def read_text(path: str) -> str:
    return decode_text(read_bytes(path))


def source_lines(path: str) -> list[str]:
    """The lines of a source file that a message would like to quote; none if it cannot be read."""
    try:
        return read_text(path).split("\n") if os.path.isfile(path) else []
    except ToolError:
        return []


def source_line(position: Position | None) -> str | None:
    if position is None:
        return None
    lines = source_lines(position.file)
    return lines[position.line - 1] if 0 < position.line <= len(lines) else None


def decode_text(data: bytes) -> str:
    """Text as people save it, with plain newlines. Bytes that are not UTF-8 survive `encode_text`."""
    if encoding := _wide_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        text = data.removeprefix(codecs.BOM_UTF8).decode("utf-8", "surrogateescape")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encode_text(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by a zero in every other byte of its first characters.
    even, odd = data[0:8:2], data[1:8:2]
    if len(odd) == 4 and len(data) % 2 == 0:
        if all(even) and not any(odd):
            return "utf-16-le"
        if all(odd) and not any(even):
            return "utf-16-be"
    return None


def write_bytes(path: str, data: bytes, executable: bool = False) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole. Devices are just written."""
    try:
        if path == STANDARD_STREAM:
            sys.stdout.flush()
            _write_all(sys.stdout.buffer, data)
        elif _is_stream(path):
            with open(path, "wb") as file:
                _write_all(file, data)
        else:
            _replace(os.path.realpath(path), data, 0o777 if executable else 0o666)
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        name = "standard output" if path == STANDARD_STREAM else path
        raise ToolError(f"cannot write {name}: {_reason(error)}") from None


def write_text(path: str, text: str) -> None:
    write_bytes(path, encode_text(text))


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
    temporary = os.path.join(os.path.dirname(path), f".trax-{os.urandom(6).hex()}.tmp")
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Makes processes take turns, by a lock on a file or a folder that no write will replace."""
    with contextlib.ExitStack() as held:
        with contextlib.suppress(ImportError, OSError):  # some systems have no locks
            import fcntl

            lock = os.open(path, os.O_RDONLY if os.path.isdir(path) else os.O_RDWR | os.O_CREAT, 0o666)
            held.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def refuse_overwrite(output: str, inputs: Iterable[str]) -> None:
    """Refuse an output that is one of the inputs, under any name."""
    if output == STANDARD_STREAM or not os.path.isfile(output):
        return
    for path in inputs:
        if path != STANDARD_STREAM and os.path.exists(path) and os.path.samefile(path, output):
            raise ToolError(f"input file '{path}' is the same as output file '{output}'")


def refuse_collisions(outputs: Iterable[str]) -> None:
    """Refuse two outputs that are one file. A device may be shared."""
    seen = set()
    for path in outputs:
        if path != STANDARD_STREAM and (os.path.isfile(path) or not os.path.exists(path)):
            if (real := os.path.realpath(path)) in seen:
                raise ToolError(f"two outputs would both be written to '{path}'")
            seen.add(real)


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
