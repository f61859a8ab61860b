"""GNU attributes: what a list of them says, and the ones that change a type."""

from collections.abc import Sequence
from typing import Literal

from attrs import field

from toolchain.frontend import refusals
from toolchain.frontend.parse import syntax
from toolchain.frontend.sema.constants import integer_constant
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.literals import plain_string, string, text_of
from toolchain.frontend.sema.relations import without_enum
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Format
from toolchain.frontend.sema.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    INVALID,
    MAX_ALIGNMENT,
    FloatType,
    IntegerType,
    Type,
    VectorType,
    integer_of_size,
)
from toolchain.ir.module import LAST_PRIORITY
from toolchain.ir.sections import is_named_section, is_ordinary_section
from toolchain.ir.types import MAX_LANES
from toolchain.support.integers import exact_log2
from toolchain.support.records import record
from toolchain.support.reporter import CompileError
from toolchain.support.spelling import did_you_mean

_WORDS = (
    "always_inline", "artificial", "cold", "common", "const", "deprecated", "gnu_inline", "nocommon",
    "noinline", "noreturn", "packed", "pure", "returns_twice", "transparent_union", "unavailable", "unused",
    "used", "warn_unused_result", "weak",
)  # fmt: skip
_SYNONYMS = {
    "externally_visible": "used", "maybe_unused": "unused", "noipa": "noinline", "retain": "used",
    "weak_import": "weak",
}  # fmt: skip
_RETYPING = ("mode", "vector_size", "ext_vector_type")
_WITH_ARGUMENTS = (
    "alias",
    "aligned",
    "cleanup",
    "constructor",
    "destructor",
    "format",
    "optimize",
    "section",
    *_RETYPING,
)
# Hints, and requests for what is so anyway.
_HARMLESS = (
    "access", "alloc_align", "alloc_size", "assume_aligned", "designated_init", "fallthrough", "flatten",
    "format_arg", "gcc_struct", "hot", "leaf", "malloc", "may_alias", "no_icf", "no_instrument_function",
    "no_profile_instrument_function", "no_sanitize", "no_sanitize_address", "no_sanitize_thread",
    "no_sanitize_undefined", "no_split_stack", "no_stack_limit", "no_stack_protector", "noclone", "nodebug",
    "noinit", "nonnull", "nonstring", "noplt", "nothrow", "returns_nonnull", "sentinel", "tls_model",
    "visibility",
)  # fmt: skip
# All the others of gcc's and clang's that can change what a program does.
_REFUSED = (
    "address_space", "arm_sve_vector_bits", "blocks", "clang_builtin_alias", "copy",
    "enable_if", "hardbool", "ifunc", "internal_linkage", "interrupt", "matrix_type", "ms_struct",
    "naked", "neon_polyvector_type", "neon_vector_type", "no_builtin", "no_reorder", "opencl_constant",
    "opencl_generic", "opencl_global", "opencl_local", "opencl_private", "overloadable",
    "pass_dynamic_object_size", "pass_object_size", "selectany", "shared", "signal", "symver", "weakref",
)  # fmt: skip
SUPPORTED = frozenset({"musttail", *_WORDS, *_SYNONYMS, *_WITH_ARGUMENTS, *_HARMLESS})

BARE_ALIGNMENT = 16  # for `aligned` with no number, as in clang and on the host
_INTEGER_MODES = {"QI": 1, "byte": 1, "HI": 2, "SI": 4, "word": 4, "pointer": 4, "DI": 8}
_FLOAT_MODES = {"SF": FLOAT, "DF": DOUBLE}


@record
class Attributes:
    words: frozenset[str] = frozenset()
    alignment: int = 0
    alias: str | None = None
    section: str = ""
    format: Format | None = None
    cleanup: syntax.Expression | None = None
    hooks: dict[Literal["constructor", "destructor"], int] = field(factory=dict)
    retyping: list[syntax.Attribute] = field(factory=list)


NONE = Attributes()


def read(cx: Context, nodes: Sequence[syntax.Attribute]) -> Attributes:
    if not nodes:
        return NONE
    found = Attributes()
    for node in nodes:
        with cx.recovering:
            _add(cx, found, node)
    return found


def _add(cx: Context, found: Attributes, node: syntax.Attribute) -> None:
    name = _SYNONYMS.get(node.name, node.name)
    if name in _WORDS:
        found.words |= {name}
    elif name in _RETYPING:
        found.retyping.append(node)
    elif name == "aligned":
        wanted = alignment(cx, _only_argument(node)) if node.arguments else BARE_ALIGNMENT
        found.alignment = max(found.alignment, wanted)
    elif name == "alias":
        found.alias = plain_string(cx, _only_argument(node), "the target of an alias")
    elif name in ("constructor", "destructor"):
        found.hooks["constructor" if name == "constructor" else "destructor"] = _priority(cx, node)
    elif name == "cleanup":
        found.cleanup = _only_argument(node)
    elif name == "format":
        found.format = _format(cx, node)
    elif name == "optimize":
        flags = [text_of(string(cx, each)) for each in node.arguments if isinstance(each, syntax.String)]
        if message := refusals.of_optimize(flags, cx.options.fast_math):
            raise CompileError(node.token, message)
    elif name == "section":
        section = plain_string(cx, _only_argument(node), "the name of a section")
        if is_named_section(section):
            found.section = section
        elif not is_ordinary_section(section):
            raise CompileError(node.token, f"the 'section' attribute is not supported for '{section}'")
    elif name == "scalar_storage_order":
        if plain_string(cx, _only_argument(node), "a byte order") != "little-endian":
            raise CompileError(
                node.token, f"the '{name}' attribute is not supported, but for 'little-endian'"
            )
    elif name == "musttail":
        raise CompileError(node.token, "the 'musttail' attribute must stand alone before a 'return'")
    elif name in _REFUSED:
        raise CompileError(node.token, f"the '{name}' attribute is not supported")
    elif name not in _HARMLESS:
        cx.warning(
            node.token, "attributes", f"'{name}' attribute ignored{did_you_mean(name, sorted(SUPPORTED))}"
        )


def _only_argument(node: syntax.Attribute) -> syntax.Expression:
    if len(node.arguments) != 1:
        raise CompileError(node.token, f"the '{node.name}' attribute takes one argument")
    return node.arguments[0]


def alignment(cx: Context, node: syntax.Expression) -> int:
    """An alignment that a program asks for. Zero asks for nothing."""
    value = integer_constant(cx, node, "the requested alignment").value
    if value and exact_log2(value) is None:
        raise CompileError(node.token, f"requested alignment {value} is not a positive power of 2")
    if value > MAX_ALIGNMENT:
        raise CompileError(node.token, f"requested alignment {value} is past the limit of {MAX_ALIGNMENT}")
    return value


def _priority(cx: Context, node: syntax.Attribute) -> int:
    if not node.arguments:
        return LAST_PRIORITY
    priority = integer_constant(cx, _only_argument(node), "a priority").value
    if not 0 <= priority <= LAST_PRIORITY:
        raise CompileError(node.token, f"a {node.name}'s priority must be from 0 to {LAST_PRIORITY}")
    return priority


def _format(cx: Context, node: syntax.Attribute) -> Format | None:
    if len(node.arguments) != 3:
        raise CompileError(node.token, "the 'format' attribute takes three arguments")
    style, *positions = node.arguments
    text, first = (integer_constant(cx, each, "an argument's position").value for each in positions)
    is_printf = style.token.text.strip("_") in ("printf", "gnu_printf")
    return Format(text, first) if is_printf and 0 < text < first else None


def retyped(cx: Context, ctype: Type, attributes: Attributes) -> Type:
    """The specifiers' type after `mode`, `vector_size` and `ext_vector_type`."""
    for node in attributes.retyping:
        if ctype is INVALID:
            break
        if not isinstance(ctype, (IntegerType, FloatType)) or ctype is BOOL:
            raise CompileError(node.token, f"cannot apply the '{node.name}' attribute to {quoted(ctype)}")
        ctype = _in_mode(ctype, node) if node.name == "mode" else _vector_of(cx, ctype, node)
    return ctype


def _in_mode(ctype: Type, node: syntax.Attribute) -> Type:
    mode = _only_argument(node).token.text.strip("_")
    if isinstance(ctype, IntegerType) and mode in _INTEGER_MODES:
        return integer_of_size(_INTEGER_MODES[mode], ctype.signed)
    if isinstance(ctype, FloatType) and mode in _FLOAT_MODES:
        return _FLOAT_MODES[mode]
    raise CompileError(node.token, f"mode '{mode}' is not supported for {quoted(ctype)}")


def _vector_of(cx: Context, element: IntegerType | FloatType, node: syntax.Attribute) -> VectorType:
    lanes = integer_constant(cx, _only_argument(node), "the size of a vector").value
    has_swizzles = node.name == "ext_vector_type"
    if not has_swizzles:
        lanes, rest = divmod(lanes, element.size)
        if rest or exact_log2(lanes) is None:
            raise CompileError(node.token, f"the size of a vector must be a power of 2 times {element.size}")
    if not 0 < lanes <= MAX_LANES:
        raise CompileError(node.token, f"a vector must have from 1 to the limit of {MAX_LANES} lanes")
    plain = without_enum(element)
    assert isinstance(plain, (IntegerType, FloatType))
    return VectorType(plain, lanes, has_swizzles)
