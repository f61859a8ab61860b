"""Replace, one for one, the instructions that a generation of simtrax would run wrongly.

Compiled code needs next to none of this. Assembly that people wrote may need constants in registers: those
are taken from the ones that the program never names, and set by a detour from its first two instructions.
"""

from toolchain.objects.code import branch_target, instruction, registers_of
from toolchain.objects.image import Encoded, Image, symbol_in
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers
from toolchain.target.instructions import BY_NAME, BY_OPCODE

_SAFE_LOADIMM = range(128)  # simtrax 2014 takes the immediate for a register's index, too
_MIPS_IN_2016 = ("lbu", "sb", "sh")
_DETOUR_LENGTH = 2


def adapted_code(image: Image, year: int) -> list[Encoded]:
    """For 2016, the `g` of ATOMIC_ADD becomes a register that holds it."""
    constants = _Constants(image)
    if year == 2014:
        code = [_for_2014(encoded, constants) for encoded in image.code]
    else:
        code = [_for_2016(image, address, constants) for address in range(len(image.code))]
    if BY_OPCODE[code[-1][0]].unit == "BLT":
        code.append(instruction("HALT"))
    return _with_detour(code, constants.held) if constants.held else code


class _Constants:
    def __init__(self, image: Image) -> None:
        distinct = set(image.code)
        named = {index for encoded in distinct for index in registers_of(encoded)}
        spare = [index for index in range(registers.ZERO, registers.COUNT) if index not in named]
        # Indexed moves reach registers that no instruction names, most likely the lower ones.
        has_arrays = any(encoded[0] == BY_NAME["MOVINDWR"].opcode for encoded in distinct)
        self._spare = spare if has_arrays else spare[::-1]
        writers = [
            each for each in distinct if BY_OPCODE[each[0]].operands[0] == "d" and each[1] == registers.ZERO
        ]
        clearing = instruction("LOADIMM", registers.ZERO, 0)
        self._has_zero = image.code[0] == clearing and writers == [clearing]
        self.held: dict[int, int] = {}

    def register_for(self, value: int) -> int:
        if value == 0 and self._has_zero:
            return registers.ZERO
        if value not in self.held:
            if not self._spare:
                raise ToolError(
                    f"simtrax needs the number {value} in a register, and the program leaves none free"
                )
            self.held[value] = self._spare.pop()
        return self.held[value]


def _for_2014(encoded: Encoded, constants: _Constants) -> Encoded:
    opcode, target, value, _ = encoded
    if BY_OPCODE[opcode].name == "LOADIMM" and value not in _SAFE_LOADIMM:
        return instruction("ORI", target, constants.register_for(0), value)
    return encoded


def _for_2016(image: Image, address: int, constants: _Constants) -> Encoded:
    opcode, *operands = image.code[address]
    row = BY_OPCODE[opcode]
    if row.name in _MIPS_IN_2016:
        function = symbol_in(image.functions(), address)
        raise ToolError(
            f"instruction {address}{f' (in {function.name})' if function else ''} is '{row.name}', "
            f"which means something else in simtrax 2016; use '{row.name}i', or export for simtrax 2014"
        )
    number, holder = row.operands.find("g"), row.operands.find("h")
    if number >= 0 and (holder < 0 or operands[holder] == registers.ZERO):
        operands[number if holder < 0 else holder] = constants.register_for(operands[number])
    return instruction(row.name, *operands)


def _with_detour(code: list[Encoded], held: dict[int, int]) -> list[Encoded]:
    moved, rest = code[:_DETOUR_LENGTH], code[_DETOUR_LENGTH:]
    if not rest or any(BY_OPCODE[each[0]].unit == "BLT" for each in moved) or 1 in map(branch_target, rest):
        raise ToolError("simtrax needs constants set at the start of this program: begin it with two NOPs")
    setting = []
    for value, register in held.items():
        setting += [instruction("LOADIMM", register, 0), instruction("ADDI", register, register, value)]
    there, back = instruction("brid", len(code)), instruction("brid", _DETOUR_LENGTH)
    return [there, instruction("NOP"), *rest, *setting, *moved, back, instruction("NOP")]
