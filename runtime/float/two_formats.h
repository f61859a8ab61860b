/* For the conversions between precisions: float's format, and the little that they need of double's. */
#define WIDTH 32
#include "unpacked.h"

enum { DOUBLE_BIAS = 1023, DOUBLE_FRACTION_BITS = 52, DOUBLE_MAX_EXPONENT = 2047 };

union double_bits {
    double value;
    u64 pattern;
};
