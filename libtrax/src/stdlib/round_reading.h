/* strtod, for the format that WIDTH chooses. */
#include "../../../runtime/float/unpacked.h"
#include "read_real.h"
#include <errno.h>

static real read_rounded(const char *text, char **end)
{
    struct reading reading;
    __trax_read_real(&reading, text, end);
    if (reading.kind != READ_NUMBER)
        return with_sign(reading.sign, reading.kind == READ_NAN ? INFINITE | QUIET_BIT : INFINITE);
    if (!reading.significand)
        return with_sign(reading.sign, 0);
    int shift = __builtin_clzll(reading.significand);
    unpacked exact = narrowed(BIAS + 63 - shift + reading.exponent, reading.significand << shift);
    real result = pack(reading.sign, exact);
    bits magnitude = magnitude_of(to_bits(result));
    int underflow = exact.exponent < 1 &&
                    (!magnitude || exact.rest || magnitude << (1 - exact.exponent) != exact.significand);
    if (underflow || magnitude == INFINITE)
        errno = ERANGE;
    return result;
}
