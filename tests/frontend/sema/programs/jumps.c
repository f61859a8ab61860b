/* Labels as values, `cleanup`, and attributes in double brackets. */
#include "check.h"

static int trail;
static void note(int *digit) { trail = 10 * trail + *digit, *digit = 0; }
#define NOTED __attribute__((cleanup(note)))
#define LEAVES(expected, ...) do { trail = 0; __VA_ARGS__; CHECK(trail == expected); } while (0)

struct pair { int a, b; };
static void wipe(struct pair *p) { p->a = p->b = 0; }
static struct pair whole(void) { [[gnu::cleanup(wipe)]] struct pair p = {1, 2}; return p; }
static int early(int n) { NOTED int a = 1; if (n) { NOTED int b = 2; return a + b; } NOTED int c = 3; return c; }
static void falls(void) { NOTED int a = 4, b = 5; }

static int interpret(const char *code)
{
    static const void *const handlers[] = {&&add, &&twice, &&stop};
    static const int offsets[] = {0, &&twice - &&add, &&stop - &&add};
    int sum = 0;
    goto *handlers[*code++];
add:
    sum++;
    goto *(&&add + offsets[*code++]);
twice:
    {
        int room[sum + 1];
        room[sum] = sum;
        sum += room[sum];
        void *next = handlers[*code++];
        goto *next;
    }
stop:
    return sum;
}

[[nodiscard, deprecated("old")]] static int one [[maybe_unused]] (void) { return 1; }
struct [[gnu::packed]] tight { char c; int i [[maybe_unused]]; };
static char aligned [[gnu::aligned(64)]] [[]] [3];

int main(void)
{
    CHECK(interpret("\0\1\0\1\1\2") == 12);
    LEAVES(21, CHECK(early(1) == 3));
    LEAVES(31, CHECK(early(0) == 3));
    LEAVES(54, falls());
    LEAVES(7, CHECK(({ NOTED int a = 7; a; }) == 7));
    LEAVES(1239, for (NOTED int i = 1; i < 9; i++) { NOTED int j = i; if (i < 3) continue; i = 9; break; });
    LEAVES(123, int n = 0; again: { NOTED int a = ++n; if (n < 3) goto again; });
    LEAVES(2, switch (1) { case 0:; NOTED int a; case 1: a = 2; });
    CHECK(whole().b == 2);

    CHECK(sizeof(struct tight) == 5 && (unsigned long)aligned % 64 == 0);
    switch (one()) {
    case 1:
        [[fallthrough]];
    default:
        [[maybe_unused]] spare:;
    }
    CHECK(__has_c_attribute(nodiscard) > 201900 && __has_c_attribute(gnu::packed) && !__has_c_attribute(packed));
    return 0;
}
