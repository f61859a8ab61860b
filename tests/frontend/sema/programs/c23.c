#include <stdarg.h>
#include <stdckdint.h>
#include <stddef.h>

#include "check.h"

#if !true || 1'000 != 0b11'1110'1000
#error
#elifndef CHECK
#error
#endif
static_assert(__STDC_VERSION__ == 202311L);

constexpr int count = 1'0 / 2;
constexpr struct { short low, high; double scale; } range = {.high = 7, .scale = 0.5};
static int table[count + range.high + range.low];
static const double half = range.scale;

enum small : unsigned char;
enum small : unsigned char { first, last = 255 };
typedef long long wide;
enum : wide { large = 1LL << 40, larger };
struct flags { enum small kind : 2; };

static const unsigned char start[] = {
#embed "check.h" limit(1 + 1) prefix(9,) suffix(, 0)
    ,
#embed "check.h" limit(0) if_empty(5)
};
static_assert(sizeof start == 5);
#if __has_embed("check.h") != __STDC_EMBED_FOUND__ || __has_embed("missing") || __has_embed("check.h" a::b)
#error
#endif

static int second(int, int b) { return b; }
static int only(...) { va_list list; va_start(list); int a = va_arg(list, int); va_end(list); return a; }
static bool is_null(nullptr_t p) { return !p; }
#define LIST(...) {0 __VA_OPT__(,) __VA_ARGS__}

int main()
{
    HAS_TYPE(true, bool);
    HAS_TYPE(nullptr, nullptr_t);
    HAS_TYPE((void *)0, void *);
    HAS_TYPE(u8'a', unsigned char);
    CHECK(sizeof table == 12 * sizeof(int) && half == 0.5 && 1'0.2'5e1'0 == 10.25e10);
    CHECK(sizeof(enum small) == 1 && sizeof first == 1 && larger == (1LL << 40) + 1);
    CHECK(start[0] == 9 && start[1] == '/' && start[2] == '*' && start[4] == 5);

    auto x = 1.5f;
    static auto text = "abc";
    constexpr auto three = 3u;
    HAS_TYPE(x, float);
    HAS_TYPE(text, char *);
    const int fixed = 1;
    typeof_unqual(fixed) loose = fixed;
    switch (loose += 2) {
    case three:
        int (*function)(int, int) = nullptr;
        CHECK(!function && function == nullptr && is_null(nullptr) && *&three == 3);
        break;
    default:
        CHECK(false);
    last_one:
    }

    for (int trip = 0; trip < 2; trip++) {
        int zero = {}, zeros[loose] = {};
        CHECK(!zero && !zeros[0] && !zeros[2]);
        zero = zeros[0] = zeros[2] = 1;
    }
    alignas(16) signed char byte;
    CHECK(ckd_add(&byte, 100, 100) && byte == -56 && !ckd_mul(&loose, 6, 7) && loose == 42);
    CHECK(second(1, 2) == 2 && only(4) == 4 && sizeof((int[])LIST()) + 4 == sizeof((int[])LIST(1)));
    return 0;
}
