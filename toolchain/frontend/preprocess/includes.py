"""The stack of open files, and what `#include` does to it."""

import os

from toolchain.frontend.options import Options
from toolchain.frontend.preprocess.expansion import Expander
from toolchain.frontend.preprocess.headers import Header, HeaderName, SearchPath, read_header_name
from toolchain.frontend.preprocess.lexer import first_line_comment, lex_file
from toolchain.frontend.preprocess.macros import MacroTable
from toolchain.frontend.preprocess.open_file import OpenFile, include_guard
from toolchain.frontend.preprocess.pragmas import Pragmas
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text
from toolchain.support.reporter import FatalError, Reporter
from toolchain.support.spelling import did_you_mean
from toolchain.support.tokens import Source, Token

MAX_INCLUDE_DEPTH = 200
_COST_OF_OPENING = 100  # in tokens, so that files that only include each other meet the limit too

_LEFT_OUT = {
    "threads.h": "threads are",
    "pthread.h": "threads are",
}


class Includes:
    def __init__(
        self, options: Options, macros: MacroTable, expander: Expander, pragmas: Pragmas, reporter: Reporter
    ) -> None:
        self._reporter = reporter
        self.stack: list[OpenFile] = []
        self.headers: dict[str, bool] = {}
        self._options = options
        self._standard = options.standard
        self._search = SearchPath(options)
        self._macros = macros
        self._expander = expander
        self._pragmas = pragmas
        self._forced = [os.fspath(path) for path in reversed(options.forced_includes)]
        self._guards: dict[str, str | None] = {}

    def open_main(self, text: str, name: str) -> Source:
        source = Source(name, text)
        self._push(Header(name), source)
        return source

    def open_command_line(self, text: str) -> None:
        self._push(Header(""), Source("<command-line>", text))

    def close(self) -> None:
        """The innermost file has been read. After the command line's own text come its `-include`s."""
        file = self.stack[-1]
        if self._forced and len(self.stack) == 2:
            flag = Token("string", "", file.source, len(file.source.text))
            self.open(HeaderName(flag, self._forced.pop(), quoted=True, rest=[]), resume=False)
        else:
            self.stack.pop().check_closed()

    def read_name(self, directive: Token, operands: list[Token]) -> HeaderName:
        is_literal = operands and operands[0].kind in ("string", "<")
        return read_header_name(directive, operands if is_literal else self._expander.expand(operands))

    def find(self, name: HeaderName, resume: bool) -> Header | None:
        return self._search.find(name.name, name.quoted, self.stack[-1].header, resume)

    def depend_on(self, name: HeaderName, resume: bool) -> Header | None:
        """Find a file that must be there, and list it. None is for one that `-MG` says will be made."""
        header = self.find(name, resume)
        if header is None and self._options.generated_headers:
            self.headers.setdefault(name.name, self.stack[-1].header.is_system or not name.quoted)
            return None
        if header is None:
            raise FatalError(name.token, f"{name.name}: No such file or directory{self._hint(name)}")
        self.headers.setdefault(header.path, header.is_system)
        return header

    def open(self, name: HeaderName, resume: bool) -> None:
        if not (header := self.depend_on(name, resume)):
            return
        if self._guards.get(header.path) in self._macros or self._pragmas.forbids_including(header.path):
            return
        if len(self.stack) > MAX_INCLUDE_DEPTH:
            raise FatalError(name.token, f"#include is nested past the limit of {MAX_INCLUDE_DEPTH}")
        charset = None if header.is_system else self._options.input_charset
        try:
            text = read_text(header.path if header.path != "-" else "./-", charset)
        except ToolError as error:
            raise FatalError(name.token, str(error)) from None
        self._push(header, Source(header.path, text, name.token.outermost, header.is_system))

    def _push(self, header: Header, source: Source) -> None:
        chunks = lex_file(source, self._standard)
        if self._standard.year == 1989 and not source.is_system and (comment := first_line_comment(source)):
            self._reporter.extension(comment, "ISO C89 does not allow '//' comments")
        cost = _COST_OF_OPENING + len(source.text) // 32 + sum(len(chunk.tokens) for chunk in chunks)
        self._expander.spend_on_file(source.included_at or Token("end", "", source, 0), cost)
        self._guards[header.path] = include_guard(chunks)
        self.stack.append(OpenFile(header, source, chunks))

    def _hint(self, name: HeaderName) -> str:
        if name.name in _LEFT_OUT:
            return f"; {_LEFT_OUT[name.name]} not supported"
        if self.find(name._replace(quoted=True), resume=False) and not name.quoted:
            return f'; did you mean "{name.name}", in quotes?'
        return did_you_mean(name.name, self._search.neighbours(name.name, self.stack[-1].header))
