"""What a command line asks of the front ends."""

import codecs

from toolchain.cli.gcc.flags import CommandLine
from toolchain.driver.locations import include_folder
from toolchain.frontend.options import STANDARDS, Options, Standard, is_charset
from toolchain.support.diagnostics import ToolError
from toolchain.support.source import PrefixMap
from toolchain.support.spelling import did_you_mean


def front_end_options(line: CommandLine) -> Options:
    bundled = () if line.has("-nostdinc") else (include_folder(),)
    thread_macros = ("-D_REENTRANT",) if line.has("-pthread") else ()
    hosted = not line.is_on(("-ffreestanding", "-fno-hosted"), ("-fhosted", "-fno-freestanding"))
    builtins = line.choice(("-fbuiltin",), ("-fno-builtin",))
    options = Options(
        standard=_standard(line),
        macro_flags=(*thread_macros, *line.joined("-D", "-U")),
        quote_paths=line.values("-iquote"),
        include_paths=line.values("-I"),
        system_paths=(*line.values("-isystem"), *bundled, *line.values("-idirafter")),
        forced_includes=line.values("-include", "-include-pch"),
        common=line.is_on(("-fcommon",), ("-fno-common",)),
        builtins=(hosted if builtins is None else builtins) and not line.has("-fno-builtin-"),
        gnu89_inline=line.is_on(("-fgnu89-inline",), ("-fno-gnu89-inline",)),
        hosted=hosted,
        input_charset=_input_charset(line),
        macro_prefixes=prefix_map(line, "-fmacro-prefix-map="),
        generated_headers=line.has("-MG"),
        single_precision_constants=line.is_on(
            ("-fsingle-precision-constant",), ("-fno-single-precision-constant",)
        ),
    )
    return options._replace(cxx_flags=_clang_flags(line, options))


def warning_flags(line: CommandLine) -> tuple[str, ...]:
    return line.joined("-W", "-w", "-pedantic", "-pedantic-errors")


def prefix_map(line: CommandLine, own_flag: str) -> PrefixMap:
    pairs = []
    for flag, value in line.matching(own_flag, "-ffile-prefix-map="):
        old, equals, new = value.rpartition("=")
        if not equals:
            raise ToolError(f"'{flag}{value}' should be '{flag}OLD=NEW'")
        pairs.append((old, new))
    return tuple(pairs)


def _standard(line: CommandLine) -> Standard:
    """One command may compile both languages, so a standard of C++ is not C's business."""
    standard = Standard()
    for flag, name in line.matching("-std=", "-ansi"):
        if flag == "-ansi" or name in STANDARDS:
            standard = STANDARDS[name or "c89"]
        elif "++" not in name:
            raise ToolError(f"unrecognized standard in '-std={name}'{did_you_mean(name, STANDARDS)}")
    return standard._replace(
        trigraphs=line.is_on(("-trigraphs",), ("-std=",)), gnu_keywords=line.choice(("-fasm",), ("-fno-asm",))
    )


def _input_charset(line: CommandLine) -> str | None:
    name = line.last("-finput-charset=")
    if name is None:
        return None
    if not is_charset(name):
        raise ToolError(f"-finput-charset={name}: no such encoding is known")
    return None if codecs.lookup(name).name == "utf-8" else name


def _clang_flags(line: CommandLine, options: Options) -> tuple[str, ...]:
    words = []
    for flag, value in line.arguments:
        if flag == "-ansi":
            words.append("-std=c++98")
        elif flag == "-std=" and "++" in value:
            words.append(flag + value)
    words += warning_flags(line)
    words += [f"-fmacro-prefix-map={old}={new}" for old, new in options.macro_prefixes]
    if line.foreign:
        from toolchain.cli.gcc.foreign import for_clang

        words += for_clang(line.foreign)
    if options.single_precision_constants:
        words += ["-Xclang", "-cl-single-precision-constant"]
    if options.standard.trigraphs:
        words.append("-trigraphs")
    if options.standard.gnu_keywords is not None:
        words.append("-fgnu-keywords" if options.standard.gnu_keywords else "-fno-gnu-keywords")
    if options.input_charset:
        words.append(f"-finput-charset={options.input_charset}")  # which clang refuses by name
    if line.is_on(("-fno-inline",), ("-finline",)):
        words.append("-fno-inline")
    return tuple(words)
