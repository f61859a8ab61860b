"""trax-dbg: runs a program under the debugger."""

import argparse
import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator

from toolchain.cli.arguments import Parser
from toolchain.cli.common import note, run, warn
from toolchain.cli.simulator import flags, outputs
from toolchain.cli.simulator.job import prepare, report_end
from toolchain.cli.simulator.terminal import Terminal
from toolchain.debug.commands.table import Quit, completions, execute
from toolchain.debug.session import Host, Session
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import EngineMaker, Simulation
from toolchain.support.diagnostics import ToolError, printable
from toolchain.support.files import backdate, read_text

COMMAND = "trax-dbg"
_PROMPT = "(trax-dbg) "
_EXAMPLE = """\
trax-dbg prog --width 64 --height 64 --model room.obj
trax-dbg prog -batch -ex 'break pixel 10 20' -ex run -ex backtrace"""


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, debug, argv)


def debug(arguments: list[str]) -> int:
    parser = Parser(COMMAND, "Debug a TRaX program, with gdb's commands and trax-sim's options.", _EXAMPLE)
    _add_flags(parser)
    options = flags.parse_with(parser, arguments)
    if options.write_mem_file:
        parser.error("--write-mem-file runs nothing; give it to trax-sim")
    if options.native:
        note(COMMAND, "ignoring --native: the debugger runs the same program in Python")
    script = [line for each in options.script for line in (each() if callable(each) else [each])]
    console = _Console(options)
    try:
        has_failed = False
        for line in script:
            has_failed = not console.obey(line)
        if not options.batch:
            console.converse()
        return int(has_failed and options.batch)
    except Quit:
        return 0
    finally:
        console.session.control.kill()


def _add_flags(parser: Parser) -> None:
    def file(path: str) -> Callable[[], list[str]]:
        return lambda: read_text(path).splitlines()

    add = parser.add_argument_group("debugger").add_argument
    add("-batch", "--batch", action="store_true", help="leave after the commands of -ex and -x")
    add(
        "-ex",
        "--eval-command",
        dest="script",
        action="append",
        default=[],
        metavar="COMMAND",
        help="obey this",
    )
    add("-x", "--command", dest="script", action="append", type=file, metavar="FILE", help="obey each line")
    add("-q", "--quiet", "-nx", action="store_true", help=argparse.SUPPRESS)


class _Console:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._job = job = prepare(COMMAND, options)
        assert job.image
        self._image = job.image
        self._terminal = Terminal(COMMAND, job.settings)
        self._repeated = ""
        host = Host(self._simulate, job.memory, self._write, self._warn, self._on_end)
        self.session = Session(job.image, job.settings, host)

    def converse(self) -> None:
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                self._edit_lines()
        if not self._image.lines:
            self._write("There are no lines or variables, which -g would add. Functions and addresses work.")
        while True:
            try:
                line = input(_PROMPT)
            except KeyboardInterrupt:
                self._write("Quit")
            except UnicodeDecodeError:
                self._fail("The command is not text.")
            except EOFError:
                self._write("quit")
                return
            else:
                self.obey(line.strip() or self._repeated)

    def _edit_lines(self) -> None:
        import readline  # which `input` then uses

        def complete(start: str, index: int) -> str | None:
            before = readline.get_line_buffer()[: readline.get_begidx()]
            return [*completions(self.session, before, start), None][index]

        readline.set_completer(complete)
        readline.parse_and_bind("tab: complete")

    def obey(self, line: str) -> bool:
        """Returns whether it succeeded."""
        self._repeated = ""
        try:
            with self._interruptible():
                self._repeated = execute(self.session, line)
            return True
        except ToolError as error:
            self._fail(str(error))
        except RecursionError:
            self._fail("That is nested past the limit of what can be handled.")
        except KeyboardInterrupt:
            if self._options.batch:
                raise
            self._fail("Quit")
        finally:
            if self._terminal.failure:
                raise self._terminal.failure
        return False

    @contextlib.contextmanager
    def _interruptible(self) -> Iterator[None]:
        """Ctrl-C stops a program that is running, and otherwise the command."""

        def interrupt(number: int, frame: object) -> None:
            process = self.session.control.process
            if not (process and process.is_running):
                raise KeyboardInterrupt
            process.is_interrupted = True

        is_ours = threading.current_thread() is threading.main_thread()
        if not is_ours or (usual := signal.getsignal(signal.SIGINT)) in (signal.SIG_IGN, None):
            yield
            return
        signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)

    def _simulate(self, is_heard: Callable[[], bool], make_engine: EngineMaker) -> Simulation:
        def unless_replaying(sink: Callable[..., object]) -> Callable[..., object]:
            return lambda output: is_heard() and sink(output)

        shown, settings = self._terminal.channels(), self._job.settings._replace(native=False)
        channels = Channels(
            unless_replaying(shown.stdout), unless_replaying(shown.stderr), unless_replaying(shown.warn)
        )
        trace = unless_replaying(self._terminal.trace)
        return Simulation(self._image, settings, self._job.memory.as_loaded(), channels, trace, make_engine)

    def _on_end(self, simulation: Simulation) -> None:
        simulation.chip.console.drain()
        outcome = simulation.outcome()
        writer = outputs.Writer(self._options, simulation, outcome)
        writer.write_all()
        for path in writer.written if outcome.fault else ():
            backdate(path)
        brief = outcome._replace(fault=outcome.fault and outcome.fault._replace(notes=()))
        report_end(COMMAND, self._options, self._terminal, simulation, brief, writer)

    def _write(self, text: str) -> None:
        self._terminal.make_way()
        print(text, flush=True)

    def _warn(self, message: str) -> None:
        self._terminal.make_way()
        warn(COMMAND, message)

    def _fail(self, message: str) -> None:
        self._terminal.make_way()
        print(printable(message), file=sys.stderr, flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
