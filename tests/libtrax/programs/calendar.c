/* Dates from seeded times and from fields that are out of range, and every conversion of strftime. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void show(const struct tm *date)
{
    char text[300];
    strftime(text, sizeof text, "%a %A %b %B|%c|%C %d %D %e %F %g %G %h %H %I %j %k %l %m %M %p %P", date);
    puts(text);
    strftime(text, sizeof text, "%r %R %S %T %u %U %V %w %W %x %X %y %Y %z %Z %-d %_m %0e %Ey %Od%n%t%% %Q", date);
    printf("%s %s", text, asctime(date));
}

int main(void)
{
    static const time_t edges[] = {0, -1, 951782400, 1104537600, 1230508800, 2147483647, -2147483647 - 1};
    for (int i = 0; i < 7; i++)
        show(gmtime(&edges[i]));
    for (int round = 0; round < 40; round++) {
        time_t time = mrand48();
        struct tm date;
        printf("%d ", timegm(gmtime_r(&time, &date)) == time);
        date.tm_year = 50 + rand() % 70;
        date.tm_mon = round % 2 ? 12 : rand() % 60 - 30;
        date.tm_mday = round % 2 ? rand() % 9 - 4 : rand() % 900 - 450;
        date.tm_sec = rand() % 200000 - 100000;
        printf("%ld\n", (long)timegm(&date));
        show(&date);
    }
    char text[5];
    printf("%d ", (int)strftime(text, 5, "%Y", gmtime(edges)));
    printf("%d %g\n", (int)strftime(text, 4, "%Y", gmtime(edges)), difftime(edges[6], edges[5]));
}
