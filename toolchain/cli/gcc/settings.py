"""What a command line asks of the front end, and of IR that was made earlier."""

from toolchain.cli.gcc.flags import CommandLine
from toolchain.cli.module_options import overridden
from toolchain.driver.locations import include_folder
from toolchain.frontend.options import STANDARDS, Options, Standard
from toolchain.ir import module
from toolchain.support.diagnostics import ToolError
from toolchain.support.spelling import did_you_mean
from toolchain.support.warnings import WarningPolicy

MACHINE_FLAGS = ("-mno-barrel-shift", "-mbarrel-shift", "-msoft-float", "-mhard-float", "-mnum-regs=")


def module_options(line: CommandLine, recorded: module.Options) -> module.Options:
    """What the flags say, and what was recorded where they are silent."""
    debug = line.last("-g")
    return overridden(
        recorded,
        line.last("-O"),
        line.joined(*MACHINE_FLAGS),
        fast_math=line.choice(("-ffast-math",), ("-fno-fast-math",)),
        lto=line.choice(("-flto", "-flto="), ("-fno-lto",)),
        debug=None if debug is None else not debug.endswith("0"),
    )


def front_end_options(line: CommandLine) -> Options:
    code = module_options(line, module.Options())
    bundled = () if line.has("-nostdinc") else (include_folder(),)
    return Options(
        standard=_standard(line),
        macro_flags=line.joined("-D", "-U"),
        quote_paths=line.values("-iquote"),
        include_paths=line.values("-I"),
        system_paths=(*line.values("-isystem"), *bundled, *line.values("-idirafter")),
        forced_includes=line.values("-include"),
        features=code.features,
        level=code.opt_level,
        debug=code.debug,
        fast_math=code.fast_math,
        common=line.is_on(("-fcommon",), ("-fno-common",)),
        builtins=not line.is_on(("-fno-builtin", "-fno-builtin-", "-ffreestanding"), ("-fbuiltin",)),
        gnu89_inline=line.is_on(("-fgnu89-inline",), ("-fno-gnu89-inline",)),
        cxx_flags=(*(flag for flag in line.joined("-std=") if "++" in flag), *warning_flags(line)),
    )


def warning_flags(line: CommandLine) -> tuple[str, ...]:
    return line.joined("-W", "-w", "-pedantic", "-pedantic-errors")


def warning_policy(line: CommandLine) -> WarningPolicy:
    return WarningPolicy(warning_flags(line))


def colour(line: CommandLine) -> bool | None:
    """None leaves it to whether messages go to a terminal."""
    choices = {None: None, "=auto": None, "": True, "=always": True, "=never": False}
    if (choice := line.last("-fdiagnostics-color")) not in choices:
        raise ToolError("-fdiagnostics-color takes 'always', 'never' or 'auto'")
    return choices[choice]


def _standard(line: CommandLine) -> Standard:
    """One command may compile both languages, so a standard of C++ is not C's business."""
    standard = Standard()
    for flag, name in line.matching("-std=", "-ansi"):
        if flag == "-ansi" or name in STANDARDS:
            standard = STANDARDS[name or "c89"]
        elif "++" not in name:
            advice = did_you_mean(name, STANDARDS)
            raise ToolError(
                f"unrecognized standard in '-std={name}', which takes c89 to c17 and gnu89 to gnu17{advice}"
            )
    return standard
