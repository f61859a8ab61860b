"""Under -g, writes the front end's description, and where the things that it names have ended up."""

from toolchain.backend.mir.code import MFunction, MInst
from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst
from toolchain.ir.debugging import slot_number, symbol_key
from toolchain.ir.module import Module
from toolchain.support.debug_entries import Entry, entry, to_lines
from toolchain.target.registers import ARGUMENT_AREA
from toolchain.target.spelling import DEBUG_SECTION, quote


def placement(code: MFunction, written: list[MInst]) -> Entry:
    """Offsets are from the stack pointer as the function is entered."""
    function = code.source
    made = Entry("code", symbol_key(function))
    for value, home in code.homes.items():
        offset = home.offset - code.frame_size
        if isinstance(value, Argument):
            made.children.append(entry("home", number=value.origin, offset=offset))
        elif isinstance(value, Inst) and value.op is ops.ALLOCA and (number := slot_number(function, value)):
            made.children.append(entry("slot", number=number, offset=offset))
    word = 0
    for argument, param in zip(function.args, function.signature.params, strict=True):
        for index in range(param.words if argument.origin and argument.users else 0):
            place = entry("word", number=argument.origin + index)
            if word + index < len(code.argument_registers):
                place.attributes["register"] = code.argument_registers[word + index]
            else:
                place.attributes["offset"] = ARGUMENT_AREA + 4 * (word + index)
            made.children.append(place)
        word += param.words
    if code.tracking:
        from toolchain.backend.variables.listing import list_variables

        list_variables(code, written, made)
    return made


def debug_section(module: Module, placements: list[Entry]) -> list[str]:
    data = [Entry("data", symbol_key(variable)) for variable in module.variables]
    facts = entry("placements", is_optimised=module.options.opt_level != "0")
    facts.children = placements + data
    lines = [*module.debug, *to_lines([facts])]
    return [f"\t.section\t{DEBUG_SECTION}", *(f"\t.asciz\t{quote(line)}" for line in lines)]
