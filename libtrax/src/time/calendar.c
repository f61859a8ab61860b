/* Dates, to and from seconds. Local time is UTC. */
#include "calendar.h"
#include "../failure.h"

enum { EPOCH = 1970, EPOCH_WEEKDAY = 4, MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

static int leap_days_before(int year)
{
    return floor_divide(year - 1, 4) - floor_divide(year - 1, 100) + floor_divide(year - 1, 400);
}

static long long days_before_year(int year)
{
    return 365 * ((long long)year - EPOCH) + leap_days_before(year) - leap_days_before(EPOCH);
}

/* From March, each five months have 153 days. */
static int days_before_month(int month, int year)
{
    return month < 2 ? 31 * month : 59 + is_leap(year) + (153 * (month - 2) + 2) / 5;
}

long long __trax_seconds_of(const struct tm *date)
{
    int year = FIRST_TM_YEAR + date->tm_year + floor_divide(date->tm_mon, 12);
    int month = floor_remainder(date->tm_mon, 12);
    long long days = days_before_year(year) + days_before_month(month, year) + date->tm_mday - 1;
    return ((days * 24 + date->tm_hour) * 60 + date->tm_min) * 60 + date->tm_sec;
}

static struct tm *break_down(time_t time, struct tm *date)
{
    int days = floor_divide(time, DAY), second = floor_remainder(time, DAY);
    int year = EPOCH + days / 365 + 1, month = 11;
    while (days_before_year(year) > days)
        year--;
    int day = days - days_before_year(year);
    while (days_before_month(month, year) > day)
        month--;
    *date = (struct tm){
        .tm_sec = second % MINUTE,
        .tm_min = second % HOUR / MINUTE,
        .tm_hour = second / HOUR,
        .tm_mday = day - days_before_month(month, year) + 1,
        .tm_mon = month,
        .tm_year = year - FIRST_TM_YEAR,
        .tm_wday = floor_remainder(days + EPOCH_WEEKDAY, 7),
        .tm_yday = day,
        .tm_zone = "GMT",
    };
    return date;
}

static time_t normalise(struct tm *date)
{
    long long seconds = __trax_seconds_of(date);
    if (seconds != (time_t)seconds)
        return fail(EOVERFLOW);
    break_down(seconds, date);
    return seconds;
}

static struct tm shared_date;

PUBLIC struct tm *gmtime_r(const time_t *time, struct tm *date) { return break_down(*time, date); }
PUBLIC struct tm *localtime_r(const time_t *time, struct tm *date) { return break_down(*time, date); }
PUBLIC struct tm *gmtime(const time_t *time) { return break_down(*time, &shared_date); }
PUBLIC struct tm *localtime(const time_t *time) { return break_down(*time, &shared_date); }
PUBLIC time_t mktime(struct tm *date) { return normalise(date); }
PUBLIC time_t timegm(struct tm *date) { return normalise(date); }
PUBLIC void tzset(void) {}
PUBLIC double difftime(time_t end, time_t start) { return (double)end - start; }

/* The machine does not know the date. So `srand(time(NULL))` gives the same run on every simulator. */
PUBLIC time_t time(time_t *copy) { return copy ? *copy = -1 : -1; }
