#define WIDTH 32
#include "remainder.h"

PUBLIC float fmodf(float x, float y) { return divide_exactly(x, y, 0, &(int){0}); }
PUBLIC float remainderf(float x, float y) { return divide_exactly(x, y, 1, &(int){0}); }
PUBLIC float remquof(float x, float y, int *quotient) { return divide_exactly(x, y, 1, quotient); }
