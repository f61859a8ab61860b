/* Options on a command line. As in glibc, operands may stand among them, and are moved to the end. */
#include "../library.h"
#include <getopt.h>
#include <stdio.h>
#include <string.h>

PUBLIC char *optarg;
PUBLIC int optind = 1;
PUBLIC int opterr = 1;
PUBLIC int optopt = '?';

static char *cluster; /* the letters that are left of a word such as "-abc" */
static int operands;  /* how many have been passed; they stand just before `optind` */

struct line {
    int count;
    char **words;
    const char *letters;
};

/* Moves the next word in front of the operands that were passed. */
static char *take_word(const struct line *line)
{
    char **place = line->words + optind++ - operands, *word = place[operands];
    memmove(place + 1, place, operands * sizeof *place);
    return *place = word;
}

static int finish(void)
{
    optind -= operands;
    operands = 0;
    return -1;
}

static int complain(const struct line *line, int option, const char *format, const char *name)
{
    optopt = option;
    if (opterr && *line->letters != ':')
        fprintf(stderr, format, line->words[0], name);
    return '?';
}

static int lacks_argument(const struct line *line, int option, const char *format, const char *name)
{
    complain(line, option, format, name);
    return *line->letters == ':' ? ':' : '?';
}

static int short_option(const struct line *line)
{
    char letter[2] = {*cluster++};
    const char *known = *letter == ':' ? NULL : strchr(line->letters, *letter);
    if (!known)
        return complain(line, *letter, "%s: invalid option -- '%s'\n", letter);
    if (known[1] == ':' && *cluster) {
        optarg = cluster, cluster = NULL;
    } else if (known[1] == ':' && known[2] != ':') {
        if (optind == line->count)
            return lacks_argument(line, *letter, "%s: option requires an argument -- '%s'\n", letter);
        optarg = take_word(line);
    }
    return *letter;
}

/* `word` is "--name" or "--name=value", where the name may be cut short. */
static int long_option(const struct line *line, char *word, const struct option *options, int *index)
{
    char *name = word + 2;
    size_t length = strcspn(name, "=");
    const struct option *found = NULL;
    int matches = 0;
    for (const struct option *each = options; each->name; each++) {
        if (strncmp(each->name, name, length))
            continue;
        found = each;
        matches = each->name[length] ? matches + 1 : 1;
        if (!each->name[length])
            break;
    }
    if (matches != 1) {
        const char *format = matches ? "%s: option '%s' is ambiguous\n" : "%s: unrecognized option '%s'\n";
        return complain(line, 0, format, word);
    }
    if (name[length]) {
        if (found->has_arg == no_argument)
            return complain(line, found->val, "%s: option '--%s' doesn't allow an argument\n", found->name);
        optarg = name + length + 1;
    } else if (found->has_arg == required_argument) {
        if (optind == line->count)
            return lacks_argument(line, found->val, "%s: option '--%s' requires an argument\n", found->name);
        optarg = take_word(line);
    }
    if (index)
        *index = found - options;
    return found->flag ? (*found->flag = found->val, 0) : found->val;
}

/* The letters may start with '+', to stop at an operand, or '-', to get each as the argument of option 1. */
static int next_option(struct line line, const struct option *options, int *index)
{
    char order = *line.letters == '+' || *line.letters == '-' ? *line.letters++ : 0;
    optarg = NULL;
    if (!optind)
        optind = 1, operands = 0, cluster = NULL;
    if (cluster && *cluster)
        return short_option(&line);
    cluster = NULL;
    for (; optind < line.count && (line.words[optind][0] != '-' || !line.words[optind][1]); optind++) {
        if (order)
            return order == '+' ? finish() : (optarg = take_word(&line), 1);
        operands++;
    }
    if (optind >= line.count)
        return finish();
    char *word = take_word(&line);
    if (word[1] == '-' && !word[2])
        return finish();
    if (word[1] == '-' && options)
        return long_option(&line, word, options, index);
    cluster = word + 1;
    return short_option(&line);
}

PUBLIC int getopt(int count, char *const words[], const char *letters)
{
    return next_option((struct line){count, (char **)words, letters}, NULL, NULL);
}

PUBLIC int getopt_long(int count, char *const words[], const char *letters, const struct option *options,
                       int *index)
{
    return next_option((struct line){count, (char **)words, letters}, options, index);
}
