/* Dates as text, in the "C" locale, with glibc's conversions and its flags '-', '_' and '0'. */
#include "calendar.h"
#include <string.h>

enum { ASCTIME_SIZE = 26, ALL = -1 };

struct writer {
    char *buffer;
    size_t room, count;
    char flag; /* of the conversion under way, or 0 */
};

static void put(struct writer *out, char c)
{
    if (out->count < out->room)
        out->buffer[out->count] = c;
    out->count++;
}

/* Writes up to `limit` letters of one of the names, which blanks part. */
OUT_OF_LINE void put_name(struct writer *out, const char *names, int index, int limit)
{
    for (; *names && index; names++)
        index -= *names == ' ';
    if (!*names)
        put(out, '?');
    for (; *names && *names != ' ' && limit; limit--)
        put(out, *names++);
}

OUT_OF_LINE void put_number(struct writer *out, long long number, int width, char padding)
{
    char digits[20];
    int length = 0;
    for (u64 rest = number < 0 ? -number : number; rest || !length; rest /= 10)
        digits[length++] = '0' + rest % 10;
    if (number < 0)
        put(out, '-');
    if (out->flag)
        padding = out->flag == '_' ? ' ' : '0';
    for (; out->flag != '-' && width > length + (number < 0); width--)
        put(out, padding);
    while (length)
        put(out, digits[--length]);
}

struct iso_week {
    int year, number;
};

/* A week of ISO 8601 starts on Monday, and belongs to the year that has its Thursday. */
OUT_OF_LINE struct iso_week iso_week_of(const struct tm *date)
{
    int year = FIRST_TM_YEAR + date->tm_year, thursday = date->tm_yday - (date->tm_wday + 6) % 7 + 3;
    if (thursday < 0)
        thursday += days_in(--year);
    else if (thursday >= days_in(year))
        thursday -= days_in(year++);
    return (struct iso_week){year, thursday / 7 + 1};
}

/* The format that a conversion stands for, if it is short for one. */
static const char *expansion_of(char letter)
{
    switch (letter) {
    case 'c': return "%a %b %e %H:%M:%S %Y";
    case 'D':
    case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 'T':
    case 'X': return "%H:%M:%S";
    case 'z': return "+0000";
    case 'Z': return "GMT";
    default: return NULL;
    }
}

static void convert(struct writer *out, char letter, const struct tm *date)
{
    static const char days[] = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
    static const char months[] =
        "January February March April May June July August September October November December";
    int year = FIRST_TM_YEAR + date->tm_year, hour_of_12 = (date->tm_hour + 11) % 12 + 1;
    int days_since_monday = (date->tm_wday + 6) % 7;
    switch (letter) {
    case 'a': return put_name(out, days, date->tm_wday, 3);
    case 'A': return put_name(out, days, date->tm_wday, ALL);
    case 'b':
    case 'h': return put_name(out, months, date->tm_mon, 3);
    case 'B': return put_name(out, months, date->tm_mon, ALL);
    case 'p': return put_name(out, "AM PM", date->tm_hour >= 12, ALL);
    case 'P': return put_name(out, "am pm", date->tm_hour >= 12, ALL);
    case 'C': return put_number(out, floor_divide(year, 100), 2, '0');
    case 'd': return put_number(out, date->tm_mday, 2, '0');
    case 'e': return put_number(out, date->tm_mday, 2, ' ');
    case 'g': return put_number(out, floor_remainder(iso_week_of(date).year, 100), 2, '0');
    case 'G': return put_number(out, iso_week_of(date).year, 1, '0');
    case 'H': return put_number(out, date->tm_hour, 2, '0');
    case 'I': return put_number(out, hour_of_12, 2, '0');
    case 'j': return put_number(out, date->tm_yday + 1, 3, '0');
    case 'k': return put_number(out, date->tm_hour, 2, ' ');
    case 'l': return put_number(out, hour_of_12, 2, ' ');
    case 'm': return put_number(out, date->tm_mon + 1, 2, '0');
    case 'M': return put_number(out, date->tm_min, 2, '0');
    case 's': return put_number(out, __trax_seconds_of(date), 1, '0');
    case 'S': return put_number(out, date->tm_sec, 2, '0');
    case 'u': return put_number(out, days_since_monday + 1, 1, '0');
    case 'U': return put_number(out, (date->tm_yday + 7 - date->tm_wday) / 7, 2, '0');
    case 'V': return put_number(out, iso_week_of(date).number, 2, '0');
    case 'w': return put_number(out, date->tm_wday, 1, '0');
    case 'W': return put_number(out, (date->tm_yday + 7 - days_since_monday) / 7, 2, '0');
    case 'y': return put_number(out, floor_remainder(year, 100), 2, '0');
    case 'Y': return put_number(out, year, 1, '0');
    case 'n': return put(out, '\n');
    case 't': return put(out, '\t');
    case '%': return put(out, '%');
    default: return put(out, '%'), put(out, letter);
    }
}

/* Expansions do not nest, so there is no recursion for the linker to guard. */
static size_t write_date(char *buffer, size_t size, const char *format, const struct tm *date)
{
    struct writer out = {buffer, size};
    for (const char *after_expansion = NULL; *format || after_expansion;) {
        if (!*format) {
            format = after_expansion, after_expansion = NULL;
            continue;
        }
        char c = *format++;
        if (c != '%' || !*format) {
            put(&out, c);
            continue;
        }
        out.flag = strchr("-_0", *format) && format[1] ? *format++ : 0;
        format += (*format == 'E' || *format == 'O') && format[1];
        const char *expansion = expansion_of(*format);
        if (expansion)
            after_expansion = format + 1, format = expansion;
        else
            convert(&out, *format++, date);
    }
    put(&out, 0);
    return out.count <= size ? out.count - 1 : 0;
}

PUBLIC size_t strftime(char *buffer, size_t size, const char *format, const struct tm *date)
{
    return write_date(buffer, size, format, date);
}

static char *write_line(const struct tm *date, char *line)
{
    return write_date(line, ASCTIME_SIZE, "%c\n", date) ? line : NULL;
}

static char shared_line[ASCTIME_SIZE];

PUBLIC char *asctime_r(const struct tm *date, char *line) { return write_line(date, line); }
PUBLIC char *asctime(const struct tm *date) { return write_line(date, shared_line); }

PUBLIC char *ctime_r(const time_t *time, char *line)
{
    return write_line(gmtime_r(time, &(struct tm){0}), line);
}

PUBLIC char *ctime(const time_t *time) { return write_line(localtime(time), shared_line); }
