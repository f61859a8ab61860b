"""Flags of gcc and clang that are not the driver's own: most are harmless, and some go on to clang."""

import re
from collections.abc import Iterable, Iterator, Sequence

from toolchain.cli.common import unknown_option
from toolchain.cli.gcc.refused import is_listed, matches
from toolchain.support.diagnostics import ToolError
from toolchain.support.spelling import closest

_SWITCHES = """
    --param=* -Qunused-arguments -fuse-ld=* -gcolumn-info -gno-* -grecord-gcc-switches -gsplit-dwarf
    -gstrict-dwarf -gz* -no-pie -pie -pipe -rdynamic -export-dynamic -static -static-libgcc
    -static-libstdc++ -Qn -gstabs* -pass-exit-codes -stdlib=* -emit-pch -no-canonical-prefixes
"""

# The dialect of C++, and its limits. Each follows -f or -fno-.
_CLANG_SETTINGS = """
    access-control aligned-allocation aligned-new* bracket-depth=* char8_t constexpr-backtrace-limit=*
    constexpr-depth=* constexpr-steps=* delete-null-pointer-checks elide-constructors gnu-keywords
    lax-vector-conversions operator-names sized-deallocation template-backtrace-limit=* template-depth*
    use-cxa-atexit
"""
_MOST_CONSTEXPR_STEPS = 2**31 - 1

# What a flag asks for, the flag that takes it back, and why the build goes on without it.
_UNHEEDED = (
    ("-fstack-protector*", "-fno-stack-protector", "nothing guards a frame against its own arrays"),
    ("-fcf-protection*", "-fcf-protection=none", "it is for another processor"),
    ("-fmath-errno", "-fno-math-errno", "inline maths sets 'errno' only in a file that names it"),
    ("-fno-toplevel-reorder", "-ftoplevel-reorder", "variables keep their order only in a named section"),
    ("-fkeep-inline-functions", "-fno-keep-inline-functions", "use __attribute__((used))"),
)
_UNHEEDED_IN_CXX = (
    ("-fexceptions", "-fno-exceptions", "'try' is an error, and 'throw' ends the program"),
    ("-frtti", "-fno-rtti", "there is no run-time type information, and 'dynamic_cast' is an error"),
)

_IDLE_ASSEMBLER_WORDS = r"-a[a-z]*|-[gWL]|--(32|(no)?execstack|(no-)?warn|gdwarf.*|gstabs.*)|-mbig-obj"

# These change no result here, or only allow what we never do. Each follows -f or -fno-.
_SETTINGS = """
    PIC PIE aggressive-loop-optimizations align-* allow-store-data-races analyzer associative-math
    asynchronous-unwind-tables caller-saves canonical-system-headers caret-diagnostics cf-protection*
    code-hoisting color-diagnostics concepts* conserve-stack constexpr-* crossjumping cse-* cx-*
    data-sections dce defer-pop delayed-branch devirtualize* diagnostics-* dse dwarf2-cfi-asm early-inlining
    eliminate-unused-debug-* error-limit=* exceptions excess-precision=* expensive-optimizations
    fat-lto-objects finite-loops finite-math-only float-store fp-contract=* function-sections gcse*
    graphite* guess-branch-probability ident if-conversion* inline* ipa-* ira-* ivopts jump-tables
    keep-inline-functions lifetime-dse* loop-* lto-* math-errno max-errors=* merge-* message-length=*
    modulo-sched* move-loop-* omit-frame-pointer openmp-simd optimize-* pch-* peel-loops peephole*
    permissive pic pie plt predictive-commoning prefetch-loop-arrays random-seed=* reciprocal-math
    record-gcc-switches rename-registers reorder-* rounding-math rtti sanitize-* sched* semantic-interposition
    show-column shrink-wrap* signaling-nans signed-zeros slp-vectorize split-* stack-check
    stack-clash-protection
    stack-protector* strict-aliasing strict-enums strict-overflow strict-volatile-bitfields tabstop=*
    thread-jumps threadsafe-statics toplevel-reorder tracer trapping-math tree-* unit-at-a-time unroll-*
    unsafe-math-optimizations unswitch-loops unwind-tables use-linker-plugin var-tracking* vect-cost-model*
    vectorize verbose-asm visibility* web whole-program working-directory wrapv* zero-initialized-in-bss
"""

# Each follows -W or -Werror=.
_WARNINGS = """
    abi abi-tag absolute-value address address-of-packed-member aggregate-return
    aggressive-loop-optimizations aligned-new all alloc-size-larger-than alloc-zero alloca
    alloca-larger-than analyzer-* arith-conversion array-* assign-enum attribute-alias attribute-warning
    attributes bad-function-cast bidi-chars bool-compare bool-conversion bool-operation
    builtin-declaration-mismatch builtin-macro-redefined c++* c11-c2x-compat c90-c99-compat c99-c11-compat
    calloc-transposed-args cannot-profile cast-* catch-value char-subscripts chkp class-conversion
    class-memaccess clobbered comma comma-subscript comment comments conditional-uninitialized
    conditionally-supported constant-conversion conversion conversion-null coverage-invalid-line-number
    coverage-mismatch cpp ctad-maybe-unsupported ctor-dtor-privacy dangling-else dangling-pointer date-time
    declaration-after-statement delete-incomplete delete-non-virtual-dtor deprecated deprecated-*
    designated-init disabled-optimization discarded-array-qualifiers discarded-qualifiers div-by-zero
    documentation double-promotion duplicate-decl-specifier duplicated-branches duplicated-cond effc++
    empty-body endif-labels enum-compare enum-conversion enum-int-mismatch
    error-implicit-function-declaration everything exceptions expansion-to-defined extra extra-semi
    fatal-errors flex-array-member-not-at-end float-conversion float-equal format format-contains-nul
    format-diag format-extra-args format-nonliteral format-overflow format-security format-signedness
    format-truncation format-y2k format-zero-length frame-address frame-larger-than free-nonheap-object hsa
    if-not-aligned ignored-attributes ignored-qualifiers implicit implicit-fallthrough
    implicit-function-declaration implicit-int inaccessible-base incompatible-function-pointer-types
    incompatible-pointer-types inconsistent-missing-override infinite-recursion inherited-variadic-ctor
    init-list-lifetime init-self inline int-conversion int-in-bool-context int-to-pointer-cast
    interference-size invalid-* jump-misses-init larger-than literal-suffix logical-not-parentheses
    logical-op long-long loop-analysis lto-type-mismatch main maybe-uninitialized memset-elt-size
    memset-transposed-args misleading-indentation mismatched-* missing-attributes missing-braces
    missing-declarations missing-field-initializers missing-format-attribute missing-include-dirs
    missing-noreturn missing-parameter-type missing-profile missing-prototypes missing-requires
    missing-template-keyword missing-variable-declarations most multichar multiple-inheritance
    multistatement-macros namespaces narrowing nested-externs newline-eof noexcept noexcept-type
    non-template-friend non-virtual-dtor nonnull nonnull-compare normalized null-dereference null-pointer-*
    odr old-* openacc-parallelism openmp-simd overflow overlength-strings overloaded-virtual override-init
    override-init-side-effects packed packed-bitfield-compat packed-not-aligned padded parentheses pedantic
    pessimizing-move placement-new pmf-conversions pointer-* pragmas prio-ctor-dtor psabi
    range-loop-construct redundant-* register reorder restrict return-local-addr return-stack-address
    return-type scalar-storage-order self-assign sequence-point shadow shadow-compatible-local shadow-local
    shift-* shorten-64-to-32 sign-compare sign-conversion sign-promo sized-deallocation sizeof-*
    sometimes-uninitialized stack-protector stack-usage strict-aliasing strict-null-sentinel strict-overflow
    strict-prototypes string-compare string-conversion stringop-* subobject-linkage suggest-* switch
    switch-* sync-nand synth system-headers tautological-compare templates terminate traditional
    traditional-conversion trampolines trigraphs trivial-auto-var-init tsan type-limits undef uninitialized
    unknown-pragmas unknown-warning-option unreachable-code unreachable-code-* unsafe-loop-optimizations
    unsuffixed-float-constants unused unused-but-set-parameter unused-but-set-variable unused-const-variable
    unused-function unused-label unused-local-typedefs unused-macros unused-result unused-value
    unused-variable use-after-free useless-cast varargs variadic-macros vector-operation-performance
    vexing-parse virtual-inheritance virtual-move-assign vla vla-larger-than vla-parameter volatile
    volatile-register-var writable-strings write-strings zero-as-null-pointer-constant zero-length-bounds
"""


def accept_flag(flag: str, known: list[str]) -> None:
    """Refuse a flag that is neither one of the driver's `known` ones nor another compiler's."""
    is_negation = flag.startswith("-fno-") and is_listed(flag.replace("-fno-", "-f", 1))
    if is_listed(flag) or is_negation:
        return
    if flag.startswith("-m") and not closest(flag.partition("=")[0], known, likeness=0.85):
        return  # another processor's, and no misspelling of ours
    patterns = [*_SWITCHES.split(), *_both_ways(_SETTINGS), *_both_ways(_CLANG_SETTINGS), "-nostdinc++"]
    _require(flag, flag, patterns, known)


def accept_assembler_words(words: Iterable[str]) -> None:
    for word in words:
        if not re.fullmatch(_IDLE_ASSEMBLER_WORDS, word):
            raise ToolError(f"the assembler's option '{word}' is not supported")


def unheeded(flags: Sequence[str], compiles_cxx: bool) -> Iterator[str]:
    """A warning for each flag that asks for something that the build goes on without."""
    for flag in dict.fromkeys(flags):
        if flag.startswith("-m") and not is_listed(flag):
            yield f"ignoring '{flag}': it is for another processor"
    for patterns, undone_by, reason in _UNHEEDED + (_UNHEEDED_IN_CXX if compiles_cxx else ()):
        relevant = [flag for flag in flags if matches(flag, f"{patterns} {undone_by}")]
        if relevant and relevant[-1] != undone_by:
            yield f"ignoring '{relevant[-1]}': {reason}"


def for_clang(flags: Iterable[str]) -> Iterator[str]:
    patterns = " ".join([*_both_ways(_CLANG_SETTINGS), "-nostdinc++"])
    for flag in flags:
        if matches(flag, patterns):
            yield flag
        elif matches(flag, "-fconstexpr-ops-limit=* -fconstexpr-loop-limit=*"):  # gcc counts other things
            yield f"-fconstexpr-steps={_MOST_CONSTEXPR_STEPS}"


def _both_ways(settings: str) -> list[str]:
    return [prefix + name for name in settings.split() for prefix in ("-f", "-fno-")]


def accept_warning(flag: str, ours: list[str]) -> None:
    """Refuse a -W flag that names no warning of ours or of gcc's."""
    prefix = "-Werror=" if flag.startswith("-Werror=") else "-W"
    name = flag.removeprefix(prefix).partition("=")[0]
    _require(flag, prefix + name, [prefix + each for each in (*ours, *_WARNINGS.split())], [])


def _require(flag: str, name: str, patterns: list[str], others: list[str]) -> None:
    if not matches(name, " ".join(patterns)):
        raise unknown_option(flag, [*others, *(each.rstrip("*") for each in patterns)])
