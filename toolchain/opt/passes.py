"""The optimiser's passes. `a-b` is the `run` of `a_b.py`, which is imported when the pass first runs."""

from collections.abc import Callable, Collection

from toolchain.ir import ops
from toolchain.ir.module import Function, Module
from toolchain.ir.ops import Op
from toolchain.ir.passes import ModulePass, Pass, deferred, has_any


def _deferred(name: str, needs: Collection[Op]) -> Callable[[Function | Module], bool]:
    return deferred(f"opt.{name.replace('-', '_')}", has_any(needs) if needs else None)


PASSES: dict[str, Pass | ModulePass] = {}


def _on_functions(name: str, summary: str, after: str = "", needs: Collection[Op] = ()) -> Pass:
    PASSES[name] = row = Pass(name, _deferred(name, needs), summary, tuple(after.split()))
    return row


def _on_module(name: str, summary: str, is_required: bool = False, needs: Collection[Op] = ()) -> ModulePass:
    PASSES[name] = row = ModulePass(name, _deferred(name, needs), summary, is_required=is_required)
    return row


_DIVISIONS = (ops.SDIV, ops.UDIV, ops.SREM, ops.UREM)

BIND_INSTRUCTIONS = _on_module(
    "bind-instructions", "turn calls into the instructions of a machine file", is_required=True
)
PRUNE = _on_module("prune", "drop the symbols that nothing needs")
DROP_AVAILABLE = _on_module(
    "drop-available", "drop the bodies that were there only to be inlined", is_required=True
)
GLOBALS = _on_module("globals", "find variables that are never written or never read")
INLINE = _on_module("inline", "put functions' bodies in place of calls")
SIGNATURES = _on_module(
    "signatures", "trim internal functions' arguments, and return structs in registers", needs=[ops.CALL]
)
PURITY = _on_module("purity", "find the functions that have no side effects", needs=[ops.CALL])
SPECIALISE = _on_module(
    "specialise", "copy a function for the constant arguments that matter to it", needs=[ops.CALL]
)
FOOTPRINTS = _on_module("footprints", "find which variables each function and each pointer can reach")

PROMOTE = _on_functions("promote", "turn scalar variables into SSA values")
SROA = _on_functions(
    "sroa",
    "turn the fields of structs, unions and arrays into SSA values",
    after="promote",
    needs=[ops.ALLOCA],
)
# A table with only constant indices is better in registers.
CONSTANT_SLOTS = _on_functions(
    "constant-slots", "turn local tables that never change into constants", after="sroa", needs=[ops.ALLOCA]
)
SPLIT_CASES = _on_functions(
    "split-cases",
    "copy code for each constant that an index is chosen among",
    after="sroa",
    needs=[ops.ALLOCA],
)
STRINGS = _on_functions("strings", "do short comparisons of memory and strings in place", needs=[ops.CALL])
WIDEN = _on_functions(
    "widen", "carry narrow values through phis as extended words", needs=[ops.TRUNC, ops.ZEXT, ops.SEXT]
)
UNMASK = _on_functions(
    "unmask",
    "go round the masks and extensions that change no bit that is needed",
    needs=[ops.AND, ops.ASHR, ops.SEXT],
)
SELECTS = _on_functions("selects", "turn repeated and invariant choices of values into selects")
SIMPLIFY = _on_functions("simplify", "fold constants and apply algebraic identities")
CFG = _on_functions("cfg", "fold decided branches, bypass empty blocks and merge straight lines")
SCCP = _on_functions("sccp", "propagate constants through branches and loops")
GVN = _on_functions("gvn", "reuse values that are already computed")
PRE = _on_functions("pre", "reuse values that most ways into a join have computed")
FORWARD_LOADS = _on_functions("forward-loads", "reuse values that were just stored or loaded")
DSE = _on_functions("dse", "remove stores that nothing reads")
DCE = _on_functions("dce", "remove code that no side effect needs")
CONDITIONS = _on_functions("conditions", "fold comparisons that ranges or earlier branches decide")
THREAD_JUMPS = _on_functions("thread-jumps", "go round a branch where the way in decides it")
IF_CONVERT = _on_functions("if-convert", "turn branches into minima, maxima and sums")
DIVIDE = _on_functions(
    "divide", "turn divisions into shifts and products, and share remainders' quotients", needs=_DIVISIONS
)
VECTORISE = _on_functions("vectorise", "run four trips of an `omp simd` loop at once", after="promote")
ROTATE = _on_functions("rotate", "move a loop's test to its end")
# In a rotated loop the first trip is sure to run, so what may trap can move.
HOIST = _on_functions("hoist", "move invariant code out of loops", after="rotate")
PROMOTE_IN_LOOPS = _on_functions(
    "promote-in-loops", "keep in a register what a loop stores to one address", after="hoist"
)
DROP_BOUNDS = _on_functions("drop-bounds", "forget which array each address is in", after="promote-in-loops")
# These count trips by the test at a loop's end.
UNROLL = _on_functions("unroll", "unroll short loops of known length completely", after="rotate")
PEEL = _on_functions("peel", "take out a first trip that starts from constants", after="rotate unroll")
PARTIAL_UNROLL = _on_functions(
    "partial-unroll", "unroll long loops of known length several times", after="rotate unroll hoist"
)
RUNTIME_UNROLL = _on_functions(
    "runtime-unroll",
    "unroll loops whose count is known as they start",
    after="partial-unroll strength exit-tests",
)
NARROW_COUNTERS = _on_functions("narrow-counters", "count in one word where a 64-bit counter fits one")
DEAD_LOOPS = _on_functions("dead-loops", "remove loops that do nothing", after="rotate dce")
REASSOCIATE = _on_functions("reassociate", "reorder sums so that parts fold, hoist or are shared")
# These need the invariant parts outside the loop.
STRENGTH = _on_functions(
    "strength", "carry a multiple of a counter instead of multiplying", after="hoist reassociate drop-bounds"
)
SCALE_PHIS = _on_functions("scale-phis", "carry a stack's address in place of its height", after="strength")
# A test that `strength` moves can learn more from the relation that the source had.
EXIT_TESTS = _on_functions("exit-tests", "end loops on the machine's quickest branch", after="strength")
REUSE_LOADS = _on_functions(
    "reuse-loads", "pass on what one trip loads and the next would", after="runtime-unroll"
)
POWERS_OF_TWO = _on_functions(
    "powers-of-two",
    "shift where a loop's divisors prove to be powers of two",
    after="divide hoist",
    needs=[ops.FDIV, *_DIVISIONS],
)
UNSWITCH = _on_functions(
    "unswitch", "copy a small loop for each outcome of an invariant test", after="hoist powers-of-two"
)
RECIPROCAL = _on_functions(
    "reciprocal",
    "divide small integers by an invariant through its reciprocal",
    after="powers-of-two",
    needs=[ops.FDIV, *_DIVISIONS],
)
TAIL_RECURSION = _on_functions(
    "tail-recursion", "turn a function's last call of itself into a loop", needs=[ops.CALL]
)
INLINE_RECURSION = _on_functions(
    "inline-recursion",
    "inline a small recursive function into itself once",
    after="tail-recursion",
    needs=[ops.CALL],
)
THREAD_STATES = _on_functions(
    "thread-states",
    "jump from one case of a state machine straight to the next",
    after="hoist dead-loops",
    needs=[ops.SWITCH],
)
SWITCH_TABLES = _on_functions(
    "switch-tables", "look up the constants that a switch chooses", needs=[ops.SWITCH]
)
MERGE_BYTES = _on_functions("merge-bytes", "load or store neighbouring bytes at once")
FAST_MATH = _on_functions("fast-math", "apply the inexact identities that -ffast-math allows")
# It would put back what those move up.
SINK = _on_functions("sink", "move code down to the branch that needs it", after="hoist pre")
