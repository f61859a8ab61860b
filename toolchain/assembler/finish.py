"""The end of a file: fill in what waited for later labels, and make the object.

Symbols get an order that does not depend on the text's, so that a disassembly assembles to the same bytes.
"""

from toolchain.assembler.builder import Builder, Fixup
from toolchain.assembler.expressions import fitted
from toolchain.assembler.sections import OpenSection
from toolchain.assembler.syntax import AssemblyError
from toolchain.objects.code import INSTRUCTION_BYTES, label_offset, unpack_code
from toolchain.objects.object_file import ABSOLUTE, COMMON, UNDEFINED, ObjectFile, Relocation, Section, Symbol

Target = str | OpenSection  # a relocation's symbol by its name, or the start of a section
Reference = tuple[int, Target, bool]  # offset, target, whether to subtract

# Old C++ output describes its classes through these, and never reads the descriptions.
_TYPE_INFORMATION = "_ZTVN10__cxxabiv1"
# simtrax's library has a stand-in by this name that returns its float as it is. No other file may get it.
_FALSE_CONVERSION = "__extendsfdf2"


def finish(builder: Builder) -> ObjectFile:
    """On an error, `builder.line` is the line to blame."""
    symbols = builder.symbols
    for name, assignment in symbols.assignments.items():
        builder.line = assignment.line
        symbols.value_of(name)
    for section in builder.sections.values():
        if section.expansions:
            _refuse_shifted_targets(builder, section)
    references: dict[OpenSection, list[Reference]] = {section: [] for section in builder.sections.values()}
    for fixup in builder.fixups:
        builder.line = fixup.line
        references[fixup.section] += _fill_in(builder, fixup)
    labelled = {place.section for place in symbols.labels.values()}
    kept = [section for section in references if section.size or section in labelled]
    indices = {section: index for index, section in enumerate(kept)}
    exports = any(kind != "local" and symbols.is_defined(name) for name, kind in symbols.bindings.items())
    whole_program = builder.whole_program or (builder.dialect.declares_registers and not exports)
    if builder.dialect.is_lenient and symbols.is_defined(_FALSE_CONVERSION):
        symbols.bindings[_FALSE_CONVERSION] = "local"
    table = _defined_symbols(builder, indices)
    table |= _referenced_symbols(builder, references, indices, whole_program)
    order = sorted(table, key=lambda target: _rank(table[target]))
    numbers = {target: number for number, target in enumerate(order)}
    sections = [_section(section, references[section], numbers) for section in kept]
    features = builder.machine.features.with_operand_lists(builder.operand_lists)
    return ObjectFile(sections, [table[each] for each in order], features, builder.source, whole_program)


def _refuse_shifted_targets(builder: Builder, section: OpenSection) -> None:
    """A branch to a number counts the lines as written, and would miss after an extra instruction."""
    first = section.expansions[0]
    symbolic = {fixup.offset for fixup in builder.fixups if fixup.section is section}
    for address, encoded in enumerate(unpack_code(bytes(section.data))):
        within = label_offset(builder.machine.by_opcode[encoded[0]])
        if not within or address * INSTRUCTION_BYTES + within in symbolic:
            continue
        if (target := encoded[within // 4]) >= first.address:
            builder.line = first.line
            raise AssemblyError(
                f"'{first.mnemonic}' becomes two instructions, so the branch to {target} needs a label"
            )


def _rank(symbol: Symbol) -> tuple[bool, int, int, str]:
    return symbol.binding != "local", symbol.section, symbol.value, symbol.name


def _fill_in(builder: Builder, fixup: Fixup) -> list[Reference]:
    value = builder.symbols.evaluate(fixup.expression)
    number = value.number
    references: list[Reference] = []
    for sign, names in ((1, value.added), (-1, value.subtracted)):
        for name in names:
            if fixup.size != 4:
                raise AssemblyError(f"the address of '{name}' needs a word of 4 bytes")
            target: Target = name
            if builder.symbols.is_private(name):
                if name not in builder.symbols.labels:
                    raise AssemblyError(f"label '{name}' is not defined")
                target, address = builder.symbols.labels[name]
                number += sign * address
            references.append((fixup.offset, target, sign < 0))
    data = fitted(number, fixup.size).to_bytes(fixup.size, "little")
    fixup.section.data[fixup.offset : fixup.offset + fixup.size] = data
    return references


def _section(section: OpenSection, references: list[Reference], numbers: dict[Target, int]) -> Section:
    if section.kind in ("init", "fini") and section.size % 4:
        raise AssemblyError(f"section '{section.name}' must hold whole words")
    relocations = sorted(Relocation(offset, numbers[target], minus) for offset, target, minus in references)
    lines = [line for line in section.lines if line.address < section.address]
    data = bytes(section.data)
    return Section(section.name, section.kind, data, section.size, section.alignment, relocations, lines)


def _defined_symbols(builder: Builder, indices: dict[OpenSection, int]) -> dict[Target, Symbol]:
    symbols = builder.symbols
    table: dict[Target, Symbol] = {
        name: Symbol(name, COMMON, alignment, size, "global", "object")
        for name, (size, alignment) in symbols.commons.items()
    }
    for name in [*symbols.labels, *symbols.assignments]:
        if not symbols.is_private(name) and (location := _location(builder, name, indices)):
            binding, kind = symbols.bindings.get(name, "local"), symbols.types.get(name, "none")
            table[name] = Symbol(
                name, *location, _size(builder, name), binding, kind, symbols.frames.get(name)
            )
    return table


def _location(builder: Builder, name: str, indices: dict[OpenSection, int]) -> tuple[int, int] | None:
    """A symbol's section and value. A local name for another file's symbol has none."""
    symbols = builder.symbols
    if name in symbols.assignments:
        builder.line = symbols.assignments[name].line
    if place := symbols.place_of(name):
        return indices[place.section], fitted(place.address, 4)
    value = symbols.values[name]
    is_local = symbols.bindings.get(name, "local") == "local"
    if value.is_number:
        return None if is_local and abs(value.number) >> 31 else (ABSOLUTE, fitted(value.number, 4))
    if is_local:
        return None
    raise AssemblyError(f"'{name}' is exported, so it must be a number or a place in this file")


def _size(builder: Builder, name: str) -> int:
    if name not in builder.symbols.sizes:
        return 0
    expression, builder.line = builder.symbols.sizes[name]
    value = builder.symbols.evaluate(expression)
    if not value.is_number or value.number < 0:
        raise AssemblyError(f"the size of '{name}' must be a number, and not a negative one")
    return fitted(value.number, 4)


def _referenced_symbols(
    builder: Builder,
    references: dict[OpenSection, list[Reference]],
    indices: dict[OpenSection, int],
    whole_program: bool,
) -> dict[Target, Symbol]:
    """The starts of sections that private labels need, and the symbols that other files must define."""
    symbols = builder.symbols
    in_code = {target for each, found in references.items() if each.kind == "code" for _, target, _ in found}
    declared = [name for name, binding in symbols.bindings.items() if binding != "local"]
    referenced = [target for found in references.values() for _, target, _ in found]
    table: dict[Target, Symbol] = {}
    for target in dict.fromkeys([*declared, *referenced]):
        if isinstance(target, OpenSection):
            table[target] = Symbol("", indices[target], type="section")
        elif not symbols.is_defined(target):
            # simtrax runs a program whose data names something that is missing.
            is_optional = builder.dialect.is_lenient and (
                whole_program or target.startswith(_TYPE_INFORMATION)
            )
            is_weak = symbols.bindings.get(target) == "weak" or (is_optional and target not in in_code)
            table[target] = Symbol(target, UNDEFINED, binding="weak" if is_weak else "global")
    return table
