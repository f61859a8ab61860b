#define WIDTH 64
#include "rounding.h"

PUBLIC double trunc(double x) { return whole(x, TOWARDS_ZERO); }
PUBLIC double floor(double x) { return whole(x, DOWN); }
PUBLIC double ceil(double x) { return whole(x, UP); }
PUBLIC double round(double x) { return whole(x, NEAREST_AWAY); }
PUBLIC double rint(double x) { return whole(x, NEAREST_EVEN); }
PUBLIC double nearbyint(double x) { return rint(x); }
PUBLIC long lrint(double x) { return rint(x); }
PUBLIC long long llrint(double x) { return rint(x); }
PUBLIC long lround(double x) { return round(x); }
PUBLIC long long llround(double x) { return round(x); }
PUBLIC double modf(double x, double *whole_part) { return fractional_part(x, *whole_part = trunc(x)); }
