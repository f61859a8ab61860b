/* The machine's instructions in a host build, which is one thread. */
#ifndef __TRAX_HOST_MACHINE_H
#define __TRAX_HOST_MACHINE_H

#include "state.h"

#define __global
#define TRAX_GLOBAL(type, address) ((type *)__trax_host_word(address))
#define TRAX_ADDRESS(pointer) ((int)((const union __trax_word *)(pointer) - __trax_host.words))

#ifdef __cplusplus
extern "C" {
#endif

int printf(const char *, ...);

__TRAX_INLINE union __trax_word *__trax_host_word(int address)
{
    if ((unsigned)address >= __trax_host.size) {
        if (!__trax_host.words)
            __trax_host_load();
        if ((unsigned)address >= __trax_host.size)
            __trax_host_fault("main memory has no word", address);
    }
    return __trax_host.words + address;
}

/* Black is drawn too, though it changes nothing. */
__TRAX_INLINE union __trax_word *__trax_host_target(int address)
{
    union __trax_word *word = __trax_host_word(address);
    __trax_host.has_drawn |= (unsigned)address - __trax_host.frame_buffer < __trax_host.frame_buffer_words;
    return word;
}

__TRAX_INLINE int loadi(int base, int offset __TRAX_DEFAULT(0))
{
    return __trax_host_word(base + offset)->integer;
}
__TRAX_INLINE float loadf(int base, int offset __TRAX_DEFAULT(0))
{
    return __trax_host_word(base + offset)->real;
}

__TRAX_INLINE void storei(int value, int base, int offset __TRAX_DEFAULT(0))
{
    __trax_host_target(base + offset)->integer = value;
}

__TRAX_INLINE void storef(float value, int base, int offset __TRAX_DEFAULT(0))
{
    __trax_host_target(base + offset)->real = value;
}

/* There is no cache. */
__TRAX_INLINE int loadl1(int base, int offset __TRAX_DEFAULT(0))
{
    return __trax_host_word(base + offset), 0;
}

__TRAX_INLINE float min(float a, float b) { return a < b ? a : b; }
__TRAX_INLINE float max(float a, float b) { return a > b ? a : b; }
__TRAX_INLINE float invsqrt(float x) { return 1.0f / __builtin_sqrtf(x); }

/* drand48's numbers, from a state of zero. */
__TRAX_INLINE float trax_rand(void)
{
    __trax_host.random_state = (__trax_host.random_state * 0x5deece66dULL + 11) & 0xffffffffffffULL;
    return (float)((double)__trax_host.random_state / (double)(1ULL << 48));
}

__TRAX_INLINE int *__trax_host_register(int number)
{
    if (number < 0 || number >= __TRAX_GLOBAL_REGISTERS)
        __trax_host_fault("there is no global register", number);
    return &__trax_host.registers[number];
}

__TRAX_INLINE int trax_getid(int which) { return (void)which, 0; }
__TRAX_INLINE int atomicinc(int number) { return (*__trax_host_register(number))++; }
__TRAX_INLINE int atomicdec(int number) { return (*__trax_host_register(number))--; }
__TRAX_INLINE int global_reg_read(int number) { return *__trax_host_register(number); }
__TRAX_INLINE void global_reg_set(int number, int value) { *__trax_host_register(number) = value; }

__TRAX_INLINE int trax_inc_reset(int number)
{
    int old = atomicinc(number);
    if (old == 0)
        __trax_host.registers[number] = 0;
    return old;
}

__TRAX_INLINE void trax_barrier(int number)
{
    if (global_reg_read(number))
        __trax_host_fault("the only thread would wait for ever on global register", number);
}

__TRAX_INLINE void trax_semacq(int number) { trax_barrier(number), atomicinc(number); }
__TRAX_INLINE void trax_semrel(int number) { *__trax_host_register(number) = 0; }
__TRAX_INLINE void profile(int counter) { (void)counter; }
__TRAX_INLINE unsigned trax_clock(void) { return __trax_host_nanoseconds(); }

__TRAX_INLINE void trax_printi(int value)
{
    union __trax_word word;
    word.integer = value;
    printf("<Thread: 0> has value %d, %u, %f\n", value, (unsigned)value, (double)word.real);
}

__TRAX_INLINE void trax_printf(float value)
{
    union __trax_word word;
    word.real = value;
    trax_printi(word.integer);
}

#ifdef __cplusplus
}
#endif

#endif
