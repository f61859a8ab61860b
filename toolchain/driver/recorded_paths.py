"""`-fdebug-prefix-map`: changes the file names that a module records, so any folder gives one build."""

from toolchain.ir.module import Module
from toolchain.support.source import InlinedCall, Position, PrefixMap, remapped


def remap_paths(module: Module, prefixes: PrefixMap) -> None:
    def moved(position: Position) -> Position:
        calls = tuple(InlinedCall(call.function, moved(call.site)) for call in position.inlined)
        return position._replace(file=remapped(position.file, prefixes), inlined=calls)

    module.source_name = remapped(module.source_name, prefixes)
    if module.debug:
        from toolchain.support.debug_entries import with_files_remapped

        module.debug = with_files_remapped(module.debug, prefixes)
    for symbol in module.symbols.values():
        symbol.position = symbol.position and moved(symbol.position)
    for function in module.functions:
        for inst in function.instructions():
            inst.position = inst.position and moved(inst.position)
            for mark in (inst.block.marks or {}).get(inst, ()):
                mark.position = moved(mark.position)
