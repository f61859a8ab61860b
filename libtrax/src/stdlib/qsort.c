/* Sorting and searching. A merge sort in place needs no heap, and is stable, as glibc's is. */
#include "../library.h"

typedef int comparison(const void *, const void *);

struct order {
    comparison *compare;
    int size;
};

static void swap(char *a, char *b, int size)
{
    char *end = a + size;
    if (!(((u32)a | (u32)b | size) & 3)) {
        for (; a != end; a += 4, b += 4) {
            u32 word = *(u32 *)a;
            *(u32 *)a = *(u32 *)b;
            *(u32 *)b = word;
        }
    }
    for (; a != end; a++, b++) {
        char byte = *a;
        *a = *b;
        *b = byte;
    }
}

/* Exchanges two adjacent runs of bytes. */
static void rotate(char *first, int left, int right)
{
    while (left && right) {
        int shorter = left < right ? left : right;
        swap(first + left - shorter, first + left, shorter);
        if (left < right)
            first += left, right -= left;
        else
            left -= right;
    }
}

/* How many elements of a sorted run compare with the key as less than the bound. */
static int rank(const struct order *order, const char *run, int count, const char *key, int bound)
{
    int low = 0;
    while (low < count) {
        int middle = (low + count) >> 1;
        if (order->compare(run + middle * order->size, key) < bound)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Cuts the longer run in half and the other at the same key, swaps the inner parts, and merges each side. */
static void merge(const struct order *order, char *first, int left, int right)
{
    int size = order->size;
    while (left && right) {
        char *second = first + left * size;
        if (order->compare(second - size, second) <= 0)
            return;
        int left_cut = left >> 1, right_cut = right >> 1;
        if (left >= right)
            right_cut = rank(order, second, right, first + left_cut * size, 0);
        else
            left_cut = rank(order, first, left, second + right_cut * size, 1);
        if (!left_cut && !right_cut) /* only an inconsistent comparison leads here */
            return;
        rotate(first + left_cut * size, (left - left_cut) * size, right_cut * size);
        merge(order, first, left_cut, right_cut);
        first += (left_cut + right_cut) * size;
        left -= left_cut, right -= right_cut;
    }
}

PUBLIC void qsort(void *base, size_t count, size_t size, comparison *compare)
{
    struct order order = {compare, size};
    for (size_t run = 1; run < count; run *= 2)
        for (size_t start = 0; start + run < count; start += 2 * run)
            merge(&order, (char *)base + start * size, run,
                  count - start < 2 * run ? count - start - run : run);
}

PUBLIC void *bsearch(const void *key, const void *base, size_t count, size_t size, comparison *compare)
{
    for (size_t low = 0; low < count;) {
        size_t middle = (low + count) >> 1;
        char *element = (char *)base + middle * size;
        int order = compare(key, element);
        if (!order)
            return element;
        if (order > 0)
            low = middle + 1;
        else
            count = middle;
    }
    return NULL;
}
