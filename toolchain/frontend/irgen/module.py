"""Makes a module of a checked translation unit."""

from toolchain.frontend.irgen.function import generate_body, generate_startup
from toolchain.frontend.irgen.symbols import Symbols
from toolchain.frontend.options import Options
from toolchain.frontend.sema.symbols import Function, Symbol, Unit
from toolchain.ir import module as ir
from toolchain.ir.slots import share_slots
from toolchain.support.reporter import Reporter


def generate(unit: Unit, name: str, options: Options, reporter: Reporter) -> ir.Module:
    module = ir.Module(name, ir.Options(options.level, options.features, options.debug, options.fast_math))
    module.assembly = [text for text in unit.assembly if text.strip()]
    symbols = Symbols(module, unit.statics, options.common)
    wanted = [symbol for symbol in unit.statics if symbol.is_emitted and not _is_needless(symbol)]
    for symbol in wanted:
        symbols.address_of(symbol)
    frames = {}
    for symbol in wanted:
        if isinstance(symbol, Function) and symbol.body:
            function = symbols.address_of(symbol)
            assert isinstance(function, ir.Function)
            frames[symbol] = generate_body(symbol, function, symbols, reporter)
            module.hooks += [ir.Hook(kind, function, priority) for kind, priority in symbol.hooks.items()]
    for frame in frames.values():  # only now is it known which callees are defined
        share_slots(frame.scopes.lifetimes())
    symbols.fill_variables()
    if symbols.unfinished:
        generate_startup(module, symbols)
    if options.debug:
        from toolchain.frontend.irgen.debug import Describer

        addresses = {symbol: frame.addresses for symbol, frame in frames.items()}
        module.debug = Describer(module, symbols).describe(unit, addresses)
    return module


def _is_needless(symbol: Symbol) -> bool:
    """Headers are full of inline functions that nothing calls."""
    if not isinstance(symbol, Function) or symbol.mentions or symbol.hooks or "used" in symbol.attributes:
        return False
    return symbol.is_inline and symbol.linkage == "internal" and symbol.label is None
