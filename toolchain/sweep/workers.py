"""Where jobs run: in processes on this computer, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from attrs import frozen

from toolchain.support.diagnostics import ToolError

_CONNECT_SECONDS = 15
_JOBS_ON_A_CLUSTER = 512


@frozen
class Workers:
    start: Callable[[], AbstractContextManager[Executor]]  # again, if a death has broken the executor
    room: int  # the jobs to hand out at a time


def local_workers(count: int) -> Workers:
    return Workers(lambda: _pool(count), count)


def dask_workers(address: str) -> Workers:
    return Workers(lambda: _cluster(address), _JOBS_ON_A_CLUSTER)


@contextmanager
def _pool(count: int) -> Iterator[Executor]:
    others = multiprocessing.active_children()
    with ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _follow_parent) as pool:
        try:
            yield pool
        except BaseException:  # the pool would wait for its runs to end
            for process in set(multiprocessing.active_children()).difference(others):
                process.kill()
            raise


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to the sweep, and ends when that does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise ToolError("--dask needs Dask: pip install 'trax-toolchain[cluster]'") from None
    connect: Callable[..., Any] = distributed.Client  # which has no annotations
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs what it then raises
    try:
        client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise ToolError(f"cannot reach a Dask scheduler at '{address}': {error}") from None
    with client:
        yield client.get_executor(pure=False)
