/* Compiled once as C and once as C++. Each side calls the other's `pass_*` functions, and checks the results. */
#include <assert.h>
#include <stdarg.h>
#include <string.h>

typedef struct { char bytes[3]; } Tiny;
typedef struct { float x, y, z; } Vector;
typedef struct { int tag; int pad; double weight; } Aligned;
typedef struct { short values[7]; } Odd;
typedef struct { int words[19]; } Large;
typedef struct { long long words[10]; } LargeAligned;
typedef union { double real; int halves[2]; } Either;
typedef struct { float only; } Single;
typedef struct __attribute__((aligned(16))) { int words[4]; } Overaligned;
typedef float Floats __attribute__((vector_size(16)));
typedef int Ints __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));

#define EACH_TYPE(X) \
    X(Tiny) X(Vector) X(Aligned) X(Odd) X(Large) X(LargeAligned) X(Either) X(Single) X(Overaligned) \
    X(Floats) X(Ints) X(Shorts)

#ifdef __cplusplus
#define OURS(name) name##_in_cxx
#define THEIRS(name) name##_in_c
extern "C" {
#else
#define OURS(name) name##_in_c
#define THEIRS(name) name##_in_cxx
#endif

/* The struct comes at an even word and at an odd one, with a hidden result pointer and without. */
#define DEFINE(T) \
    T THEIRS(pass_##T)(T, signed char, T, long long, float); \
    T OURS(pass_##T)(T a, signed char b, T c, long long d, float e) \
    { \
        assert(!memcmp(&a, &c, sizeof a) && b == -2 && d == -(3LL << 33) && e == 0.5f); \
        memset(&a, 0, sizeof a); \
        return c; \
    } \
    short THEIRS(vary_##T)(int, T, ...); \
    short OURS(vary_##T)(int a, T b, ...) \
    { \
        va_list rest; \
        va_start(rest, b); \
        assert(va_arg(rest, int) == 5); \
        T c = va_arg(rest, T); \
        assert(!memcmp(&b, &c, sizeof b) && va_arg(rest, double) == 1.25); \
        va_end(rest); \
        return -a; \
    }
EACH_TYPE(DEFINE)

#define CHECK(T) \
    { \
        T sent, back; \
        for (unsigned i = 0; i < sizeof sent; i++) \
            ((char *)&sent)[i] = 3 * i + 1; \
        back = THEIRS(pass_##T)(sent, -2, sent, -(3LL << 33), 0.5f); \
        assert(!memcmp(&sent, &back, sizeof sent) && THEIRS(vary_##T)(9, sent, 5, sent, 1.25) == -9); \
    }
void OURS(check)(void) { EACH_TYPE(CHECK) }

#ifdef __cplusplus
void check_in_c(void);
}

int main()
{
    check_in_c();
    check_in_cxx();
}
#endif
