/* string.h, ctype.h and sorting. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int sign(int x) { return (x > 0) - (x < 0); }
static int place(const char *s, const void *found) { return found ? (const char *)found - s : -1; }
static int by_low_bits(const void *a, const void *b)
{
    return (*(const char *)a & 7) - (*(const char *)b & 7);
}

static unsigned checksum(const char *bytes, int size)
{
    unsigned sum = 0;
    while (size--)
        sum = sum * 31 + *bytes++;
    return sum;
}

static void blocks(void)
{
    char bytes[48];
    for (int i = 0; i < 48; i++)
        bytes[i] = i;
    for (int size = 0; size < 20; size++) {
        memmove(bytes + size % 5, bytes + size % 3, size);
        memcpy(bytes + 25 + size % 4, bytes + 1, size);
        memset(bytes + 9 + size % 3, 0x180 + size, size / 2 * (size & 1));
        printf("%x ", checksum(bytes, 48));
    }
}

static void pairs(void)
{
    static const char *const texts[] = {"", "ab", "abcab", "AbC", "ca", "a\xff"};
    for (int i = 0; i < 36; i++) {
        const char *a = texts[i / 6], *b = texts[i % 6];
        char buffer[16] = "###############";
        printf("\n%d %d %d %d", sign(strcmp(a, b)), sign(strncmp(a, b, 2)), sign(memcmp(a, b, 1)),
               sign(strcasecmp(a, b)));
        printf(" %d %d %d %d", place(a, strstr(a, b)), place(a, strpbrk(a, b)), place(a, strchr(a, *b)),
               place(a, strrchr(a, *b)));
        printf(" %d %d %d", place(a, memchr(a, *b, strlen(a))), (int)strspn(a, b), (int)strcspn(a, b));
        printf(" %x", checksum(strncpy(buffer, a, 3), 16));
        printf(" %x", checksum(strncat(strcat(strcpy(buffer, a), b), a, 2), 16));
    }
}

static void classes(void)
{
    int (*const functions[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit,  isgraph, islower,
                                     isprint, ispunct, isspace, isupper, isxdigit, tolower, toupper};
    for (int f = 0; f < 14; f++) {
        unsigned sum = 0;
        for (int c = EOF; c < 256; c++)
            sum = sum * 31 + (f < 12 ? functions[f](c) != 0 : functions[f](c));
        printf("%x ", sum);
    }
}

/* Equal keys keep their order. */
static void sorting(int count, int size)
{
    _Alignas(4) char bytes[400];
    for (int i = 0; i < count; i++)
        memset(bytes + i * size, i, size), bytes[i * size] = i * i / 3 * 5;
    qsort(bytes, count, size, by_low_bits);
    for (int i = 1; i < count; i++) {
        const char *element = bytes + i * size;
        int order = by_low_bits(element - size, element);
        if (order > 0 || (order == 0 && element[1 - size] > element[1]) ||
            !bsearch(element, bytes, count, size, by_low_bits))
            printf("out of order at %d of %d\n", i, count);
    }
    printf("%d ", bsearch("", bytes, 0, size, by_low_bits) == NULL);
}

int main(void)
{
    blocks();
    pairs();
    classes();
    sorting(0, 4), sorting(2, 4), sorting(100, 4), sorting(37, 3);
    for (char *token = strtok(strdup(",a,,b c,"), ", "); token; token = strtok(NULL, ", "))
        puts(token);
    puts(strerror(ERANGE));
}
