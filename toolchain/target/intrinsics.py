"""The functions that compile to one instruction. A program binds one with `asm("llvm.trax.NAME")`."""

from typing import Literal, NamedTuple

# "pure" ones depend on their arguments alone. "ordered" ones keep their order among themselves. "fence" ones
# also keep their place among accesses to main memory, and "reads-local" ones among stores to the local store.
Effect = Literal["pure", "ordered", "fence", "reads-local"]


class Intrinsic(NamedTuple):
    name: str
    result: str  # a letter for each: "i" for int, "f" for float
    params: str  # a letter for each; they fill the instruction's source operands in order, but for STORE's
    instruction: str
    effect: Effect
    may_trap: bool = False  # so it must not run where it did not, though it is pure
    operation: str | None = None  # the IR's own name for it, where it has one

    @property
    def is_movable(self) -> bool:
        """Several results must stay with the `extract`s that take them apart."""
        return self.effect == "pure" and len(self.result) == 1


INTRINSICS = (
    Intrinsic("loadi", "i", "ii", "LOAD", "ordered", operation="load"),
    Intrinsic("loadf", "f", "ii", "LOAD", "ordered", operation="load"),
    Intrinsic("storei", "", "iii", "STORE", "fence", operation="store"),
    Intrinsic("storef", "", "fii", "STORE", "fence", operation="store"),
    Intrinsic("loadl1", "i", "ii", "LOADL1", "fence"),
    Intrinsic("min", "f", "ff", "FPMIN", "pure", operation="fmin"),
    Intrinsic("max", "f", "ff", "FPMAX", "pure", operation="fmax"),
    Intrinsic("sqrt", "f", "f", "FPSQRT", "pure", operation="fsqrt"),
    Intrinsic("invsqrt", "f", "f", "FPINVSQRT", "pure", operation="finvsqrt"),
    Intrinsic("getid", "i", "i", "MOVINDRD", "pure", may_trap=True),
    Intrinsic("rand", "f", "", "RAND", "ordered"),
    Intrinsic("atominc", "i", "i", "ATOMIC_INC", "fence"),
    Intrinsic("globalrrd", "i", "i", "GLOBAL_READ", "fence"),
    Intrinsic("atomdec", "i", "i", "ATOMIC_DEC", "fence"),
    Intrinsic("globalrset", "", "ii", "GLOBAL_STORE", "fence"),
    Intrinsic("increset", "i", "i", "INC_RESET", "fence"),
    Intrinsic("barrier", "", "i", "BARRIER", "fence"),
    Intrinsic("semacq", "", "i", "SEM_ACQ", "fence"),
    Intrinsic("semrel", "", "i", "SEM_REL", "fence"),
    Intrinsic("profile", "", "i", "PROF", "fence"),
    Intrinsic("clock", "i", "", "CLOCK", "fence"),
    Intrinsic("printi", "", "i", "PRINT", "ordered"),
    Intrinsic("printf", "", "f", "PRINT", "ordered"),
    Intrinsic("printformat", "", "i", "PRINTF", "reads-local"),
)

# The high word of a product, which only some machines have, and only the compiler uses.
SIGNED_HIGH_PRODUCT, UNSIGNED_HIGH_PRODUCT = "mulhs", "mulhu"

BY_NAME = {row.name: row for row in INTRINSICS}


def bound_to(label: str) -> Intrinsic | None:
    """The intrinsic that an `asm` label or an LLVM declaration names."""
    if label == "llvm.sqrt.f32":
        return BY_NAME["sqrt"]
    prefix, _, name = label.rpartition(".")
    return BY_NAME.get(name) if prefix in ("llvm.trax", "llvm.mips") else None
