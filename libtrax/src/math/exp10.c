#include "../library.h"

float powf(float, float);
double pow(double, double);

PUBLIC float exp10f(float x) { return powf(10, x); }
PUBLIC double exp10(double x) { return pow(10, x); }
