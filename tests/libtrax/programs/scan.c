/* The scanf family: chosen cases, then seeded formats on seeded text. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(array) array[rand() % (sizeof array / sizeof *array)]

static const char *const conversions[] = {
    "%d",   "%3d",  "%hhd", "%hi", "%lli", "%llu",   "%u",      "%2x",   "%llx",  "%o",    "%f",    "%4f", "%lg",
    "%7le", "%s",   "%3s",  "%c",  "%2c",  "%[a-f]", "%4[^ ,]", "%[]-]", "%*d",   "%*s",   "%n",    "%hhn",
    " ",    ",",    " ,",   "%%",  "-",    "%*c",    "%[0-9.-]",
};
static const char *const pieces[] = {
    "0",   "7",   "-12", "+345", "017", "0x1f",  "4294967297", "1.5", ".25", "-2e3", "6E-2", "inf", "NaN",
    "abc", "]-]", "%",   ",",    " ",   "\t\n ", "-",          ".",   " 9",  " 8.",  "z",    " 0x1.8p1",
};

static void try(const char *text, const char *format)
{
    union {
        unsigned char bytes[48];
        double aligned;
    } results[3];
    memset(results, 1, sizeof results);
    printf("[%s] [%s] %d", text, format, sscanf(text, format, &results[0], &results[1], &results[2]));
    for (int i = 0; i < 3; i++) {
        unsigned hash = 0;
        for (int k = 0; k < 48; k++)
            hash = hash * 31 + results[i].bytes[k];
        printf(" %x", hash);
    }
    puts("");
}

int main(void)
{
    try("", "%d"), try("  ", " %c"), try("", "%n"), try("x", "y"), try("", "y"), try("1 2", "%2$d %1$hd");
    try("f 1/2/3", "f %d/%d/%d"), try("f 1//3", "f %d/%d/%d"), try("infinity!", "%f%c"), try("infin", "%f");
    try("99999999999999999999", "%lld"), try("-1", "%llu"), try("1e400 1e-400", "%lf %lf"), try("a", "%[a");
    try("0.1000000000000000055511151231257827", "%lf"), try("1", "%"), try("-5", "%" SCNd8);

    void *pointer;
    char text[48], format[48];
    sprintf(text, "%p", (void *)format);
    printf("%d\n", sscanf(text, "%p", &pointer) == 1 && pointer == format);

    for (int round = 0; round < 400; round++) {
        *text = *format = 0;
        for (int i = rand() % 5; i > 0; i--)
            strcat(text, PICK(pieces));
        for (int i = 1 + rand() % 3; i > 0; i--)
            strcat(format, PICK(conversions));
        try(text, format);
    }
}
