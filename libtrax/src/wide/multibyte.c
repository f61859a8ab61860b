/* Conversions between UTF-8 and wide characters, UTF-16 or UTF-32. */
#include "../characters.h"
#include "../failure.h"
#include "utf8.h"
#include <limits.h>
#include <uchar.h>
#include <wchar.h>

enum { INVALID = -1, UNFINISHED = -2, FROM_STATE = -3, END_OF_FILE = -1 };
enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, LAST_SURROGATE = 0xdfff };
enum { FIRST_PAIRED = 0x10000, LAST_CHARACTER = 0x10ffff };

/* For a caller that gives no state, each function has one of its own. */
#define OR_OWN(state) ({ static mbstate_t own; state ? state : &own; })

INLINE int is_character(u32 c)
{
    return c <= LAST_CHARACTER && !is_between(c, HIGH_SURROGATE, LAST_SURROGATE);
}

static int refuse(mbstate_t *state)
{
    *state = (mbstate_t){0};
    return fail(EILSEQ);
}

/* Returns 0 if the byte cannot come next. */
static int take_byte(mbstate_t *state, unsigned char byte)
{
    if (state->__missing) {
        state->__value = state->__value << 6 | (byte & 0x3f);
        state->__missing--;
        return is_continuation(byte);
    }
    int following = (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
    *state = (mbstate_t){byte & 0x7f >> following, following + 1, following};
    return byte < 0x80 || is_between(byte, 0xc2, 0xf4);
}

static int decode(wchar_t *result, const char *text, size_t limit, mbstate_t *state)
{
    if (!text)
        result = NULL, text = "", limit = 1;
    for (size_t used = 0; used < limit;) {
        if (!take_byte(state, text[used++]))
            return refuse(state);
        if (state->__missing)
            continue;
        u32 c = state->__value;
        if (!is_character(c) || utf8_length(c) != state->__length)
            return refuse(state);
        *state = (mbstate_t){0};
        if (result)
            *result = c;
        return c ? used : 0;
    }
    return UNFINISHED;
}

static int encode(char *text, u32 c)
{
    if (!text)
        return 1;
    if (!is_character(c))
        return fail(EILSEQ);
    for (int following = utf8_length(c); following--;)
        *text++ = utf8_byte(c, following);
    return utf8_length(c);
}

static int decode_whole(wchar_t *result, const char *text, size_t limit)
{
    int length = decode(result, text, limit, &(mbstate_t){0});
    return length == UNFINISHED ? fail(EILSEQ) : length;
}

/* With no result, these two only measure: the limit does not count, and the source does not move. */
static size_t decode_string(wchar_t *result, const char **source, size_t limit, mbstate_t *state)
{
    const char *text = *source;
    mbstate_t copy = *state;
    size_t count = 0;
    for (; !result || count < limit; count++) {
        int length = decode(result ? result + count : NULL, text, MB_LEN_MAX, result ? state : &copy);
        if (length == INVALID)
            return INVALID;
        text = length ? text + length : NULL;
        if (result)
            *source = text;
        if (!text)
            break;
    }
    return count;
}

static size_t encode_string(char *result, const wchar_t **source, size_t limit)
{
    size_t count = 0;
    for (const wchar_t *text = *source;; count += utf8_length(*text++)) {
        if (!is_character(*text) && (!result || count < limit))
            return fail(EILSEQ);
        if (result) {
            if (count + utf8_length(*text) > limit)
                return count;
            encode(result + count, *text);
            *source = *text ? text + 1 : NULL;
        }
        if (!*text)
            return count;
    }
}

PUBLIC int mbsinit(const mbstate_t *state) { return !state || (!state->__missing && !state->__value); }
PUBLIC wint_t btowc(int c) { return is_between(c, 0, 127) ? c : WEOF; }
PUBLIC int wctob(wint_t c) { return c <= 127 ? c : END_OF_FILE; }

PUBLIC int mblen(const char *text, size_t limit) { return decode_whole(NULL, text, limit); }

PUBLIC int mbtowc(wchar_t *result, const char *text, size_t limit)
{
    return decode_whole(result, text, limit);
}

PUBLIC int wctomb(char *text, wchar_t c) { return text ? encode(text, c) : 0; }
PUBLIC size_t wcrtomb(char *text, wchar_t c, mbstate_t *state) { return encode(text, c); }
PUBLIC size_t c32rtomb(char *text, char32_t c, mbstate_t *state) { return encode(text, c); }

PUBLIC size_t mbrlen(const char *text, size_t limit, mbstate_t *state)
{
    return decode(NULL, text, limit, OR_OWN(state));
}

PUBLIC size_t mbrtowc(wchar_t *result, const char *text, size_t limit, mbstate_t *state)
{
    return decode(result, text, limit, OR_OWN(state));
}

PUBLIC size_t mbrtoc32(char32_t *result, const char *text, size_t limit, mbstate_t *state)
{
    return decode((wchar_t *)result, text, limit, OR_OWN(state));
}

PUBLIC size_t mbstowcs(wchar_t *result, const char *text, size_t limit)
{
    return decode_string(result, &text, limit, &(mbstate_t){0});
}

PUBLIC size_t mbsrtowcs(wchar_t *result, const char **text, size_t limit, mbstate_t *state)
{
    return decode_string(result, text, limit, OR_OWN(state));
}

PUBLIC size_t wcstombs(char *result, const wchar_t *text, size_t limit)
{
    return encode_string(result, &text, limit);
}

PUBLIC size_t wcsrtombs(char *result, const wchar_t **text, size_t limit, mbstate_t *state)
{
    return encode_string(result, text, limit);
}

/* Between the two halves of a surrogate pair, the state holds the other. */
PUBLIC size_t mbrtoc16(char16_t *result, const char *text, size_t limit, mbstate_t *state)
{
    state = OR_OWN(state);
    wchar_t c = state->__missing ? 0 : state->__value;
    int length = FROM_STATE;
    if (c)
        state->__value = 0;
    else if ((length = decode(&c, text, limit, state)) < 0)
        return length;
    if (c >= FIRST_PAIRED) {
        state->__value = LOW_SURROGATE | (c & 0x3ff);
        c = HIGH_SURROGATE | (c - FIRST_PAIRED) >> 10;
    }
    if (result && text)
        *result = c;
    return length;
}

PUBLIC size_t c16rtomb(char *text, char16_t unit, mbstate_t *state)
{
    state = OR_OWN(state);
    u32 high = state->__value;
    state->__value = 0;
    if (text && !high && is_between(unit, HIGH_SURROGATE, LOW_SURROGATE - 1))
        return state->__value = unit, 0;
    if (!text || !high)
        return encode(text, unit);
    if (!is_between(unit, LOW_SURROGATE, LAST_SURROGATE))
        return fail(EILSEQ);
    return encode(text, FIRST_PAIRED + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
}
