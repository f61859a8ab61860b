/* Valid as C and as C++. Its status is the line of the first check that fails. */
#define CHECK(condition) do { if (!(condition)) return __LINE__; } while (0)

__asm__(".data\n.globl seven\nseven: .long 7");
extern int seven __asm__("seven");
static volatile int five = 5;
int table[3] = {10, 20, 30};

static inline int sum_to(int n)
{
    int sum;
    __asm__("ADDI %[sum], r0, 0\n"
            "again%=: ADD %[sum], %[sum], %[n]\n"
            "ADDI %[n], %[n], -1\n"
            "bgtid %[n], again%=" /* with no delay slot of its own */
            : [sum] "=&r"(sum), [n] "+r"(n));
    return sum;
}

__attribute__((noinline)) static int destroy(int a)
{
    __asm__ volatile("ADDI r20, r0, -1; ADDI r5, r0, -1; ADDI r15, r0, -1" ::: "$20", "$5", "$15");
    return a;
}

int main(void)
{
    int a = five, b = five + 1, c, d;
    __asm__("ADDI %0, %1, %2" : "=r"(c) : "r"(a), "i"(-3));
    CHECK(c == 2);
    __asm__("RSUB %0, %2, %0" : "=r"(c) : "0"(b), "r"(a));
    CHECK(c == 1 && b == 6);
    __asm__("MOV %0, %3\n\tMOV %1, %2" : "=&r"(c), "=r"(d) : "r"(a), "r"(b));
    CHECK(c == 6 && d == 5);
    CHECK(sum_to(a) + sum_to(b) == 36);
    CHECK(destroy(a) + destroy(b) + a + b == 22);

    __asm__("LWI %0, r0, %1" : "=r"(c) : "i"(&table[2]));
    CHECK(c == 30 && seven == 7);
    int local[2] = {1, 2};
    __asm__("LWI %0, %2; SWI %0, %1" : "=&r"(c), "=m"(local[0]) : "m"(table[1]));
    CHECK(local[0] == 20);
    local[1] = 3;
    __asm__ volatile("LWI %0, %1, 4; SWI %0, %1, 0" : "=&r"(c) : "r"(local) : "memory");
    CHECK(local[0] == 3);

    float x = a;
    __asm__("XORI %0, %0, %1" : "+r"(x) : "n"(1u << 31));
    CHECK(x == -5);
    signed char narrow;
    __asm__("ADDI %0, %1, 250" : "=r"(narrow) : "r"(a));
    CHECK(narrow == -1);
    long long wide = a;
    __asm__("MOV %H0, %0" : "+r"(wide));
    CHECK(wide == 0x500000005);
    __asm__("ADDI %0, r0, 7 %% 4" : "=r"(c));
    CHECK(c == 3);
    c = 0;
    for (int i = 0; i < a; i++)
        __asm__ volatile("ADD %0, %0, %1" : "+r"(c) : "r"(i));
    CHECK(c == 10);
    return 0;
}
