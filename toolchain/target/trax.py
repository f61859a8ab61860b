"""The 2014 instruction set, which both generations of simtrax run, and three instructions of 2016."""

from functools import partial

from toolchain.target.instruction import Instruction, InstructionSet, Roles

# Hints on HALT. A bare HALT ends its thread with status 0.
HALT_EXIT = 1  # the status is in r5
HALT_ABORT = 2

# Hints on NOP: bits that apply to the thread's next PRINTF.
PRINTF_NO_NEWLINE = 1
PRINTF_TO_STDERR = 2
PRINTF_FLUSH = 4  # its text does not wait for the end of its line
PRINTF_FROM_BUFFER = 8  # it prints all that the program has buffered
# A hint on NOP by itself: the program has buffered the character in r5, for the stream whose hint is in r6.
CHARACTER_BUFFERED = 16

# A hint on CLOCK: the program can do without, so where there is no clock its result is -1.
CLOCK_OPTIONAL = 1

_add = partial(Instruction, units=("INTADD",))
_multiply = partial(Instruction, units=("INTMUL",))
_bitwise = partial(Instruction, units=("BITWISE",))
_shift = partial(_bitwise, needs="barrel_shift")
_compare = partial(Instruction, units=("FPCMP",))
_float = partial(Instruction, needs="hard_float")
_float_add = partial(_float, units=("FPADD",))
_float_compare = partial(_float, units=("FPCMP",))
_float_divide = partial(_float, units=("FPINV",), is_divide=True)
_root = partial(_float, units=("FPSQRT",), is_divide=True)
_load = partial(Instruction, reads="local", may_trap=True)
_store = partial(Instruction, writes="local", may_trap=True)
_cached = partial(Instruction, units=("L1",))
_atomic = partial(_cached, reads="main", writes="main", unawaited=(0, 1))
_branch = partial(Instruction, units=("BLT",), flow="branch", has_delay_slot=True)
_global = partial(Instruction, units=("GLOBAL",), is_ordered=True, synchronises=True)
_debug = partial(Instruction, units=("DEBUG",), is_ordered=True)
# In 2016 these names are MIPS's.
_load_2014 = partial(_load, spellings={2016: None})
_store_2014 = partial(_store, spellings={2016: None})
_global_2016 = partial(_global, spellings={2014: None})

ROWS = (
    Instruction(0, "NOP", "n", "nothing"),
    Instruction(1, "HALT", "n", "ends the thread", flow="halt"),
    Instruction(2, "MOV", "dr", "d = a"),
    Instruction(3, "LOADIMM", "di", "d = i", awaits_immediate=True),
    Instruction(4, "MOVINDRD", "drr", "d = the register b places after a", indexed_operand=1),
    Instruction(5, "MOVINDWR", "drr", "the register b places after d = a", indexed_operand=0),
    _add(6, "ADD", "drr", "d = a + b", commutes=True, immediate_twin="ADDI"),
    _add(7, "SUB", "drr", "d = a - b"),
    _add(8, "ADDI", "dri", "d = a + i"),
    _add(9, "RSUB", "drr", "d = b - a", immediate_twin="RSUBI"),
    _add(10, "RSUBI", "dri", "d = i - a"),
    _add(11, "CMP", "drr", "d = b - a"),
    _add(12, "CMPU", "drr", "d = b - a, but bit 31 is whether a > b, unsigned"),
    _add(13, "ADDK", "drr", "d = a + b", commutes=True, writes_carry=True),
    _add(14, "ADDKC", "drr", "d = a + b + carry", commutes=True, reads_carry=True, writes_carry=True),
    _multiply(15, "MUL", "drr", "d = a * b", commutes=True, immediate_twin="MULI"),
    _multiply(16, "MULI", "dri", "d = a * i"),
    _bitwise(17, "BITAND", "drr", "d = a & b", commutes=True, immediate_twin="ANDI"),
    _bitwise(18, "BITOR", "drr", "d = a | b", commutes=True, immediate_twin="ORI"),
    _bitwise(19, "BITXOR", "drr", "d = a ^ b", commutes=True, immediate_twin="XORI"),
    _bitwise(20, "ANDN", "drr", "d = a & ~b"),
    _bitwise(21, "ANDI", "dri", "d = a & i"),
    _bitwise(22, "ORI", "dri", "d = a | i"),
    _bitwise(23, "XORI", "dri", "d = a ^ i"),
    _shift(24, "bsll", "drr", "d = a << b % 32", immediate_twin="bslli"),
    _shift(25, "bsrl", "drr", "d = a >> b % 32, unsigned", immediate_twin="bsrli"),
    _shift(26, "bsra", "drr", "d = a >> b % 32, signed", immediate_twin="bsrai"),
    _shift(27, "bslli", "dri", "d = a << i % 32"),
    _shift(28, "bsrli", "dri", "d = a >> i % 32, unsigned"),
    _shift(29, "bsrai", "dri", "d = a >> i % 32, signed"),
    _shift(30, "BITSLEFT", "drr", "d = a << b % 32"),
    _shift(31, "BITSRIGHT", "drr", "d = a >> b % 32, unsigned"),
    _bitwise(32, "srl", "dr", "d = a >> 1, unsigned", writes_carry=True),
    _bitwise(33, "sra", "dr", "d = a >> 1, signed", writes_carry=True),
    _bitwise(34, "sext8", "dr", "d = a & 255, despite its name"),
    _float_add(35, "FPADD", "drr", "d = a + b", commutes=True),
    _float_add(36, "FPSUB", "drr", "d = a - b"),
    _float_add(37, "FPRSUB", "drr", "d = b - a"),
    Instruction(38, "RAND", "d", "d = the next float of one stream from 0 to 1", ("FPADD",), is_ordered=True),
    _float(39, "FPMUL", "drr", "d = a * b", ("FPMUL",), commutes=True),
    _float_divide(40, "FPDIV", "drr", "d = a / b"),
    _float_divide(41, "FPINV", "dr", "d = 1 / a"),
    _root(42, "FPSQRT", "dr", "d = sqrt(a)"),
    _root(43, "FPINVSQRT", "dr", "d = 1 / sqrt(a), rounded twice"),
    Instruction(44, "DIV", "drr", "d = b / a, signed", ("FPINV",), is_divide=True, may_trap=True),
    _float(45, "FPMIN", "drr", "d = a < b ? a : b", ("FPMIN",)),
    _float(46, "FPMAX", "drr", "d = a > b ? a : b", ("FPMIN",)),
    _float_compare(47, "FPEQ", "drr", "d = a == b", commutes=True),
    _float_compare(48, "FPNE", "drr", "d = a != b", commutes=True),
    _float_compare(49, "FPLT", "drr", "d = a < b"),
    _float_compare(50, "FPLE", "drr", "d = a <= b"),
    _float_compare(51, "FPGT", "drr", "d = a > b"),
    _float_compare(52, "FPGE", "drr", "d = a >= b"),
    _float_compare(53, "FPUN", "drr", "d = whether a or b is a NaN", commutes=True),
    _float_compare(54, "FPNEG", "dr", "d = -a"),
    _compare(55, "EQ", "drr", "d = a == b ? -1 : 0", commutes=True),
    _compare(56, "NE", "drr", "d = a != b ? -1 : 0", commutes=True),
    _compare(57, "LT", "drr", "d = a < b ? -1 : 0, signed"),
    _compare(58, "LE", "drr", "d = a <= b ? -1 : 0, signed"),
    _float(59, "FPCONV", "dr", "d = (float)a", ("CONV",)),
    _float(60, "INTCONV", "dr", "d = (int)a", ("CONV",)),
    _load(61, "LW", "drr", "d = the word at a + b", access_bytes=4, immediate_twin="LWI"),
    _load(62, "LWI", "dri", "d = the word at a + i", access_bytes=4),
    _load(63, "lhui", "dri", "d = the two bytes at a + i", access_bytes=2),
    _load(64, "lbui", "dri", "d = the byte at a + i", access_bytes=1),
    _store(65, "SW", "rrr", "the word at b + c = a", access_bytes=4, immediate_twin="SWI"),
    _store(66, "SWI", "rri", "the word at b + i = a", access_bytes=4),
    _store(67, "shi", "rri", "the two bytes at b + i = a", access_bytes=2),
    _store(68, "sbi", "rri", "the byte at b + i = a", access_bytes=1),
    _load_2014(69, "lbu", "drr", "d = the byte at a + b", access_bytes=1, immediate_twin="lbui"),
    _store_2014(70, "sb", "rrr", "the byte at b + c = a", access_bytes=1, immediate_twin="sbi"),
    _store_2014(71, "sh", "rrr", "the two bytes at b + c = a", access_bytes=2, immediate_twin="shi"),
    _cached(72, "LOAD", "dri", "d = word a + i", reads="main", may_trap=True),
    _cached(73, "STORE", "rri", "word a + i = b", writes="main"),
    _atomic(74, "ATOMIC_FPADD", "rri", "word a + i += b", needs="hard_float"),
    _cached(75, "LOADL1", "dri", "d = whether word a + i is in the L1 cache", is_ordered=True),
    _branch(76, "beqid", "rl", "to l if a == 0", inverse="bneid"),
    _branch(77, "bneid", "rl", "to l if a != 0", inverse="beqid", slotless_twin="BNZ"),
    _branch(78, "bltid", "rl", "to l if a < 0", inverse="bgeid"),
    _branch(79, "bleid", "rl", "to l if a <= 0", inverse="bgtid"),
    _branch(80, "bgtid", "rl", "to l if a > 0", inverse="bleid"),
    _branch(81, "bgeid", "rl", "to l if a >= 0", inverse="bltid"),
    _branch(82, "beqd", "rr", "to b if a == 0", inverse="bned"),
    _branch(83, "bned", "rr", "to b if a != 0", inverse="beqd"),
    _branch(84, "bltd", "rr", "to b if a < 0", inverse="bged"),
    _branch(85, "bled", "rr", "to b if a <= 0", inverse="bgtd"),
    _branch(86, "bgtd", "rr", "to b if a > 0", inverse="bled"),
    _branch(87, "bged", "rr", "to b if a >= 0", inverse="bltd"),
    _branch(88, "BLT", "rrl", "to l if a < b, signed", inverse_test="LE"),
    _branch(89, "BET", "rrl", "to l if a == b", commutes=True, inverse_test="NE"),
    _branch(90, "BNZ", "ril", "to l if a != 0; i is 0", has_delay_slot=False),
    _branch(91, "brid", "l", "to l", flow="jump"),
    _branch(92, "brad", "r", "to a", flow="jump"),
    _branch(93, "JMPREG", "r", "to a", flow="jump"),
    _branch(94, "brd", "r", "to the delay slot's address + a", flow="jump"),
    _branch(95, "brlid", "dl", "to l; d = the delay slot's address", flow="call"),
    _branch(96, "brald", "dr", "to a; d = the delay slot's address", flow="call"),
    _branch(97, "rtsd", "ri", "to a + i / 4 - 1", flow="return"),
    _global(98, "ATOMIC_INC", "dgh", "d = global register g, which then gains 1", unawaited=(2,)),
    _global(99, "GLOBAL_READ", "dgh", "d = global register g", unawaited=(2,)),
    _global(100, "ATOMIC_ADD", "dgr", "d = global register g += a", unawaited=(2,)),
    _global(101, "INC_RESET", "dgh", "as ATOMIC_INC, but wraps to 0 at the count of threads", unawaited=(2,)),
    _global(102, "BARRIER", "gh", "waits until global register g is 0", unawaited=(1,)),
    _global(103, "SEM_ACQ", "r", "waits for the lock that is global register a, and takes it"),
    _global(104, "SEM_REL", "r", "frees the lock that is global register a"),
    _debug(105, "PRINT", "r", "prints a"),
    _debug(106, "PRINTF", "r", "prints by the format that the word at a points to", reads="local"),
    _debug(107, "PROF", "i", "starts or stops cycle counter i"),
    _debug(108, "CLOCK", "dn", "d = the cycle of issue, from 0", spellings={2014: None}),
    _global_2016(109, "ATOMIC_DEC", "dgh", "d = global register g, which then loses 1", unawaited=(2,)),
    _global_2016(110, "GLOBAL_STORE", "rr", "global register a = b"),
)

_row = {row.name: row for row in ROWS}

TRAX = InstructionSet(
    "trax",
    ROWS,
    Roles(
        nop=_row["NOP"],
        halt=_row["HALT"],
        move=_row["MOV"],
        add=_row["ADD"],
        load_immediate=_row["LOADIMM"],
        add_immediate=_row["ADDI"],  # LOADIMM can crash simtrax 2014
        load_word=_row["LWI"],
        store_word=_row["SWI"],
        wait=_row["BITOR"],
        branch_if_true=_row["bneid"],
        jump=_row["brid"],
        jump_indirect=_row["brad"],
        call=_row["brlid"],
        call_indirect=_row["brald"],
        return_=_row["rtsd"],
        clock=_row["CLOCK"],
    ),
)
