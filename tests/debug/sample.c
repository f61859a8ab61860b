#include <stdio.h>
#include <trax.h>

typedef struct { float x, y, z; } Vec;
typedef float float4 __attribute__((vector_size(16)));
enum colour { RED, GREEN = 5, BLUE };
struct node { int key; struct node *next; unsigned flag : 3; int step : 5; char name[8]; };

int counter = 3;
static const char *greeting = "hello";
double table[30] = { 1.5, 2 };
static short unused[2] = { -4, 9 };

int factorial(int n)
{
    if (n < 2)
        return 1;
    return n * factorial(n - 1);
}

static float dot(Vec a, Vec b)
{
    float sum = a.x * b.x;
    sum += a.y * b.y + a.z * b.z;
    return sum;
}

__attribute__((noinline)) long long mix(int k, long long wide, double real, Vec v, char letter)
{
    counter += k;
    return wide * k + (long long)(real + v.z) + letter;
}

int main(void)
{
    Vec v = { 1, 2, 3 };
    struct node second = { 2 }, first = { 1, &second, 5, -3, "abc" };
    enum colour colour = GREEN;
    float4 lanes = { 1, 2, 3, 4 };
    for (int i = 0; i < 3; i++) {
        int square = i * i;
        counter += square;
    }
    float length = dot(v, v);
    int product = factorial(counter - 4);
    long long mixed = mix(counter, 1LL << 40, table[0] * lanes[1], v, 'A');
    printf("%s %g %d %d %lld\n", greeting, length, product, first.key + colour, mixed);
    return 0;
}
