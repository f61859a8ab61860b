"""The preprocessor: obeys a file's directives (C11 6.10) and expands the text between them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from toolchain.frontend.options import Options
from toolchain.frontend.preprocess.builtin_macros import BuiltinMacros, Supports
from toolchain.frontend.preprocess.condition import evaluate
from toolchain.frontend.preprocess.expansion import Expander
from toolchain.frontend.preprocess.includes import Includes
from toolchain.frontend.preprocess.lexer import spell
from toolchain.frontend.preprocess.literals import code_units
from toolchain.frontend.preprocess.macros import VARIADIC_NAME, Builtin, Macro, MacroTable, read_definition
from toolchain.frontend.preprocess.open_file import ALTERNATIVES, OPENERS
from toolchain.frontend.preprocess.pragmas import Pragmas
from toolchain.frontend.preprocess.predefined import predefined_macros
from toolchain.support.reporter import CompileError, FatalError, Reporter, note
from toolchain.support.spelling import did_you_mean
from toolchain.support.tokens import Token


class Preprocessed(NamedTuple):
    tokens: list[Token]  # the last has the kind "end", and names the main file
    headers: dict[str, bool]  # the path of each file included, and whether it is a system header
    macros: MacroTable  # as they are at the end


def preprocess(
    text: str, name: str, options: Options, reporter: Reporter, supports: Supports = lambda sort, name: 0
) -> Preprocessed:
    """Raises the reporter's refusal if there are errors."""
    try:
        result = _Preprocessor(options, reporter, supports).run(text, name)
    except CompileError as error:
        raise reporter.refusal(error) from None
    reporter.stop_if_errors()
    return result


class _Preprocessor:
    def __init__(self, options: Options, reporter: Reporter, supports: Supports) -> None:
        self._options = options
        self._reporter = reporter
        self._macros = MacroTable(predefined_macros(options))
        self._expander = Expander(self._macros, options.standard, reporter)
        self._pragmas = Pragmas(self._macros, self._expander, reporter)
        self._includes = Includes(options, self._macros, self._expander, self._pragmas, reporter)
        builtins = BuiltinMacros(self._includes, self._expander, self._pragmas, supports)
        self._macros |= builtins.table(options.macro_prefixes)
        self._macros["__has_embed"] = Builtin(self._has_embed, takes_operand=True)
        self._output: list[Token] = []
        self._embedded: list[Token] = []  # the text that an `#embed` has just made
        self._line_end = 0  # of the directive in hand
        self._directives: dict[str, Callable[[Token, list[Token]], None]] = {
            "define": self._define,
            "undef": self._undefine,
            "include": self._include,
            "include_next": self._include,
            "embed": self._embed,
            "line": self._line,
            "error": self._error,
            "warning": self._warning,
            "pragma": self._pragma,
            "ident": self._ident,
        }

    def run(self, text: str, name: str) -> Preprocessed:
        main = self._includes.open_main(text, name)
        self._includes.open_command_line(_command_line(self._options))
        while self._includes.stack:
            if run := self._next_text():
                self._recovering(self._text, run)
            else:
                self._recovering(self._includes.close)
        self._output.append(Token("end", "", main, 0))
        return Preprocessed(self._output, self._includes.headers, self._macros)

    def _recovering(self, step: Callable[..., None], *arguments: object) -> None:
        try:
            step(*arguments)
        except FatalError:
            raise
        except CompileError as error:
            self._reporter.recover(error)

    def _next_text(self) -> list[Token]:
        """Obey directives up to the next text that is not skipped. Gives nothing at the end of a file."""
        files = self._includes.stack
        while chunk := next(files[-1].chunks, None):
            if chunk.directive_end is None:
                if not files[-1].skipping:
                    self._pragmas.refuse_poisoned(chunk.tokens)
                    return chunk.tokens
            elif len(chunk.tokens) > 1:
                self._line_end = chunk.directive_end
                self._recovering(self._directive, chunk.tokens[1], chunk.tokens[2:])
                if text := self._embedded:
                    self._embedded = []
                    return text
        return []

    def _text(self, tokens: list[Token]) -> None:
        with self._pragmas.pinning_policies(self._output):
            self._expander.expand_onto(self._output, tokens, self._next_text)

    def _directive(self, name: Token, operands: list[Token]) -> None:
        file = self._includes.stack[-1]
        if not file.skipping and name.text != "pragma":
            self._pragmas.refuse_poisoned(operands)
        if name.text in OPENERS or name.text in ALTERNATIVES:
            file.enter_group(name, lambda: self._holds(name, operands))
        elif name.text == "endif":
            file.leave_conditional(name)
            if not file.skipping:
                self._expect_no_more(name, operands)
        elif file.skipping:
            return
        elif name.text in self._directives:
            self._directives[name.text](name, operands)
        elif name.kind == "number":  # a line marker, as `-E` writes them
            self._renumber(name, [name, *operands[:1]])
        else:
            hint = did_you_mean(name.text, [*self._directives, *OPENERS, *ALTERNATIVES, "endif"])
            raise CompileError(name, f"invalid preprocessing directive '#{name.text}'{hint}")

    def _holds(self, directive: Token, operands: list[Token]) -> bool:
        if directive.text == "else":
            self._expect_no_more(directive, operands)
            return True
        if directive.text in ("if", "elif"):
            return self._value(directive, operands) != 0
        self._expect_no_more(directive, operands[1:])
        return (_macro_name(directive, operands) in self._macros) != directive.text.endswith("ndef")

    def _value(self, at: Token, tokens: list[Token]) -> int:
        is_c23 = self._options.standard.year >= 2023
        return evaluate(at, self._expander.expand_condition(tokens), self._macros, self._reporter, is_c23)

    def _define(self, directive: Token, operands: list[Token]) -> None:
        name = _macro_name(directive, operands)
        macro = read_definition(operands)
        self._check_body(macro)
        if name in self._macros:
            earlier = self._macros.lookup(name)
            if isinstance(earlier, Builtin) or earlier.name.source.name == "<built-in>":
                notes = []
            else:
                notes = [note(earlier.name, "the previous definition is here")]
            if isinstance(earlier, Builtin) or earlier.spelling() != macro.spelling():
                self._reporter.violation(macro.name, "", f"'{name}' redefined", *notes)
        self._macros[name] = macro

    def _check_body(self, macro: Macro) -> None:
        reporter, parameters = self._reporter, macro.parameters
        if parameters is None and macro.body and not macro.body[0].spaced:
            reporter.violation(macro.body[0], "", "missing white space after the macro name")
        if VARIADIC_NAME not in (parameters or ()):
            if macro.variadic:
                reporter.extension(
                    macro.name, "ISO C does not permit named variadic macros", "variadic-macros"
                )
            for token in macro.body:
                if token.text == VARIADIC_NAME:
                    reporter.violation(token, "", f"'{VARIADIC_NAME}' can only appear in a variadic macro")
        elif self._options.standard.year == 1989:
            reporter.extension(macro.name, "variadic macros were introduced in C99", "variadic-macros")

    def _undefine(self, directive: Token, operands: list[Token]) -> None:
        name = _macro_name(directive, operands)
        self._expect_no_more(directive, operands[1:])
        if isinstance(self._macros.pop(name, None), Builtin) or name.startswith("__STDC_"):
            self._reporter.warning(operands[0], "builtin-macro-redefined", f"undefining '{name}'")

    def _include(self, directive: Token, operands: list[Token]) -> None:
        name = self._includes.read_name(directive, operands)
        self._expect_no_more(directive, name.rest)
        self._includes.open(name, resume=directive.text == "include_next")

    def _embed(self, directive: Token, operands: list[Token]) -> None:
        from toolchain.frontend.preprocess.embed import embedded

        name = self._includes.read_name(directive, operands)
        if header := self._includes.depend_on(name, resume=False):
            self._embedded = embedded(name, header.path, self._value)
            self._expander.spend_on_file(directive, len(self._embedded))

    def _has_embed(self, at: Token, operand: list[Token]) -> list[Token]:
        from toolchain.frontend.preprocess.embed import status

        name = self._includes.read_name(at, operand)
        header = self._includes.find(name, resume=False)
        return [at.with_text("number", str(status(name, header.path if header else None, self._value)))]

    def _line(self, directive: Token, operands: list[Token]) -> None:
        operands = self._expander.expand(operands)
        self._renumber(directive, operands)
        self._expect_no_more(directive, operands[2:])
        if int(operands[0].text) == 0:
            self._reporter.extension(operands[0], "line number out of range")

    def _renumber(self, directive: Token, operands: list[Token]) -> None:
        number = operands[0] if operands else directive
        if not (number.text.isascii() and number.text.isdecimal()):
            raise CompileError(number, "#line expects a positive integer")
        if len(number.text) > 20 or int(number.text) >= 2**31:
            raise CompileError(number, "line number out of range")
        name = directive.position.file
        if len(operands) > 1:
            if operands[1].kind != "string" or operands[1].text[0] != '"':
                raise CompileError(operands[1], f"'{operands[1].text}' is not a valid file name")
            name = bytes(code_units(operands[1], 8, self._reporter)).decode(errors="surrogateescape")
        directive.source.renumber_after(self._line_end, int(number.text), name)

    def _error(self, directive: Token, operands: list[Token]) -> None:
        raise CompileError(directive, f"#error {spell(operands)}")

    def _warning(self, directive: Token, operands: list[Token]) -> None:
        self._reporter.warning(directive, "cpp", f"#warning {spell(operands)}")

    def _pragma(self, directive: Token, operands: list[Token]) -> None:
        self._output += self._pragmas.obey(directive, operands)

    def _ident(self, directive: Token, operands: list[Token]) -> None:
        self._reporter.extension(directive, "#ident is a GNU extension")

    def _expect_no_more(self, directive: Token, rest: list[Token]) -> None:
        if rest:
            self._reporter.violation(rest[0], "", f"extra tokens at end of #{directive.text} directive")


def _macro_name(directive: Token, operands: list[Token]) -> str:
    if not operands:
        raise CompileError(directive, f"no macro name given in #{directive.text} directive")
    name = operands[0]
    if name.kind != "identifier":
        raise CompileError(name, "macro names must be identifiers")
    if name.text == "defined" and directive.text in ("define", "undef"):
        raise CompileError(name, "'defined' cannot be used as a macro name")
    return name.text


def _command_line(options: Options) -> str:
    """`-D` and `-U`, as directives. As in gcc, a value ends with its first line."""
    lines = []
    for flag in options.macro_flags:
        name, equals, value = re.split("[\r\n]", flag[2:])[0].partition("=")
        if flag.startswith("-U"):
            lines.append(f"#undef {name}")
        else:  # the comment keeps a final backslash from joining two lines
            lines.append(f"#define {name} {value if equals else 1} /**/")
    return "\n".join(lines)
