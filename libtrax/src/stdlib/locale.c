#include "../characters.h"
#include <limits.h>
#include <locale.h>
#include <string.h>

static int names_c_locale(const char *name)
{
    return !*name || !strcmp(name, "C") || !strcmp(name, "POSIX") || !strcmp(name, "C.UTF-8");
}

PUBLIC char *setlocale(int category, const char *name)
{
    return is_between(category, LC_CTYPE, LC_ALL) && (!name || names_c_locale(name)) ? "C" : NULL;
}

PUBLIC struct lconv *localeconv(void)
{
    enum { NONE = CHAR_MAX };
    static const struct lconv conventions = {
        ".", "", "", "", "", "", "", "", "", "",
        NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE,
    };
    return (struct lconv *)&conventions;
}
