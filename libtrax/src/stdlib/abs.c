#include "../library.h"

PUBLIC int abs(int x) { return x < 0 ? -x : x; }
PUBLIC long labs(long x) { return x < 0 ? -x : x; }
PUBLIC long long llabs(long long x) { return x < 0 ? -x : x; }
PUBLIC long long imaxabs(long long x) { return x < 0 ? -x : x; }
