#define WIDTH 32
#include "rounding.h"

PUBLIC float truncf(float x) { return whole(x, TOWARDS_ZERO); }
PUBLIC float floorf(float x) { return whole(x, DOWN); }
PUBLIC float ceilf(float x) { return whole(x, UP); }
PUBLIC float roundf(float x) { return whole(x, NEAREST_AWAY); }
PUBLIC float rintf(float x) { return whole(x, NEAREST_EVEN); }
PUBLIC float nearbyintf(float x) { return rintf(x); }
PUBLIC long lrintf(float x) { return rintf(x); }
PUBLIC long long llrintf(float x) { return rintf(x); }
PUBLIC long lroundf(float x) { return roundf(x); }
PUBLIC long long llroundf(float x) { return roundf(x); }
PUBLIC float modff(float x, float *whole_part) { return fractional_part(x, *whole_part = truncf(x)); }
