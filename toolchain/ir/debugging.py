"""How a front end's description of its variables names things in the IR, so that no pass need know of it.

A symbol goes by its name and position, a stack slot by its position, and an argument by its `origin`. A pass
that replaces one of these makes something that has no such name, and the variable is then optimised out.
"""

from collections.abc import Sequence
from functools import cache

from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst, Local
from toolchain.ir.marking import place_marks
from toolchain.ir.marks import AT, Formula, Term, VariableKey
from toolchain.ir.module import Alias, Function, Module, Symbol, Variable, symbols_in
from toolchain.ir.values import Const, Value
from toolchain.support.debug_entries import COLUMNS, Attribute, Entry, entry, ordinal, to_lines, walk
from toolchain.support.source import Position

_MOST_INITIAL_BYTES = 4096
_MOST_MARKED_VALUES = 200_000  # in one function: its lines times its variables
_PAST_ANY_LINE = 1 << 32


def symbol_key(symbol: Symbol) -> dict[str, Attribute]:
    position = symbol.position or Position("")
    return {"symbol": symbol.name, "file": position.file, "position": ordinal(position)}


def number_arguments(function: Function) -> None:
    """Counts words from 1."""
    origin = 1
    for argument, param in zip(function.args, function.signature.params, strict=True):
        argument.origin = origin
        origin += param.words


class Homes:
    """Names the places in their frames where a module's variables are."""

    def __init__(self) -> None:
        self._slots: dict[Inst, int] = {}

    def of(self, function: Function, address: Value | None) -> dict[str, Attribute]:
        if function.module.options.opt_level != "0":  # a slot may then be stale
            return {}
        if isinstance(address, Argument):
            return {"home": address.origin}
        if not isinstance(address, Inst):
            return {}
        if address.op is not ops.ALLOCA:  # a variable-length array, whose address is stored at once
            store = address.next
            is_kept = store and store.op is ops.STORE and store.args[1] is address
            return self.of(function, store.args[0]) | {"is_indirect": True} if store and is_kept else {}
        if address not in self._slots:
            # A slot makes no code, so its position is free to hold a number.
            self._slots[address] = number = len(self._slots) + 1
            address.position = (function.position or Position(""))._replace(column=number)
        return {"slot": self._slots[address], "slot_alignment": address.allocation.align}


def successor(value: Value | None) -> Value | None:
    """The value itself, or what has replaced it, as when slots are shared."""
    return value.heir if isinstance(value, Local) and isinstance(value.heir, Value) else value


def if_unused(address: Value | None, size: int) -> dict[str, Attribute]:
    """A variable that no code mentions has no room. It was never set, so it may be shown as zeros."""
    is_unused = address is None or (isinstance(address, Inst) and not address.users)
    return {"unused_size": size} if is_unused and size else {}


def slot_number(function: Function, slot: Inst) -> int | None:
    """Unless it came with a function that was inlined."""
    own, named = function.position, slot.position
    is_own = own and named and (own.file, own.line) == (named.file, named.line)
    return named.column if named and is_own else None


def mark_variables(function: Function, subprogram: Entry, addresses: Sequence[Value | None]) -> None:
    """Start each line with a mark that has the variables in scope, at their addresses by their numbers."""
    variables: list[tuple[range, VariableKey, Term]] = []  # with the lines on which each is in scope
    for _, scope in walk([subprogram]):
        end = scope.number("last") // COLUMNS + 1 if scope is not subprogram else _PAST_ANY_LINE
        for each in scope.tagged("variable", "formal_parameter"):
            if (number := each.get("number", int)) is not None and (address := addresses[number]):
                lines = range(each.number("decl_line"), end)
                variables.append((lines, (0, number), Formula(AT, address.type, (address,))))
    lines_of_code = len({inst.position.line for inst in function.instructions() if inst.position})
    del variables[_MOST_MARKED_VALUES // (lines_of_code + 1) :]

    @cache
    def values_at(line: int) -> dict[VariableKey, Term]:
        return {key: term for lines, key, term in variables if line in lines}

    place_marks(function, lambda inst: values_at(inst.position.line if inst.position else 0))


def sole_values(slot: Inst) -> list[Value] | None:
    """What is stored into a slot, if that is all that can change it."""
    stored = []
    pending = [slot]
    while pending:
        address = pending.pop()
        for user in address.users:
            if user.op is ops.PTRADD:
                pending.append(user)
            elif user.op is ops.STORE and user.args[1] is not address:
                stored.append(user.args[1])
            elif user.op is not ops.LOAD and not (user.op is ops.MEMCPY and user.args[0] is not address):
                return None
    return stored


def unchanging_variables(module: Module) -> set[Symbol]:
    """The file's own variables that are only ever loaded from."""
    unchanging: set[Symbol] = {
        each for each in module.variables if each.linkage == "internal" and not each.attributes
    }
    for symbol in module.symbols.values():
        if isinstance(symbol, Variable):
            unchanging.difference_update(symbols_in(piece for _, piece in symbol.contents or ()))
        elif isinstance(symbol, Alias):
            unchanging.discard(symbol.target)
    for inst in (inst for function in module.functions for inst in function.instructions()):
        if inst.op is not ops.LOAD and not (inst.op is ops.PTRADD and sole_values(inst) == []):
            unchanging.difference_update(symbols_in(inst.args))
    return unchanging


def initial_value(variable: Symbol) -> str | None:
    """In hexadecimal, with `??` for each byte of an address. It serves if the variable is dropped."""
    if not (isinstance(variable, Variable) and variable.is_final and variable.size <= _MOST_INITIAL_BYTES):
        return None
    digits = ["00"] * variable.size
    for offset, piece in variable.contents or ():
        if isinstance(piece, Const):
            piece = piece.bits.to_bytes(piece.type.size, "little")
        known = [f"{byte:02x}" for byte in piece] if isinstance(piece, bytes) else ["??"] * piece.type.size
        digits[offset : offset + len(known)] = known
    return "".join(digits)


def note_loop(function: Function) -> None:
    """Its calls of itself have become jumps, so its entry values may be an earlier call's."""
    function.module.debug += to_lines([Entry("looped", symbol_key(function))])


def note_dropped_stores(module: Module, variable: Variable) -> None:
    """Nothing reads it, so it will no longer be written."""
    module.debug += to_lines([Entry("unwritten", symbol_key(variable))])


def note_constant(function: Function, argument: Argument, value: Value) -> None:
    """An argument is about to be replaced by what every caller gives."""
    if isinstance(value, Const):
        for word in range(max(value.type.size // 4, 1)):
            bits = value.bits >> 32 * word & 0xFFFFFFFF
            fact = entry("constant", symbol=function.name, origin=argument.origin + word, value=bits)
            function.module.debug += to_lines([fact])
    elif isinstance(value, Symbol):
        fact = entry("constant", symbol=function.name, origin=argument.origin, address=value.name)
        function.module.debug += to_lines([fact])
