"""Directives: one function for each, and the table that names them."""

from collections.abc import Callable, Iterator
from functools import partial

from toolchain.assembler.builder import Builder
from toolchain.assembler.sections import flagged_kind, implied_kind
from toolchain.assembler.symbols import Common, Deferred, Place
from toolchain.assembler.syntax import AssemblyError, Token, Tokens
from toolchain.objects import properties
from toolchain.objects.object_file import Frame
from toolchain.support.source import InlinedCall, Position
from toolchain.support.spelling import did_you_mean
from toolchain.target.machine import machine_for

MAX_ALIGNMENT_BITS = 28

# Of no use on this machine, or to the tools here. So is every `.cfi_` one.
_IGNORED = """
    .mask .fmask .ident .hidden .protected .internal .extern .addrsig .addrsig_sym .abicalls .option
"""
_NEEDS_PREPROCESSOR = ".macro .rept .irp .irpc .if .ifdef .ifndef .include"


def apply_directive(builder: Builder, name: Token, tokens: Tokens) -> None:
    if handler := _DIRECTIVES.get(name.text):
        handler(builder, tokens)
    elif name.text in _IGNORED.split() or name.text.startswith(".cfi_") or builder.section.kind == "note":
        tokens.skip_statement()
    elif name.text in _NEEDS_PREPROCESSOR.split():
        raise AssemblyError(f"'{name.text}' is not supported; run the C preprocessor over the file instead")
    else:
        raise AssemblyError(f"unknown directive '{name.text[:40]}'{did_you_mean(name.text, _DIRECTIVES)}")


def _each(tokens: Tokens) -> Iterator[None]:
    """One turn for each item of a list."""
    if not tokens.at_end:
        yield
        while tokens.accept(","):
            yield


def _type_word(tokens: Tokens) -> str:
    if tokens.current.text in ("@", "%"):
        tokens.take()
    return tokens.name()


def _section(builder: Builder, tokens: Tokens) -> None:
    name = tokens.name()
    while tokens.accept("-"):
        name += f"-{tokens.name()}"
    if name == properties.SECTION:
        raise AssemblyError(f"the section name '{name}' is reserved")
    kind = implied_kind(name)
    if kind is None and tokens.accept(","):
        flags = tokens.text()
        kind = flagged_kind(flags, tokens.accept(",") and _type_word(tokens) == "nobits")
    tokens.skip_statement()
    builder.switch_to(builder.section_named(name, kind or "data"))


def _standard_section(name: str, builder: Builder, tokens: Tokens) -> None:
    builder.switch_to(builder.section_named(name, implied_kind(name) or "data"))


def _previous(builder: Builder, tokens: Tokens) -> None:
    builder.switch_to(builder.previous_section)


def _align(is_exponent: bool, builder: Builder, tokens: Tokens) -> None:
    alignment = _alignment(builder, tokens, is_exponent)
    fill = _fill_byte(builder, tokens)
    tokens.skip_statement()
    if builder.section.kind == "code":
        builder.align_code(alignment)
    else:
        builder.align(builder.section, alignment, fill)


def _alignment(builder: Builder, tokens: Tokens, is_exponent: bool = False) -> int:
    if is_exponent:
        return 1 << builder.number(tokens, "the alignment's exponent", MAX_ALIGNMENT_BITS)
    column = tokens.current.column
    alignment = builder.number(tokens, "the alignment", 1 << MAX_ALIGNMENT_BITS) or 1
    if alignment.bit_count() != 1:
        raise AssemblyError("an alignment must be a power of two", column)
    return alignment


def _fill_byte(builder: Builder, tokens: Tokens) -> bytes:
    is_given = tokens.accept(",") and tokens.current.text != ","
    return bytes([builder.number(tokens, "the fill byte", 255, -128) & 255 if is_given else 0])


def _integers(size: int, builder: Builder, tokens: Tokens) -> None:
    section = builder.data_section()
    for _ in _each(tokens):
        builder.add_value(section, builder.word(tokens) if size == 4 else builder.expression(tokens), size)


def _floats(size: int, builder: Builder, tokens: Tokens) -> None:
    section = builder.data_section()
    for _ in _each(tokens):
        builder.add_data(section, builder.float_bits(tokens, 8 * size).to_bytes(size, "little"))


def _strings(terminator: bytes, builder: Builder, tokens: Tokens) -> None:
    section = builder.data_section(is_string=True)
    for _ in _each(tokens):
        builder.add_data(section, tokens.string() + terminator)


def _space(builder: Builder, tokens: Tokens) -> None:
    count = builder.number(tokens, "the size")
    builder.add_data(builder.data_section(), _fill_byte(builder, tokens), count)


def _fill(builder: Builder, tokens: Tokens) -> None:
    count = builder.number(tokens, "the count")
    size = builder.number(tokens, "the size", 8) if tokens.accept(",") else 1
    value = builder.number(tokens, "the value", lowest=-(1 << 31)) if tokens.accept(",") else 0
    builder.add_data(builder.data_section(), (value & 0xFFFFFFFF).to_bytes(8, "little")[:size], count)


def _bind(binding: str, builder: Builder, tokens: Tokens) -> None:
    for _ in _each(tokens):
        name = tokens.name()
        if (builder.symbols.bindings.get(name), binding) != ("weak", "global"):
            builder.symbols.bindings[name] = binding


def _subject(tokens: Tokens) -> str:
    """The symbol that a directive is about."""
    name = tokens.name()
    tokens.expect(",")
    return name


def _type(builder: Builder, tokens: Tokens) -> None:
    name = _subject(tokens)
    kinds = {"function": "function", "object": "object", "gnu_unique_object": "object", "notype": "none"}
    column = tokens.current.column
    if (word := _type_word(tokens)) not in kinds:
        raise AssemblyError("a symbol's type must be @function, @object or @notype", column)
    builder.symbols.types[name] = kinds[word]


def _size(builder: Builder, tokens: Tokens) -> None:
    name = _subject(tokens)
    builder.symbols.sizes[name] = Deferred(builder.expression(tokens), builder.line)
    builder.fresh_labels.clear()


def _set(builder: Builder, tokens: Tokens) -> None:
    # A lone word, as in `.set noreorder`, is a mode of other assemblers.
    if tokens.current.kind == "name" and tokens.following.kind == "end" and builder.dialect.is_lenient:
        tokens.take()
    else:
        assign(builder, _subject(tokens), tokens)


def assign(builder: Builder, name: str, tokens: Tokens) -> None:
    if name == ".":
        raise AssemblyError("'.' cannot be assigned; use '.zero' or '.align'")
    builder.symbols.assign(name, Deferred(builder.word(tokens), builder.line))


def _common(is_local: bool, builder: Builder, tokens: Tokens) -> None:
    symbols, name = builder.symbols, _subject(tokens)
    size = builder.number(tokens, "the size")
    alignment = _alignment(builder, tokens) if tokens.accept(",") else min(size & -size, 8) or 1
    earlier = symbols.commons.pop(name, Common(0, 1))
    symbols.require_new(name)
    symbols.types[name] = "object"
    if is_local or symbols.bindings.get(name) == "local":
        section = builder.section_named(f".bss.{name}", "bss")
        builder.align(section, alignment)
        symbols.labels[name] = Place(section, section.address)
        symbols.sizes[name] = Deferred([size], builder.line)
        builder.add_data(section, b"\0", size)
    else:
        symbols.commons[name] = Common(max(size, earlier.size), max(alignment, earlier.alignment))
        symbols.bindings[name] = "global"


def _file(builder: Builder, tokens: Tokens) -> None:
    if tokens.current.kind == "string":
        builder.source = tokens.text()
        return
    number = builder.number(tokens, "a file's number")
    builder.files[number] = tokens.text()
    if tokens.current.kind == "string":
        builder.files[number] += f"/{tokens.text()}"
    tokens.skip_statement()


def _location(builder: Builder, tokens: Tokens) -> None:
    place, calls = _place(builder, tokens), []
    while tokens.accept("inlined"):
        calls.append(InlinedCall(tokens.name(), _place(builder, tokens)))
    tokens.skip_statement()
    builder.set_position(place._replace(inlined=tuple(calls)) if place.line and place.file else None)


def _place(builder: Builder, tokens: Tokens) -> Position:
    number = builder.number(tokens, "a file's number")
    if number not in builder.files:
        raise AssemblyError(f"no '.file {number} \"NAME\"' comes before this")
    line = builder.number(tokens, "the line")
    column = builder.number(tokens, "the column") if tokens.current.kind == "number" else 0
    return Position(builder.files[number], line, column)


def _features(builder: Builder, tokens: Tokens) -> None:
    features = builder.machine.features
    for _ in _each(tokens):
        column, word = tokens.current.column, ""
        while not tokens.at_end and tokens.current.text != ",":
            word += tokens.take().text
        try:
            features = features.with_word(word)
        except ValueError as error:
            raise AssemblyError(str(error), column) from None
    before, builder.machine = builder.machine, machine_for(features)
    has_code = any(section.kind == "code" and section.data for section in builder.sections.values())
    if has_code and not before.by_opcode.items() <= builder.machine.by_opcode.items():
        raise AssemblyError("the machine cannot lose or change an instruction once there is code")


def _whole_program(builder: Builder, tokens: Tokens) -> None:
    builder.whole_program = True


def _stack_usage(builder: Builder, tokens: Tokens) -> None:
    name = _subject(tokens)
    size = builder.number(tokens, "the frame's size")
    tokens.expect(",")
    if tokens.current.text not in ("static", "dynamic"):
        raise tokens.current.error("'static' or 'dynamic'")
    frame = Frame(size, tokens.take().text == "dynamic")
    if tokens.accept(","):
        variable = tokens.text()
        tokens.expect(",")
        frame = frame._replace(largest_variable=variable, variable_size=builder.number(tokens, "the size"))
    builder.symbols.frames[name] = frame


def _enter_function(builder: Builder, tokens: Tokens) -> None:
    builder.function = tokens.name()
    builder.symbols.types[builder.function] = "function"
    tokens.skip_statement()


def _frame(builder: Builder, tokens: Tokens) -> None:
    _subject(tokens)
    builder.symbols.frames[builder.function] = Frame(builder.number(tokens, "the frame's size"))
    tokens.skip_statement()


def _end_function(builder: Builder, tokens: Tokens) -> None:
    builder.function = ""
    tokens.skip_statement()


_DIRECTIVES: dict[str, Callable[[Builder, Tokens], None]] = {
    ".section": _section,
    **{
        name: partial(_standard_section, name)
        for name in (".text", ".rodata", ".rdata", ".data", ".sdata", ".bss", ".sbss")
    },
    ".previous": _previous,
    **dict.fromkeys([".align", ".p2align"], partial(_align, True)),
    ".balign": partial(_align, False),
    ".byte": partial(_integers, 1),
    **dict.fromkeys([".short", ".half", ".hword", ".2byte"], partial(_integers, 2)),
    **dict.fromkeys([".long", ".word", ".int", ".4byte", ".gpword"], partial(_integers, 4)),
    **dict.fromkeys([".quad", ".8byte"], partial(_integers, 8)),
    **dict.fromkeys([".float", ".single"], partial(_floats, 4)),
    ".double": partial(_floats, 8),
    ".ascii": partial(_strings, b""),
    **dict.fromkeys([".asciz", ".string"], partial(_strings, b"\0")),
    **dict.fromkeys([".zero", ".space", ".skip"], _space),
    ".fill": _fill,
    **dict.fromkeys([".globl", ".global"], partial(_bind, "global")),
    ".weak": partial(_bind, "weak"),
    ".local": partial(_bind, "local"),
    ".type": _type,
    ".size": _size,
    **dict.fromkeys([".set", ".equ"], _set),
    ".comm": partial(_common, False),
    ".lcomm": partial(_common, True),
    ".file": _file,
    ".loc": _location,
    ".features": _features,
    ".whole_program": _whole_program,
    ".stack_usage": _stack_usage,
    ".ent": _enter_function,
    ".frame": _frame,
    ".end": _end_function,
}
