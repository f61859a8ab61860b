"""The driver's flags, and how a command line in gcc's syntax divides into them."""

from typing import NamedTuple

from toolchain.cli.passes import CONTROLS, LOAD_HELP
from toolchain.support.diagnostics import ToolError
from toolchain.support.warnings import GROUP_OF

# In a spelling, " VALUE" is a value that is joined to the flag or is the next argument, and "<VALUE>" is one
# that must be joined, and may be empty. A row's text is its line in --help.
FLAGS: dict[str, dict[tuple[str, ...], str]] = {
    "where to stop": {
        ("-E", "-P", "-dM"): "preprocess; without line markers; listing the macros instead",
        ("-fsyntax-only",): "check, and write nothing",
        ("--emit-ir",): "write the front end's IR (.tir)",
        ("-S",): "write assembly (.s)",
        ("-c",): "write an object (.o)",
        ("-o FILE",): "name the output; '-' is standard output",
    },
    "language": {
        ("-x LANGUAGE",): "c, c++, assembler, assembler-with-cpp, trax-ir, llvm-ir or none",
        ("-std=<NAME>", "-ansi"): "c89 to c23, gnu89 to gnu23 (gnu17 is the default), or one of C++",
        ("-D NAME[=VALUE]", "-U NAME"): "define or undefine a macro",
        ("-I DIR", "-iquote DIR"): "search a folder for headers",
        ("-isystem DIR", "-idirafter DIR"): "the same, with no warnings from them",
        ("-include FILE",): "read a header first",
        ("-nostdinc",): "leave out the bundled headers",
        ("-fno-builtin", "-ffreestanding"): "give library functions no special meaning",
        ("-trigraphs", "-fno-asm"): "as in the strict standards: ??/ and its kin; no 'asm' or 'typeof'",
        ("-finput-charset=<NAME>",): "the encoding of C sources, if it is not a form of UTF",
        ("-ffile-prefix-map=<OLD=NEW>",): "record other paths, in __FILE__ and in the outputs",
        ("-fsingle-precision-constant",): "a constant such as 0.1 is a float",
        ("-fcommon", "-fgnu89-inline"): "old rules for tentative definitions and 'inline'",
    },
    "messages": {
        ("-W<NAME>",): "-Wall, -Wextra, -Werror, -Werror=NAME, -WNAME, -Wno-NAME",
        ("-w",): "no warnings",
        ("-pedantic", "-pedantic-errors"): "warn of, or refuse, what ISO C forbids",
        ("-fdiagnostics-color<=WHEN>",): "always, never or auto",
        ("-v",): "show each step",
    },
    "code": {
        ("-O<LEVEL>",): "-O0 (the default), -O1, -O2, -O3, -Os; -Ofast is -O3 -ffast-math",
        ("-g<LEVEL>",): "record source lines; the code stays the same",
        ("-ffast-math",): "allow reciprocals and reassociation, which change results",
        ("-fno-inline",): "keep every call, for a profile of each function",
        ("-fno-unroll-loops",): "unroll only the loops that a pragma names",
        ("-flto",): "optimise all files as one when linking",
        ("-mno-barrel-shift", "-msoft-float"): "use no barrel shift, or no floating-point instruction",
        ("-mnum-regs=<N>",): "use N registers (36 to 128), counted as simtrax's --num-regs does",
        ("-march=<NAME>",): "the machine: trax, or a FILE.toml",
        ("-mtune=<FILE>",): "choose and order instructions for the units of this simtrax configuration",
        ("-mtune-threads=<N>",): "and for N threads that share them (default 1)",
    },
    "reports": {
        ("-M", "-MM"): "print a make rule, with or without the system headers",
        ("-MD", "-MMD"): "write it to a .d file while compiling",
        ("-MF FILE", "-MT TARGET", "-MQ TARGET"): "name that file, or the rule's target (-MQ quotes it)",
        ("-MP",): "add an empty rule for each header",
        ("-MG",): "with -M or -MM, list a missing header as one that make will generate",
        ("-fstack-usage",): "write each function's frame size to a .su file",
        ("-save-temps",): "keep the assembly and the object of each source",
        ("-ftime-report",): "show what each step and pass cost",
        **{(f"{flag}=<PASS>",): text for flag, text in CONTROLS.items()},
        ("--load-pass FILE",): LOAD_HELP,
        ("-fopt-info<-KIND>",): "say what was and was not inlined or unrolled, and why",
        ("--verify-each",): "check the code after every pass",
    },
    "linking": {
        ("-L DIR", "-l NAME"): "search a folder for archives; link libNAME.a",
        ("-Wl,<A,B>", "-Xlinker A"): "pass arguments to trax-ld",
        ("-e SYMBOL", "-u SYMBOL"): "start at a function; link a symbol that nothing uses",
        ("-s",): "leave out the symbols and the line table",
        ("-nostdlib",): "leave out the bundled libraries",
    },
    "questions": {
        ("-print-file-name=<NAME>",): "where libfp.a, libtrax.a or include is",
        ("-print-prog-name=<NAME>",): "the command that stands for as, ar, ld, nm and the like",
        ("--print-machine",): "the instructions and units of the machine that the flags choose",
        ("--print-cmake-toolchain",): "where the toolchain file for CMake is",
        ("--print-host-flags",): "what the host's compiler needs to build a TRaX program",
        ("--help", "--version", "-dumpversion", "-dumpmachine"): "",
    },
}

_UNLISTED = (
    *("-fbuiltin", "-fno-common", "-fno-gnu89-inline", "-fno-fast-math", "-fno-lto", "-finline"),
    *("-mbarrel-shift", "-mhard-float", "-Wp,<A>", "-Wa,<A>", "--param NAME", "-flto=<JOBS>"),
    *("-fno-builtin-<NAME>", "-Xassembler A", "-Xpreprocessor A", "-z KEYWORD"),
    *("-fasm", "-fhosted", "-fno-hosted", "-fno-freestanding", "-pthread", "-Xclang A", "-include-pch FILE"),
    *("-fmacro-prefix-map=<OLD=NEW>", "-fdebug-prefix-map=<OLD=NEW>", "-fno-single-precision-constant"),
    "-funroll-loops",
)
_SYNONYMS = {
    "-h": "--help",
    "-emit-ir": "--emit-ir",
    "-ftrigraphs": "-trigraphs",
    "--pedantic": "-pedantic",
    "--verbose": "-v",
    "--all-warnings": "-Wall",
    "--no-warnings": "-w",
    "--include": "-include",
    "--output": "-o",
    "--save-temps": "-save-temps",
    "-save-temps=obj": "-save-temps",
    "-dumpfullversion": "-dumpversion",
    "-nodefaultlibs": "-nostdlib",
    "-fno-diagnostics-color": "-fdiagnostics-color=never",
    "-print-libgcc-file-name": "-print-file-name=libfp.a",
}
# Each takes `=VALUE`.
_LONG_FORMS = {
    "--load-pass": "--load-pass",
    "--std": "-std=",
    "--include": "-include",
    "--output": "-o",
    "--print-file-name": "-print-file-name=",
    "--print-prog-name": "-print-prog-name=",
}
# Other compilers' flags, and not -e, -u or -I with a value.
_LOOKALIKES = ("-emit-llvm", "-emit-pch", "-export-dynamic", "-undef", "-I-")
_DEBUG_LEVELS = ("", "0", "1", "2", "3", "gdb", "gdb0", "gdb1", "gdb2", "gdb3", "dwarf", "line-tables-only")
OPERAND = ""
QUESTIONS = tuple(spelling.partition("<")[0] for row in FLAGS["questions"] for spelling in row)


class Argument(NamedTuple):
    flag: str  # OPERAND for an input file
    value: str = ""


class CommandLine:
    """The arguments in order, with the queries that gcc's rules need."""

    def __init__(self, words: list[str]) -> None:
        self.warnings: list[str] = []
        splitter = _Splitter()
        self.arguments = splitter.split(words)
        self.foreign = splitter.foreign  # those of the arguments that are other compilers' flags

    def matching(self, *flags: str) -> list[Argument]:
        return [argument for argument in self.arguments if argument.flag in flags]

    def has(self, *flags: str) -> bool:
        return bool(self.matching(*flags))

    def values(self, *flags: str) -> tuple[str, ...]:
        return tuple(argument.value for argument in self.matching(*flags))

    def joined(self, *flags: str) -> tuple[str, ...]:
        return tuple(argument.flag + argument.value for argument in self.matching(*flags))

    def last(self, flag: str) -> str | None:
        values = self.values(flag)
        return values[-1] if values else None

    def choice(self, on: tuple[str, ...], off: tuple[str, ...]) -> bool | None:
        """Whether the last flag of either kind is one of `on`; None if there is neither."""
        found = self.matching(*on, *off)
        return found[-1].flag in on if found else None

    def is_on(self, on: tuple[str, ...], off: tuple[str, ...]) -> bool:
        return bool(self.choice(on, off))


class _Splitter:
    def __init__(self) -> None:
        listed = (spelling for rows in FLAGS.values() for row in rows for spelling in row)
        self.foreign: list[str] = []
        self.switches: dict[str, None] = {}
        self.takes_next: dict[str, bool] = {}
        for spelling in (*listed, *_UNLISTED):
            name = spelling.partition(" ")[0].partition("<")[0]
            if name == spelling:
                self.switches[name] = None
            else:
                self.takes_next[name] = " " in spelling

    def split(self, words: list[str]) -> list[Argument]:
        arguments = []
        pending = words[::-1]
        while pending:
            argument = self._classify(pending.pop())
            flag, value = argument
            if self.takes_next.get(flag) and not value:
                if not pending:
                    raise ToolError(f"missing argument to '{flag}'")
                argument = Argument(flag, pending.pop())
            if flag == "-Xclang":
                # The value of a flag for clang, as of CMake's `-Xclang -include`, has an -Xclang of its own.
                if self.takes_next.get(argument.value) and pending[-1:] == ["-Xclang"]:
                    pending.pop()
                pending.append(argument.value)
            elif flag == "-Wp,":
                pending.extend(reversed(_preprocessor_words(value)))
            elif flag == "-Xpreprocessor":
                pending.append(argument.value)
            else:
                arguments.append(argument)
        return arguments

    def _classify(self, word: str) -> Argument:
        name, equals, rest = word.partition("=")
        word = _LONG_FORMS[name] + rest if equals and name in _LONG_FORMS else _SYNONYMS.get(word, word)
        if word == "-" or not word.startswith("-"):
            return Argument(OPERAND, word)
        if word in self.switches:
            return Argument(word)
        prefixes = [name for name in self.takes_next if word.startswith(name) and word not in _LOOKALIKES]
        flag = max(prefixes, key=len, default=None)
        value = word[len(flag or "") :]
        if flag is None or (flag == "-g" and value.rstrip("2345").removesuffix("-") not in _DEBUG_LEVELS):
            from toolchain.cli.gcc.foreign import accept_flag

            accept_flag(word, [*self.switches, *self.takes_next])
            self.foreign.append(word)
            return Argument(word)
        # As in gcc, any warning may be turned off, known or not.
        if flag == "-W" and value not in ("", "error", *GROUP_OF) and not value.startswith("no-"):
            from toolchain.cli.gcc.foreign import accept_warning

            accept_warning(word, ["error", *GROUP_OF])
        return Argument(flag, value)


def _preprocessor_words(value: str) -> list[str]:
    """The driver's words for what follows `-Wp,`, where -MD and -MMD take a file."""
    words = value.split(",")
    return [words[0], "-MF", *words[1:]] if words[0] in ("-MD", "-MMD") and words[1:] else words


def help_text(command: str) -> str:
    lines = [
        f"usage: {command} [flags] FILE...",
        "",
        "Compiles and links programs for TRaX. A file is C (.c), C++ (.cc .cpp .cxx, through clang),",
        "IR (.tir), LLVM's text (.ll), assembly (.s .S), an object or an archive.",
        "@FILE reads more arguments from a file.",
    ]
    for heading, rows in FLAGS.items():
        lines += ["", f"{heading}:"]
        for spellings, text in rows.items():
            names = ", ".join(spellings).replace("<", "").replace(">", "")
            lines.append(f"  {names:33} {text}".rstrip())
    lines += [
        "",
        "example:",
        f"  {command} -O2 -Wall main.c bvh.c -o tracer",
        "  trax-sim tracer --model room.obj",
    ]
    return "\n".join(lines)
