"""Parses a translation unit, one external declaration at a time."""

from toolchain.frontend.options import Options
from toolchain.frontend.parse import declarations, declarators, expressions, specifiers, statements
from toolchain.frontend.parse.automaton import Automaton, Parsed
from toolchain.frontend.parse.context import Context, Rules
from toolchain.frontend.parse.recovery import Recovery
from toolchain.frontend.parse.syntax import ExternalDeclaration
from toolchain.frontend.parse.terminals import prepare
from toolchain.support.reporter import FatalError, Reporter
from toolchain.support.tokens import Token


def grammar(context: Context) -> Rules:
    parts = (declarations, specifiers, declarators, statements, expressions)
    return {production: action for part in parts for production, action in part.rules(context).items()}


def parse(tokens: list[Token], options: Options, reporter: Reporter) -> list[ExternalDeclaration]:
    """After a syntax error, which is in the reporter, only the sound parts of the tree are left."""
    terminals, packed = prepare(tokens, options.standard, reporter)
    reporter.stop_if_errors()
    if len(terminals) == 1:
        reporter.extension(terminals[0], "ISO C does not allow an empty translation unit")
    try:
        return _externals(terminals, Context(options.standard, reporter, packed))
    except FatalError as error:
        raise reporter.refusal(error) from None


def _externals(tokens: list[Token], context: Context) -> list[ExternalDeclaration]:
    scopes = context.scopes
    automaton = Automaton(grammar(context), scopes)
    recovery = Recovery(tokens, automaton, context)
    items = []
    index = 0
    while tokens[index].kind != "end":
        scope = scopes.open()
        outcome = automaton.run(tokens, index)
        if isinstance(outcome, Parsed):
            item = outcome.item and recovery.checkable_part(outcome.item, index)
            if item:
                items.append(item)
            index = outcome.end
        else:
            index = recovery.recover(index, outcome)
            scopes.close(scope)
            context.extension_depth = 0
    return items
