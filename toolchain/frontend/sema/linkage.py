"""Names with linkage (C11 6.2.2, 6.2.7): all the declarations of one must agree, and share its symbol."""

from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.errors import conflict
from toolchain.frontend.sema.relations import compatible, composite
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Function, Linkage, Redeclared, Symbol, Variable
from toolchain.frontend.sema.types import INVALID, VOID, FunctionType, Qualified, Type
from toolchain.support.reporter import CompileError, note
from toolchain.support.tokens import Token


def declare(cx: Context, at: Token, declared: Qualified, storage: str | None) -> Symbol:
    name, ctype = at.text, declared.type
    is_function = isinstance(ctype, FunctionType)
    entry = cx.scope.find(name)
    visible = entry.symbol if isinstance(entry, Redeclared) else entry
    inherited = visible.linkage if isinstance(visible, Symbol) else None
    if name in cx.scope.names and entry and not inherited:
        raise conflict(at, entry.at)
    linkage: Linkage = "internal" if storage == "static" else "external"
    if inherited and (storage == "extern" or (is_function and storage is None)):
        linkage = inherited
    symbol = cx.linked.get(name)
    if symbol is None or symbol.type is INVALID:
        if is_function:
            symbol = Function(name, at, Qualified(ctype), linkage)
        else:
            symbol = Variable(name, at, declared, linkage, storage="static")
        if linkage == "external":
            symbol.label = cx.external_names.get(name)
        cx.linked[name] = symbol
        cx.statics.append(symbol)
    elif ctype is not INVALID:
        if cx.file_scope.names.get(name) is symbol:  # what a block adds to the type must stay in the block
            cx.file_scope.names[name] = Redeclared(symbol.at, symbol.type, symbol)
        _merge(cx, symbol, at, declared, linkage)
    if cx.scope is cx.file_scope:
        cx.scope.names[name] = symbol
    elif inherited and isinstance(entry, (Symbol, Redeclared)) and compatible(entry.type, ctype):
        cx.scope.names[name] = Redeclared(at, composite(ctype, entry.type), symbol)
    else:
        cx.scope.names[name] = Redeclared(at, ctype, symbol)
    return symbol


def _merge(cx: Context, symbol: Symbol, at: Token, declared: Qualified, linkage: Linkage) -> None:
    ctype = declared.type
    if isinstance(symbol, Function) != isinstance(ctype, FunctionType):
        raise conflict(at, symbol.at)
    is_implicit = isinstance(symbol, Function) and symbol.is_implicit
    how = "implicitly declared" if is_implicit else "declared"
    earlier = note(symbol.at, f"it was {how} as {quoted(symbol.type, symbol.quals)} here")
    agrees = compatible(symbol.type, ctype) and symbol.quals == declared.quals
    if not (agrees and _suits_definition(symbol, ctype)):
        message = f"conflicting types for '{symbol.name}'; have {quoted(ctype, declared.quals)}"
        if not (is_implicit and _may_replace(symbol.type, ctype)):
            raise CompileError(at, message, earlier)
        cx.violation(at, "", message, earlier)
        symbol.type = ctype
        assert isinstance(symbol, Function)
        symbol.library_name, symbol.format, symbol.attributes = "", None, frozenset()
    if linkage != symbol.linkage and not (isinstance(symbol, Function) and symbol.is_replaceable):
        new, old = ("static", "non-static") if linkage == "internal" else ("non-static", "static")
        raise CompileError(at, f"{new} declaration of '{symbol.name}' follows a {old} one", earlier)
    symbol.linkage = linkage
    symbol.type = composite(ctype, symbol.type)
    if isinstance(symbol, Function) and isinstance(ctype, FunctionType) and ctype.parameters is not None:
        symbol.is_prototype_assumed = False
    if isinstance(symbol, Function) and is_implicit:
        symbol.is_implicit, symbol.at = False, at


def _may_replace(assumed: Type, declared: Type) -> bool:
    """gcc forgives a wrong guess if the function returns nothing, or has the name of one in the library."""
    assert isinstance(assumed, FunctionType) and isinstance(declared, FunctionType)
    return declared.result is VOID or assumed.parameters is not None


def _suits_definition(symbol: Symbol, ctype: Type) -> bool:
    """A prototype must also agree with the parameters of an old-style definition."""
    if not (isinstance(symbol, Function) and isinstance(ctype, FunctionType)):
        return True
    if symbol.old_style_parameters is None or ctype.parameters is None:
        return True
    return compatible(
        FunctionType(ctype.result, symbol.old_style_parameters), FunctionType(ctype.result, ctype.parameters)
    )
