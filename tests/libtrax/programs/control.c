/* setjmp, and the order of what happens at exit. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf target;

static void descend(int depth, int value)
{
    volatile char frame[16] = {0};
    if (depth)
        descend(depth - 1 + frame[3], value);
    longjmp(target, value);
}

static void jump_back(int length, int value)
{
    volatile int array[length];
    array[length - 1] = 5;
    switch (setjmp(target)) {
    case 0: descend(3, value);
    case 1: printf("one %d\n", array[length - 1]); break;
    case -7: printf("minus seven %d\n", array[length - 1]);
    }
}

static void late(void) { printf("added while exiting\n"); }
static void first(void) { printf("first\n"); }
static void second(void) { printf("second\n"), atexit(late); }
__attribute__((destructor)) static void destructor(void) { printf("destructor"); }

int main(void)
{
    jump_back(3, 0);
    jump_back(40, -7);
    atexit(first);
    atexit(second);
    return 3;
}
