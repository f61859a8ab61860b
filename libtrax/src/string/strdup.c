#include "../library.h"
#include <stdlib.h>
#include <string.h>

static char *duplicate(const char *s, size_t length)
{
    char *copy = malloc(length + 1);
    if (!copy)
        return NULL;
    copy[length] = 0;
    return memcpy(copy, s, length);
}

PUBLIC char *strdup(const char *s) { return duplicate(s, strlen(s)); }
PUBLIC char *strndup(const char *s, size_t limit) { return duplicate(s, strnlen(s, limit)); }
