"""Gives `-Wdouble-promotion` for just those of the front end's suspects that end as calls.

A copy of the module is compiled to find out, so the answer comes with the other warnings, whichever stage the
command stops at. A file without suspects costs nothing.
"""

import re

from toolchain.analysis.calls import calls_in
from toolchain.analysis.patterns import callee_of
from toolchain.driver import pipelines
from toolchain.ir.module import Module
from toolchain.ir.printer import print_module
from toolchain.ir.reader import read_module
from toolchain.support.diagnostics import ToolError
from toolchain.support.reporter import Reporter
from toolchain.support.source import Position


def confirm_suspicions(module: Module, reporter: Reporter) -> None:
    suspicions, reporter.suspicions = reporter.suspicions, []
    callees = _callees_by_position(module)
    for each in suspicions:
        if any(name == each.routine or re.fullmatch("__.+df.*", name) for name in callees.get(each.site, ())):
            reporter.warning(each.at, each.name, each.message)
    reporter.stop_if_errors()


def _callees_by_position(module: Module) -> dict[Position, set[str]]:
    copy = read_module(print_module(module), module.source_name)
    copy.options = copy.options._replace(lto=False, debug=False)
    try:
        pipelines.optimise(copy)
        pipelines.legalize(copy)
    except ToolError:
        return {}  # the real compilation will say it
    callees: dict[Position, set[str]] = {}
    for function in copy.functions:
        for call in calls_in(function):
            if call.position and (callee := callee_of(call)):
                callees.setdefault(call.position, set()).add(callee.name)
    return callees
