"""Replace, one for one, the instructions that a generation of simtrax would run wrongly.

Compiled code needs next to none of this. Assembly that people wrote may need constants in registers: those
are taken from the ones that the program never names, and set by a detour from its first two instructions.
"""

from collections.abc import Sequence

from toolchain.objects.code import BY_HOLDER, branch_target, decode, encode, registers_named
from toolchain.objects.image import Encoded, Image, symbol_in
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine
from toolchain.target.trax import CLOCK_OPTIONAL

_DETOUR_LENGTH = 2


def adapted_code(image: Image, machine: Machine, year: int) -> list[Encoded]:
    """For 2016, the number of a global register is put in the register at `holder_place`."""
    _refuse_missing(image, machine, year)
    constants = _Constants(image, machine)
    adapt = _for_2014 if year == 2014 else _for_2016
    code = [adapt(machine, encoded, constants) for encoded in image.code]
    if machine.by_opcode[code[-1][0]].is_branch:
        code.append(encode(machine.roles.halt))
    return _with_detour(machine, code, constants.held) if constants.held else code


def _refuse_missing(image: Image, machine: Machine, year: int) -> None:
    if machine.lanes and year == 2014:
        flag = f"-march={machine.features.architecture}"
        raise ToolError(f"simtrax 2014 cannot run this image; drop {flag}, or export it for simtrax-2016")
    for address, encoded in enumerate(image.code):
        row, operands = decode(machine, encoded)
        if row.spelling(year) is None and not _is_optional_clock(machine, row, operands):
            function = symbol_in(image.functions(), address)
            where = f"instruction {address} (in {function.name})" if function else f"instruction {address}"
            advice = f"; use '{row.immediate_twin}'" if row.immediate_twin else ""
            raise ToolError(f"{where} is '{row.name}', which simtrax {year} cannot run{advice}")


def _is_optional_clock(machine: Machine, row: Instruction, operands: Sequence[int]) -> bool:
    return row is machine.roles.clock and operands[-1] == CLOCK_OPTIONAL


class _Constants:
    def __init__(self, image: Image, machine: Machine) -> None:
        distinct = {encoded: decode(machine, encoded) for encoded in image.code}
        named = registers_named(machine, distinct)
        spare = [index for index in range(registers.ZERO, registers.COUNT) if index not in named]
        # Indexed moves write registers that no instruction names, most likely the lower ones.
        has_arrays = any(row.indexed_operand in row.results for row, _ in distinct.values())
        self._spare = spare if has_arrays else spare[::-1]
        zero_writers = [
            encoded
            for encoded, (row, operands) in distinct.items()
            if any(operands[place] == registers.ZERO for place in row.results)
        ]
        clearing = encode(machine.roles.load_immediate, registers.ZERO, 0)
        self._has_zero = image.code[0] == clearing and zero_writers == [clearing]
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


def _for_2014(machine: Machine, encoded: Encoded, constants: _Constants) -> Encoded:
    row, operands = decode(machine, encoded)
    if row.awaits_immediate and operands[-1] >= registers.COUNT:
        result, value = operands
        return encode(machine.roles.add_immediate, result, constants.register_for(0), value)
    if _is_optional_clock(machine, row, operands):
        return encode(machine.roles.add_immediate, operands[0], constants.register_for(0), -1)
    return encoded


def _for_2016(machine: Machine, encoded: Encoded, constants: _Constants) -> Encoded:
    row, operands = decode(machine, encoded)
    if "g" not in row.operands:
        return encoded
    place = holder_place(row)
    if row.operands[place] == "h" and (operands[place] != registers.ZERO or BY_HOLDER in operands):
        return encoded
    adapted = list(operands)
    adapted[place] = constants.register_for(operands[row.operands.index("g")])
    return encode(row, *adapted)


def holder_place(row: Instruction) -> int:
    """Of the operand that, once adapted for 2016, is the register that holds a global register's number."""
    return row.operands.index("h" if "h" in row.operands else "g")


def _with_detour(machine: Machine, code: list[Encoded], held: dict[int, int]) -> list[Encoded]:
    roles = machine.roles
    moved, rest = code[:_DETOUR_LENGTH], code[_DETOUR_LENGTH:]
    moves_a_branch = any(machine.by_opcode[encoded[0]].is_branch for encoded in moved)
    is_entered = any(branch_target(machine, encoded) == 1 for encoded in rest)
    if not rest or moves_a_branch or is_entered:
        raise ToolError("simtrax needs constants set at the start of this program: begin it with two NOPs")
    setting = []
    for value, register in held.items():
        setting.append(encode(roles.load_immediate, register, 0))
        setting.append(encode(roles.add_immediate, register, register, value))
    there, back, nop = encode(roles.jump, len(code)), encode(roles.jump, _DETOUR_LENGTH), encode(roles.nop)
    return [there, nop, *rest, *setting, *moved, back, nop]
