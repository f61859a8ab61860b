"""What the instructions that simtrax 2016 adds do. `meanings.py` says how to read it."""

from toolchain.sim.core.meanings import (
    COPY,
    LANE_STRIDE,
    MEANINGS,
    TEMPORARY,
    Action,
    Assignment,
    Assignments,
    Branch,
    Formula,
    Meaning,
)
from toolchain.target.registers import HI, LANES, LO

FLAG = LANE_STRIDE + TEMPORARY  # the float compare flag's place in the register file

_LOW_16 = "((b & 0xFFFF ^ 0x8000) - 0x8000)"
_QUOTIENT = "quotient(signed(a), signed(b))"
_REMAINDER = f"signed(a) - {_QUOTIENT} * signed(b)"
_SPARE = str(TEMPORARY)


def _integer(text: str) -> Formula:
    return Formula("int", "int", text)


def _formula_of(name: str) -> Formula:
    formula = MEANINGS[name]
    assert isinstance(formula, Formula)
    return formula


def _lane(place: int, lane: int) -> str:
    return f"{{{place}}} + {lane * LANE_STRIDE}"


def _lane_named_by(place: int, immediate: int) -> str:
    return f"{{{place}}} + ({{{immediate}}} & {LANES - 1}) * {LANE_STRIDE}"


def _assign(target: str, formula: Formula, *sources: str) -> Assignments:
    return Assignments((Assignment(target, formula, sources),))


def _in_each_lane(formula: Formula, *sources: int | str) -> Assignments:
    """A number is the place of an operand whose own lane is read."""
    steps = []
    for lane in range(LANES):
        cells = tuple(_lane(each, lane) if isinstance(each, int) else each for each in sources)
        steps.append(Assignment(_lane(0, lane), formula, cells))
    return Assignments(tuple(steps))


def _fused(sum_: str) -> Assignments:
    steps = []
    for lane in range(LANES):
        steps.append(Assignment(_SPARE, _formula_of("FPMUL"), (_lane(1, lane), _lane(2, lane))))
        steps.append(Assignment(_lane(0, lane), _formula_of(sum_), (_lane(0, lane), _SPARE)))
    return Assignments(tuple(steps))


def _dividing_lanes(text: str) -> Assignments:
    steps = _in_each_lane(_integer(text), 1, 2).steps
    return Assignments(steps, divisions=tuple(step.sources for step in steps))


def _high_and_low(high: str, low: str, *sources: str) -> Assignments:
    return Assignments((
        Assignment(_SPARE, _integer(high), sources),
        Assignment(str(LO), _integer(low), sources),
        Assignment(str(HI), COPY, (_SPARE,)),
    ))  # fmt: skip


def _set_flag(condition: str) -> Assignments:
    return _assign(str(FLAG), Formula("float", "int", f"1 if {condition} else 0"), "{0}", "{1}")


# Each does what a 2014 instruction does, or does that in each lane.
_REPEATS = {
    "addu": "ADD", "subu": "SUB", "mul": "MUL", "and_m": "BITAND", "or_m": "BITOR", "xor_m xori": "BITXOR",
    "sll sllv": "bsll", "srl_m srlv": "bsrl", "sra_m srav": "bsra", "move mov_s mfc1": "MOV",
    "add_s": "FPADD", "sub_s": "FPSUB", "mul_s": "FPMUL", "div_s": "FPDIV", "neg_s": "FPNEG",
    "cvt_s_w": "FPCONV", "trunc_w_s": "INTCONV", "lw lwc1 lhu": "LWI", "sw swc1": "SWI",
    "beq": "BET", "beqz": "beqid", "bnez": "bneid", "bgez": "bgeid", "bgtz": "bgtid", "blez": "bleid",
    "bltz": "bltid", "j jr": "brid",
}  # fmt: skip
_LANE_BY_LANE = {
    "fadd_w": "FPADD", "fsub_w": "FPSUB", "fmul_w": "FPMUL", "fdiv_w": "FPDIV",
    "clt_s_w": "LT", "cle_s_w": "LE", "ceq_w": "EQ", "addv_w": "ADD", "subv_w": "SUB", "mulv_w": "MUL",
    "and_v": "BITAND", "or_v": "BITOR", "xor_v": "BITXOR",
}  # fmt: skip

_TABLE: dict[str, Meaning] = {
    **{names: MEANINGS[twin] for names, twin in _REPEATS.items()},
    "movn movn_s": Action.MOVE_IF_SET,
    "movz movz_s": Action.MOVE_IF_CLEAR,
    "slt slti": _integer("1 if signed_less(a, b) else 0"),
    "sltu sltiu": _integer("1 if a < b else 0"),
    "lsa": _integer("(a << (c & 31)) + b"),
    "mult": _high_and_low("signed(a) * signed(b) >> 32", "signed(a) * signed(b)", "{0}", "{1}"),
    # In halves, since C computes in 64 bits with a sign.
    "multu": _high_and_low("(a >> 16) * b + ((a & 0xFFFF) * b >> 16) >> 16", "signed(a) * b", "{0}", "{1}"),
    "div": _high_and_low(_REMAINDER, _QUOTIENT, "{1}", "{2}")._replace(divisions=(("{1}", "{2}"),)),
    "bne": Branch("a != b", "c"),
    "lb lh": Action.LOAD_SIGNED,
    "FTOD": Action.WIDEN_FLOAT,
    # Vectors
    **{name: _in_each_lane(_formula_of(twin), 1, 2) for name, twin in _LANE_BY_LANE.items()},
    "ldi_w": _in_each_lane(COPY, "#{1}"),
    "fill_w": _in_each_lane(COPY, "{1}"),
    "splati_w": _in_each_lane(COPY, _lane_named_by(1, 2)),
    "move_v": _in_each_lane(COPY, 1),
    "insert_w insve_w": _assign(_lane_named_by(0, 1), COPY, "{2}"),
    "copy_s_w": _assign("{0}", COPY, _lane_named_by(1, 2)),
    "ld_w ld_b": Action.LOAD_LANES,
    "st_w st_b": Action.STORE_LANES,
    "fmadd_w": _fused("FPADD"),
    "fmsub_w": _fused("FPSUB"),
    "frcp_w": _in_each_lane(_formula_of("FPINV"), 1),
    "div_s_w": _dividing_lanes(_QUOTIENT),
    "mod_s_w": _dividing_lanes(_REMAINDER),
    "fclt_w": _in_each_lane(Formula("float", "int", "0xFFFFFFFF if a < b else 0"), 1, 2),
    "clti_s_w": _in_each_lane(_formula_of("LT"), 1, "#{2}"),
    "ffint_s_w": _in_each_lane(_formula_of("FPCONV"), 1),
    "addvi_w": _in_each_lane(_formula_of("ADD"), 1, "#{2}"),
    "msubv_w": _in_each_lane(_integer("a - signed(b) * signed(c)"), 0, 1, 2),
    "slli_w": _in_each_lane(_formula_of("bsll"), 1, "#{2}"),
    "pcnt_w": _in_each_lane(_integer("popcount(a)"), 1),
    "bmnz_v": _in_each_lane(_integer("b & c | a & ~c"), 0, 1, 2),
    # For assembly
    "negu": _integer("-a"),
    "addiu": _integer(f"a + {_LOW_16}"),
    "addi": Action.ADD_CHECKED,
    "teq": Action.TRAP_IF_EQUAL,
    "not_m nor": _integer("~a"),
    "andi": _integer("a & b & 0xFFFF"),
    "ori": _integer("a | b & 0xFFFF"),
    "lui": _integer("a << 16"),
    "mtc1": _assign("{1}", COPY, "{0}"),
    "mfhi": _assign("{0}", COPY, str(HI)),
    "mflo": _assign("{0}", COPY, str(LO)),
    "c_eq_s": _set_flag("a == b"),
    "c_ueq_s": _set_flag("not (a < b or a > b)"),
    "c_olt_s": _set_flag("a < b"),
    "c_ult_s": _set_flag("not a >= b"),
    "c_ole_s": _set_flag("a <= b"),
    "c_ule_s": _set_flag("not a > b"),
    "movt movt_s bc1t": Action.IF_FLAG,
    "movf movf_s bc1f": Action.UNLESS_FLAG,
    "lwl swl": Action.ACCESS_LEFT,
    "lwr swr": Action.ACCESS_RIGHT,
    "jal bal": Action.JUMP_AND_LINK,
    "ldi_b": _in_each_lane(_integer("a & 255"), "#{1}"),
    "bseli_b": _integer("b & ~a | a & (c & 255) * 0x01010101"),
}
MEANINGS_2016 = {name: meaning for names, meaning in _TABLE.items() for name in names.split()}

# Those that do not do what MIPS's do, each with the operands for which that shows.
_CUT = "cuts its immediate to 16 bits"
SURPRISES = {
    "nor": ("ignores its second source", lambda operands: operands[1] != operands[2]),
    "ldi_b": ("does not repeat its byte", lambda operands: operands[1] != 0),
    "insve_w": ("always takes lane 0 of its source", lambda operands: operands[3] != 0),
    **dict.fromkeys(("andi", "ori"), (_CUT, lambda operands: operands[2] > 0xFFFF)),
    **dict.fromkeys(("addi", "addiu"), (_CUT, lambda operands: 0x8000 <= operands[2] < 0xFFFF8000)),
}
