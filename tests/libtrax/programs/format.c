/* printf and its kin. The host's glibc gives the expected output. */
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

static void through_a_list(const char *format, ...)
{
    char buffer[40];
    va_list first, second;
    va_start(first, format);
    va_copy(second, first);
    printf(" %d\n", vprintf(format, first));
    printf("%d %s\n", vsnprintf(buffer, 8, format, second), buffer);
    va_end(first);
    va_end(second);
}

static void integers(void)
{
    static const char *const formats[] = {"%d",  "%+5i",  "% 05d", "%-5d",   "%.0d", "%08.3d", "%u",
                                          "%#o", "%#.0o", "%#x",   "%#012X", "%hd",  "%hhu",   "%hhd"};
    static const int values[] = {0, 7, -42, 70000, INT_MIN};
    for (int f = 0; f < 14; f++, puts(""))
        for (int v = 0; v < 5; v++, putchar('|'))
            printf(formats[f], values[v]);
    printf("%lld %llu %llo %" PRIx64 " %jd %zu %td %ld\n", LLONG_MIN, ULLONG_MAX, ULLONG_MAX,
           UINT64_C(1) << 40, (intmax_t)-5, (size_t)6, (ptrdiff_t)-7, -8L);
    printf("[%*d] [%*d] [%.*d] [%.*d] %p %+p\n", 5, 1, -5, 2, 3, 4, -3, 5, (void *)0, (void *)0x1234);
}

static void floats(void)
{
    static const char *const formats[] = {"%f", "%.0f",  "%#.0f", "%+012.3f", "%e",   "%-12.0E",
                                          "%g", "%#.3G", "%.17g", "%a",       "%.1A", "%010.0a"};
    static const double values[] = {0, -0.0, 0.5, 2.5, 0.1, -999.9996, 1e-5, 999999.5, 1e22, INFINITY, NAN};
    for (int f = 0; f < 12; f++, puts(""))
        for (int v = 0; v < 11; v++, putchar('|'))
            printf(formats[f], values[v]);
    printf("%f\n%.30e %a %Lf\n", DBL_MAX, DBL_MIN / 3, DBL_MIN / 4, 1.25L);
}

static void text(void)
{
    char buffer[20];
    int count;
    short small;
    printf("[%s] [%7s] [%-7s] [%.2s] [%c] [%3c] [%ls] [%lc]\n", "a", "bc", "def", "ghi", 'j', 'k', L"lm",
           L'n');
    printf("100%% %s %c%%%n%hn\n", "%d %% % % % % % % % % %s", 0, &count, &small);
    printf("%d %d caf\xc3\xa9 %300s|\n", count, small, "long");
    printf("%d %d ", snprintf(NULL, 0, "%d", 12345), sprintf(buffer, "%s-%d", "x", 3));
    fputs(buffer, stdout);
    fprintf(stderr, "to %s\n", "stderr");
    fwrite(" written\n", 3, 3, stdout);
    through_a_list("%s %d %.1f", "list", 12, 2.25);
}

int main(void)
{
    integers();
    floats();
    text();
    printf("no newline at the end");
}
