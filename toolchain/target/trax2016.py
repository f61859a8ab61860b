"""What simtrax 2016 adds to the 2014 set: part of MIPS32, and instructions on four lanes of each register."""

from functools import partial

from attrs import evolve

from toolchain.target.instruction import Fusion, Instruction, InstructionSet, LaneRoles
from toolchain.target.intrinsics import SIGNED_HIGH_PRODUCT, UNSIGNED_HIGH_PRODUCT, Intrinsic
from toolchain.target.registers import HI, LO, r
from toolchain.target.trax import TRAX

MIPS_LINK = r(34)

_plain = partial(Instruction, spellings={2014: None})
_add = partial(_plain, units=("INTADD",))
_multiply = partial(_plain, units=("INTMUL",))
_bitwise = partial(_plain, units=("BITWISE",))
_shift = partial(_bitwise, needs="barrel_shift")
_compare = partial(_plain, units=("FPCMP",))
_divide = partial(_plain, units=("FPINV",), is_divide=True, may_trap=True)
_float = partial(_plain, needs="hard_float")
_float_add = partial(_float, units=("FPADD",))
_float_multiply = partial(_float, units=("FPMUL",), commutes=True)
_float_fused = partial(_float, units=("FPMUL", "FPADD"))
_float_divide = partial(_float, units=("FPINV",), is_divide=True)
_float_compare = partial(_float, units=("FPCMP",))
_set_flag = partial(_float_compare, is_ordered=True)
_convert = partial(_float, units=("CONV",))
_move_if = partial(_plain, is_conditional=True)
_move_on_flag = partial(_move_if, is_ordered=True)
_load = partial(_plain, reads="local", may_trap=True)
_store = partial(_plain, writes="local", may_trap=True)
_branch = partial(_plain, units=("BLT",), flow="branch", has_delay_slot=True)
_jump = partial(_branch, flow="jump")

_SCALAR = (
    _move_if(111, "movn", "trr", "d = a if b != 0"),
    _move_if(112, "movz", "trr", "d = a if b == 0"),
    _add(113, "slt", "drr", "d = a < b, signed", immediate_twin="slti"),
    _add(114, "sltu", "drr", "d = a < b, unsigned", immediate_twin="sltiu"),
    _add(115, "slti", "dri", "d = a < i, signed"),
    _add(116, "sltiu", "dri", "d = a < i, unsigned"),
    _shift(117, "lsa", "drri", "d = (a << i) + b"),
    _multiply(118, "mult", "rr", "r2, r18 = a * b, signed, high word first", implicit_results=(HI, LO)),
    _multiply(119, "multu", "rr", "r2, r18 = a * b, unsigned, high word first", implicit_results=(HI, LO)),
    _divide(120, "div", "rrr", "r2, r18 = b % c, b / c, signed", implicit_results=(HI, LO), unawaited=(2,)),
    _branch(121, "bne", "rrl", "to l if a != b", commutes=True, inverse="BET"),
    _load(122, "lb", "dir", "d = the byte at a + i, signed", access_bytes=1),
    _load(123, "lh", "dir", "d = the two bytes at a + i, signed", access_bytes=2),
    _convert(124, "FTOD", "ddr", "d, e = (double)a, low word first"),
)

_VECTOR = (
    _plain(125, "ldi_w", "Di", "each lane of d = i"),
    _plain(126, "fill_w", "Dr", "each lane of d = a"),
    _plain(127, "splati_w", "DRi", "each lane of d = a[i]", crosses_lanes=True),
    _plain(128, "move_v", "DR", "d = a"),
    _plain(129, "insert_w", "Tir", "d[i] = a"),
    _plain(130, "copy_s_w", "dRi", "d = a[i]", crosses_lanes=True),
    _load(131, "ld_w", "Dir", "d = the 16 bytes at a + i", access_bytes=16),
    _store(132, "st_w", "Rir", "the 16 bytes at b + i = a", access_bytes=16, crosses_lanes=True),
    _float_add(133, "fadd_w", "DRR", "d = a + b", commutes=True),
    _float_add(134, "fsub_w", "DRR", "d = a - b"),
    _float_multiply(135, "fmul_w", "DRR", "d = a * b"),
    _float_fused(136, "fmadd_w", "TRR", "d += a * b, rounded twice"),
    _float_fused(137, "fmsub_w", "TRR", "d -= a * b, rounded twice"),
    _float_divide(138, "fdiv_w", "DRR", "d = a / b"),
    _float_divide(139, "frcp_w", "DR", "d = 1 / a"),
    _divide(140, "div_s_w", "DRR", "d = a / b, signed", crosses_lanes=True),
    _divide(141, "mod_s_w", "DRR", "d = a % b, signed", crosses_lanes=True),
    _float_compare(142, "fclt_w", "DRR", "d = a < b ? -1 : 0"),
    _compare(143, "clt_s_w", "DRR", "d = a < b ? -1 : 0, signed", immediate_twin="clti_s_w"),
    _compare(144, "cle_s_w", "DRR", "d = a <= b ? -1 : 0, signed"),
    _compare(145, "ceq_w", "DRR", "d = a == b ? -1 : 0", commutes=True),
    _compare(146, "clti_s_w", "DRi", "d = a < i ? -1 : 0, signed"),
    _convert(147, "ffint_s_w", "DR", "d = (float)a"),
    _add(148, "addv_w", "DRR", "d = a + b", commutes=True, immediate_twin="addvi_w"),
    _add(149, "subv_w", "DRR", "d = a - b"),
    _add(150, "addvi_w", "DRi", "d = a + i"),
    _multiply(151, "mulv_w", "DRR", "d = a * b", commutes=True),
    _plain(152, "msubv_w", "TRR", "d -= a * b", ("INTMUL", "INTADD"), unclaimed_unit="INTADD"),
    _bitwise(153, "and_v", "DRR", "d = a & b", commutes=True),
    _bitwise(154, "or_v", "DRR", "d = a | b", commutes=True),
    _bitwise(155, "xor_v", "DRR", "d = a ^ b", commutes=True),
    _shift(156, "slli_w", "DRi", "d = a << i % 32"),
    _bitwise(157, "pcnt_w", "DR", "d = the count of a's set bits"),
    _bitwise(158, "bmnz_v", "TRR", "d = a & b | d & ~b"),
)

# The compiler emits none of these: each repeats another instruction, or is flawed.
_FOR_ASSEMBLY = (
    _add(159, "addu", "drr", "d = a + b"),
    _add(160, "subu", "drr", "d = a - b"),
    _add(161, "negu", "dr", "d = -a"),
    _add(162, "addiu", "dri", "d = a + i, cut to 16 bits with a sign"),
    _add(163, "addi", "dri", "as addiu, but an overflow ends the run", may_trap=True),
    _add(164, "teq", "rr", "ends the run if a == b", may_trap=True),
    _multiply(165, "mul", "drr", "d = a * b"),
    _bitwise(166, "and_m", "drr", "d = a & b"),
    _bitwise(167, "or_m", "drr", "d = a | b"),
    _bitwise(168, "xor_m", "drr", "d = a ^ b"),
    _bitwise(169, "not_m", "dr", "d = ~a"),
    _bitwise(170, "nor", "drr", "d = ~a, despite its name"),
    _bitwise(171, "andi", "dri", "d = a & i, cut to 16 bits"),
    _bitwise(172, "ori", "dri", "d = a | i, cut to 16 bits"),
    _bitwise(173, "xori", "dri", "d = a ^ i"),
    _shift(174, "sll", "dri", "d = a << i % 32"),
    _shift(175, "srl_m", "dri", "d = a >> i % 32, unsigned"),
    _shift(176, "sra_m", "dri", "d = a >> i % 32, signed"),
    _shift(177, "sllv", "drr", "d = a << b % 32"),
    _shift(178, "srlv", "drr", "d = a >> b % 32, unsigned"),
    _shift(179, "srav", "drr", "d = a >> b % 32, signed"),
    _plain(180, "lui", "di", "d = i << 16"),
    _plain(181, "move", "dr", "d = a"),
    _plain(182, "mov_s", "dr", "d = a"),
    _plain(183, "mfc1", "dr", "d = a"),
    _plain(184, "mtc1", "rd", "d = a"),
    _plain(185, "mfhi", "d", "d = r2", implicit_sources=(HI,)),
    _plain(186, "mflo", "d", "d = r18", implicit_sources=(LO,)),
    _move_if(187, "movn_s", "trr", "d = a if b != 0"),
    _move_if(188, "movz_s", "trr", "d = a if b == 0"),
    _float_add(189, "add_s", "drr", "d = a + b"),
    _float_add(190, "sub_s", "drr", "d = a - b"),
    _float_multiply(191, "mul_s", "drr", "d = a * b"),
    _float_divide(192, "div_s", "drr", "d = a / b"),
    _float_compare(193, "neg_s", "dr", "d = -a"),
    _convert(194, "cvt_s_w", "dr", "d = (float)a"),
    _convert(195, "trunc_w_s", "dr", "d = (int)a"),
    _set_flag(196, "c_eq_s", "rr", "the flag = a == b"),
    _set_flag(197, "c_ueq_s", "rr", "the flag = a == b, or either is a NaN"),
    _set_flag(198, "c_olt_s", "rr", "the flag = a < b"),
    _set_flag(199, "c_ult_s", "rr", "the flag = a < b, or either is a NaN"),
    _set_flag(200, "c_ole_s", "rr", "the flag = a <= b"),
    _set_flag(201, "c_ule_s", "rr", "the flag = a <= b, or either is a NaN"),
    _move_on_flag(202, "movt", "tr", "d = a if the flag is set"),
    _move_on_flag(203, "movf", "tr", "d = a if the flag is clear"),
    _move_on_flag(204, "movt_s", "tr", "d = a if the flag is set"),
    _move_on_flag(205, "movf_s", "tr", "d = a if the flag is clear"),
    _load(206, "lw", "dir", "d = the word at a + i", access_bytes=4),
    _load(207, "lwc1", "dir", "d = the word at a + i", access_bytes=4),
    _load(208, "lhu", "dir", "d = the two bytes at a + i", access_bytes=2),
    _load(209, "lbu", "dir", "d = the byte at a + i", access_bytes=1),
    _load(210, "lwl", "tir", "d's high bytes = those up to a + i in its word", access_bytes=1),
    _load(211, "lwr", "tir", "d's low bytes = those from a + i on in its word", access_bytes=1),
    _store(212, "sw", "rir", "the word at b + i = a", access_bytes=4),
    _store(213, "swc1", "rir", "the word at b + i = a", access_bytes=4),
    _store(214, "sh", "rir", "the two bytes at b + i = a", access_bytes=2),
    _store(215, "sb", "rir", "the byte at b + i = a", access_bytes=1),
    _store(216, "swl", "rir", "the bytes up to b + i in its word = a's high ones", access_bytes=1),
    _store(217, "swr", "rir", "the bytes from b + i on in its word = a's low ones", access_bytes=1),
    _branch(218, "beq", "rrl", "to l if a == b"),
    _branch(219, "beqz", "rl", "to l if a == 0"),
    _branch(220, "bnez", "rl", "to l if a != 0"),
    _branch(221, "bgez", "rl", "to l if a >= 0"),
    _branch(222, "bgtz", "rl", "to l if a > 0"),
    _branch(223, "blez", "rl", "to l if a <= 0"),
    _branch(224, "bltz", "rl", "to l if a < 0"),
    _branch(225, "bc1t", "l", "to l if the flag is set"),
    _branch(226, "bc1f", "l", "to l if the flag is clear"),
    _jump(227, "j", "l", "to l"),
    _jump(228, "jr", "r", "to a"),
    _jump(229, "jal", "l", "to l; r34 = the address after the delay slot", implicit_results=(MIPS_LINK,)),
    _jump(230, "bal", "rl", "as jal", implicit_results=(MIPS_LINK,)),
    _load(231, "ld_b", "Dir", "as ld_w", access_bytes=16),
    _store(232, "st_b", "Rir", "as st_w", access_bytes=16, crosses_lanes=True),
    _plain(233, "ldi_b", "Di", "each lane of d = i & 255, despite its name"),
    _plain(234, "insve_w", "Tirn", "d[i] = a[0], whatever lane n names"),
    _bitwise(235, "bseli_b", "tri", "d = a & ~d | d & i's low byte, repeated; in lane 0 alone"),
)

_INHERITED = [
    evolve(row, inverse="bne", inverse_test=None) if row.name == "BET" else row for row in TRAX.rows
]
_row = {row.name: row for row in (*_SCALAR, *_VECTOR)}

# The last of two rows with one name is the one that the assembler knows.
TRAX_2016 = InstructionSet(
    "trax2016",
    (*_INHERITED, *_SCALAR, *_VECTOR, *_FOR_ASSEMBLY),
    evolve(TRAX.roles, conditional_move=_row["movn"]),
    LaneRoles(
        splat=_row["ldi_w"],
        move=_row["move_v"],
        load=_row["ld_w"],
        store=_row["st_w"],
        add_immediate=_row["addvi_w"],
    ),
    # Lane 0 of a vector instruction is right whatever the others hold, so some serve scalars too.
    fusions=(
        Fusion("FPMUL", "FPADD", "fmadd_w"),
        Fusion("FPMUL", "FPSUB", "fmsub_w"),
        Fusion("MUL", "SUB", "msubv_w"),
        Fusion("bslli", "ADD", "lsa"),
        Fusion("MULI", "ADD", "lsa"),  # by a power of two
        Fusion("fmul_w", "fadd_w", "fmadd_w"),
        Fusion("fmul_w", "fsub_w", "fmsub_w"),
        Fusion("mulv_w", "subv_w", "msubv_w"),
    ),
    intrinsics=(
        Intrinsic(SIGNED_HIGH_PRODUCT, "i", "ii", "mult", "pure"),
        Intrinsic(UNSIGNED_HIGH_PRODUCT, "i", "ii", "multu", "pure"),
    ),
)
