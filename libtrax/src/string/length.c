#include "../library.h"

PUBLIC size_t strlen(const char *s)
{
    for (const char *at = s;; at += 4)
        for (int n = 0; n < 4; n++)
            if (!at[n])
                return at + n - s;
}

PUBLIC size_t strnlen(const char *s, size_t limit)
{
    size_t length = 0;
    while (length != limit && s[length])
        length++;
    return length;
}
