"""Turns a command line into a request for the driver."""

import errno
import os
from typing import TYPE_CHECKING

from attrs import evolve

from toolchain.cli.code_flags import optimisation_level
from toolchain.cli.feature_flags import machine_flags
from toolchain.cli.gcc.flags import OPERAND, CommandLine
from toolchain.cli.gcc.language import front_end_options, prefix_map, warning_flags
from toolchain.driver.request import CodeOptions, DependencyRules, Request, Stop
from toolchain.driver.sources import LANGUAGES, Source, language_of
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import STANDARD_STREAM, protect
from toolchain.support.spelling import did_you_mean
from toolchain.support.warnings import WarningPolicy

if TYPE_CHECKING:
    from toolchain.cli.ld_arguments import Arguments

MACHINE_FLAGS = (
    "-mno-barrel-shift",
    "-mbarrel-shift",
    "-msoft-float",
    "-mhard-float",
    "-mnum-regs=",
    "-march=",
    "-mtune=",
    "-mtune-threads=",
)

# From the earliest, which wins.
_STOPS: dict[str, Stop] = {
    "-M": "preprocess",
    "-MM": "preprocess",
    "-E": "preprocess",
    "-fsyntax-only": "check",
    "--emit-ir": "ir",
    "--stop-after=": "pass",
    "-S": "assembly",
    "-c": "object",
}

# -ffast-math is all or nothing, so to take back any part of it takes back the whole.
_EXACT_MATHS = (
    *("-fno-fast-math", "-fno-unsafe-math-optimizations", "-fno-associative-math", "-fno-reciprocal-math"),
    *("-fno-finite-math-only", "-fsigned-zeros", "-ftrapping-math", "-frounding-math", "-fsignaling-nans"),
)


def request_of(line: CommandLine) -> Request:
    """Whatever deserves a warning is added to `line.warnings`."""
    protect(line.values(OPERAND))
    stop_flag = next(filter(line.has, _STOPS), "-c" if _precompiles(line) else None)
    sources = _sources(line, stop_flag)
    _review_foreign_flags(line, sources)
    request = Request(
        sources=sources,
        stop=_STOPS[stop_flag] if stop_flag else "image",
        output=line.last("-o"),
        options=front_end_options(line),
        code=code_options(line),
        warnings=WarningPolicy(warning_flags(line)),
        inline=not line.is_on(("-fno-inline",), ("-finline",)),
        recorded_prefixes=prefix_map(line, "-fdebug-prefix-map="),
        line_markers=not line.has("-P"),
        list_macros=line.has("-dM"),
        rules=_dependency_rules(line),
        stack_usage=line.has("-fstack-usage"),
        save_temps=line.has("-save-temps"),
    )
    if line.has("--load-pass") and request.module_options.lto and request.stop in ("assembly", "object"):
        line.warnings.append("with -flto, loaded passes run in the link: give it --load-pass too")
    if request.stop == "image":
        linking = linker_arguments(line, request.code)
        output = linking.last("-o") if linking.has("-o") else None
        return evolve(request, link=linking.request(), output=output)
    if request.output is not None and len(request.sources) > 1 and request.stop != "check":
        raise ToolError(f"cannot specify -o with {stop_flag} and more than one file")
    return request


def code_options(line: CommandLine) -> CodeOptions:
    level, debug = line.last("-O"), line.last("-g")
    fast_math = line.choice(("-ffast-math",), _EXACT_MATHS)
    machine = machine_flags(line.joined(*MACHINE_FLAGS), line.warnings.append)
    return CodeOptions(
        level=optimisation_level(level),
        features=machine.words,
        machine_files=machine.files,
        debug=None if debug is None else not debug.endswith("0"),
        fast_math=True if level == "fast" and fast_math is None else fast_math,
        lto=line.choice(("-flto", "-flto="), ("-fno-lto",)),
        unrolls=line.choice(("-funroll-loops",), ("-fno-unroll-loops",)),
    )


def linker_arguments(line: CommandLine, code: CodeOptions) -> "Arguments":
    """trax-ld's command line, in which a source's name stands for its object."""
    from toolchain.cli.ld_arguments import Arguments

    words = [*(f"-m{word}" for word in code.features), *line.joined("-nostdlib", "-s")]
    operands = iter(_operands(line))
    for flag, value in line.arguments:
        if flag == OPERAND:
            source = next(operands)
            if not source.is_header:
                words.append(source.name)
        elif flag in ("-o", "-L", "-l", "-e", "-u", "-z"):
            words += [flag, value]
        elif flag == "-Wl,":
            words += value.split(",")
        elif flag == "-Xlinker":
            words.append(value)
    return Arguments(words)


def _review_foreign_flags(line: CommandLine, sources: tuple[Source, ...]) -> None:
    if line.foreign or line.has("-Wa,", "-Xassembler"):
        from toolchain.cli.gcc.foreign import accept_assembler_words, unheeded
        from toolchain.cli.gcc.refused import refuse_in_force

        refuse_in_force(line.foreign)
        for words in line.values("-Wa,", "-Xassembler"):
            accept_assembler_words(words.split(","))
        line.warnings += unheeded(line.foreign, any(source.is_cxx for source in sources))


def _operands(line: CommandLine) -> list[Source]:
    """Each with its language, which is "none" for a file that goes to the linker."""
    operands = []
    chosen = "none"
    for flag, value in line.matching("-x", OPERAND):
        if flag == OPERAND:
            operands.append(Source(value, _usual_language(line, value) if chosen == "none" else chosen))
        elif value in (*LANGUAGES, "none"):
            chosen = value
        else:
            raise ToolError(f"language '{value}' is not recognized{did_you_mean(value, LANGUAGES)}")
    return operands


def _usual_language(line: CommandLine, path: str) -> str:
    if path != STANDARD_STREAM:
        return language_of(path) or "none"
    if not line.has("-E", "-M", "-MM"):
        raise ToolError("-E or -x is required when the input is standard input")
    return "c"


def _sources(line: CommandLine, stop_flag: str | None) -> tuple[Source, ...]:
    """The operands that there is something to do for, before any link."""
    sources = []
    precompiles = _precompiles(line)
    for operand in _operands(line):
        if precompiles or _has_work(operand, _STOPS[stop_flag] if stop_flag else "image"):
            sources.append(operand)
        elif stop_flag:
            if not os.path.exists(operand.path):
                raise ToolError(f"cannot read {operand.path}: {os.strerror(errno.ENOENT)}")
            line.warnings.append(f"{operand.path}: input file unused because of {stop_flag}")
    return tuple(sources)


def _precompiles(line: CommandLine) -> bool:
    """Whether a header alone is to be compiled into a named file."""
    operands = _operands(line)
    return len(operands) == 1 and operands[0].is_header and line.has("-o")


def _has_work(source: Source, stop: Stop) -> bool:
    """A header is passed over, as makefiles that list them with `$^` expect."""
    if source.language == "none":
        return False
    if stop == "preprocess":
        return source.uses_preprocessor
    if source.language.startswith("assembler"):
        return stop in ("object", "image")
    return stop == "check" or not source.is_header


def _dependency_rules(line: CommandLine) -> DependencyRules | None:
    kinds = line.matching("-M", "-MM", "-MD", "-MMD")
    if line.has("-MG") and not line.has("-M", "-MM"):
        raise ToolError("-MG may only be used with -M or -MM")
    if not kinds:
        return None
    from toolchain.driver.dependencies import quote

    targets = [value if flag == "-MT" else quote(value) for flag, value in line.matching("-MT", "-MQ")]
    return DependencyRules(
        path=line.last("-MF"),
        targets=tuple(targets),
        system_headers=kinds[-1].flag in ("-M", "-MD"),
        phony_headers=line.has("-MP"),
        alone=line.has("-M", "-MM"),
    )
