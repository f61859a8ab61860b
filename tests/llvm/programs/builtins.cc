// Source that makes clang write intrinsics, vectors, odd widths, tables and dynamic allocas.
#include <cassert>
#include <cstdint>

typedef float Floats __attribute__((vector_size(16)));
typedef int Ints __attribute__((vector_size(16)));
typedef unsigned char Bytes __attribute__((vector_size(4)));

template <class T> T opaque(T value) { T volatile hidden = value; return hidden; }

[[gnu::noinline]] Floats blend(int bias, Floats a, Floats b) { return a < b ? a * 2 : b + float(bias); }
[[gnu::noinline]] Bytes brighten(Bytes pixel) { return pixel + 100; }

[[gnu::noinline]] const char *word(int number)
{
    switch (number) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 4: return "four";
    default: return "?";
    }
}

// The optimiser finds a closed form, in 33 and 65 bits.
template <class T> [[gnu::noinline]] T triangle(T count)
{
    T total = 0;
    for (T i = 0; i < count; ++i)
        total += i;
    return total;
}

int main()
{
    Floats mixed = blend(1, Floats{1, 5, 2, 9}, opaque(Floats{4, 4, 4, 4}));
    Ints turned = __builtin_convertvector(__builtin_shufflevector(mixed, mixed, 3, 2, 1, 0), Ints);
    assert(turned[0] == 5 && turned[1] == 4 && turned[opaque(3)] == 2);
    assert(brighten(Bytes{1, 2, 200, 4})[2] == 44);

    unsigned bits = opaque(0x00f01200u);
    assert(__builtin_clz(bits) == 8 && __builtin_ctz(bits) == 9 && __builtin_popcountll(bits) == 6);
    assert(__builtin_bswap32(bits) == 0x0012f000 && (bits << 12 | bits >> 20) == 0x0120000f);

    int small;
    long long large;
    assert(__builtin_add_overflow(opaque(INT32_MAX), 1, &small) && small == INT32_MIN);
    assert(__builtin_mul_overflow(opaque(1LL << 32), 1LL << 31, &large));
    assert(!__builtin_mul_overflow(opaque(-(1LL << 32)), 1u << 31, &large) && large == INT64_MIN);

    assert(word(opaque(4))[1] == 'o' && word(opaque(3))[0] == '?');
    assert(triangle(opaque(1000u)) == 499500 && triangle(opaque(1000ull)) == 499500);

    for (int size = opaque(5); size < 8; ++size) {
        alignas(32) int row[size];
        row[opaque(size - 1)] = size;
        assert(row[size - 1] == size && opaque(reinterpret_cast<std::uintptr_t>(row)) % 32 == 0);
    }
}
