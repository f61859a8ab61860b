"""The instruction set: one row for each instruction. Opcodes are in our files, so none is ever renumbered.

An instruction has three operands, and `operands` has a letter for each that it uses:

    d  a register that is written        i  an immediate, a full word
    r  a register that is read           l  a code address
    g  a global register's number        h  a register that holds that number, which simtrax 2016 reads
    n  a hint to our simulator, which simtrax ignores

`h` and `n` may be left out of assembly text, and then are `r0` and 0.
"""

from typing import Literal, NamedTuple

Unit = Literal[
    "NONE", "INTADD", "INTMUL", "BITWISE", "FPADD", "FPMUL", "FPINV", "FPMIN", "FPCMP", "CONV",
    "LOCAL", "L1", "BLT", "GLOBAL", "DEBUG",
]  # fmt: skip

# The usual configuration's. Any other unit takes one cycle, and so does a load that hits in L1.
LATENCIES: dict[Unit, int] = {"FPADD": 2, "FPMUL": 2, "FPINV": 16}


class Instruction(NamedTuple):
    opcode: int
    name: str
    operands: str
    unit: Unit
    needs: Literal["barrel_shift", "hard_float"] | None = None  # the field of Features

    @property
    def latency(self) -> int:
        return LATENCIES.get(self.unit, 1)

    @property
    def has_delay_slot(self) -> bool:
        return self.unit == "BLT" and self.name != "BNZ"


INSTRUCTIONS = (
    Instruction(0, "NOP", "n", "NONE"),
    Instruction(1, "HALT", "n", "NONE"),
    Instruction(2, "MOV", "dr", "NONE"),
    Instruction(3, "LOADIMM", "di", "NONE"),
    Instruction(4, "MOVINDRD", "drr", "NONE"),
    Instruction(5, "MOVINDWR", "drr", "NONE"),
    Instruction(6, "ADD", "drr", "INTADD"),
    Instruction(7, "SUB", "drr", "INTADD"),
    Instruction(8, "ADDI", "dri", "INTADD"),
    Instruction(9, "RSUB", "drr", "INTADD"),
    Instruction(10, "RSUBI", "dri", "INTADD"),
    Instruction(11, "CMP", "drr", "INTADD"),
    Instruction(12, "CMPU", "drr", "INTADD"),
    Instruction(13, "ADDK", "drr", "INTADD"),
    Instruction(14, "ADDKC", "drr", "INTADD"),
    Instruction(15, "MUL", "drr", "INTMUL"),
    Instruction(16, "MULI", "dri", "INTMUL"),
    Instruction(17, "BITAND", "drr", "BITWISE"),
    Instruction(18, "BITOR", "drr", "BITWISE"),
    Instruction(19, "BITXOR", "drr", "BITWISE"),
    Instruction(20, "ANDN", "drr", "BITWISE"),
    Instruction(21, "ANDI", "dri", "BITWISE"),
    Instruction(22, "ORI", "dri", "BITWISE"),
    Instruction(23, "XORI", "dri", "BITWISE"),
    Instruction(24, "bsll", "drr", "BITWISE", "barrel_shift"),
    Instruction(25, "bsrl", "drr", "BITWISE", "barrel_shift"),
    Instruction(26, "bsra", "drr", "BITWISE", "barrel_shift"),
    Instruction(27, "bslli", "dri", "BITWISE", "barrel_shift"),
    Instruction(28, "bsrli", "dri", "BITWISE", "barrel_shift"),
    Instruction(29, "bsrai", "dri", "BITWISE", "barrel_shift"),
    Instruction(30, "BITSLEFT", "drr", "BITWISE", "barrel_shift"),
    Instruction(31, "BITSRIGHT", "drr", "BITWISE", "barrel_shift"),
    Instruction(32, "srl", "dr", "BITWISE"),
    Instruction(33, "sra", "dr", "BITWISE"),
    Instruction(34, "sext8", "dr", "BITWISE"),
    Instruction(35, "FPADD", "drr", "FPADD", "hard_float"),
    Instruction(36, "FPSUB", "drr", "FPADD", "hard_float"),
    Instruction(37, "FPRSUB", "drr", "FPADD", "hard_float"),
    Instruction(38, "RAND", "d", "FPADD"),
    Instruction(39, "FPMUL", "drr", "FPMUL", "hard_float"),
    Instruction(40, "FPDIV", "drr", "FPINV", "hard_float"),
    Instruction(41, "FPINV", "dr", "FPINV", "hard_float"),
    Instruction(42, "FPSQRT", "dr", "FPINV", "hard_float"),
    Instruction(43, "FPINVSQRT", "dr", "FPINV", "hard_float"),
    Instruction(44, "DIV", "drr", "FPINV"),
    Instruction(45, "FPMIN", "drr", "FPMIN", "hard_float"),
    Instruction(46, "FPMAX", "drr", "FPMIN", "hard_float"),
    Instruction(47, "FPEQ", "drr", "FPCMP", "hard_float"),
    Instruction(48, "FPNE", "drr", "FPCMP", "hard_float"),
    Instruction(49, "FPLT", "drr", "FPCMP", "hard_float"),
    Instruction(50, "FPLE", "drr", "FPCMP", "hard_float"),
    Instruction(51, "FPGT", "drr", "FPCMP", "hard_float"),
    Instruction(52, "FPGE", "drr", "FPCMP", "hard_float"),
    Instruction(53, "FPUN", "drr", "FPCMP", "hard_float"),
    Instruction(54, "FPNEG", "dr", "FPCMP", "hard_float"),
    Instruction(55, "EQ", "drr", "FPCMP"),
    Instruction(56, "NE", "drr", "FPCMP"),
    Instruction(57, "LT", "drr", "FPCMP"),
    Instruction(58, "LE", "drr", "FPCMP"),
    Instruction(59, "FPCONV", "dr", "CONV", "hard_float"),
    Instruction(60, "INTCONV", "dr", "CONV", "hard_float"),
    Instruction(61, "LW", "drr", "LOCAL"),
    Instruction(62, "LWI", "dri", "LOCAL"),
    Instruction(63, "lhui", "dri", "LOCAL"),
    Instruction(64, "lbui", "dri", "LOCAL"),
    Instruction(65, "SW", "rrr", "LOCAL"),
    Instruction(66, "SWI", "rri", "LOCAL"),
    Instruction(67, "shi", "rri", "LOCAL"),
    Instruction(68, "sbi", "rri", "LOCAL"),
    Instruction(69, "lbu", "drr", "LOCAL"),
    Instruction(70, "sb", "rrr", "LOCAL"),
    Instruction(71, "sh", "rrr", "LOCAL"),
    Instruction(72, "LOAD", "dri", "L1"),
    Instruction(73, "STORE", "rri", "L1"),
    Instruction(74, "ATOMIC_FPADD", "rri", "L1", "hard_float"),
    Instruction(75, "LOADL1", "dri", "L1"),
    Instruction(76, "beqid", "rl", "BLT"),
    Instruction(77, "bneid", "rl", "BLT"),
    Instruction(78, "bltid", "rl", "BLT"),
    Instruction(79, "bleid", "rl", "BLT"),
    Instruction(80, "bgtid", "rl", "BLT"),
    Instruction(81, "bgeid", "rl", "BLT"),
    Instruction(82, "beqd", "rr", "BLT"),
    Instruction(83, "bned", "rr", "BLT"),
    Instruction(84, "bltd", "rr", "BLT"),
    Instruction(85, "bled", "rr", "BLT"),
    Instruction(86, "bgtd", "rr", "BLT"),
    Instruction(87, "bged", "rr", "BLT"),
    Instruction(88, "BLT", "rrl", "BLT"),
    Instruction(89, "BET", "rrl", "BLT"),
    Instruction(90, "BNZ", "ril", "BLT"),
    Instruction(91, "brid", "l", "BLT"),
    Instruction(92, "brad", "r", "BLT"),
    Instruction(93, "JMPREG", "r", "BLT"),
    Instruction(94, "brd", "r", "BLT"),
    Instruction(95, "brlid", "dl", "BLT"),
    Instruction(96, "brald", "dr", "BLT"),
    Instruction(97, "rtsd", "ri", "BLT"),
    Instruction(98, "ATOMIC_INC", "dgh", "GLOBAL"),
    Instruction(99, "GLOBAL_READ", "dgh", "GLOBAL"),
    Instruction(100, "ATOMIC_ADD", "dgr", "GLOBAL"),
    Instruction(101, "INC_RESET", "dgh", "GLOBAL"),
    Instruction(102, "BARRIER", "gh", "GLOBAL"),
    Instruction(103, "SEM_ACQ", "r", "GLOBAL"),
    Instruction(104, "SEM_REL", "r", "GLOBAL"),
    Instruction(105, "PRINT", "r", "DEBUG"),
    Instruction(106, "PRINTF", "r", "DEBUG"),
    Instruction(107, "PROF", "i", "DEBUG"),
)

BY_NAME = {row.name: row for row in INSTRUCTIONS}
BY_OPCODE = {row.opcode: row for row in INSTRUCTIONS}

# Hints on HALT. A bare HALT ends its thread with status 0.
HALT_EXIT = 1  # the status is in r5
HALT_ABORT = 2

# Hints on NOP: bits that apply to the thread's next PRINTF.
PRINTF_NO_NEWLINE = 1
PRINTF_TO_STDERR = 2
