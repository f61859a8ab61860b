"""Declarations of variables, functions and typedef names (C11 6.7, 6.9.2)."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import attributes, library, linkage, specifiers
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import value_of
from toolchain.frontend.sema.declarators import Derived, derived, refuse_global
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.initializers import initialise
from toolchain.frontend.sema.lint import is_word_address
from toolchain.frontend.sema.literals import plain_string
from toolchain.frontend.sema.places import note_inline_restriction
from toolchain.frontend.sema.relations import compatible, storable
from toolchain.frontend.sema.specifiers import Specified
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Function, Symbol, Typedef, Variable
from toolchain.frontend.sema.typed import Define, Evaluate, Expr, Statement
from toolchain.frontend.sema.types import (
    CONST,
    INVALID,
    VOID,
    ArrayType,
    EnumType,
    FunctionType,
    IntegerType,
    Qualified,
    RecordType,
    Type,
)
from toolchain.support.reporter import CompileError, note
from toolchain.support.tokens import Token

MAX_OBJECT_SIZE = 1 << 28


def declaration(cx: Context, node: syntax.Declaration) -> list[Statement]:
    """What must run where the declaration stands."""
    statements: list[Statement] = []
    start = len(cx.pending_sizes)
    with cx.under_extension.when(node.extension):
        what = specifiers.specified(cx, node.specifiers, is_alone=not node.declared, may_infer=True)
        if not node.declared:
            _check_empty(cx, what)
        elif not node.specifiers.has_keywords_or_types and cx.options.standard.year < 1999:
            cx.violation(node.token, "", "declaration has no type or storage class")
        elif what.is_inferred and len(node.declared) > 1:
            cx.error(node.declared[1].token, f"'{what.node.basic[0].text}' may declare only one name")
        for declared in node.declared:
            result = derived(cx, what, declared.declarator)
            statements += [Evaluate(size) for size in cx.take_sizes(start)]
            with cx.recovering:
                statements += _declare(cx, what, declared, result)
                if result.attributes.cleanup:
                    _add_cleanup(cx, declared.token, result.attributes.cleanup)
            cx.declare_invalid(declared.token)
    return statements + [Evaluate(size) for size in cx.take_sizes(start)]


def _add_cleanup(cx: Context, name: Token, function: syntax.Expression) -> None:
    variable, at = cx.scope.names.get(name.text), function.token
    if not (isinstance(function, syntax.Name) and isinstance(cx.expression(function).type, FunctionType)):
        raise CompileError(at, "the 'cleanup' attribute needs the name of a function")
    if not isinstance(variable, Variable) or variable.storage == "static":
        return cx.warning(at, "attributes", "'cleanup' attribute ignored: it is for automatic variables")
    address = syntax.Unary(name.with_text("&", "&"), syntax.Name(name))
    cx.jumps.guard(name, cleanup=cx.expression(syntax.Call(at, function, [address])))


def _check_empty(cx: Context, what: Specified) -> None:
    node, ctype = what.node, what.base.type
    attributes.read(cx, node.attributes)
    if ctype is INVALID or (node.attributes and what.is_implicit_int):  # `__attribute__((fallthrough));`
        return
    extras = [*node.storage, *node.qualifiers, *node.function, *(each.token for each in node.alignments)]
    for token in extras:
        if token in node.function or (token.kind in ("auto", "register") and cx.function is None):
            return cx.error(token, f"'{token.text}' in an empty declaration")
    named = node.types[0] if node.types else None
    if not (isinstance(named, syntax.Enum) or (isinstance(named, syntax.Record) and named.tag)):
        cx.violation(node.token, "", "declaration does not declare anything")
    elif extras and isinstance(ctype, (RecordType, EnumType)) and ctype.at not in (named.tag, named.token):
        cx.violation(extras[0], "", f"with '{extras[0].text}', this does not declare {quoted(ctype)} anew")
    elif extras:
        cx.warning(extras[0], "", f"useless '{extras[0].text}' in an empty declaration")


def _inferred_from(cx: Context, word: str, node: syntax.Declared) -> Expr:
    given = node.initializer
    if node.declarator.derivations or not given or isinstance(given, syntax.InitializerList):
        raise CompileError(node.token, f"'{word}' needs a plain name and an expression to initialize it")
    return value_of(cx, cx.expression(given))


def _declare(cx: Context, what: Specified, node: syntax.Declared, result: Derived) -> list[Statement]:
    at, ctype = node.token, result.declared.type
    if cx.function is None and what.storage in ("auto", "register"):
        raise CompileError(what.node.storage[0], f"'{at.text}' cannot be '{what.storage}' outside a function")
    if what.is_constexpr and (
        not node.initializer or what.storage in ("typedef", "extern") or what.thread_local
    ):
        raise CompileError(at, "'constexpr' needs the definition of an object, with an initializer")
    if what.is_inferred:
        if what.storage == "typedef":
            raise CompileError(at, "'__auto_type' needs a variable and its initializer")
        value = _inferred_from(cx, what.node.basic[0].text, node)
        result = result._replace(declared=Qualified(storable(value.type), what.base.quals))
        return _initialise(cx, _declare_variable(cx, what, node, result), value)
    if what.storage != "typedef" and not isinstance(ctype, FunctionType):
        variable = _declare_variable(cx, what, node, result)
        if node.initializer:
            return _initialise(cx, variable, node.initializer)
        return _leave_uninitialised(cx, variable, what.storage)
    if what.storage == "typedef":
        _declare_typedef(cx, what, at, result)
    else:
        _bind_label(cx, declare_function(cx, what, at, result), node)
        last = node.declarator.derivations[-1] if node.declarator.derivations else None
        if isinstance(last, syntax.FunctionOf) and last.names:
            cx.violation(last.names[0], "", "parameter names (without types) in a function declaration")
    if node.initializer:
        kind = "typedef" if what.storage == "typedef" else "function"
        raise CompileError(at, f"{kind} '{at.text}' is initialized like a variable")
    return []


def _declare_typedef(cx: Context, what: Specified, at: Token, result: Derived) -> None:
    declared, found, _ = result
    ctype, earlier = declared.type, cx.scope.names.get(at.text)
    if isinstance(earlier, Typedef):
        before = note(earlier.at, f"it was declared as {quoted(*earlier.declared[:2])} here")
        if not (_is_same(earlier.declared.type, ctype) and earlier.declared.quals == declared.quals):
            raise CompileError(
                at, f"conflicting types for '{at.text}'; have {quoted(ctype, declared.quals)}", before
            )
        cx.needs_standard(2011, at, "repeating a typedef")
        del cx.scope.names[at.text]
    cx.bind(at.text, Typedef(at, declared._replace(alignment=found.alignment or declared.alignment)))
    if isinstance(ctype, (RecordType, EnumType)) and not (ctype.tag or ctype.name):
        ctype.name = at.text
    if isinstance(ctype, RecordType) and ctype.is_union:
        ctype.is_transparent |= "transparent_union" in found.words
    if ctype.is_variably_modified and cx.function:
        cx.jumps.guard(at)
    specifiers.refuse_function_specifiers(cx, what, "a typedef")
    specifiers.refuse_alignas(what, "a typedef")


def _is_same(a: Type, b: Type) -> bool:
    return INVALID in (a, b) or (compatible(a, b) and quoted(a) == quoted(b) and not a.is_variably_modified)


def declare_function(cx: Context, what: Specified, at: Token, result: Derived) -> Function:
    declared, found, _ = result
    if cx.function and what.storage not in (None, "extern"):
        raise CompileError(at, f"a function declared in a block cannot be '{what.storage}'")
    if what.thread_local:
        cx.error(what.thread_local, f"a function cannot be '{what.thread_local.text}'")
    if declared.type.is_variably_modified:
        raise CompileError(at, f"function '{at.text}' has the variably modified type {quoted(declared.type)}")
    specifiers.refuse_alignas(what, "a function")
    function = linkage.declare(cx, at, declared, what.storage)
    assert isinstance(function, Function)
    apply_attributes(function, found.words, found.alias, at)
    if found.section:
        raise CompileError(at, f"the 'section' attribute is not supported for code in '{found.section}'")
    function.format = found.format or function.format
    function.hooks |= found.hooks
    function.alignment = max(function.alignment, found.alignment)
    if what.says("_Noreturn"):
        function.attributes |= {"noreturn"}
    if function.is_main:
        specifiers.refuse_function_specifiers(cx, what, "'main'")
    elif cx.function is None:
        _note_inline(cx, function, bool(what.says("inline")), what.storage == "extern")
    library.recognise(cx, function)
    return function


def _note_inline(cx: Context, function: Function, is_inline: bool, is_extern: bool) -> None:
    """In gcc's old dialect `extern inline` means what plain `inline` does in C99, and the other way round."""
    if "gnu_inline" in function.attributes and not (function.is_inline or function.is_defined):
        function.is_inline_only = True  # in that dialect, the plain declarations so far asked for nothing
    function.is_inline |= is_inline
    options = cx.options
    function.has_old_inline = (
        options.gnu89_inline or options.standard.year < 1999 or "gnu_inline" in function.attributes
    )
    if function.has_old_inline:
        function.is_inline_only &= is_extern or not is_inline
    else:
        function.is_inline_only &= is_inline and not is_extern


def apply_attributes(symbol: Symbol, words: frozenset[str], alias: str | None, at: Token) -> None:
    symbol.attributes |= words
    if "weak" in words and symbol.linkage != "external":
        raise CompileError(at, f"weak symbol '{at.text}' must have external linkage")
    if alias:
        if not symbol.linkage:
            raise CompileError(at, f"'{at.text}' has no linkage, so it cannot be an alias")
        define(symbol, at)
        symbol.alias = alias


def define(symbol: Symbol, at: Token) -> None:
    if symbol.is_defined:
        raise CompileError(
            at, f"redefinition of '{symbol.name}'", note(symbol.at, "it was first defined here")
        )
    symbol.is_defined, symbol.at = True, at


def _bind_label(cx: Context, symbol: Symbol, node: syntax.Declared) -> None:
    if not node.asm_label:
        return
    label = plain_string(cx, node.asm_label, "an 'asm' label")
    if isinstance(symbol, Variable) and symbol.storage == "register":
        symbol.register = label
        return
    if not symbol.linkage:
        raise CompileError(node.asm_label.token, "an 'asm' label on a local variable is not supported")
    if not label or "\0" in label:
        raise CompileError(node.asm_label.token, "an 'asm' label must be the name of a symbol")
    if symbol.label not in (None, label):
        raise CompileError(node.asm_label.token, f"'{symbol.name}' already has the label '{symbol.label}'")
    symbol.label = label
    if label.startswith("llvm."):
        library.bind_intrinsic(symbol, node.asm_label.token)


def _declare_variable(cx: Context, what: Specified, node: syntax.Declared, result: Derived) -> Variable:
    at, (declared, found, _) = node.token, result
    if what.is_constexpr:
        declared = declared._replace(quals=declared.quals | CONST)
    ctype = declared.type
    specifiers.refuse_function_specifiers(cx, what, "a variable")
    refuse_global(declared.quals, at)
    if what.storage == "register":
        specifiers.refuse_alignas(what, "a register variable")
    is_linked = cx.function is None or what.storage == "extern"
    if (ctype.is_variably_modified and is_linked) or (ctype.runtime_size and what.storage == "static"):
        raise CompileError(at, f"'{at.text}' is not automatic, so its size must be a constant")
    variable = (linkage.declare if is_linked else _local)(cx, at, declared, what.storage)
    if not isinstance(variable, Variable):
        raise Cascade  # a function is redeclared with a type that has an error
    if variable.at is at:
        variable.is_thread_local = bool(what.thread_local)
    elif variable.is_thread_local != bool(what.thread_local):
        earlier = note(variable.at, "it was declared here")
        raise CompileError(
            at, f"'{at.text}' must be thread-local in all its declarations or in none", earlier
        )
    variable.is_constexpr = what.is_constexpr
    variable.alignment = max(variable.alignment, specifiers.requested_alignment(what, ctype, found))
    apply_attributes(variable, found.words, found.alias, at)
    if found.section:
        _place_in_section(variable, found.section, is_linked or what.storage == "static", at)
    _bind_label(cx, variable, node)
    if node.initializer and what.storage == "extern":
        if cx.function:
            raise CompileError(at, f"'{at.text}' is 'extern' in a block, so it cannot have an initializer")
        if not declared.quals & CONST:
            cx.warning(at, "", f"'{at.text}' is initialized and declared 'extern'")
    if node.initializer:
        define(variable, at)
    return variable


def _place_in_section(variable: Variable, section: str, is_static: bool, at: Token) -> None:
    if not is_static:
        raise CompileError(at, f"'{at.text}' is automatic, so it cannot have a 'section'")
    if variable.section not in ("", section):
        raise CompileError(at, f"'{at.text}' is already in the section '{variable.section}'")
    variable.section = section
    variable.attributes |= {"used", "nocommon"}  # the section's bounds may reach it


def _initialise(cx: Context, variable: Variable, given: syntax.Initializer | Expr) -> list[Statement]:
    if not isinstance(variable.type, ArrayType):
        check_storage(variable)
    contents = initialise(cx, variable, given)
    check_storage(variable)
    if variable.storage == "static" or variable.is_constexpr:
        variable.contents = contents
    if contents and isinstance(variable.type, IntegerType) and cx.wants("word-address"):
        variable.starts_as_word_address = is_word_address(contents[0].value)
    return [] if variable.storage == "static" else [Define(variable, contents)]


def _local(cx: Context, at: Token, declared: Qualified, storage: str | None) -> Variable:
    if storage == "static":
        variable = Variable(at.text, at, declared, storage="static")
        cx.statics.append(variable)
        if not declared.quals & CONST:
            note_inline_restriction(cx, at, f"'{at.text}' is static but declared")
    else:
        variable = Variable(at.text, at, declared, storage="register" if storage == "register" else "auto")
    hidden = cx.scope.find(at.text) if cx.wants("shadow") else None
    cx.bind(at.text, variable)
    if hidden and not isinstance(hidden, Function):
        cx.warning(
            at, "shadow", f"'{at.text}' shadows an earlier declaration", note(hidden.at, "that one is here")
        )
    if declared.type.is_variably_modified:
        cx.jumps.guard(at, variable if declared.type.runtime_size else None)
    return variable


def _leave_uninitialised(cx: Context, variable: Variable, storage: str | None) -> list[Statement]:
    if variable.linkage:
        variable.is_tentative |= storage != "extern"
        if storage == "static" and not variable.type.is_complete:
            cx.extension(variable.at, f"static variable '{variable.name}' has an incomplete type")
        return []
    check_storage(variable)
    variable.is_defined = True
    return [] if variable.storage == "static" else [Define(variable, None, bool(cx.simd_loops))]


def check_storage(variable: Variable) -> None:
    """The variable is being defined, so it needs a size."""
    ctype, at = variable.type, variable.at
    subject = f"'{variable.name}'" if variable.name else "a compound literal"
    if ctype.is_complete and ctype.size <= MAX_OBJECT_SIZE:
        return
    variable.type = INVALID
    if ctype.is_complete:
        raise CompileError(at, f"the size of {subject} is past the limit of {MAX_OBJECT_SIZE} bytes")
    if isinstance(ctype, ArrayType):
        raise CompileError(at, f"array {subject} needs a size or an initializer")
    raise CompileError(at, f"{subject} has {'' if ctype is VOID else 'the incomplete '}type {quoted(ctype)}")
