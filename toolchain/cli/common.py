"""What every command does around its own work: response files, `--version`, and each way of failing."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable

from toolchain.cli import response_files
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.files import protecting_inputs
from toolchain.support.spelling import did_you_mean
from toolchain.support.version import VERSION

# The statuses that a shell gives to a process ended by these signals.
INTERRUPTED = 130
CLOSED_PIPE = 141
INTERNAL_ERROR = 70


def run(command: str, body: Callable[[list[str]], int | None], argv: list[str] | None) -> int:
    """Run a command's body on its arguments and return the exit status.

    With `argv` of None the command is the whole process; otherwise it leaves the process as it found it.
    """
    if argv is not None:
        return _guarded(command, body, argv)
    received = _prepare_process()
    status = _guarded(command, body, sys.argv[1:])
    _abandon_unwritable_output()
    if received and status == INTERRUPTED:
        # A shell stops its script only if the command died of the signal.
        signal.signal(received[0], signal.SIG_DFL)
        signal.raise_signal(received[0])
    gc.freeze()  # spares the interpreter a last walk over everything that the command built
    return status


def report(command: str, diagnostics: Iterable[Diagnostic], colour: bool | None = None) -> None:
    """Print to standard error, by default in colour if that is a terminal."""
    if colour is None:
        colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    for diagnostic in diagnostics:
        print(diagnostic.render(command, colour), file=sys.stderr)


def warn(command: str, message: str) -> None:
    report(command, [Diagnostic("warning", message)])


def note(command: str, message: str) -> None:
    report(command, [Diagnostic("note", message)])


def unknown_option(option: str, known: Iterable[str]) -> ToolError:
    suggestion = did_you_mean(option if option.startswith("-Werror=") else option.partition("=")[0], known)
    return ToolError(f"unrecognized command-line option '{option}'{suggestion}")


def version_line(command: str) -> str:
    return f"{command} (trax-toolchain) {VERSION}"


def _guarded(command: str, body: Callable[[list[str]], int | None], arguments: list[str]) -> int:
    try:
        with protecting_inputs():
            status = _dispatch(command, body, response_files.expand(arguments))
        if not status:  # a failure to write may be the very one that was reported
            sys.stdout.flush()
        return status
    except ToolError as error:
        report(command, error.diagnostics)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except Exception as error:
        if os.environ.get("TRAX_TRACEBACK") and not isinstance(error, OSError):
            raise
        message, status = _describe(error)
    # Printed out here, where the exception no longer holds the memory that may have run out.
    report(command, [Diagnostic("error", message)])
    return status


def _dispatch(command: str, body: Callable[[list[str]], int | None], arguments: list[str]) -> int:
    if "--version" in arguments:
        print(version_line(command))
        return 0
    try:
        return body(arguments) or 0
    except SystemExit as request:  # how argparse ends after --help
        return request.code if isinstance(request.code, int) else 0


def _describe(error: Exception) -> tuple[str, int]:
    match error:
        case OSError(strerror=str(reason)):
            return f"{error.filename or 'standard output'}: {reason}", 1
        case MemoryError():
            return "out of memory: the input is past this process's memory limit", 1
        case RecursionError():
            return "the input is nested past the limit of what can be handled", 1
    context = "".join(f" ({each})" for each in getattr(error, "__notes__", ()))
    advice = "please report it; TRAX_TRACEBACK=1 shows where"
    return f"internal error: {type(error).__name__}: {error}{context}; {advice}", INTERNAL_ERROR


def _prepare_process() -> list[int]:
    """Returns a list that each signal to stop is added to. Each raises an exception, so files are tidied."""
    received = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
    # Nearly all that a command allocates lives to its end, so frequent collections would find nothing.
    gc.set_threshold(1_000_000, 20, 100)
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        getattr(sys, name).reconfigure(encoding="utf-8", errors="surrogateescape")
    return received


def _abandon_unwritable_output() -> None:
    """Python flushes once more as it exits, and would complain of a failure that is already dealt with."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
