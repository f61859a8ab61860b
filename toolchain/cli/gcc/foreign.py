"""Flags of gcc and clang that have no work to do here: most are harmless, and a few must be refused."""

from fnmatch import fnmatchcase

from toolchain.cli.common import unknown_option
from toolchain.support.diagnostics import ToolError

_FIXED_LAYOUT = "the sizes and layout of types are fixed by the libraries and the calling convention"
_ON_THE_HOST = "build for the host instead (see --print-host-flags)"
_PROFILER = "use 'trax-sim --profile'"

# These would change what a program means, so ignoring one would be wrong code.
REFUSED = {
    "-funsigned-char": "plain 'char' is signed",
    "-fno-signed-char": "plain 'char' is signed",
    "-funsigned-bitfields": "plain bit-fields are signed",
    "-fno-signed-bitfields": "plain bit-fields are signed",
    "-fshort-enums": _FIXED_LAYOUT,
    "-fshort-wchar": _FIXED_LAYOUT,
    "-fpack-struct*": "use __attribute__((packed))",
    "-fsingle-precision-constant": "write '1.5f'; -Wdouble-promotion finds the places",
    "-ftrapv": "signed overflow wraps",
    "-fopenmp*": "every thread runs main; share out the work with atomicinc()",
    "-fsanitize=*": _ON_THE_HOST,
    "--coverage": _ON_THE_HOST,
    "-fprofile-*": _PROFILER,
    "-pg": _PROFILER,
    "-m64": "TRaX is a 32-bit machine",
    "-emit-llvm": "--emit-ir writes our own IR",
    "-undef": "undefine each macro with -U",
    "-shared": "there are no shared libraries; make an archive with trax-ar",
    "-r": "there is no partial link; make an archive with trax-ar",
    "-T*": "there are no linker scripts; -Wl,--local-size=BYTES sets the size of the local store",
    "-nostartfiles": "the linker writes the start-up code; it calls _start if you define one",
    "-imacros*": "use -include",
    "-ftest-coverage": _ON_THE_HOST,
    "-p": _PROFILER,
}

_SWITCHES = """
    --param=* -Qunused-arguments -fuse-ld=* -gcolumn-info -gno-* -grecord-gcc-switches -gsplit-dwarf
    -gstrict-dwarf -gz* -m32 -mavx* -mcpu=* -mfma -mfpmath=* -mlittle-endian -mno-red-zone -msse*
    -no-pie -nostdinc++ -pie -pipe -pthread -rdynamic -static -static-libgcc -static-libstdc++
    -trigraphs -EL -Qn -gstabs* -pass-exit-codes -stdlib=*
"""

# Each follows -f or -fno-.
_SETTINGS = """
    PIC PIE aggressive-loop-optimizations align-* analyzer asm associative-math asynchronous-unwind-tables
    caller-saves canonical-system-headers caret-diagnostics cf-protection* check-new code-hoisting
    color-diagnostics conserve-stack constexpr-* crossjumping cse-* cx-* data-sections dce
    debug-prefix-map=* defer-pop delayed-branch delete-null-pointer-checks devirtualize* diagnostics-*
    dollars-in-identifiers dse dwarf2-cfi-asm early-inlining elide-constructors eliminate-unused-debug-*
    error-limit=* exceptions excess-precision=* exec-charset=UTF-8 expensive-optimizations fat-lto-objects
    file-prefix-map=* finite-loops finite-math-only float-store fp-contract=* function-sections gcse*
    graphite* guess-branch-probability hosted ident if-conversion* inline* input-charset=* ipa-* ira-*
    ivopts jump-tables keep-inline-functions lax-vector-conversions loop-* lto-* macro-prefix-map=*
    math-errno max-errors=* merge-* message-length=* modulo-sched* move-loop-* omit-frame-pointer opt-info*
    optimize-* peel-loops peephole* permissive pic pie plt predictive-commoning prefetch-loop-arrays
    random-seed=* reciprocal-math record-gcc-switches rename-registers reorder-* rounding-math rtti sched*
    semantic-interposition show-column shrink-wrap* signaling-nans signed-bitfields signed-char signed-zeros
    slp-vectorize split-* stack-check stack-clash-protection stack-protector* strict-aliasing strict-enums
    strict-overflow strict-volatile-bitfields tabstop=* template-* thread-jumps threadsafe-statics
    toplevel-reorder tracer trapping-math tree-* unit-at-a-time unroll-* unsafe-math-optimizations
    unswitch-loops unwind-tables use-cxa-atexit use-linker-plugin var-tracking* vect-cost-model* vectorize
    verbose-asm visibility* web whole-program working-directory wrapv* zero-initialized-in-bss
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
    """Refuse a flag that is none of the driver's `known` ones, unless it is harmless."""
    for pattern, reason in REFUSED.items():
        if fnmatchcase(flag, pattern):
            raise ToolError(f"'{flag}' is not supported: {reason}")
    harmless = _SWITCHES.split() + [prefix + name for name in _SETTINGS.split() for prefix in ("-f", "-fno-")]
    is_undone = flag.startswith("-fno-") and any(fnmatchcase("-f" + flag[5:], each) for each in REFUSED)
    if not is_undone:
        _require(flag, flag, harmless, known)


def accept_warning(flag: str, ours: list[str]) -> None:
    """Refuse a -W flag that names no warning of ours or of gcc's."""
    prefix = "-Werror=" if flag.startswith("-Werror=") else "-W"
    name = flag.removeprefix(prefix).partition("=")[0]
    _require(flag, prefix + name, [prefix + each for each in (*ours, *_WARNINGS.split())], [])


def _require(flag: str, name: str, patterns: list[str], others: list[str]) -> None:
    if not any(name == each or ("*" in each and fnmatchcase(name, each)) for each in patterns):
        raise unknown_option(flag, [*others, *(each.rstrip("*") for each in patterns)])
