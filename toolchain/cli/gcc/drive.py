"""The compiler driver: compiles each source, then hands the objects and the linker's flags to trax-ld."""

import errno
import os
import sys

from toolchain.cli.common import report, version_line, warn
from toolchain.cli.gcc import settings
from toolchain.cli.gcc.compilation import Compilation
from toolchain.cli.gcc.flags import OPERAND, QUESTIONS, CommandLine
from toolchain.cli.gcc.outputs import Stop, stop_of
from toolchain.cli.passes import make_runner, print_time_report
from toolchain.driver.sources import LANGUAGES, Source, language_of
from toolchain.driver.stages import timed
from toolchain.objects.object_file import ObjectFile
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import STANDARD_STREAM, refuse_overwrite
from toolchain.support.spelling import did_you_mean


def drive(command: str, words: list[str]) -> int:
    line = CommandLine(words)
    settings.front_end_options(line)  # a wrong flag is refused once, and not for each file
    if line.has("-v"):
        print(version_line(command), file=sys.stderr)
    if questions := line.matching(*QUESTIONS):
        from toolchain.cli.gcc.questions import answer

        print(answer(command, line, *questions[0]))
    elif line.has(OPERAND, "-l"):
        return _build(command, line)
    elif not line.has("-v"):
        raise ToolError(f"no input files (see '{command} --help')")
    return 0


def _build(command: str, line: CommandLine) -> int:
    stop, colour = stop_of(line), settings.colour(line)
    inputs = _inputs(line, stop)
    sources = _sources_to_compile(command, line, stop, inputs)
    runner = make_runner(line.has("--verify-each"), line.values("--print-after="))
    objects: dict[str, ObjectFile] = {}
    status = 0
    for source in sources:
        try:
            if compiled := Compilation(command, line, source, runner).run():
                objects[source.name] = compiled
        except ToolError as error:
            report(command, error.diagnostics, colour)
            status = 1
    if stop == "link" and not status:
        with timed(runner, "link"):
            _link(line, inputs, objects)
    if line.has("-ftime-report"):
        print_time_report(runner)
    return status


def _inputs(line: CommandLine, stop: Stop) -> list[Source | list[str]]:
    """The sources, and the words for the linker, in their order."""
    inputs: list[Source | list[str]] = []
    chosen = None
    for flag, value in line.arguments:
        if flag == "-x":
            if value not in (*LANGUAGES, "none"):
                raise ToolError(f"language '{value}' is not recognized{did_you_mean(value, LANGUAGES)}")
            chosen = None if value == "none" else value
        elif flag == OPERAND:
            language = (
                chosen or language_of(value) or ("c" if stop == "-E" and value == STANDARD_STREAM else None)
            )
            if not language and value == STANDARD_STREAM:
                raise ToolError("-E or -x is required when the input is standard input")
            inputs.append(Source(value, language) if language else [value])
        elif flag in ("-L", "-l", "-e", "-u"):
            inputs.append([flag, value])
        elif flag in ("-Wl,", "-Xlinker") and stop == "link":
            inputs.append(value.split(",") if flag == "-Wl," else [value])
    return inputs


def _sources_to_compile(
    command: str, line: CommandLine, stop: Stop, inputs: list[Source | list[str]]
) -> list[Source]:
    sources = []
    for each in inputs:
        if isinstance(each, Source) and _has_work(each, stop):
            sources.append(each)
        elif stop != "link" and (isinstance(each, Source) or len(each) == 1):
            path = each.path if isinstance(each, Source) else each[0]
            if not os.path.exists(path):
                raise ToolError(f"cannot read {path}: {os.strerror(errno.ENOENT)}")
            warn(command, f"{path}: input file unused because of {stop}")
    if (output := line.last("-o")) is not None:
        refuse_overwrite(output, line.values(OPERAND))
        if len(sources) > 1 and stop not in ("link", "-fsyntax-only"):
            raise ToolError(f"cannot specify -o with {stop} and more than one file")
    return sources


def _has_work(source: Source, stop: Stop) -> bool:
    """A header is passed over, as makefiles that list them with `$^` expect."""
    if stop == "-E":
        return source.uses_preprocessor
    if source.language.startswith("assembler"):
        return stop in ("-c", "link")
    return stop == "-fsyntax-only" or not source.is_header


def _link(line: CommandLine, inputs: list[Source | list[str]], objects: dict[str, ObjectFile]) -> None:
    from toolchain.cli import ld

    words = [*line.joined(*settings.MACHINE_FLAGS, "-nostdlib", "-s"), "-o", line.last("-o") or "a.out"]
    for each in inputs:
        if isinstance(each, list):
            words += each
        elif not each.is_header:
            words.append(each.name)
    if line.has("-v"):
        print(" trax-ld", *words, file=sys.stderr)
    ld.run(words, objects)
