"""The languages that the driver takes, and how a file in each becomes IR or assembly."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from toolchain.driver.locations import folders_in, include_folder
from toolchain.driver.pass_runner import Runner
from toolchain.frontend.options import Options
from toolchain.ir.module import Module
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import STANDARD_STREAM, read_text
from toolchain.support.reporter import Reporter

# Each language, as -x names it, and the endings of its files.
LANGUAGES = {
    "c": (".c",),
    "c-header": (".h",),
    "cpp-output": (".i",),
    "c++": (".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CPP"),
    "c++-header": (".hpp", ".hh", ".hxx", ".h++", ".hp", ".H", ".HPP", ".tcc"),
    "c++-cpp-output": (".ii",),
    "assembler": (".s",),
    "assembler-with-cpp": (".S", ".sx"),
    "trax-ir": (".tir",),
    "llvm-ir": (".ll",),
}
_NOT_A_DIRECTIVE = (
    r"^[ \t]*#(?![ \t]*(?:define|undef|include|if|ifdef|ifndef|elif|else|endif|error|warning)\b).*"
)
_SNIFFED_CHARACTERS = 1024
_STRAY_NULLS = 2


class Source(NamedTuple):
    path: str
    language: str  # one of LANGUAGES

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == STANDARD_STREAM else self.path

    @property
    def stem(self) -> str:
        return os.path.splitext(os.path.basename(self.path))[0]

    @property
    def is_cxx(self) -> bool:
        return self.language.startswith("c++")

    @property
    def is_header(self) -> bool:
        return self.language.endswith("-header")

    @property
    def uses_preprocessor(self) -> bool:
        return self.language not in ("assembler", "trax-ir", "llvm-ir")


class Translated(NamedTuple):
    content: Module | str  # IR, or text: assembly, or what the preprocessor made
    headers: Mapping[str, bool] = {}  # each file that was included, and whether it is a system header


def language_of(path: str) -> str | None:
    """None for a file that goes to the linker."""
    ending = os.path.splitext(path)[1]
    return next((language for language, endings in LANGUAGES.items() if ending in endings), None)


def _read_c(source: Source, options: Options) -> str:
    """A stray null character is the lexer's to report, with its place."""
    text = read_text(source.path, options.input_charset)
    if text.count("\0", 0, _SNIFFED_CHARACTERS) > _STRAY_NULLS:
        raise ToolError(f"{source.name}: this is a binary file, not C")
    return text


def _with_search_variables(options: Options) -> Options:
    """Add the folders of CPATH and C_INCLUDE_PATH. For C++, clang reads such variables itself."""
    system_paths = list(options.system_paths)
    place = system_paths.index(include_folder()) if include_folder() in system_paths else len(system_paths)
    system_paths[place:place] = folders_in("C_INCLUDE_PATH")
    include_paths = (*options.include_paths, *folders_in("CPATH"))
    return options._replace(include_paths=include_paths, system_paths=tuple(system_paths))


def read_ir(path: str) -> Module:
    from toolchain.ir.reader import read_module

    return read_module(read_text(path), Source(path, "trax-ir").name)


def translate(source: Source, options: Options, reporter: Reporter, runner: Runner) -> Translated:
    match source.language:
        case "assembler":
            return Translated(read_text(source.path))
        case "assembler-with-cpp":
            return preprocessed(source, options, reporter, line_markers=False)
        case "trax-ir":
            return Translated(read_ir(source.path))
        case "llvm-ir":
            from toolchain.llvm.reader import read_llvm

            return Translated(read_llvm(read_text(source.path), source.name))
        case "c++" | "c++-header" | "c++-cpp-output":
            from toolchain.driver.clang import compile_cxx

            with runner.timed("clang"):
                return Translated(*compile_cxx(source.path, options, reporter))
    from toolchain.frontend.compile import compile_tokens, preprocess_c

    with runner.timed("preprocess"):
        text = _read_c(source, options)
        tokens, headers, _ = preprocess_c(text, source.name, _with_search_variables(options), reporter)
    with runner.timed("parse, check, generate"):
        module = compile_tokens(tokens, source.name, options, reporter)
    if reporter.suspicions:
        from toolchain.driver.doubles import confirm_suspicions

        with runner.timed("-Wdouble-promotion"):
            confirm_suspicions(module, reporter)
    return Translated(module, headers)


def preprocessed(
    source: Source, options: Options, reporter: Reporter, line_markers: bool = True, list_macros: bool = False
) -> Translated:
    if source.is_cxx:
        from toolchain.driver.clang import preprocess_cxx

        return Translated(*preprocess_cxx(source.path, options, reporter, line_markers, list_macros))
    from toolchain.frontend.compile import preprocess_c
    from toolchain.frontend.preprocess.output import render, render_macros

    text = _read_c(source, options)
    if source.language == "assembler-with-cpp":
        text = re.sub(_NOT_A_DIRECTIVE, "", text, flags=re.MULTILINE)
        options = options._replace(macro_flags=("-D__ASSEMBLER__", *options.macro_flags))
    tokens, headers, macros = preprocess_c(text, source.name, _with_search_variables(options), reporter)
    return Translated(render_macros(macros) if list_macros else render(tokens, line_markers), headers)
