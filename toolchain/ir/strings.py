"""The functions of `string.h` that change nothing, whose declarations the front ends mark `pure`."""

ONLY_READ = frozenset((
    "memchr", "memcmp", "strchr", "strcmp", "strcspn", "strlen", "strncmp", "strpbrk", "strrchr", "strspn",
    "strstr",
))  # fmt: skip
