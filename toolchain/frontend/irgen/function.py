"""Generates the body of one function."""

from toolchain.frontend.irgen import calls, convention, places, statements, values
from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.irgen.location import Location
from toolchain.frontend.irgen.symbols import Symbols
from toolchain.frontend.sema.symbols import Function
from toolchain.frontend.sema.types import VOID
from toolchain.ir import module as ir
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.signature import signature
from toolchain.support.reporter import Reporter
from toolchain.support.tokens import Token


class _Generator(Frame):
    value = values.value
    store = values.store
    locate = places.locate
    run = statements.run


def generate_startup(module: ir.Module, symbols: Symbols) -> None:
    """A constructor, before all the program's own, that stores what `StartupValue`s come to."""
    function = ir.Function(symbols.fresh_name(".startup"), signature(()), "internal")
    module.add(function)
    module.hooks.insert(0, ir.Hook("constructor", function, priority=0))
    frame = _Generator(function, symbols)
    for variable, pieces in symbols.unfinished:
        frame.build.position = variable.position
        for piece in pieces:
            frame.store(Location(variable).plus(frame.build, piece.offset), piece.value)
    frame.build.ret()


def generate_body(symbol: Function, function: ir.Function, symbols: Symbols, reporter: Reporter) -> Frame:
    assert symbol.body
    frame = _Generator(function, symbols)
    frame.build.position = function.position
    calls.receive_arguments(frame, symbol)
    frame.run(symbol.body)
    frame.build.position = symbol.body.at.position
    calls.give_result(frame, None)
    remove_unreachable(function)
    if reporter.policy_at(symbol.body.at).is_enabled("uninitialized"):
        frame.accesses.report(function.blocks, reporter)
    if frame.build.block in function.blocks and not symbol.is_main:
        _warn_of_reaching_the_end(symbol, symbol.body.at, reporter)
    return frame


def _warn_of_reaching_the_end(symbol: Function, end: Token, reporter: Reporter) -> None:
    if "noreturn" in symbol.attributes:
        reporter.warning(end, "", f"'{symbol.name}' is declared 'noreturn' but does return")
    elif convention.result_of(symbol) is not VOID:
        reporter.warning(end, "return-type", f"control reaches the end of non-void function '{symbol.name}'")
