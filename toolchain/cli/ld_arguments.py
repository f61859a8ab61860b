"""trax-ld's command line. As in ld, order matters, and a long option may have one dash or two."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from toolchain.cli.common import unknown_option, warn
from toolchain.cli.feature_flags import FEATURE_HELP, features_of
from toolchain.driver.link_request import LinkFile, LinkRequest
from toolchain.linker.options import Defsym, LinkOptions
from toolchain.objects.image import DEFAULT_LOCAL_SIZE, MAX_LOCAL_SIZE
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import STANDARD_STREAM

FILE = "file"  # the key of an argument that is no option
_MIN_LOCAL_SIZE = 64
_REPORTS = {
    "-Map": "map",
    "-M": "map",
    "--why-extract": "extractions",
    "--print-gc-sections": "discarded",
    "--print-memory-usage": "memory",
    "--print-stack-usage": "stack",
}


class Option(NamedTuple):
    spellings: str  # the first is its key
    value: str  # the name of what it takes, if anything
    help: str  # empty for one that is accepted and ignored


_OPTIONS = (
    Option("-o --output", "FILE", "the image to write (default: a.out)"),
    Option("-L --library-path", "FOLDER", "search this folder for -l"),
    Option("-l --library", "NAME", "link libNAME.a, or FILE for -l:FILE"),
    Option("-nostdlib", "", "do not search the bundled libraries unless they are named"),
    Option("--whole-archive", "", "take every member of the archives that follow"),
    Option("--no-whole-archive", "", "take only the members that are needed (the default)"),
    Option("--push-state", "", "remember which of those two is in force"),
    Option("--pop-state", "", "go back to it"),
    Option("-e --entry", "SYMBOL", "have the start-up code call this in place of main"),
    Option("-u --undefined", "SYMBOL", "extract and keep this, though nothing refers to it"),
    Option("--defsym", "NAME=VALUE", "define a symbol as a number, or as another plus or minus a number"),
    Option("--wrap", "SYMBOL", "send other objects' uses of it to __wrap_SYMBOL, and __real_SYMBOL to it"),
    Option("--local-size", "BYTES", f"the size of the local store (default: {DEFAULT_LOCAL_SIZE})"),
    Option("-m", "FEATURE", FEATURE_HELP),
    Option("--load-pass", "FILE", "under -flto, also run the passes that this Python file defines"),
    Option("--gc-sections", "", "drop the functions and data that nothing uses (the default)"),
    Option("--no-gc-sections", "", "keep them"),
    Option("-s --strip-all", "", "leave out the symbols and the line table"),
    Option("-S --strip-debug", "", "leave out the line table"),
    Option("-Map", "FILE", "write the layout"),
    Option("-M --print-map", "", "print the layout"),
    Option("--why-extract", "FILE", "write who asked for each archive member"),
    Option("--print-gc-sections", "", "list what was dropped"),
    Option("--print-memory-usage", "", "show the use of the local store, and the deepest stack"),
    Option("--print-stack-usage", "", "show the deepest stack, and what makes it unbounded"),
    Option("-h --help", "", "show this help"),
    Option("-v --version", "", "show the version"),
    Option("--start-group --end-group -( -) -static -Bstatic -Bdynamic -EL -g -flto --relax", "", ""),
    Option("--as-needed --no-as-needed --no-undefined --build-id --warn-common --sort-common", "", ""),
    Option(
        "-E --export-dynamic --no-export-dynamic --eh-frame-hdr --no-relax --no-warn-rwx-segments", "", ""
    ),
    Option("--fatal-warnings --no-fatal-warnings", "", ""),
    Option("-O -rpath -rpath-link --hash-style", "VALUE", ""),
    Option("-z", "KEYWORD", ""),
)
# These concern shared libraries and pages of memory, which TRaX lacks.
_IDLE_KEYWORDS = (
    r"(no)?(relro|execstack|text|separate-code|combreloc|pack-relative-relocs)"
    r"|now|lazy|defs|origin|nodelete|(max|common)-page-size=\w+"
)
# GNU ld's long options, which must not pass for -e, -o or -u with a value.
_LOOKALIKES = (
    r"-(emit-relocs|error-.*|exclude-.*|export-.*|oformat|orphan-handling|unique|unresolved-symbols)"
)


class Arguments:
    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.ordered: list[tuple[str, str]] = []  # each option's key, and its value
        remaining = iter(words)
        for word in remaining:
            if word == "-" or not word.startswith("-"):
                self.ordered.append((FILE, word))
                continue
            option, value = _match(word)
            if option.value and value is None and (value := next(remaining, None)) is None:
                raise ToolError(f"missing {option.value} after '{word}'")
            if option.spellings == "-z" and not re.fullmatch(_IDLE_KEYWORDS, value or ""):
                raise ToolError(f"'-z {value}' is not supported")
            self.ordered.append((option.spellings.split()[0], value or ""))

    def values(self, *keys: str) -> list[str]:
        return [value for key, value in self.ordered if key in keys]

    def has(self, *keys: str) -> bool:
        return bool(self.values(*keys))

    def is_on(self, on: str, off: str, default: bool) -> bool:
        choices = [key == on for key, _ in self.ordered if key in (on, off)]
        return choices[-1] if choices else default

    def last(self, key: str, default: str = "") -> str:
        return [default, *self.values(key)][-1]

    def request(self) -> LinkRequest:
        paths = {key: path or STANDARD_STREAM for key, path in self.ordered if key in _REPORTS}
        return LinkRequest(
            files=tuple(self._files()),
            library_paths=tuple(self.values("-L")),
            options=self._link_options(),
            bundled_libraries=not self.has("-nostdlib"),
            strip="all" if self.has("-s") else "lines" if self.has("-S") else "nothing",
            reports=tuple((_REPORTS[key], path) for key, path in paths.items()),
        )

    def _files(self) -> Iterator[LinkFile]:
        is_whole = False
        saved = []
        for key, value in self.ordered:
            if key in ("--whole-archive", "--no-whole-archive"):
                is_whole = key == "--whole-archive"
            elif key == "--push-state":
                saved.append(is_whole)
            elif key == "--pop-state":
                if not saved:
                    raise ToolError("--pop-state has no --push-state before it")
                is_whole = saved.pop()
            elif key in (FILE, "-l"):
                yield LinkFile(value, is_library=key == "-l", whole_archive=is_whole)

    def _link_options(self) -> LinkOptions:
        return LinkOptions(
            entry=self.last("-e"),
            undefined=self.values("-u"),
            defsyms=[_defsym(text) for text in self.values("--defsym")],
            local_size=_local_size(self.last("--local-size", str(DEFAULT_LOCAL_SIZE))),
            features=features_of(self.values("-m"), partial(warn, "trax-ld")),
            gc_sections=self.is_on("--gc-sections", "--no-gc-sections", default=True),
            wrapped=self.values("--wrap"),
        )


def _match(word: str) -> tuple[Option, str | None]:
    """The option, and the value that is joined to it."""
    known = {spelling: option for option in _OPTIONS for spelling in option.spellings.split()}
    name, equals, value = word.partition("=")
    other_dashes = name[1:] if name.startswith("--") else f"-{name}"
    option = known.get(name) or (known.get(other_dashes) if len(name) > 3 else None)
    if option and (option.value or not equals or not option.help):
        return option, value if equals else None
    if (option := known.get(word[:2])) and option.value and not re.fullmatch(_LOOKALIKES, name):
        return option, word[2:]
    raise unknown_option(word, known)


def _number(text: str) -> int | None:
    """As ld reads one: decimal, octal or hexadecimal, perhaps with K or M."""
    if not (match := re.fullmatch(r"(?i)(0x[0-9a-f]{1,16}|0[0-7]{0,20}|[1-9][0-9]{0,19})([km]?)", text)):
        return None
    digits, unit = match[1], match[2].lower()
    return int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0) << {"": 0, "k": 10, "m": 20}[unit]


def _local_size(text: str) -> int:
    size = _number(text)
    if size is None or not _MIN_LOCAL_SIZE <= size <= MAX_LOCAL_SIZE:
        limits = f"the limits of {_MIN_LOCAL_SIZE} and {MAX_LOCAL_SIZE}"
        raise ToolError(f"--local-size must be a number of bytes between {limits}, not '{text}'")
    return size


def _defsym(text: str) -> Defsym:
    from toolchain.assembler import expressions
    from toolchain.assembler.syntax import AssemblyError, Tokens

    def operand(tokens: Tokens) -> int | str:
        if (number := _number(tokens.current.text)) is None:
            return tokens.name()
        tokens.take()
        return number

    name, _, rest = (part.strip() for part in text.partition("="))
    wrong = f"--defsym takes NAME=NUMBER, NAME=SYMBOL or NAME=SYMBOL+NUMBER, not '{text}'"
    try:
        tokens = Tokens(rest)
        terms = expressions.parse_expression(tokens, operand, expressions.C_OPERATORS)
        value = expressions.evaluate(terms, lambda symbol: expressions.Value(0, (symbol,)), lambda *_: None)
        expressions.fitted(value.number, 4)
    except AssemblyError as error:
        raise ToolError(f"{wrong}: {error.message}") from None
    if not name or tokens.current.text or value.subtracted or len(value.added) > 1:
        raise ToolError(wrong)
    return Defsym(name, value.number, *value.added)


def help_text() -> str:
    rows = [
        (f"{', '.join(each.spellings.split())} {each.value}", each.help) for each in _OPTIONS if each.help
    ]
    return "\n".join(
        [
            "usage: trax-ld [options] FILE...\n",
            "Link objects and archives, in any order, into an image.\n",
            "options:",
            *(f"  {usage:28}{text}" for usage, text in rows),
            "\nexample:\n  trax-ld main.o shade.o libfp.a -o prog -Map prog.map",
        ]
    )
