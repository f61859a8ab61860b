#include "check.h"

typedef int int4 __attribute__((vector_size(16)));
typedef float float4 __attribute__((vector_size(16)));
typedef unsigned char byte4 __attribute__((vector_size(4)));
typedef double double2 __attribute__((vector_size(16)));

volatile int two = 2;
int4 evens = {2, 4, 6, 8};

__attribute__((noinline)) static double2 scale(int n, double2 v) { return v * (double)n; }

int main(void) {
    int4 a = {1, two, 3}, less = a < 2, mixed = __builtin_shuffle(a, evens, (int4){7, 0, two, 12});
    float4 f = __builtin_convertvector(a, float4) / 2;
    byte4 b = {250, 1, 2, 3};
    CHECK(less[0] == -1 && less[1] == 0 && less[3] == -1 && f[two] == 1.5f);
    CHECK(mixed[0] == 8 && mixed[1] == 1 && mixed[2] == 3 && mixed[3] == 2);
    b += 10, a[two] <<= 4, a++;
    CHECK((unsigned)b == 0x0d0c0b04 && a[2] == 49 && (-a)[3] == -1 && ((int4)f)[1] == 0x3f800000);
    CHECK(scale(two, (double2){1, 2.5})[1] == 5);
}
