"""Holds back the signals that ask a run to stop, until it has stopped and its outputs are written."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGXCPU")
_PATIENCE_SECONDS = 10  # a signal that comes so long after the first finds us stuck, and is not held


@contextlib.contextmanager
def deferred() -> Iterator[list[int]]:
    """Gives a list that each signal is added to. The first takes its usual course at the end."""
    received: list[int] = []
    deadline = 0.0

    def receive(number: int, frame: object) -> None:
        nonlocal deadline
        if not received:
            deadline = time.monotonic() + _PATIENCE_SECONDS
        received.append(number)
        if time.monotonic() > deadline:
            raise KeyboardInterrupt

    may_handle = threading.current_thread() is threading.main_thread()
    numbers = [number for number in signal.Signals if number.name in _NAMES and may_handle]
    heeded = [number for number in numbers if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    handlers = {number: signal.signal(number, receive) for number in heeded}
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
