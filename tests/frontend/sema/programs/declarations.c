#include "check.h"

enum small { LOW, HIGH = 200 } __attribute__((packed));
enum half { HALF } __attribute__((mode(HI)));
enum wide { WIDE = 1LL << 40 };
typedef int byte __attribute__((mode(QI)));
_Static_assert(sizeof(enum small) == 1 && sizeof(enum half) == 2 && sizeof(enum wide) == 8, "");
_Static_assert(sizeof(byte) == 1 && sizeof(struct {}) == 0, "");
#pragma pack(2)
struct both { int bits : 17; } __attribute__((packed));
#pragma pack()
_Static_assert(sizeof(struct both) == 4, "");

old_style(c, f, n) char c; float f; { return c + f + n; }

inline int twice(int n) { return 2 * n; }
extern int twice(int);
extern inline __attribute__((gnu_inline)) int replaced(void) { return 1; }
int replaced(void) { return 2; }

int target(void) { return 3; }
int same(void) __attribute__((alias("target")));
int renamed(void) __asm__("target");
int absent(void) __attribute__((weak));
#pragma weak also_absent
extern int also_absent;
int weak_name(void);
#pragma weak weak_name = target

void (__attribute__((noreturn)) *handler(void))(int) { return 0; }

static int started;
__attribute__((constructor(200))) static void second(void) { started *= 3; }
__attribute__((constructor(101))) static void first(void) { started += 2; }

int shadowed = 1;
_Thread_local int own = 4;
_Alignas(32) char aligned;

static void scopes(void) {
    int shadowed = 2;
    _Alignas(64) char local;
    volatile unsigned where = (unsigned)&local;
    {
        extern int shadowed;
        CHECK(shadowed == 1);
    }
    for (int i = 0; !i; i = sizeof(enum { shadowed = 3 })) CHECK(shadowed == 3);
    CHECK(shadowed == 2 && where % 64 == 0 && (unsigned)&aligned % 32 == 0 && own == 4);
}

int main(void) {
    int (*volatile pointer)(int) = twice;
    CHECK(old_style(257, 2.5f, 3) == 6 && later(4) == 5 && pointer(2) == 4 && replaced() == 2);
    CHECK(same() == 3 && renamed() == 3 && weak_name() == 3 && !absent && !&also_absent && started == 6);
    CHECK(!handler());
    scopes();
}

int later(int n) { return n + 1; }
