"""The macros that are computed each time: `__LINE__`, `__has_include`, `_Pragma` and their kin."""

import os
import time
from collections.abc import Callable
from itertools import count
from typing import TypeAlias

from toolchain.frontend.preprocess.expansion import Expander
from toolchain.frontend.preprocess.includes import Includes
from toolchain.frontend.preprocess.lexer import lex_text, quote, unquote
from toolchain.frontend.preprocess.macros import Builtin
from toolchain.frontend.preprocess.pragmas import Pragmas
from toolchain.support.reporter import CompileError
from toolchain.support.source import PrefixMap, remapped
from toolchain.support.tokens import Source, Token

# Whether the later steps know the "attribute" or "builtin" of some name.
Supports: TypeAlias = Callable[[str, str], int]

_LAST_DATE = 253402300799  # the end of the year 9999


class BuiltinMacros:
    def __init__(self, includes: Includes, expander: Expander, pragmas: Pragmas, supports: Supports) -> None:
        self._includes = includes
        self._expander = expander
        self._pragmas = pragmas
        self._supports = supports

    def table(self, prefixes: PrefixMap) -> dict[str, Builtin]:
        files, counter = self._includes.stack, count()
        return {
            "__LINE__": _number(lambda name: name.position.line),
            "__COUNTER__": _number(lambda name: next(counter)),
            "__INCLUDE_LEVEL__": _number(lambda name: len(files) - 1),
            "__FILE__": _string(lambda name: remapped(name.position.file, prefixes)),
            "__FILE_NAME__": _string(lambda name: os.path.basename(name.position.file)),
            "__BASE_FILE__": _string(lambda name: remapped(files[0].source.name, prefixes)),
            "__DATE__": _string(lambda name: _now(name)[4:11] + _now(name)[-4:]),
            "__TIME__": _string(lambda name: _now(name)[11:19]),
            "__TIMESTAMP__": _string(_now),
            "__has_include": Builtin(self._has_include, takes_operand=True),
            "__has_include_next": Builtin(self._has_include, takes_operand=True),
            "__has_attribute": Builtin(self._has_feature, takes_operand=True),
            "__has_builtin": Builtin(self._has_feature, takes_operand=True),
            "__has_c_attribute": Builtin(self._has_feature, takes_operand=True),
            "_Pragma": Builtin(self._pragma, takes_operand=True),
        }

    def _has_include(self, name: Token, operand: list[Token]) -> list[Token]:
        header = self._includes.read_name(name, operand)
        if header.rest:
            raise CompileError(header.rest[0], f"missing ')' after the operand of '{name.text}'")
        return _truth(name, self._includes.find(header, resume=name.text.endswith("next")) is not None)

    def _has_feature(self, name: Token, operand: list[Token]) -> list[Token]:
        operand = self._expander.expand_argument(operand)
        if not operand or operand[-1].kind != "identifier":
            raise CompileError(name, f"'{name.text}' requires an identifier")
        sort = name.text.removeprefix("__has_")
        if len(operand) > 1:  # as in `gnu::packed`
            sort = "attribute" if operand[0].text.strip("_") == "gnu" else "unknown"
        return _truth(name, self._supports(sort, operand[-1].text))

    def _pragma(self, name: Token, operand: list[Token]) -> list[Token]:
        operand = self._expander.expand_argument(operand)
        if len(operand) != 1 or operand[0].kind != "string":
            raise CompileError(name, "'_Pragma' takes one string literal")
        text = unquote(operand[0].text)
        return self._pragmas.obey(name, lex_text(text, Source("<pragma>", text, name)))


def _number(compute: Callable[[Token], int]) -> Builtin:
    return Builtin(lambda name, _: [name.with_text("number", str(compute(name)))])


def _string(compute: Callable[[Token], str]) -> Builtin:
    return Builtin(lambda name, _: [name.with_text("string", quote(compute(name)))])


def _truth(name: Token, value: int) -> list[Token]:
    return [name.with_text("number", str(int(value)))]


def _now(name: Token) -> str:
    """As `asctime` spells it. Reproducible builds set SOURCE_DATE_EPOCH, as for gcc."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if epoch is None:
        return time.asctime()
    if not (epoch.isdecimal() and len(epoch) < 20 and int(epoch) <= _LAST_DATE):
        raise CompileError(name, f"SOURCE_DATE_EPOCH must be an integer from 0 to {_LAST_DATE}")
    return time.asctime(time.gmtime(int(epoch)))
