#define WIDTH 64
#include "remainder.h"

PUBLIC double fmod(double x, double y) { return divide_exactly(x, y, 0, &(int){0}); }
PUBLIC double remainder(double x, double y) { return divide_exactly(x, y, 1, &(int){0}); }
PUBLIC double remquo(double x, double y, int *quotient) { return divide_exactly(x, y, 1, quotient); }
