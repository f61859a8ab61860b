"""Runs the front end, or its first steps alone, in this process."""

from toolchain.frontend.compile import compile_c
from toolchain.frontend.options import STANDARDS, Options
from toolchain.frontend.parse.parser import parse
from toolchain.frontend.preprocess.preprocessor import preprocess
from toolchain.support.diagnostics import ToolError
from toolchain.support.reporter import Reporter
from toolchain.support.warnings import WarningPolicy


def preprocessed(text, name="a.c", **options):
    return preprocess(text, name, Options(**options), Reporter())


def expanded(text, **options):
    """The tokens' spellings, with one space between each two."""
    return " ".join(token.text for token in preprocessed(text, **options).tokens[:-1])


def parsed(text, **options):
    reporter = Reporter()
    tree = parse(preprocessed(text, **options).tokens, Options(**options), reporter)
    reporter.stop_if_errors()
    return tree


def diagnostics(text, *flags, name="a.c", **options):
    reporter = Reporter(WarningPolicy(flags))
    try:
        parse(preprocess(text, name, Options(**options), reporter).tokens, Options(**options), reporter)
    except ToolError as error:
        return error.diagnostics
    return reporter.diagnostics


def checked(text, *flags, standard="gnu17"):
    """The diagnostics of the whole front end."""
    reporter = Reporter(WarningPolicy(flags))
    try:
        compile_c(text, "a.c", Options(STANDARDS[standard]), reporter)
    except ToolError as error:
        return error.diagnostics
    return reporter.diagnostics


def messages(text, *flags, **options):
    """Each diagnostic's first line, without the file's name."""
    return [
        f"{each.position.line}:{each.position.column}: {each.severity}: {each.message}"
        if each.position
        else each.message
        for each in diagnostics(text, *flags, **options)
    ]
