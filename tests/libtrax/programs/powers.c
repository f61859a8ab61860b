/* Powers with an integer exponent, which are libgcc's routines. */
#include <stdio.h>

int main(void)
{
    static volatile int exponents[] = {0, 1, 5, -3, 37, 16777217, -2147483647 - 1};
    static volatile float bases[] = {1.1f, -1, 0, -0.3f};
    for (int i = 0; i < 7; i++)
        for (int k = 0; k < 4; k++)
            printf("%a %a\n", __builtin_powif(bases[k], exponents[i]), __builtin_powi(bases[k], exponents[i]));
}
