"""Assembly text to an object file."""

import re
from typing import NamedTuple

from toolchain.assembler import directives, instructions
from toolchain.assembler.builder import Builder
from toolchain.assembler.dialect import Dialect, dialect_of
from toolchain.assembler.finish import finish
from toolchain.assembler.syntax import AssemblyError, Tokens, without_block_comments
from toolchain.objects.code import decode, unpack_code
from toolchain.objects.object_file import ObjectFile
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.source import Position
from toolchain.target.features import Features
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine, machine_for

MAX_ERRORS = 20
_DEFAULT_FEATURES = Features()


def assemble(
    text: str, name: str, features: Features = _DEFAULT_FEATURES, own_lines: bool = False
) -> ObjectFile:
    """A `.features` line changes the features given.

    With `own_lines`, the line table points into this text, unless it has `.loc` lines that point elsewhere.
    """
    return assemble_for(machine_for(features), text, name, own_lines)


def assemble_compiled(text: str, source: str) -> ObjectFile:
    """For the compiler's own output, whose lines nobody sees: an error blames the source as a whole."""
    try:
        return assemble(text, source)
    except ToolError as error:
        raise ToolError(error.diagnostics[0].message, Position(source)) from None


class Decoded(NamedTuple):
    row: Instruction
    operands: tuple[int, ...]  # an address that is not yet known is 0


def instructions_in(machine: Machine, text: str) -> list[Decoded]:
    """Of inline assembly, which may name what only the rest of its file defines."""
    builder = Builder(dialect_of("", ""), machine)
    builder.switch_to(section := builder.section_named(".text.inline", "code"))
    try:
        for line in without_block_comments(text).split("\n"):
            _add_line(builder, line, {})
    except AssemblyError as error:
        raise ToolError(error.message) from None
    if builder.section is not section:
        raise ToolError("it ends in another section than it began in; go back with '.previous'")
    code = [Decoded(*decode(machine, each)) for each in unpack_code(bytes(section.data))]
    if missing := [each.row.name for each in code if not machine.has(each.row)]:
        raise ToolError(f"this machine lacks {missing[0]}")
    return code


def assemble_for(machine: Machine, text: str, name: str, own_lines: bool = False) -> ObjectFile:
    if "\0" in text:
        raise ToolError(f"{name}: this is a binary file, not assembly text")
    text = without_block_comments(text)
    builder = Builder(*_dialect_and_machine(text, name, machine))
    own_lines = own_lines and not re.search(r"(?m)^[ \t]*\.loc\s", text)
    lines = text.split("\n")
    errors: list[Diagnostic] = []
    seen: dict[str, bytes] = {}  # compiled code repeats many of its lines
    for number, line in enumerate(lines, 1):
        builder.line = number
        if own_lines:
            builder.set_position(Position(name, builder.line))
        try:
            _add_line(builder, line, seen)
        except AssemblyError as error:
            errors.append(_diagnostic(error, name, builder.line, line))
            if len(errors) == MAX_ERRORS:
                break
    if errors:
        raise ToolError.of(errors)
    try:
        return finish(builder)
    except AssemblyError as error:
        raise ToolError.of([_diagnostic(error, name, builder.line, lines[builder.line - 1])]) from None


def _dialect_and_machine(text: str, name: str, machine: Machine) -> tuple[Dialect, Machine]:
    dialect = dialect_of(text, name)
    if dialect.is_2016:
        mnemonics = set(re.findall(r"(?m)^[ \t]*(\w+)(?![\w.$]*:)", text)) - {"REG"}
        if machine.lanes or not mnemonics <= {row.spelling(2016) for row in machine.instructions.values()}:
            from toolchain.assembler.dialect2016 import adapted

            return adapted(dialect, machine, mnemonics)
    return dialect, machine


def _diagnostic(error: AssemblyError, name: str, number: int, line: str) -> Diagnostic:
    column = error.column or len(line) - len(line.lstrip()) + 1
    return Diagnostic("error", error.message, Position(name, number, column), line)


def _add_line(builder: Builder, line: str, seen: dict[str, bytes]) -> None:
    if (known := seen.get(line)) and builder.section.kind == "code":
        builder.section.data += known
        builder.fresh_labels.clear()
    elif (known := instructions.add_plain_instruction(builder, line)) is not None:
        seen[line] = known
    elif line.endswith(":") and instructions.PLAIN_NAME.fullmatch(line[:-1]):
        builder.define_label(line[:-1])
    elif line:
        tokens = Tokens(line)
        _add_statement(builder, tokens)
        while tokens.next_statement():
            _add_statement(builder, tokens)


def _add_statement(builder: Builder, tokens: Tokens) -> None:
    while tokens.following.text == ":":
        is_numbered = tokens.current.text.isdigit()
        builder.define_label(
            builder.symbols.define_numbered(tokens.take().text) if is_numbered else tokens.name()
        )
        tokens.take()
    if tokens.at_end:
        return
    if tokens.following.text == "=":
        name = tokens.name()
        tokens.take()
        directives.assign(builder, name, tokens)
    elif tokens.current.kind != "name":
        raise tokens.current.error("an instruction, a directive or a label")
    elif tokens.current.text == "REG" and builder.dialect.declares_registers:
        tokens.skip_statement()  # the dialect has read them all
    elif tokens.current.text.startswith("."):
        directives.apply_directive(builder, tokens.take(), tokens)
    else:
        instructions.add_instruction(builder, tokens.take(), tokens)
