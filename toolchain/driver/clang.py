"""Compiles C++: runs a stock clang, and reads the LLVM text that it writes."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress

from toolchain.driver import ignored_by_clang
from toolchain.driver.find_clang import find_clang, find_libcxx
from toolchain.driver.locations import include_folder
from toolchain.frontend.options import Options
from toolchain.frontend.preprocess.predefined import double_limits, machine_macros
from toolchain.ir.module import Module
from toolchain.llvm.hidden_maths import hide_maths, observes_errno, reveal_maths
from toolchain.llvm.reader import Plan, read_llvm
from toolchain.llvm.simd_loops import SIMD_LOOP
from toolchain.llvm.target import TRIPLE
from toolchain.support.diagnostics import Diagnostic, Severity, ToolError
from toolchain.support.files import STANDARD_STREAM, decode_text, encode_text, source_line, source_lines
from toolchain.support.reporter import Reporter
from toolchain.support.source import Position
from toolchain.target.machine import machine_for

# TRaX borrows only the sizes and the calling convention, so no header may take it for a MIPS.
_MIPS_MACROS = """
    mips _mips __mips __mips__ MIPSEL _MIPSEL __MIPSEL __MIPSEL__ _ABIO32 _MIPS_ARCH _MIPS_ARCH_MIPS32R2
    _MIPS_FPSET _MIPS_ISA _MIPS_SIM _MIPS_SPFPSET _MIPS_SZINT _MIPS_SZLONG _MIPS_SZPTR __mips_abicalls
    __mips_abs2008 __mips_fpr __mips_hard_float __mips_isa_rev __mips_nan2008 __mips_o32
"""

# What gives a program the meaning that it has in our C.
TARGET_FLAGS = (
    f"--target={TRIPLE}", "-nostdinc", *(f"-U{name}" for name in _MIPS_MACROS.split()),
    "-mnan=2008",  # older MIPS has the quiet and the signalling NaNs the other way round
    "-fno-math-errno", "-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing", "-fno-finite-loops",
)  # fmt: skip
_LANGUAGE = (
    "-x", "c++", "-std=gnu++14", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics",
    "-fno-strict-return", "-Wno-c++11-narrowing",  # old programs count on these
)  # fmt: skip
# We show the messages in our own way.
_MESSAGES = (
    "-fno-caret-diagnostics", "-fno-color-diagnostics", "-Wno-unknown-warning-option",
    "-Wno-c++17-extensions",  # today's libraries are written for g++'s default, which is gnu++17
    "-ferror-limit=200",  # each `throw` counts
)  # fmt: skip
# These allow `throw` and make no code for unwinding, so they would silently drop a `catch`.
_WITH_THROW = ("-Xclang", "-fcxx-exceptions", "-U__cpp_exceptions", "-Wno-builtin-macro-redefined")
_NO_THROW = "cannot use 'throw' with exceptions disabled"
# Positions and variables' names are for our messages, with or without -g.
_OUTPUT = ("-S", "-emit-llvm", "-gline-tables-only", "-fdebug-compilation-dir=.", "-fno-discard-value-names")
# Our own optimiser knows this machine, and clang's does not.
_TUNING = ("-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops")

_UNOPTIMISED = (*_OUTPUT, *_TUNING, "-Xclang", "-disable-llvm-passes")
_DESCRIBED = (*_UNOPTIMISED, "-g", "-fstandalone-debug")

_SEVERITIES: dict[str, Severity] = {"error": "error", "warning": "warning", "note": "note"}
_MESSAGE = r"(?:(.+?):(\d+):(\d+): |[\w+.-]+: )?(?:fatal )?(error|warning|note): (.*)"
_NO_LIBCXX = (
    "C++'s standard library is LLVM's libc++, and there is none beside {clang}; install its headers (as with "
    "'apt install libc++-dev', or libc++-19-dev for clang-19), or set TRAX_LIBCXX to their folder"
)


def compile_cxx(path: str, options: Options, reporter: Reporter) -> tuple[Module, dict[str, bool]]:
    """The module, and each header that it included, with whether that is a system header."""
    task = _DESCRIBED if options.debug and options.level == "0" else _UNOPTIMISED
    errno: tuple[str, ...] = ("-fmath-errno",)
    can_reread = path != STANDARD_STREAM and os.path.isfile(path)
    if can_reread:
        text, headers = _run_allowing_throw(path, options, reporter, task)
        _refuse_what_is_ignored(path, headers, options, reporter)
        if observes_errno(text) and not options.fast_math:
            text, _ = _run(path, options, Reporter(), (*task, *errno, *_WITH_THROW))
        else:
            errno = ()
    else:
        text, headers = _run(path, options, reporter, (*task, *errno))
    text, plan = _prepared(text, path, options, reporter)
    try:
        module = read_llvm(text, path, plan)
    except ToolError as error:
        # A line of text that the user never sees is no help.
        fault = error.diagnostics[0]
        position = fault.notes[0].position if fault.notes else Position(path)
        raise reporter.refusal(ToolError(fault.message, position, source_line(position))) from None
    if options.debug and options.level != "0" and can_reread:
        with suppress(ToolError):  # it has something that we can compile only because LLVM removes it
            text, _ = _run(path, options, Reporter(), (*_DESCRIBED, *errno, *_WITH_THROW))
            module = _described(module, text, path, options)
    module.options = module.options._replace(debug=options.debug)
    return module, headers


def _prepared(text: str, path: str, options: Options, reporter: Reporter) -> tuple[str, Plan]:
    text = _without_heading(text)
    if options.level == "0":
        return text, "plain"
    if machine_for(options.features).lanes and SIMD_LOOP in text:  # which LLVM would reshape
        return text, "to optimise"
    return _optimised(text, path, options, reporter), "optimised"


def _described(module: Module, text: str, path: str, options: Options) -> Module:
    """The same code from clang's text with variables, or if they make LLVM change it, only the arguments."""
    from toolchain.analysis.calls import CallGraph
    from toolchain.ir.debugging import note_loop, number_arguments
    from toolchain.ir.printer import is_same_code

    prepared, plan = _prepared(text, path, options, Reporter())
    if is_same_code(described := read_llvm(prepared, path, plan), module):
        return described
    plain = read_llvm(_without_heading(text), path, "plain")
    for function in filter(CallGraph(plain).recursive.__contains__, plain.functions):
        note_loop(function)
    module.debug = plain.debug
    for function in module.functions:
        if function.linkage != "internal":  # LLVM may have changed the parameters of the others
            number_arguments(function)
    return module


def _run_allowing_throw(
    path: str, options: Options, reporter: Reporter, task: Sequence[str]
) -> tuple[str, dict[str, bool]]:
    """Where nothing catches, a `throw` just ends the program. clang cannot be told to refuse `try` alone."""
    earlier = list(reporter.diagnostics)
    try:
        return _run(path, options, reporter, task)
    except ToolError as error:
        others = [each for each in error.diagnostics if each.message != _NO_THROW]
        if any(each.severity == "error" for each in others):
            raise ToolError.of(others) from None
    reporter.diagnostics = earlier
    return _run(path, options, reporter, (*task, *_WITH_THROW))


def _refuse_what_is_ignored(
    path: str, headers: dict[str, bool], options: Options, reporter: Reporter
) -> None:
    own_files = [path, *(header for header, is_system in headers.items() if not is_system)]
    if ignored_by_clang.may_have_any("\n".join(line for each in own_files for line in source_lines(each))):
        text, _ = _run(path, options, Reporter(), ["-E", "-P"])
        if message := ignored_by_clang.first_refusal(text, options.fast_math):
            raise reporter.refusal(ToolError(message, Position(path)))


def preprocess_cxx(
    path: str, options: Options, reporter: Reporter, line_markers: bool, list_macros: bool
) -> tuple[str, dict[str, bool]]:
    if options.generated_headers:
        return "", _headers_present_or_not(path, options, reporter)
    task = ["-E"]
    if not line_markers:
        task.append("-P")
    if list_macros:
        task.append("-dM")
    return _run(path, options, reporter, task)


def _headers_present_or_not(path: str, options: Options, reporter: Reporter) -> dict[str, bool]:
    """Only clang's own make rule names the headers that it did not find."""
    rule, headers = _run(path, options, reporter, ["-M", "-MG", "-MT", "target"])
    for word in re.findall(r"(?:\\.|[^\s\\])+", rule.removeprefix("target:")):
        name = re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")
        if not os.path.exists(name) and not name.startswith("<"):
            headers[name] = False
    return headers


def _run(path: str, options: Options, reporter: Reporter, task: Sequence[str]) -> tuple[str, dict[str, bool]]:
    words = [*TARGET_FLAGS, *_LANGUAGE, *_MESSAGES, *task, *_flags(options), *_search_path(options, reporter)]
    if options.level != "0" and machine_for(options.features).lanes:
        words.append("-fopenmp-simd")
    with tempfile.NamedTemporaryFile() as listing:  # unlike -H, this has what -include brings in
        words += _past_the_driver("-sys-header-deps", "-header-include-file", listing.name)
        text = _clang([*words, _as_path(path)], path, reporter)
        headers = [_unescaped(os.fsdecode(line)).removeprefix("./") for line in listing.read().splitlines()]
    system = tuple(os.path.join(folder, "") for folder in _system_folders(options))
    return text, {header: header.startswith(system) for header in headers}


def _optimised(text: str, path: str, options: Options, reporter: Reporter) -> str:
    words = [
        f"--target={TRIPLE}",
        "-mnan=2008",
        f"-O{options.level}",
        "-w",
        *_OUTPUT,
        *_TUNING,
        "-x",
        "ir",
        "-",
    ]
    return reveal_maths(_clang(words, path, reporter, hide_maths(text)))


def _past_the_driver(*words: str) -> list[str]:
    return [each for word in words for each in ("-Xclang", word)]


def _clang(words: list[str], path: str, reporter: Reporter, given: str | None = None) -> str:
    clang = find_clang()
    data = None if given is None else encode_text(given)
    try:
        done = subprocess.run([clang, "-o", "-", *words], input=data, capture_output=True)
    except OSError as error:
        raise ToolError(f"cannot run {clang}: {error.strerror}") from None
    lines = os.fsdecode(done.stderr).rstrip().split(os.linesep)
    reporter.diagnostics += _diagnostics(lines)
    if done.returncode:
        if any(each.severity == "error" for each in reporter.diagnostics):
            raise reporter.refusal()
        said = f": {lines[-1]}" if lines[-1] else ""
        raise reporter.refusal(ToolError(f"{clang} failed on {path} with status {done.returncode}{said}"))
    return decode_text(done.stdout)


def _without_heading(text: str) -> str:
    """The first comment has the file's name as it is, even if that holds a line's end."""
    return text[text.find("\nsource_filename = ") + 1 :]


def _as_path(name: str) -> str:
    """So that clang takes it for no flag, no file of flags, and no folder under a system root."""
    return f"./{name}" if name.startswith(("@", "-", "=")) and name != STANDARD_STREAM else name


def _unescaped(name: str) -> str:
    """In the list of headers a name is written as in a string literal."""
    return re.sub(r"\\(.)", lambda match: "\n" if match[1] == "n" else match[1], name)


def _flags(options: Options) -> list[str]:
    words = [f"-O{options.level}", "-Wno-unused-command-line-argument", *options.cxx_flags]
    if not options.builtins:
        words.append("-fno-builtin")
    ours = [f"-D{name}=1" for name in machine_macros(options)]
    if options.single_precision_constants:
        ours += [f"-D{name}={value}" for name, value in double_limits().items()]
    if not options.hosted:  # clang's own -ffreestanding would make `main` an ordinary function
        words.append("-Wno-builtin-macro-redefined")
        ours.append("-D__STDC_HOSTED__=0")
    for flag in (*ours, *options.macro_flags):  # undefining first lets the later one win without a warning
        words += ["-U" + re.split("[=(]", flag[2:])[0], flag]
    for header in options.forced_includes:  # clang's driver would take a .gch file beside it instead
        words += _past_the_driver("-include", _as_path(header))
    return words


def _search_path(options: Options, reporter: Reporter) -> list[str]:
    words = [word for folder in options.quote_paths for word in ("-iquote", _as_path(folder))]
    for folder in options.include_paths:
        is_simtrax = all(os.path.isfile(os.path.join(folder, name)) for name in ("trax.hpp", "trax_trax.hpp"))
        words += ["-idirafter" if is_simtrax else "-I", _as_path(folder)]
        if is_simtrax and (severity := reporter.policy.severity("simtrax-header", breaks_standard=False)):
            message = (
                f"drop '-I{folder}': it has simtrax's own trax.hpp, whose printf and sqrt clash with the "
                "standard headers; using the bundled trax.hpp [-Wsimtrax-header]"
            )
            reporter.add(Diagnostic(severity, message))
            reporter.stop_if_errors()
    for folder in _system_folders(options):
        words += ["-isystem", _as_path(folder)]
    return words


def _system_folders(options: Options) -> list[str]:
    """Our headers come before libc++'s, some of which they replace or add to."""
    folders = list(options.system_paths)
    if include_folder() in folders and "-nostdinc++" not in options.cxx_flags:
        place = folders.index(include_folder())
        ours = os.path.join(include_folder(), "c++")
        if libcxx := find_libcxx(find_clang()):
            additions = os.path.join(ours, "libc++")
            after = os.path.join(additions, "after")
            folders[place : place + 1] = [ours, additions, include_folder(), libcxx, after]
        else:
            folders.insert(place, ours)
    return folders


def _diagnostics(lines: list[str]) -> list[Diagnostic]:
    found = []
    includers: list[Position] = []
    for line in lines:
        if match := re.fullmatch(r"In file included from (.+):(\d+):", line):
            includers.insert(0, Position(match[1], int(match[2])))
        elif match := re.fullmatch(_MESSAGE, line):
            file, number, column, severity, message = match.groups()
            position = Position(file, int(number), int(column)) if file else None
            diagnostic = Diagnostic(_SEVERITIES[severity], message, position, source_line(position))
            found.append(diagnostic._replace(included_from=tuple(includers)))
            if file and (missing := re.match(r"'(.+)' file not found", message)):
                found += [Diagnostic("note", advice) for advice in _header_advice(missing[1], file)]
            includers = []
    return found


def _header_advice(name: str, includer: str) -> list[str]:
    """Old projects were often written where file names have no case."""
    folder, wanted = os.path.split(os.path.join(os.path.dirname(includer), name))
    with suppress(OSError):
        for each in sorted(os.listdir(folder or ".")):
            if each != wanted and each.lower() == wanted.lower():
                return [f"did you mean '{each}'? Here the case of a file's name matters"]
    clang = find_clang()
    if re.fullmatch("[a-z_]+", name) and not find_libcxx(clang):
        return [_NO_LIBCXX.format(clang=clang)]
    return []
