"""What happens to each operation, on each kind of type, under each set of target features.

A rule applies to an instruction that has one of its operations, and one of its kinds as an operand or a
result (but for a comparison's). Each pass follows the first of its own rules that applies. An instruction
that no rule applies to must be declared in `LEGAL`. Where registers hold vectors, `lane_table.py` has theirs.
"""

from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.ops import Op
from toolchain.ir.types import F64, GPTR, I8, I16, I64, IntType, TupleType, Type, VectorType
from toolchain.ir.values import Const, ConstExpr, Value, VectorConst
from toolchain.target.features import Features
from toolchain.target.machine import machine_for

CONSTANT_EXPRS = "expand-constant-exprs"
LANE_CHOICE = "choose-lanes"
VECTORS = "legalize-vectors"
SOFT_FLOAT = "soft-float"
MEMORY = "lower-memory"
SHIFTS = "expand-shifts"
INTEGERS = "legalize-integers"
FREEZES = "drop-freezes"
CHECK = "check-legal"

Action = Literal["promote", "expand", "unroll", "custom", "library"]


class Condition(NamedTuple):
    text: str
    holds: Callable[[Inst], bool]


class Rule(NamedTuple):
    owner: str  # the pass
    operations: tuple[Op, ...]
    kinds: tuple[str, ...]  # as `kind_of` gives them
    action: Action
    result: str  # for the manual
    without: Literal["barrel_shift", "hard_float"] | None = None  # only where this feature is missing
    condition: Condition | None = None


PACKED, VECTOR = "packed vector", "vector"
NARROW, LONG, HUGE = "i2-i31", "i33-i64", "over i64"
_SMALL = ("i1", NARROW)
_WIDE = (LONG, HUGE)
_WORDS = ("i32", "f32", "ptr", "gptr")


def kind_of(type_: Type) -> str:
    if isinstance(type_, VectorType):
        return PACKED if type_.lane in (I8, I16) else VECTOR
    if isinstance(type_, IntType) and type_.bits not in (1, 32):
        return NARROW if type_.bits < 32 else LONG if type_.bits <= 64 else HUGE
    return type_.name


def _shaped(*shapes: str) -> tuple[Op, ...]:
    return tuple(op for op in ops.BY_NAME.values() if op.shape in shapes)


def _is_not_one_bit_right(shift: Inst) -> bool:
    count = shift.args[1]
    return shift.op is ops.SHL or not (isinstance(count, Const) and count.bits == 1)


_RUN_TIME_COUNT = Condition("run-time count", lambda shift: not isinstance(shift.args[1], Const))
_NOT_ONE_BIT_RIGHT = Condition("any shift but right by 1", _is_not_one_bit_right)
_MAIN_MEMORY = Condition("main memory", lambda inst: any(arg.type is GPTR for arg in inst.args))

_MOVES = (ops.PHI, ops.FREEZE, ops.SELECT, ops.LOAD, ops.STORE, ops.BITCAST, ops.CALL, ops.RETURN)
_BITWISE = (ops.AND, ops.OR, ops.XOR)
_COMPARISONS = _shaped("int-compare")
DIVISIONS = (ops.SDIV, ops.SREM, ops.UDIV, ops.UREM)
_RESIZES = (ops.TRUNC, ops.ZEXT, ops.SEXT, ops.PTRTOINT, ops.INTTOPTR)
_FLOAT_ARITHMETIC = (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FSQRT, *_shaped("float-compare"))
_FLOAT_COMPOUNDS = (ops.FNEG, ops.FABS, ops.FMIN, ops.FMAX, ops.FINVSQRT)
_CONVERSIONS = (ops.SITOFP, ops.UITOFP, ops.FPTOSI, ops.FPTOUI)
_BLOCK_WRITES = tuple(op for op in ops.BY_NAME.values() if op in ops.BLOCK_WRITES)
ANY = tuple(op for op in ops.BY_NAME.values() if op is not ops.EXTRACT)  # an `extract` goes with its call

RULES = (
    Rule(VECTORS, (*_BITWISE, ops.PHI, ops.LOAD, ops.STORE), (PACKED,), "promote", "the same on whole words"),
    Rule(VECTORS, ANY, (PACKED, VECTOR), "unroll", "a scalar operation for each lane"),

    Rule(SOFT_FLOAT, (ops.MATH,), ("f32", "f64"), "library", "`sinf`, `sin` and so on; some are inline"),
    Rule(SOFT_FLOAT, (ops.FMINNUM, ops.FMAXNUM), ("f32", "f64"), "expand", "`fmin`, `fmax`, a NaN test"),
    Rule(SOFT_FLOAT, (ops.COPYSIGN,), ("f32", "f64"), "expand", "sign-bit logic"),
    Rule(SOFT_FLOAT, _FLOAT_COMPOUNDS, ("f64",), "expand", "sign-bit logic, or simpler operations"),
    Rule(SOFT_FLOAT, _FLOAT_COMPOUNDS, ("f32",), "expand", "the same", "hard_float"),
    Rule(SOFT_FLOAT, _FLOAT_ARITHMETIC, ("f64",), "library", "`__adddf3`, `__ltdf2` and so on"),
    Rule(SOFT_FLOAT, _FLOAT_ARITHMETIC, ("f32",), "library", "`__addsf3`, `__ltsf2` and so on", "hard_float"),
    Rule(SOFT_FLOAT, (ops.FPEXT, ops.FPTRUNC), ("f64",), "library", "`__extendsfdf2`, `__truncdfsf2`"),
    Rule(SOFT_FLOAT, _CONVERSIONS, _SMALL, "promote", "the signed conversion, with i32"),
    Rule(SOFT_FLOAT, _CONVERSIONS, (HUGE,), "expand", "shifts of the significand"),
    Rule(SOFT_FLOAT, _CONVERSIONS, (LONG, "f64"), "library", "`__floatsidf`, `__fixsfdi` and so on"),
    Rule(SOFT_FLOAT, _CONVERSIONS, ("f32",), "library", "`__floatsisf`, `__fixsfsi` and so on", "hard_float"),
    Rule(SOFT_FLOAT, (ops.UITOFP, ops.FPTOUI), ("i32",), "custom", "two signed conversions"),

    Rule(MEMORY, _BLOCK_WRITES, ("i32",), "custom", "loads and stores, looped if long", None, _MAIN_MEMORY),
    Rule(MEMORY, _BLOCK_WRITES, ("i32",), "library", "the C function; loads and stores if short"),

    Rule(SHIFTS, ops.SHIFTS, _WIDE, "expand", "a loop", None, _RUN_TIME_COUNT),
    Rule(SHIFTS, ops.SHIFTS, (NARROW, "i32"), "custom", "one-bit steps, a product or a quotient",
         "barrel_shift", _NOT_ONE_BIT_RIGHT),

    Rule(INTEGERS, (ops.ROTL, ops.ROTR), (*_SMALL, "i32", *_WIDE), "expand", "two shifts"),
    Rule(INTEGERS, _shaped("int-unary"), (*_SMALL, "i32", *_WIDE), "custom", "branch-free word arithmetic"),
    Rule(INTEGERS, (ops.UDIV, ops.UREM), ("i32",), "library", "`__udivsi3`, `__umodsi3`; or via `sdiv`"),
    Rule(INTEGERS, (ops.MUL, *DIVISIONS), (LONG,), "library", "`__muldi3`, `__divdi3` and so on"),
    Rule(INTEGERS, DIVISIONS, (HUGE,), "expand", "a loop of shifts and subtractions"),
    Rule(INTEGERS, (ops.ADD, ops.SUB, ops.MUL, *_COMPARISONS), _WIDE, "expand", "words, with a carry chain"),
    Rule(INTEGERS, (*_BITWISE, *ops.SHIFTS, *_RESIZES, ops.SWITCH), _WIDE, "expand", "words"),
    Rule(INTEGERS, _MOVES, (*_WIDE, "f64"), "expand", "words"),
    Rule(INTEGERS, (ops.ADD, ops.SUB, ops.MUL, *DIVISIONS, *ops.SHIFTS, *_COMPARISONS, ops.SWITCH), _SMALL,
         "promote", "i32, extended only where the high bits matter"),
    Rule(INTEGERS, (*_BITWISE, *_RESIZES, *_MOVES), (NARROW,), "promote", "i32; `load8` and its kin"),
    Rule(INTEGERS, (ops.TRUNC, ops.PTRTOINT, ops.INTTOPTR, ops.BITCAST, ops.LOAD, ops.STORE, ops.CALL,
                    ops.RETURN), ("i1",), "promote", "i32"),

    Rule(FREEZES, (ops.FREEZE,), ("i1", *_WORDS), "expand", "its operand"),
)  # fmt: skip

# What the backend selects, on these kinds of type alone, where no rule applies.
LEGAL_KINDS = ("void", "i1", *_WORDS)
LEGAL = (
    ops.ADD, ops.SUB, ops.MUL, ops.SDIV, ops.SREM, ops.ADDC, *_BITWISE, *ops.SHIFTS, *_COMPARISONS,
    *_FLOAT_ARITHMETIC, *_FLOAT_COMPOUNDS, ops.SITOFP, ops.FPTOSI, *_RESIZES, ops.BITCAST,
    ops.PHI, ops.SELECT, ops.PTRADD, ops.LOAD, ops.LOAD8, ops.LOAD16, ops.STORE, ops.STORE8, ops.STORE16,
    ops.ALLOCA, ops.STACK_ALLOC, ops.STACK_SAVE, ops.STACK_RESTORE, ops.VA_START, ops.CALL, ops.INTRINSIC,
    ops.ASM, ops.JUMP, ops.BRANCH, ops.SWITCH, ops.RETURN, ops.UNREACHABLE,
)  # fmt: skip
UNDECLARED = Rule(CHECK, (), (), "custom", "an error")

# The runtime's routines, by libgcc's names. {float} is sf or df, and {int} is si or di.
ROUTINES = {
    ops.MUL: "__mul{int}3", ops.SDIV: "__div{int}3", ops.SREM: "__mod{int}3",
    ops.UDIV: "__udiv{int}3", ops.UREM: "__umod{int}3",
    ops.FADD: "__add{float}3", ops.FSUB: "__sub{float}3", ops.FMUL: "__mul{float}3",
    ops.FDIV: "__div{float}3", ops.FSQRT: "__sqrt{float}2",
    ops.FEQ: "__eq{float}2", ops.FNE: "__ne{float}2", ops.FUNO: "__unord{float}2",
    ops.FLT: "__lt{float}2", ops.FLE: "__le{float}2", ops.FGT: "__gt{float}2", ops.FGE: "__ge{float}2",
    ops.FPEXT: "__extendsfdf2", ops.FPTRUNC: "__truncdfsf2",
    ops.SITOFP: "__float{int}{float}", ops.UITOFP: "__floatun{int}{float}",
    ops.FPTOSI: "__fix{float}{int}", ops.FPTOUI: "__fixuns{float}{int}",
    ops.MEMCPY: "memcpy", ops.MEMMOVE: "memmove", ops.MEMSET: "memset",
}  # fmt: skip


def routine_for(op: Op, *types: Type) -> str:
    """`types` are the integer and floating types that choose among the operation's routines."""
    return ROUTINES[op].format(int="di" if I64 in types else "si", float="df" if F64 in types else "sf")


@cache
def _candidates(features: Features, op: Op, /, *types: Type) -> tuple[Rule, ...]:
    """`types` are those of the result and the operands."""
    if op in _COMPARISONS:
        types = types[1:]
    members = (type_.members if isinstance(type_, TupleType) else (type_,) for type_ in types)
    kinds = {kind_of(type_) for group in members for type_ in group}
    rules = tuple(
        rule
        for rule in RULES
        if op in rule.operations
        and not kinds.isdisjoint(rule.kinds)
        and not (rule.without and getattr(features, rule.without))
    )
    is_legal = op is ops.EXTRACT or (op in LEGAL and kinds.issubset(LEGAL_KINDS))
    return rules if is_legal or any(rule.condition is None for rule in rules) else (*rules, UNDECLARED)


def rules_for(inst: Inst, features: Features) -> tuple[Rule, ...]:
    rules = _candidates(features, inst.op, inst.type, *[arg.type for arg in inst.args])
    if rules and rules[0].owner == VECTORS and machine_for(features).keeps_vectors:
        from toolchain.legalize.lane_table import step_for

        return rules[:1] if step_for(inst) else ()
    return rules and tuple(rule for rule in rules if rule.condition is None or rule.condition.holds(inst))


def unrolling_rule(inst: Inst) -> Rule:
    """For an instruction that has a vector, where vectors become scalars."""
    return _candidates(Features(), inst.op, inst.type, *[arg.type for arg in inst.args])[0]


def rule_of(owner: str, inst: Inst, features: Features) -> Rule | None:
    for rule in rules_for(inst, features):
        if rule.owner == owner:
            return rule
    return None


def signature_rules(function: Function) -> tuple[Rule, ...]:
    """A function's own signature is treated as a call with it is."""
    types = (function.signature.result_type, *(arg.type for arg in function.args))
    return _candidates(function.machine.features, ops.CALL, *types)


def holds_expression(value: Value) -> bool:
    if isinstance(value, VectorConst):
        return any(isinstance(lane, ConstExpr) for lane in value.lanes)
    return isinstance(value, ConstExpr)


def work_for(owner: str, function: Function) -> list[tuple[Inst, Rule]]:
    """The instructions that one pass must rewrite, in the order of the blocks."""
    features = function.machine.features
    return [(inst, rule) for inst in function.instructions() if (rule := rule_of(owner, inst, features))]


def passes_needed(function: Function) -> set[str]:
    """The passes that have work in this function. This one scan is all that a legal function costs."""
    features = function.machine.features
    needed = {rule.owner for rule in signature_rules(function)}
    for inst in function.instructions():
        for rule in rules_for(inst, features):
            needed.add(rule.owner)
        for arg in inst.args:
            if arg.users is None and type(arg) is not Const and holds_expression(arg):
                needed.add(CONSTANT_EXPRS)
    return needed
