/* The Gregorian calendar. */
#pragma once
#include "../library.h"
#include <time.h>

enum { FIRST_TM_YEAR = 1900, TICKS_PER_SECOND = 100 };

INLINE int floor_divide(int a, int b) { return a / b - (a % b < 0); }
INLINE int floor_remainder(int a, int b) { return a - floor_divide(a, b) * b; }
INLINE int is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }
INLINE int days_in(int year) { return 365 + is_leap(year); }

/* From the start of 1970. The fields need not be within their ranges. */
long long __trax_seconds_of(const struct tm *date);
