#define WIDTH 32
#include "round_reading.h"

float strtof(const char *text, char **end) { return read_rounded(text, end); }
