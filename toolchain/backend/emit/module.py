"""Writes a module as assembly: a section for each symbol, so that the linker can drop the unused ones."""

from typing import TYPE_CHECKING

from toolchain.backend.convention import FRAME_POINTER
from toolchain.backend.emit.code import emit_code
from toolchain.backend.emit.data import emit_data, section_kind
from toolchain.backend.mir.code import MFunction
from toolchain.ir.module import LAST_PRIORITY, Alias, Hook, Module, Symbol, Variable
from toolchain.target.spelling import PRIVATE_PREFIXES, quote, spell

if TYPE_CHECKING:
    from toolchain.support.debug_entries import Entry

_BINDINGS = {"external": ".globl", "weak": ".weak", "linkonce": ".weak"}
_HOOK_SECTIONS = {"constructor": ".init_array", "destructor": ".fini_array"}


class ModuleWriter:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._files: dict[str, int] = {}
        self._functions: dict[Symbol, list[str]] = {}
        self._is_described = bool(module.debug and module.options.debug)
        self._placements: list[Entry] = []

    def add_function(self, code: MFunction) -> None:
        function = code.source
        lines, written = emit_code(
            code, f".L{len(self._functions)}", self._files if self._module.options.debug else None
        )
        usage = [spell(function.name), str(code.frame_size + code.below_frame)]
        usage.append("dynamic" if code.base == FRAME_POINTER else "static")
        if named := [each for each in code.objects if each.name]:
            largest = max(named, key=lambda each: each.size)
            usage += [quote(largest.name), str(largest.size)]
        preamble = f"\t.stack_usage\t{', '.join(usage)}"
        if function.align > 1:
            preamble += f"\n\t.balign\t{function.align}"
        self._functions[function] = _definition(function, "text", preamble, lines)
        if self._is_described:
            from toolchain.backend.emit.debug import placement

            self._placements.append(placement(code, written))

    def finish(self) -> str:
        module = self._module
        head = [f"\t.file\t{quote(module.source_name)}"]
        if words := module.options.features.words():
            head.append(f"\t.features\t{', '.join(words)}")
        head += [f"\t.file\t{number} {quote(name)}" for name, number in self._files.items()]
        head += [f"\t.globl\t{spell(name)}" for name in module.required if name not in module.symbols]
        head += [f"\t.text\n\t{text}" for text in module.assembly]
        parts = [head, *map(self._symbol, module.symbols.values()), *map(_hook, module.hooks)]
        if self._is_described:
            from toolchain.backend.emit.debug import debug_section

            parts.append(debug_section(module, self._placements))
        return "\n\n".join("\n".join(part) for part in parts if part) + "\n"

    def _symbol(self, symbol: Symbol) -> list[str]:
        name = spell(symbol.name)
        if not symbol.is_defined or symbol.linkage == "available":
            is_implied = symbol.linkage != "weak" and not symbol.name.startswith(PRIVATE_PREFIXES)
            return [] if is_implied and symbol.name not in self._module.required else _binding(symbol)
        if isinstance(symbol, Alias):
            return [*_binding(symbol), f"\t.set\t{name}, {spell(symbol.target.name)}"]
        if not isinstance(symbol, Variable):
            return self._functions[symbol]
        if symbol.linkage == "common":
            return [f"\t.comm\t{name}, {symbol.size}, {symbol.align}"]
        alignment = f"\t.p2align\t{symbol.align.bit_length() - 1}"
        return _definition(symbol, section_kind(symbol), alignment, emit_data(symbol))


def _binding(symbol: Symbol) -> list[str]:
    directive = _BINDINGS.get(symbol.linkage)
    return [f"\t{directive}\t{spell(symbol.name)}"] if directive else []


def _definition(symbol: Symbol, kind: str, preamble: str, body: list[str]) -> list[str]:
    name = spell(symbol.name)
    section = spell(f".{kind}.{symbol.name}")
    if isinstance(symbol, Variable) and symbol.section:
        section = f'{spell(symbol.section)}, "aw"'  # constants too, since they must lie with the variables
    return [
        f"\t.section\t{section}",
        *_binding(symbol),
        f"\t.type\t{name}, {'@function' if kind == 'text' else '@object'}",
        preamble,
        f"{name}:",
        *body,
        f"\t.size\t{name}, .-{name}",
    ]


def _hook(hook: Hook) -> list[str]:
    suffix = "" if hook.priority == LAST_PRIORITY else f".{hook.priority:05}"
    section = _HOOK_SECTIONS[hook.kind] + suffix
    return [f"\t.section\t{section}", "\t.p2align\t2", f"\t.long\t{spell(hook.function.name)}"]
