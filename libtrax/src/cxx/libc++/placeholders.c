/* std::placeholders::_1 to _10, which are empty objects. */
#include "../../library.h"

PUBLIC const char _ZNSt3__112placeholders2_1E = 0, _ZNSt3__112placeholders2_2E = 0;
PUBLIC const char _ZNSt3__112placeholders2_3E = 0, _ZNSt3__112placeholders2_4E = 0;
PUBLIC const char _ZNSt3__112placeholders2_5E = 0, _ZNSt3__112placeholders2_6E = 0;
PUBLIC const char _ZNSt3__112placeholders2_7E = 0, _ZNSt3__112placeholders2_8E = 0;
PUBLIC const char _ZNSt3__112placeholders2_9E = 0, _ZNSt3__112placeholders3_10E = 0;
