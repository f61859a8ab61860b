"""Memory for the state of many threads."""

import contextlib
import mmap

from toolchain.support.integers import align_up

HOST_LINE_BYTES = 64


def dense(size: int) -> mmap.mmap:
    """Zeros that will nearly all be used. Large pages spare the host a page walk at each change of thread."""
    memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with contextlib.suppress(AttributeError, OSError):  # not every system has them
        memory.madvise(mmap.MADV_HUGEPAGE)
    return memory


def spread(size: int) -> int:
    """An odd number of the host's cache lines. A power of two apart, all stacks would fight for a few."""
    return align_up(size, HOST_LINE_BYTES) | HOST_LINE_BYTES
