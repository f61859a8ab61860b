"""How a program and its functions are entered."""

VOID_ENTRIES = ("trax_main", "_Z9trax_mainv")  # these give no status
# What the start-up code calls when no entry is named: the first of these that is defined.
ENTRIES = ("_start", "main", *VOID_ENTRIES)

# Of a function whose address is taken. clang folds the two low bits of any function's address to 0.
POINTED_ALIGNMENT = 4
