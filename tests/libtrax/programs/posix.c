/* What POSIX and GNU add, and what needs no files. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <getopt.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHOW(value) printf("%s = %d\n", #value, (int)(value))
#define FAILS(call) errno = 0, SHOW(call), puts(strerror(errno))
#define PICK(array) array[rand() % (sizeof array / sizeof *array)]

static void generators(void)
{
    unsigned short state[3] = {1, 2, 3}, custom[7] = {9, 8, 7, 6, 5, 4, 3};
    unsigned seed = 77;
    for (int round = 0; round < 4; round++) {
        printf("%a\n", erand48(state)), SHOW(nrand48(state)), SHOW(jrand48(state));
        printf("%a\n", drand48()), SHOW(lrand48()), SHOW(mrand48()), SHOW(rand_r(&seed)), SHOW(random());
        if (round == 0)
            srand48(-5), srandom(3);
        else if (round == 1)
            lcong48(custom);
        else
            SHOW(seed48(state)[1]);
    }
}

static void strings(void)
{
    char text[16] = "a,,B;c", *rest = text, *joined;
    SHOW(strchrnul(text, ';') - text), SHOW(strchrnul(text, 'x') - text), SHOW(strcasestr(text, "b;C") - text);
    SHOW((char *)memrchr(text, ',', 6) - text), SHOW((char *)memmem(text, 6, ";c", 2) - text);
    SHOW(!memmem(text, 5, ";c", 2)), SHOW(ffs(0)), SHOW(ffs(40)), SHOW(ffsll(1ll << 40));
    for (char *field; (field = strsep(&rest, ",;"));)
        printf("<%s>", field);
    SHOW((char *)memccpy(text, "xyz", 'y', 3) - text), SHOW(stpncpy(text, "pq", 5) - text), SHOW(text[3]);
    SHOW(asprintf(&joined, "%s-%05d", "frame", 12)), puts(joined);

    static const char *const paths[] = {"", "/", "a", "a/", "/a", "a//b//", "/usr/lib", "../x", "///"};
    for (int i = 0; i < 9; i++)
        puts(basename(strcpy(text, paths[i]))), puts(dirname(strcpy(text, paths[i])));

    void *block;
    SHOW(posix_memalign(&block, 3, 8)), SHOW(posix_memalign(&block, 64, 8)), SHOW((uintptr_t)block % 64);
    FAILS(!reallocarray(block, -1, 2));
}

static void options(void)
{
    static char *const words[] = {"-a", "-ab", "-bx", "-c", "-cy", "-z", "in", "out", "-", "--", "--wid", "--width=3",
                                  "--flag", "--flag=1", "--level", "--level=2", "--none"};
    static const char *const letters[] = {"ab:c::", ":ab:c::", "+ab:", "-ab:"};
    static int flag;
    static const struct option names[] = {
        {"width", required_argument, 0, 'w'}, {"flag", no_argument, &flag, 5}, {"level", optional_argument, 0, 'l'}, {0},
    };
    for (int round = 0; round < 120; round++) {
        char *line[8] = {"program"};
        int count = 1 + rand() % 7, index = -1;
        for (int i = 1; i < count; i++)
            line[i] = PICK(words);
        const char *chosen = PICK(letters);
        optind = flag = 0;
        for (int c; (c = getopt_long(count, line, chosen, names, &index)) != -1;)
            printf("%d %s %d %d, ", c, optarg ? optarg : "", c == '?' || c == ':' ? optopt : index, flag);
        for (int i = 1; i < count; i++)
            printf("%s%s ", i == optind ? "| " : "", line[i]);
        puts("");
    }
}

static void files(void)
{
    struct stat status;
    FAILS(!fopen("absent/file", "rb")), FAILS(open("absent/file", O_RDONLY)), FAILS(remove("absent/file"));
    FAILS(stat("absent/file", &status)), FAILS(access("absent/file", R_OK)), FAILS(rename("absent/a", "b"));
    FAILS(write(99, "x", 1)), FAILS(close(-1)), FAILS(isatty(99)), SHOW(fileno(stderr));
    fflush(stdout), write(1, "written\n", 8), dprintf(1, "%d\n", 5);

    SHOW(fputc('x', stdin)), SHOW(ungetc('7', stdin)), SHOW(feof(stdin)), SHOW(getchar());
}

static void note(int number) { printf("signal %d\n", number); }

int main(void)
{
    generators(), strings(), options(), files();
    SHOW(signal(SIGTERM, note) == SIG_DFL), SHOW(raise(SIGTERM)), SHOW(raise(SIGTERM));
    SHOW(signal(SIGTERM, SIG_IGN) == note), SHOW(raise(SIGTERM)), SHOW(signal(SIGKILL, note) == SIG_ERR);
    SHOW(exp10(3)), SHOW(exp10f(2) * M_PIf), SHOW(finite(NAN)), SHOW(isinff(-INFINITY)), SHOW(!isnanf(NAN));
    SHOW(BYTE_ORDER == BIG_ENDIAN), SHOW((unsigned)htobe32(0x1234));
    SHOW(fegetround() == FE_TONEAREST), SHOW(fesetround(-1) != 0);
}
