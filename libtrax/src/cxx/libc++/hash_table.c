/* For the unordered containers. */
#include "../../library.h"

static int is_prime(size_t number)
{
    for (size_t factor = 2; factor <= number / factor; factor++)
        if (number % factor == 0)
            return 0;
    return number > 1;
}

/* __next_prime(), which gives the number of buckets */
PUBLIC size_t _ZNSt3__112__next_primeEj(size_t least)
{
    while (least && !is_prime(least))
        least++;
    return least;
}

/* __hash_memory(), as FNV-1a */
PUBLIC size_t _ZNSt3__113__hash_memoryEPKvj(const unsigned char *bytes, size_t count)
{
    size_t hash = 2166136261u;
    while (count--)
        hash = (hash ^ *bytes++) * 16777619u;
    return hash;
}
