/* Doubles, 64-bit shifts and vectors. It prints words, here and on the host. */
#include <stdint.h>

#ifdef __TRAX__
#include <trax.h>
#define show(word) trax_printi(word)
#else
#include <stdio.h>
#define show(word) printf("%u\n", (unsigned)(word))
#endif

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));
typedef uint8_t byte4 __attribute__((vector_size(4)));
typedef double double2 __attribute__((vector_size(16)));
typedef int64_t long2 __attribute__((vector_size(16)));

static volatile double third = 1.0 / 3.0;
static volatile uint64_t pattern = 0xC3A596F01E87D24B;
static volatile int lane = 2;

__attribute__((noinline)) static void show_long(uint64_t bits) {
    show(bits);
    show(bits >> 32);
}

__attribute__((noinline)) static void show_double(double number) {
    union { double number; uint64_t bits; } both = {number};
    show_long(both.bits);
}

static void doubles(void) {
    double sum = 0;
    for (int n = 1; n <= 5; n++)
        sum += third * n / (n + 0.1) - 1e-3;
    show_double(sum);
    show_double((float)sum);
    show_double(pattern);
    show_long((int64_t)(sum * -1e15));
    show(sum < third);
}

static void shifts(void) {
    for (int count = 0; count < 64; count += 9) {
        show_long(pattern << count);
        show_long(pattern >> count);
        show_long((int64_t)pattern >> count);
    }
    show_long(pattern << 1 ^ pattern >> 1 ^ pattern >> 45);
    show_long(pattern * pattern / 1000003 + (int64_t)pattern % 12345);
}

static void vectors(void) {
    float4 a = {1.5f, -2.0f, third, 8.0f}, b = a * a - 3.0f;
    int4 less = a < b, mixed = (less & (int4)a) | (~less & (int4)b);
    byte4 bytes = (byte4)(uint32_t)pattern;
    bytes = (bytes + bytes) ^ (bytes >> 3);
    double2 pair = {third, 7.0};
    pair = pair * pair / 5.0;
    long2 wide = {pattern, -5};
    wide = (wide >> (long2){lane, 1}) + (long2)pair;
    mixed[lane + 1] += bytes[lane];
    for (int n = 0; n < 4; n++)
        show(mixed[n]);
    show((uint32_t)bytes);
    show_long(wide[0]);
    show_long(wide[1]);
}

int main(void) {
    doubles();
    shifts();
    vectors();
    return 0;
}
