#include "check.h"

volatile int three = 3;

static int classify(long long n) {
    switch (n) {
    default: return 0;
    case -1: n = 10;
    case 1: return n;
    case 2 ... 5: return 2;
    case 1LL << 32 ... 1LL << 33: return 3;
    }
}

static int into_a_loop(int n) {
    int total = 0;
    switch (n % 2) {
        do {
        case 0: total++;
        case 1: total++;
        } while ((n -= 2) > 0);
    }
    return total;
}

static int last(int rows, int columns, int grid[rows][columns]) { return grid[rows - 1][columns - 1]; }

static void variable_lengths(int n) {
    typedef int row[n++];
    row grid[2];
    struct { char head[n]; int tail; } record;
    grid[1][2] = record.tail = 7;
    CHECK(sizeof grid == 24 && last(2, 3, grid) == 7 && sizeof record == 8 && record.tail == 7);
    __auto_type rows = (int(*)[n])grid;
    CHECK(sizeof *rows == 16);
    for (int i = 1; i < 4; i++) {
        char shift[8 * i];
        _Alignas(64) char aligned[n];
        volatile unsigned where = (unsigned)aligned;
        CHECK(where % 64 == 0 && sizeof shift == 8 * i);
    }
}

static void arrays_are_freed(int n) {
    char *volatile first = 0;
again:;
    char array[n];
    first = first ? first : array;
    CHECK(first == array);
    if (three-- > 0) goto again;
}

static void alloca_outlives_arrays(int n) {
    volatile char *kept;
    {
        char array[n];
        *(kept = __builtin_alloca(8)) = 1;
    }
    __builtin_memset(__builtin_alloca(64), 0, 64);
    CHECK(*kept == 1);
    for (int size = 1; size < 32; size += 8)
        CHECK((unsigned long)__builtin_alloca(size) % 16 == 0);
}

static int statement_expressions(void) {
    __auto_type total = ({ once:; static int start = 5; start; });
    for (int i = 0; i < 5; i++) total += ({ if (i == 1) continue; if (i == 3) break; i; });
    return total + ({ __label__ out; goto out; out: 1; });
}

static void empty_assembly(void) {
    int a = 1, b, c = 3;
    __asm__ volatile("" : "+r"(a), "=r"(b) : "1"(a + 1), "m"(c) : "memory");
    __asm__("" : "+m"(*(int(*)[1]) &c));
    CHECK(a == 1 && b == 2 && c == 3);
}

int main(void) {
    CHECK(classify(-1) == 10 && classify(1) == 1 && classify(5) == 2 && classify(3LL << 31) == 3 && !classify(6));
    CHECK(into_a_loop(three) == 3 && into_a_loop(4) == 4 && statement_expressions() == 8);
    alloca_outlives_arrays(three), variable_lengths(three), arrays_are_freed(three), empty_assembly();
}
