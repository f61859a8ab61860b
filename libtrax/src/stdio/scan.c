/* The interpreter of scanf's formats, for narrow text and for wide. */
#include "scan.h"
#include "../characters.h"
#include "input.h"
#include <limits.h>
#include <stdlib.h>
#include <wchar.h>

enum outcome { MATCHED, MISMATCHED, INPUT_ENDED };

struct cursor {
    const void *text;
    int is_wide;
    int at, end; /* in characters; past `end`, the text looks finished */
};

struct conversion {
    int position; /* of its argument, from POSIX's "2$"; 0 for the next */
    int width;    /* 0 if absent */
    int size;     /* of an integer result, in bytes */
    int letter;
    char is_suppressed, is_long;
    struct cursor set; /* what follows a '[' */
};

OUT_OF_LINE u32 peek(const struct cursor *cursor)
{
    if (cursor->at >= cursor->end)
        return 0;
    const unsigned char *narrow = cursor->text;
    const wchar_t *wide = cursor->text;
    return cursor->is_wide ? wide[cursor->at] : narrow[cursor->at];
}

/* Moves past `wanted` if that is next. */
OUT_OF_LINE int accept(struct cursor *cursor, u32 wanted)
{
    int is_next = peek(cursor) == wanted;
    cursor->at += is_next;
    return is_next;
}

static int accept_letter(struct cursor *cursor, char lower)
{
    return accept(cursor, lower) || accept(cursor, lower - 'a' + 'A');
}

static void skip_space(struct cursor *cursor)
{
    while (is_space(peek(cursor)))
        cursor->at++;
}

/* The format */

static int parse_number(struct cursor *format)
{
    int number = 0;
    for (; is_digit(peek(format)); format->at++)
        number = number < INT_MAX / 16 ? number * 10 + peek(format) - '0' : number;
    return number;
}

static void parse_size(struct cursor *format, struct conversion *how)
{
    how->size = 4;
    if (accept(format, 'h'))
        how->size = accept(format, 'h') ? 1 : 2;
    else if (accept(format, 'l'))
        how->is_long = 1, how->size = accept(format, 'l') ? 8 : 4;
    else if (accept(format, 'j') || accept(format, 'L') || accept(format, 'q'))
        how->is_long = 1, how->size = 8;
    else if (!accept(format, 'z'))
        accept(format, 't');
}

/* Returns 0 if the set has no end. */
static int parse_set(struct cursor *format, struct cursor *set)
{
    *set = *format;
    accept(format, '^');
    accept(format, ']');
    while (peek(format) && peek(format) != ']')
        format->at++;
    set->end = format->at;
    return accept(format, ']');
}

/* The letter of a malformed conversion is 0. */
static void parse_conversion(struct cursor *format, struct conversion *how)
{
    int start = format->at;
    *how = (struct conversion){.position = parse_number(format)};
    if (!accept(format, '$'))
        how->position = 0, format->at = start;
    how->is_suppressed = accept(format, '*');
    how->width = parse_number(format);
    parse_size(format, how);
    how->letter = peek(format);
    format->at++;
    if (how->letter == '[' && !parse_set(format, &how->set))
        how->letter = 0;
}

static int is_in_set(struct cursor set, u32 c)
{
    int is_inverted = accept(&set, '^');
    for (u32 previous = 0, member; (member = peek(&set)); previous = member) {
        set.at++;
        int is_range = member == '-' && previous && previous <= peek(&set);
        if (is_range ? is_between(c, previous, peek(&set)) : c == member)
            return !is_inverted;
    }
    return is_inverted;
}

/* Numbers. As if from a stream, a field is the longest text that could begin one: all of "1e+", for example. */

static void skip_sign(struct cursor *input)
{
    if (!accept(input, '-'))
        accept(input, '+');
}

static int skip_digits(struct cursor *input, int base)
{
    int start = input->at;
    while (digit_value(peek(input)) < base)
        input->at++;
    return input->at - start;
}

static int skip_word(struct cursor *input, const char *word)
{
    int length = 0;
    while (word[length] && accept_letter(input, word[length]))
        length++;
    return length;
}

/* These two return whether the field is a number. */
static int skip_integer(struct cursor *input, int base)
{
    skip_sign(input);
    int has_zero = accept(input, '0');
    if (has_zero && (base == 0 || base == 16) && accept_letter(input, 'x'))
        base = 16;
    else if (base == 0)
        base = has_zero ? 8 : 10;
    return skip_digits(input, base) || has_zero;
}

static int skip_real(struct cursor *input)
{
    skip_sign(input);
    int length = skip_word(input, "infinity");
    if (length || (length = skip_word(input, "nan")))
        return length == 3 || length == 8;
    int digits = accept(input, '0'), base = 10;
    if (digits && accept_letter(input, 'x'))
        digits = 0, base = 16;
    digits += skip_digits(input, base);
    if (accept(input, '.'))
        digits += skip_digits(input, base);
    if (digits && accept_letter(input, base == 16 ? 'p' : 'e')) {
        skip_sign(input);
        skip_digits(input, 10);
    }
    return digits;
}

static void store_integer(void *result, int size, u64 value) { __builtin_memcpy(result, &value, size); }

enum { REAL = -1, NOT_A_NUMBER = -2 };

static int base_of(int letter)
{
    switch (to_lower(letter)) {
    case 'i': return 0;
    case 'o': return 8;
    case 'd':
    case 'u': return 10;
    case 'x':
    case 'p': return 16;
    case 'a':
    case 'e':
    case 'f':
    case 'g': return REAL;
    default: return NOT_A_NUMBER;
    }
}

static void store_number(void *result, const struct conversion *how, int base, const char *field)
{
    if (base == REAL && how->is_long)
        *(double *)result = strtod(field, NULL);
    else if (base == REAL)
        *(float *)result = strtof(field, NULL);
    else if (how->letter == 'd' || how->letter == 'i')
        store_integer(result, how->size, strtoll(field, NULL, base));
    else
        store_integer(result, how->size, strtoull(field, NULL, base));
}

static enum outcome scan_number(struct cursor *input, const struct conversion *how, void *result)
{
    struct cursor start = *input;
    int base = base_of(how->letter);
    if (base == NOT_A_NUMBER || !(base == REAL ? skip_real(input) : skip_integer(input, base)))
        return MISMATCHED;
    if (result) {
        char field[input->at - start.at + 1], *end = field;
        for (; start.at < input->at; start.at++)
            *end++ = peek(&start);
        *end = 0;
        store_number(result, how, base, field);
    }
    return MATCHED;
}

/* Text */

/* Stores a character of the input in the result's own encoding. Returns where the next goes, or else null. */
static char *store_character(char *result, u32 c, int from_wide, int to_wide, mbstate_t *state)
{
    if (from_wide && to_wide)
        return *(wchar_t *)result = c, result + sizeof(wchar_t);
    if (!from_wide && !to_wide)
        return *result = c, result + 1;
    int length = from_wide ? wcrtomb(result, c, state) : mbrtowc((wchar_t *)result, &(char){c}, 1, state);
    if (length == -1)
        return NULL;
    return result + (from_wide ? length : mbsinit(state) ? sizeof(wchar_t) : 0);
}

static int continues_text(const struct conversion *how, u32 c)
{
    return c && (how->letter == '[' ? is_in_set(how->set, c) : how->letter == 'c' || !is_space(c));
}

static enum outcome scan_text(struct cursor *input, const struct conversion *how, char *result)
{
    int start = input->at;
    mbstate_t state = {0};
    for (; continues_text(how, peek(input)); input->at++) {
        if (result && !(result = store_character(result, peek(input), input->is_wide, how->is_long, &state)))
            return INPUT_ENDED;
        input->end += !mbsinit(&state) && input->end < INT_MAX; /* the width counts whole characters */
    }
    if (input->at == start)
        return MISMATCHED;
    if (result && how->letter != 'c')
        store_integer(result, how->is_long ? sizeof(wchar_t) : 1, 0);
    return MATCHED;
}

/* Directives */

static enum outcome match(struct cursor *input, u32 c)
{
    return accept(input, c) ? MATCHED : peek(input) ? MISMATCHED : INPUT_ENDED;
}

static enum outcome convert(struct cursor *input, const struct conversion *how, void *result)
{
    if (how->letter == 'n') {
        if (result)
            store_integer(result, how->size, input->at);
        return MATCHED;
    }
    if (!how->letter)
        return MISMATCHED;
    if (how->letter != 'c' && how->letter != '[')
        skip_space(input);
    if (how->letter == '%' || !peek(input))
        return match(input, '%');
    if (how->width || how->letter == 'c')
        input->end = input->at + (how->width ? how->width : 1);
    int is_text = how->letter == 'c' || how->letter == 's' || how->letter == '[';
    enum outcome outcome = is_text ? scan_text(input, how, result) : scan_number(input, how, result);
    input->end = INT_MAX;
    return outcome;
}

static void *argument_at(int position, va_list arguments)
{
    while (--position)
        va_arg(arguments, void *);
    return va_arg(arguments, void *);
}

static int scan(struct cursor *input, const void *format_text, va_list arguments)
{
    struct cursor format = {format_text, input->is_wide, 0, INT_MAX};
    enum outcome outcome = MATCHED;
    int assigned = 0, arguments_used = 0;
    for (u32 c; outcome == MATCHED && (c = peek(&format));) {
        format.at++;
        if (is_space(c)) {
            skip_space(input);
        } else if (c != '%') {
            outcome = match(input, c);
        } else {
            struct conversion how;
            parse_conversion(&format, &how);
            void *result = NULL;
            if (how.letter && how.letter != '%' && !how.is_suppressed)
                result = argument_at(how.position ? how.position : ++arguments_used, arguments);
            outcome = convert(input, &how, result);
            assigned += outcome == MATCHED && result && how.letter != 'n';
        }
    }
    return outcome == INPUT_ENDED && !assigned ? EOF : assigned;
}

int __trax_scan(const void *text, const void *format, int is_wide, va_list arguments)
{
    return scan(&(struct cursor){text, is_wide, 0, INT_MAX}, format, arguments);
}

/* A stream holds one character at most. Being little-endian, it reads the same as narrow text or as wide. */
int __trax_scan_stream(FILE *stream, const void *format, int is_wide, va_list arguments)
{
    int c = next_character(stream);
    struct cursor input = {(wchar_t[]){c == EOF ? 0 : c, 0}, is_wide, 0, INT_MAX};
    int assigned = scan(&input, format, arguments);
    if (input.at)
        next_character(stream);
    else if (c != EOF)
        put_back(c, stream);
    return assigned;
}
