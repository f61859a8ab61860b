#define WIDTH 32
#include "parts.h"

PUBLIC float fabsf(float x) { return absolute(x); }
PUBLIC float copysignf(float x, float y) { return signed_as(x, y); }
PUBLIC float nanf(const char *tag) { return from_bits(INFINITE | QUIET_BIT); }
PUBLIC float ldexpf(float x, int power) { return scaled(x, power); }
PUBLIC float scalbnf(float x, int power) { return scaled(x, power); }
PUBLIC float scalblnf(float x, long power) { return scaled(x, power); }
PUBLIC float frexpf(float x, int *exponent) { return split_exponent(x, exponent); }
PUBLIC int ilogbf(float x) { return integer_exponent(x); }
PUBLIC float logbf(float x) { return real_exponent(x); }
PUBLIC float nextafterf(float x, float y) { return neighbour(x, y); }
PUBLIC float fdimf(float x, float y) { return positive_difference(x, y); }
