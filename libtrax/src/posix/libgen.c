/* The parts of a path, which these may write into. */
#include "../library.h"
#include <string.h>

/* The slash of the root stays. */
static char *before_slashes(const char *path, char *end)
{
    while (end > path + 1 && end[-1] == '/')
        end--;
    return end;
}

static char *last_name(char *path)
{
    char *name = before_slashes(path, path + strlen(path));
    if (*name)
        *name = 0;
    while (name > path && name[-1] != '/')
        name--;
    return name;
}

PUBLIC char *basename(char *path)
{
    if (!path || !*path)
        return ".";
    char *name = last_name(path);
    return *name ? name : path;
}

PUBLIC char *dirname(char *path)
{
    char *name = path ? last_name(path) : NULL;
    if (name == path)
        return ".";
    if (*name)
        *before_slashes(path, name) = 0;
    return path;
}
