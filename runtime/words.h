/* Integers of one word and of two. */
#pragma once

typedef unsigned u32;
typedef unsigned long long u64;

#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(condition, 0)
#define USUALLY(condition) __builtin_expect(condition, 1)

INLINE u32 high_word(u64 x) { return x >> 32; }
INLINE u64 join_words(u32 high, u32 low) { return (u64)high << 32 | low; }

/* The low 64 bits of a product whose second factor is below 2^16. */
INLINE u64 times_digit(u64 x, u32 digit)
{
#ifdef __TRAX_HIGH_PRODUCT__
    return x * digit;
#else
    u32 low = x, carry = ((low >> 16) * digit + ((low & 0xffff) * digit >> 16)) >> 16;
    return join_words(high_word(x) * digit + carry, low * digit);
#endif
}
