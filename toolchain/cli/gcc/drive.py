"""trax-cc and trax-c++: hand the command line's request to the driver, and print what it has to say."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from toolchain.cli.common import report, version_line
from toolchain.cli.gcc.flags import OPERAND, QUESTIONS, CommandLine
from toolchain.cli.gcc.requests import linker_arguments, request_of
from toolchain.cli.passes import (
    CONTROLS,
    check_remarks,
    load_passes,
    make_runner,
    print_time_report,
    report_remarks,
)
from toolchain.driver.build import build, build_image
from toolchain.driver.compilation import Observer
from toolchain.driver.pass_runner import Runner
from toolchain.driver.request import Request
from toolchain.support.diagnostics import Diagnostic, ToolError, printable

if TYPE_CHECKING:
    from toolchain.objects.image import Image

_COLOUR_CHOICES = {None: None, "=auto": None, "": True, "=always": True, "=never": False}


def drive(command: str, words: list[str]) -> int:
    line = CommandLine(words)
    request = request_of(line)
    show = partial(report, command, colour=_colour(line))
    if not request.warnings.silent:
        show([Diagnostic("warning", message) for message in line.warnings])
    if line.has("-v"):
        print(version_line(command), file=sys.stderr)
    if questions := line.matching(*QUESTIONS):
        from toolchain.cli.gcc.questions import answer

        print(answer(command, request, *questions[0]))
    elif request.link and _linker_has_answered(line, request):
        return 0
    elif line.has(OPERAND, "-l"):
        return _build(line, request, Observer(show, partial(_announce, line), _runner(line)))
    elif not line.has("-v"):
        raise ToolError(f"no input files (see '{command} --help')")
    return 0


def image_for(arguments: Iterable[object], warn: Callable[[Sequence[Diagnostic]], None]) -> "Image":
    if isinstance(arguments, str):
        raise ToolError("the arguments must be a list, and not one string")
    line = CommandLine([str(argument) for argument in arguments])
    request = request_of(line)
    if request.stop != "image" or not line.has(OPERAND):
        raise ToolError("building a program needs input files, and no flag that stops before the link")
    if not request.warnings.silent:
        warn([Diagnostic("warning", message) for message in line.warnings])
    return build_image(request, Observer(warn, runner=_runner(line)))


def _runner(line: CommandLine) -> Runner:
    controls = {flag: line.values(f"{flag}=") for flag in CONTROLS}
    loaded = load_passes(line.values("--load-pass"))
    return make_runner(line.has("--verify-each"), controls, loaded, is_timed=line.has("-ftime-report"))


def _linker_has_answered(line: CommandLine, request: Request) -> bool:
    from toolchain.cli.ld import answer_questions

    return answer_questions(linker_arguments(line, request.code))


def _build(line: CommandLine, request: Request, observer: Observer) -> int:
    remarks = dict.fromkeys(line.values("-fopt-info"))
    for wanted in remarks:
        check_remarks(wanted)
    if request.link and line.has("-v"):
        _announce(line, " ".join(["trax-ld", *linker_arguments(line, request.code).words]))
    try:
        build(request, observer)
    except ToolError as error:
        observer.report(error.diagnostics)
        return 1
    for wanted in remarks:
        report_remarks(observer.runner, wanted)
    if line.has("-ftime-report"):
        print_time_report(observer.runner)
    return 0


def _announce(line: CommandLine, step: str) -> None:
    if line.has("-v"):
        print(f" {printable(step)}", file=sys.stderr)


def _colour(line: CommandLine) -> bool | None:
    """None leaves it to whether messages go to a terminal."""
    choice = line.last("-fdiagnostics-color")
    if choice not in _COLOUR_CHOICES:
        raise ToolError("-fdiagnostics-color takes 'always', 'never' or 'auto'")
    return _COLOUR_CHOICES[choice]
