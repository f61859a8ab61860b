"""What a C function may be and do, if it is to be an instruction."""

from toolchain.edit.words import passed_by_value, result_words
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function, Module, Variable, symbols_in
from toolchain.ir.types import GPTR, PointerType
from toolchain.ir.values import Constant
from toolchain.objects.image import Image, symbol_in
from toolchain.support.source import Position
from toolchain.target.extension import (
    MAX_BODY_INSTRUCTIONS,
    MAX_RESULTS,
    MAX_SOURCES,
    MAX_TABLE_BYTES,
    PADDING,
)
from toolchain.target.extension_reader import pure_rows

_ONLY_COMPUTES = "an instruction may only compute from its operands and from constant tables"


class Unfit(Exception):
    """The text goes on from the function's name."""

    def __init__(self, cause: str, position: Position | None = None) -> None:
        super().__init__(cause)
        self.position = position


def argument_words(function: Function) -> str:
    """As `CustomInstruction.words` has them. The front end stores each parameter, but no padding."""
    signature = function.signature
    passed = passed_by_value(signature, function.args)
    words = "".join(("r" if arg.users else PADDING) * param.words for param, arg in passed)
    sources, results = words.count("r"), result_words(signature)
    if signature.variadic and passed:
        raise Unfit("takes a variable number of arguments")
    if sources > MAX_SOURCES or any(param.byval for param, _ in passed):
        count = max(sources, *(param.words for param, _ in passed))
        raise Unfit(f"takes {count} words, which is past the limit of {MAX_SOURCES}")
    if not 0 < results <= MAX_RESULTS:
        raise Unfit(f"returns {results} words, and an instruction gives 1 to {MAX_RESULTS}")
    if any(
        isinstance(each, PointerType) for each in (*(param.type for param, _ in passed), *signature.results)
    ):
        raise Unfit("takes or returns a pointer; an instruction cannot touch memory, so pass the values")
    return words


def check_source(module: Module) -> None:
    """Before it is optimised, with only what the function reaches."""
    for function in module.functions:
        for inst in function.instructions():
            if offence := _offence(inst):
                raise Unfit(f"{offence}; {_ONLY_COMPUTES}", inst.position or function.position)


def _offence(inst: Inst) -> str | None:
    for symbol in symbols_in(inst.args):
        if isinstance(symbol, Variable) and not symbol.readonly:
            return f"touches memory: the variable '{symbol.name}', which is not const"
    if inst.op is ops.INTRINSIC:
        return f"uses {inst.intrinsic.instruction}"
    if inst.type is GPTR or any(arg.type is GPTR for arg in inst.args):
        return "touches main memory"
    address = inst.args[0] if inst.op in ops.MEMORY_ACCESSES else None
    if inst.op is ops.INTTOPTR or (isinstance(address, Constant) and not any(symbols_in([address]))):
        return "touches memory, through a pointer made from a number"
    return None


def check_linked(image: Image) -> None:
    """With what it calls in the libraries."""
    for symbol in image.symbols:
        if symbol.section in (".data", ".bss") and symbol.size:
            raise Unfit(f"touches memory: what it calls uses the variable '{symbol.name}'; {_ONLY_COMPUTES}")
    for address, (opcode, *_) in enumerate(image.code):
        if opcode not in pure_rows():
            user = symbol_in(image.functions(), address)
            where = f" (in {user.name})" if user else ""
            name = image.machine.by_opcode[opcode].name
            raise Unfit(f"uses {name}{where}; {_ONLY_COMPUTES}", image.position_at(address))
    if len(image.code) > MAX_BODY_INSTRUCTIONS or len(image.data) > MAX_TABLE_BYTES:
        limits = f"{MAX_BODY_INSTRUCTIONS} instructions and {MAX_TABLE_BYTES} bytes of tables"
        raise Unfit(f"is past the limits of {limits}")
