"""The names by which a program is entered."""

VOID_ENTRIES = ("trax_main", "_Z9trax_mainv")  # these give no status
# What the start-up code calls when no entry is named: the first of these that is defined.
ENTRIES = ("_start", "main", *VOID_ENTRIES)
