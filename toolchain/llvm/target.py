"""Checks that a module was made for the target whose layout and calling convention are ours."""

from toolchain.llvm.scanner import ReadError

TRIPLE = "mipsel-unknown-elf"

# Bits of size or alignment, by a data layout's key: ours, and what LLVM assumes where the layout is silent.
_LAYOUT = {
    "p": ("32", "64"),
    "i64": ("64", "32"),
    "i32": ("32", "32"),
    "f32": ("32", "32"),
    "f64": ("64", "64"),
}


def check_layout(layout: str) -> None:
    given = {}
    for part in layout.split("-"):
        key, _, figures = part.partition(":")
        given[key.replace("p0", "p")] = figures.partition(":")[0]
    sizes_differ = any(given.get(key, usual) != ours for key, (ours, usual) in _LAYOUT.items())
    if layout and ("E" in given or sizes_differ):
        raise _foreign(f"the data layout '{layout}'")


def check_triple(triple: str) -> None:
    """Even with our layout, another target passes structs and variable arguments differently."""
    if triple and triple.partition("-")[0] not in ("mipsel", "mipsisa32r6el"):
        raise _foreign(f"the target '{triple}'")


def _foreign(what: str) -> ReadError:
    return ReadError(f"{what} is not TRaX's; compile with 'clang --target={TRIPLE} -S -emit-llvm'")
