/* ASCII's classes. */
#pragma once
#include "library.h"

INLINE int is_between(int c, int first, int last) { return (u32)(c - first) <= (u32)(last - first); }
INLINE int is_digit(int c) { return is_between(c, '0', '9'); }
INLINE int is_letter(int c) { return is_between(c | 32, 'a', 'z'); }
INLINE int is_space(int c) { return c == ' ' || is_between(c, '\t', '\r'); }
INLINE int to_lower(int c) { return is_between(c, 'A', 'Z') ? c + 32 : c; }

/* 36 for what is not a digit in any base. */
INLINE int digit_value(int c) { return is_digit(c) ? c - '0' : is_letter(c) ? (c | 32) - 'a' + 10 : 36; }
