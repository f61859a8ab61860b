"""The IR's operations: one row each, read by the printer, the reader, the verifier and the passes.

Arithmetic, comparisons, conversions and `select` also work lane by lane on vectors. Integers wrap. A shift by
the width or more, and a float that does not fit its integer, give some value but never trap.
"""

from typing import Literal

from attrs import define, field

# The typing rule that the verifier applies. Most "special" operations have a rule of their own.
Shape = Literal[
    "int-unary",
    "int-binary",
    "int-compare",
    "float-unary",
    "float-binary",
    "float-compare",
    "cast",
    "special",
]
# "traps" is pure but for ending the run on some operands. "reads" may trap too. "opaque" may do anything.
Effect = Literal["pure", "traps", "reads", "writes", "opaque", "terminator"]

BY_NAME: dict[str, "Op"] = {}


@define(eq=False, repr=False)
class Op:
    name: str
    shape: Shape
    effect: Effect = "pure"
    commutative: bool = False
    is_pure: bool = field(init=False)
    is_terminator: bool = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.is_pure = self.effect == "pure"
        self.is_terminator = self.effect == "terminator"
        BY_NAME[self.name] = self

    def __repr__(self) -> str:
        return self.name


ADD = Op("add", "int-binary", commutative=True)
SUB = Op("sub", "int-binary")
MUL = Op("mul", "int-binary", commutative=True)
SDIV = Op("sdiv", "int-binary", "traps")
UDIV = Op("udiv", "int-binary", "traps")
SREM = Op("srem", "int-binary", "traps")
UREM = Op("urem", "int-binary", "traps")
AND = Op("and", "int-binary", commutative=True)
OR = Op("or", "int-binary", commutative=True)
XOR = Op("xor", "int-binary", commutative=True)
SHL = Op("shl", "int-binary")  # a count has the type of what it shifts
LSHR = Op("lshr", "int-binary")
ASHR = Op("ashr", "int-binary")
ROTL = Op("rotl", "int-binary")  # the count is taken modulo the width
ROTR = Op("rotr", "int-binary")
CLZ = Op("clz", "int-unary")  # the width, for zero
CTZ = Op("ctz", "int-unary")
POPCOUNT = Op("popcount", "int-unary")
BSWAP = Op("bswap", "int-unary")
ADDC = Op("addc", "special")  # (i32, i32, carry: i1) -> (i32, carry: i1)

# These compare integers or pointers.
EQ = Op("eq", "int-compare", commutative=True)
NE = Op("ne", "int-compare", commutative=True)
SLT = Op("slt", "int-compare")
SLE = Op("sle", "int-compare")
SGT = Op("sgt", "int-compare")
SGE = Op("sge", "int-compare")
ULT = Op("ult", "int-compare")
ULE = Op("ule", "int-compare")
UGT = Op("ugt", "int-compare")
UGE = Op("uge", "int-compare")

FADD = Op("fadd", "float-binary", commutative=True)
FSUB = Op("fsub", "float-binary")
FMUL = Op("fmul", "float-binary", commutative=True)
FDIV = Op("fdiv", "float-binary")
FMIN = Op("fmin", "float-binary")  # exactly a < b ? a : b, which is not C's fmin
FMAX = Op("fmax", "float-binary")  # exactly a > b ? a : b
FMINNUM = Op("fminnum", "float-binary")  # C's fmin: `fmin`, but a if b is a NaN
FMAXNUM = Op("fmaxnum", "float-binary")
COPYSIGN = Op("copysign", "float-binary")
FNEG = Op("fneg", "float-unary")
FABS = Op("fabs", "float-unary")
FSQRT = Op("fsqrt", "float-unary")
FINVSQRT = Op("finvsqrt", "float-unary")  # 1 / sqrt, rounded twice
MATH = Op("math", "special")  # a pure function of `math.h`; the operands have the result's type

# As in C, a NaN makes each of these false but `fne` and `funo`.
FEQ = Op("feq", "float-compare", commutative=True)
FNE = Op("fne", "float-compare", commutative=True)
FLT = Op("flt", "float-compare")
FLE = Op("fle", "float-compare")
FGT = Op("fgt", "float-compare")
FGE = Op("fge", "float-compare")
FUNO = Op("funo", "float-compare", commutative=True)

TRUNC = Op("trunc", "cast")
ZEXT = Op("zext", "cast")
SEXT = Op("sext", "cast")
FPTRUNC = Op("fptrunc", "cast")
FPEXT = Op("fpext", "cast")
SITOFP = Op("sitofp", "cast")
UITOFP = Op("uitofp", "cast")
FPTOSI = Op("fptosi", "cast")
FPTOUI = Op("fptoui", "cast")
PTRTOINT = Op("ptrtoint", "cast")  # truncates or zero-extends, as `inttoptr` does
INTTOPTR = Op("inttoptr", "cast")
BITCAST = Op("bitcast", "cast")  # between any two types of one width, pointers included

SELECT = Op("select", "special")  # (condition, if true, if false); the condition is i1 or a vector of i1
PHI = Op("phi", "special")  # blocks: where each argument comes from, each predecessor once
FREEZE = Op("freeze", "special")  # its operand; but if that proves to be `undef`, one value for all its uses
EXTRACT = Op("extract", "special")  # one of several results
GET_LANE = Op("getlane", "special")  # (vector, index: i32)
SET_LANE = Op("setlane", "special")  # (vector, index: i32, value)
SHUFFLE = Op("shuffle", "special")  # (a, b)

# No access needs alignment. One through a `gptr` moves whole words.
PTRADD = Op("ptradd", "special")  # (pointer, i32): bytes for a `ptr`, words for a `gptr`
LOAD = Op("load", "special", "reads")  # (address)
STORE = Op("store", "special", "writes")  # (address, value)
LOAD8 = Op("load8", "special", "reads")  # legalization's narrow accesses: zero-extending to i32, truncating
LOAD16 = Op("load16", "special", "reads")
STORE8 = Op("store8", "special", "writes")
STORE16 = Op("store16", "special", "writes")
MEMCPY = Op("memcpy", "special", "writes")  # (to, from, bytes: i32): disjoint or identical, in either memory
MEMMOVE = Op("memmove", "special", "writes")
MEMSET = Op("memset", "special", "writes")  # (to, byte: i32, bytes: i32)

ALLOCA = Op("alloca", "special", "traps")  # in the entry block only; each is its own object
STACK_ALLOC = Op("stackalloc", "special", "opaque")  # (bytes: i32) -> an 8-aligned ptr, good until restored
STACK_SAVE = Op("stacksave", "special", "opaque")
STACK_RESTORE = Op("stackrestore", "special", "opaque")
VA_START = Op("vastart", "special")  # the address of the word after the named arguments

CALL = Op("call", "special", "opaque")  # (callee, *arguments)
ASM = Op("asm", "special", "opaque")  # inline assembly: any number of i32 operands and results
INTRINSIC = Op("intrinsic", "special", "opaque")  # its row in the target's table has its effect

JUMP = Op("jump", "special", "terminator")
BRANCH = Op("branch", "special", "terminator")  # (i1); blocks: if true, if false
SWITCH = Op("switch", "special", "terminator")  # blocks: default, *cases
RETURN = Op("return", "special", "terminator")  # any number of values
UNREACHABLE = Op("unreachable", "special", "terminator")

SHIFTS = (SHL, LSHR, ASHR)
LOADS = frozenset({LOAD, LOAD8, LOAD16})
STORES = frozenset({STORE, STORE8, STORE16})
BLOCK_WRITES = frozenset({MEMCPY, MEMMOVE, MEMSET})
MEMORY_ACCESSES = LOADS | STORES | BLOCK_WRITES
# The functions of `math.h` that are operations of their own, by the names of their double forms.
OF_FUNCTION = {"sqrt": FSQRT, "fabs": FABS, "fmin": FMINNUM, "fmax": FMAXNUM, "copysign": COPYSIGN}
NARROW_SIZES = {LOAD8: 1, STORE8: 1, LOAD16: 2, STORE16: 2}


def _both_ways(*pairs: tuple[Op, Op]) -> dict[Op, Op]:
    return {a: b for pair in pairs for a, b in (pair, pair[::-1])}


# The comparison that gives the same answer with its operands exchanged.
SWAPPED = _both_ways(
    (SLT, SGT), (SLE, SGE), (ULT, UGT), (ULE, UGE), (FLT, FGT), (FLE, FGE),
    *((op, op) for op in (EQ, NE, FEQ, FNE, FUNO)),
)  # fmt: skip
# The comparison that gives the opposite answer. NaNs leave the float orderings without one.
NEGATED = _both_ways((EQ, NE), (SLT, SGE), (SLE, SGT), (ULT, UGE), (ULE, UGT), (FEQ, FNE))
