"""Flags of gcc and clang that would change what a program means, so that ignoring one would be wrong code."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from toolchain.support.diagnostics import ToolError


class Refusal(NamedTuple):
    flags: str  # patterns
    undone_by: str  # the flags that take those back, besides -fno-X for -fX
    reason: str


_FIXED_LAYOUT = "the sizes and layout of types are fixed by the libraries and the calling convention"
_ON_THE_HOST = "build for the host instead (see --print-host-flags)"
_PROFILER = "use 'trax-sim --profile'"
_ARCHIVE = "make an archive with trax-ar"

REFUSALS = (
    Refusal("-funsigned-char -fno-signed-char", "-fsigned-char -fno-unsigned-char", "plain 'char' is signed"),
    Refusal(
        "-funsigned-bitfields -fno-signed-bitfields",
        "-fsigned-bitfields -fno-unsigned-bitfields",
        "plain bit-fields are signed",
    ),
    Refusal("-fshort-enums", "", _FIXED_LAYOUT),
    Refusal("-fshort-wchar", "", _FIXED_LAYOUT),
    Refusal("-fpack-struct*", "-fno-pack-struct", "use __attribute__((packed))"),
    Refusal("-mms-bitfields", "-mno-ms-bitfields", _FIXED_LAYOUT),
    Refusal("-mno-align-double", "-malign-double", _FIXED_LAYOUT),
    Refusal("-mlong-double-* -m*bit-long-double", "-mlong-double-64", "'long double' is 'double'"),
    Refusal("-mabi=* -mstructure-size-boundary=* -fsso-struct=*", "", _FIXED_LAYOUT),
    Refusal("-m64 -mx32 -m16", "-m32", "TRaX is a 32-bit machine"),
    Refusal("-mbig-endian -mbig -EB", "-mlittle-endian -mlittle -EL", "TRaX is little-endian"),
    Refusal("-mdaz-ftz -mflush-to-zero", "-mno-daz-ftz", "TRaX keeps subnormal numbers"),
    Refusal("-ftrapv", "-fwrapv", "signed overflow wraps"),
    Refusal("-fexec-charset=*", "-fexec-charset=[Uu][Tt][Ff]*8", "strings are UTF-8"),
    Refusal("-fwide-exec-charset=*", "-fwide-exec-charset=UTF-32LE", "wide strings are UTF-32"),
    Refusal("-fno-dollars-in-identifiers", "-fdollars-in-identifiers", "'$' is always a letter"),
    Refusal("-fcheck-new", "", "use 'new (std::nothrow)' where a null pointer is expected"),
    Refusal("-fsplit-stack", "", "-Wl,--local-size=BYTES sets the room for the stack"),
    Refusal("-fopenmp -fopenmp=*", "", "every thread runs main; share out the work with atomicinc()"),
    Refusal("-fsanitize=*", "-fno-sanitize=all", _ON_THE_HOST),
    Refusal("--coverage -ftest-coverage", "", _ON_THE_HOST),
    Refusal("-fprofile-*", "", _PROFILER),
    Refusal("-p -pg", "", _PROFILER),
    Refusal("-emit-llvm", "", "--emit-ir writes our own IR"),
    Refusal("-mllvm", "", "LLVM generates no code here"),
    Refusal("-undef", "", "undefine each macro with -U"),
    Refusal("-imacros*", "", "use -include"),
    Refusal("-I-", "", "use -iquote"),
    Refusal("-shared", "", f"there are no shared libraries; {_ARCHIVE}"),
    Refusal("-r", "", f"there is no partial link; {_ARCHIVE}"),
    Refusal("-T*", "", "there are no linker scripts; -Wl,--local-size=BYTES sets the local store's size"),
    Refusal("-nostartfiles", "", "the linker writes the start-up code; it calls _start if you define one"),
)


def matches(flag: str, patterns: str) -> bool:
    """Whether the flag is one of some words, which may hold wildcards."""
    return any(flag == each or ("*" in each and fnmatchcase(flag, each)) for each in patterns.split())


def is_listed(flag: str) -> bool:
    return any(matches(flag, f"{refusal.flags} {refusal.undone_by}") for refusal in REFUSALS)


def refuse_in_force(flags: Sequence[str]) -> None:
    """Refuse a flag of the table, unless a later one takes it back."""
    for refusal in REFUSALS:
        for place, flag in reversed(list(enumerate(flags))):
            if matches(flag, refusal.undone_by):
                break
            if matches(flag, refusal.flags) and f"-fno-{flag[2:]}" not in flags[place:]:
                raise ToolError(f"'{flag}' is not supported: {refusal.reason}")
