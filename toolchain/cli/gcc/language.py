"""What a command line asks of the front ends."""

from toolchain.cli.gcc.flags import CommandLine
from toolchain.driver.locations import include_folder
from toolchain.frontend.options import STANDARDS, Options, Standard
from toolchain.support.diagnostics import ToolError
from toolchain.support.spelling import did_you_mean


def front_end_options(line: CommandLine) -> Options:
    bundled = () if line.has("-nostdinc") else (include_folder(),)
    return Options(
        standard=_standard(line),
        macro_flags=line.joined("-D", "-U"),
        quote_paths=line.values("-iquote"),
        include_paths=line.values("-I"),
        system_paths=(*line.values("-isystem"), *bundled, *line.values("-idirafter")),
        forced_includes=line.values("-include"),
        common=line.is_on(("-fcommon",), ("-fno-common",)),
        builtins=not line.is_on(("-fno-builtin", "-fno-builtin-", "-ffreestanding"), ("-fbuiltin",)),
        gnu89_inline=line.is_on(("-fgnu89-inline",), ("-fno-gnu89-inline",)),
        cxx_flags=(*(flag for flag in line.joined("-std=") if "++" in flag), *warning_flags(line)),
    )


def warning_flags(line: CommandLine) -> tuple[str, ...]:
    return line.joined("-W", "-w", "-pedantic", "-pedantic-errors")


def _standard(line: CommandLine) -> Standard:
    """One command may compile both languages, so a standard of C++ is not C's business."""
    standard = Standard()
    for flag, name in line.matching("-std=", "-ansi"):
        if flag == "-ansi" or name in STANDARDS:
            standard = STANDARDS[name or "c89"]
        elif "++" not in name:
            advice = did_you_mean(name, STANDARDS)
            raise ToolError(f"unrecognized standard in '-std={name}'{advice}")
    return standard
