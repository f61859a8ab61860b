#define WIDTH 64
#include "round_reading.h"

PUBLIC double strtod(const char *text, char **end) { return read_rounded(text, end); }
PUBLIC long double strtold(const char *text, char **end) { return read_rounded(text, end); }
PUBLIC double atof(const char *text) { return read_rounded(text, NULL); }
