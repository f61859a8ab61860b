#include "../library.h"

PUBLIC size_t strlen(const char *s)
{
    const char *end = s;
    while (*end)
        end++;
    return end - s;
}

PUBLIC size_t strnlen(const char *s, size_t limit)
{
    size_t length = 0;
    while (length != limit && s[length])
        length++;
    return length;
}
