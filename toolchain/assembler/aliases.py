"""Other spellings of instructions: MicroBlaze's, from which the old backend began, and Traxc's."""

from toolchain.assembler.syntax import AssemblyError, Token
from toolchain.support.spelling import did_you_mean
from toolchain.target.features import ARCHITECTURES
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine, instruction_set

# A name that differs from ours only in its case needs no entry.
_RENAMED = {
    "addik": "ADDI", "rsubk": "RSUB", "rsubik": "RSUBI", "idiv": "DIV",
    "and": "BITAND", "or": "BITOR", "xor": "BITXOR",
    "fadd": "FPADD", "fsub": "FPSUB", "frsub": "FPRSUB", "fmul": "FPMUL", "fdiv": "FPDIV",
    "fsqrt": "FPSQRT", "flt": "FPCONV", "fint": "INTCONV",
    "fcmp.eq": "FPEQ", "fcmp.ne": "FPNE", "fcmp.lt": "FPLT", "fcmp.le": "FPLE",
    "fcmp.gt": "FPGT", "fcmp.ge": "FPGE", "fcmp.un": "FPUN",
    "braid": "brid", "bralid": "brlid",
}  # fmt: skip

# Branches with no delay slot, which become one that has it and a NOP.
_UNDELAYED = {
    "JMP": "brid", "bri": "brid", "brai": "brid", "bra": "brad",
    "beqi": "beqid", "bnei": "bneid", "blti": "bltid", "blei": "bleid", "bgti": "bgtid", "bgei": "bgeid",
}  # fmt: skip

# Names for an instruction and a second, with a constant, that works on the first one's result.
_PAIRS = {
    "FPCMPLT": ("FPLT", "MULI", 0x4F800000),  # for true it gives the bits of the float 2 to the 32nd
    "lhu": ("ADD", "lhui", 0),
    "pcmpeq": ("EQ", "ANDI", 1),
    "pcmpne": ("NE", "ANDI", 1),
    "sext16": ("bslli", "bsrai", 16),
}
# The last operand of the first instruction, where the name leaves it out.
NAMES = (*_RENAMED, *_UNDELAYED, *_PAIRS)
IMPLIED_OPERANDS = {"sext16": 16}
# simtrax's text gives every instruction three operands. These may have numbers before their own, or after.
PADDED_BEFORE = ("JMP",)
PADDED_AFTER = ("PRINT", "NOP", "HALT")

_NEVER_RAN = """
    JAL brk brki brld COS SIN MULH MULHU ANDNI ADDC ADDIC ADDIK ADDIKC RSUBC RSUBK RSUBKC RSUBIC RSUBIK
    RSUBIKC SLEEP SYNC BOXTEST TRITEST SPHERE_TEST SETBOXPIPE SETTRIPIPE LOADPIPEGLB LOADPIPELOC
    STARTSW STREAMW ENDSW STARTSR STREAMR ENDSR STRSIZE STRSCHED SETSTRID GETSTRID
"""


def instruction_for(machine: Machine, mnemonic: Token) -> Instruction:
    text, rows = mnemonic.text, machine.instructions
    if text in rows:
        return rows[text]
    name = _RENAMED.get(text) or _UNDELAYED.get(text) or (_PAIRS[text][0] if text in _PAIRS else text)
    if name not in rows and text.islower() and text != "blt":  # MicroBlaze's `blt` is not our BLT
        name = text.upper()
    if name not in rows:
        raise AssemblyError(_refusal(machine, text), mnemonic.column)
    return rows[name]


def sequel_of(machine: Machine, mnemonic: str, operands: list[int]) -> tuple[Instruction, list[int]] | None:
    """The second instruction, where a name stands for two."""
    if mnemonic in machine.instructions:
        return None
    if mnemonic in _UNDELAYED:
        return machine.roles.nop, []
    if mnemonic in _PAIRS:
        _, second, constant = _PAIRS[mnemonic]
        return machine.instructions[second], [operands[0], operands[0], constant]
    return None


def _refusal(machine: Machine, name: str) -> str:
    if name.upper() in _NEVER_RAN.upper().split():
        return f"instruction '{name}' is not supported: simtrax refuses it or runs it wrongly"
    if any(row.name == name for row in instruction_set(ARCHITECTURES[-1]).rows):
        return f"'{name}' is a MIPS instruction of simtrax 2016, which needs -march={ARCHITECTURES[-1]}"
    return f"unknown instruction '{name[:40]}'{did_you_mean(name, machine.instructions)}"
