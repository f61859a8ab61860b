"""Memory for the state of many threads."""

import contextlib
import mmap


def dense(size: int) -> mmap.mmap:
    """Zeros that will nearly all be used. Large pages spare the host a page walk at each change of thread."""
    memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with contextlib.suppress(AttributeError, OSError):  # not every system has them
        memory.madvise(mmap.MADV_HUGEPAGE)
    return memory
