"""Which header declares the names that programs most often use without it."""

_NAMES = {
    "stddef.h": "NULL offsetof ptrdiff_t size_t wchar_t",
    "stdbool.h": "bool false true",
    "stdint.h": " ".join(f"int{size}_t uint{size}_t" for size in (8, 16, 32, 64, "ptr", "max")),
    "stdarg.h": "va_arg va_end va_list va_start",
    "stdio.h": "EOF FILE fprintf fopen fputs sscanf stderr stdout",
    "stdlib.h": "EXIT_FAILURE EXIT_SUCCESS RAND_MAX atoi qsort rand srand strtod strtol",
    "time.h": "CLOCKS_PER_SEC clock clock_t time_t",
    "setjmp.h": "jmp_buf longjmp setjmp",
    "limits.h": "CHAR_BIT INT_MAX INT_MIN LONG_MAX UINT_MAX",
    "float.h": "DBL_MAX FLT_EPSILON FLT_MAX FLT_MIN",
    "math.h": "INFINITY M_PI NAN isinf isnan",
    "assert.h": "assert",
    "errno.h": "errno",
    "trax.h": "atomicinc loadf loadi storef storei trax_rand GetBVH GetFrameBuffer GetXRes GetYRes",
}


def header_hint(name: str, header: str | None = None) -> str:
    """The end of a message about an undeclared name, or nothing. The caller may know the header."""
    header = header or next((each for each, names in _NAMES.items() if name in names.split()), None)
    return f"; did you forget to '#include <{header}>'?" if header else ""
