#include <stdio.h>

int main(void)
{
    printf("%2$d %1$d %3$s %3$s\n", 4, 9, "sky");
    printf("%4$c %%2$ %3$lld %2$8.2f %1$#x\n", 255, 1.5, 1ll << 40, 'z');
    printf("[%3$-*1$.*2$f] [%4$05d]\n", 9, 2, 3.14159, 42);
    printf("%010d %10d\n", 1, 2);
}
