#define WIDTH 64
#include "parts.h"

PUBLIC double fabs(double x) { return absolute(x); }
PUBLIC double copysign(double x, double y) { return signed_as(x, y); }
PUBLIC double nan(const char *tag) { return from_bits(INFINITE | QUIET_BIT); }
PUBLIC double ldexp(double x, int power) { return scaled(x, power); }
PUBLIC double scalbn(double x, int power) { return scaled(x, power); }
PUBLIC double scalbln(double x, long power) { return scaled(x, power); }
PUBLIC double frexp(double x, int *exponent) { return split_exponent(x, exponent); }
PUBLIC int ilogb(double x) { return integer_exponent(x); }
PUBLIC double logb(double x) { return real_exponent(x); }
PUBLIC double nextafter(double x, double y) { return neighbour(x, y); }
PUBLIC double nexttoward(double x, long double y) { return neighbour(x, y); }
PUBLIC double fdim(double x, double y) { return positive_difference(x, y); }
