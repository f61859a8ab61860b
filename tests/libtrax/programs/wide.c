/* Wide strings, their formats, and conversions to and from UTF-8. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

#define SHOW(value) printf("%s = %d\n", #value, (int)(value))
#define SIGN(value) SHOW(((value) > 0) - ((value) < 0))

static void strings(void)
{
    wchar_t text[24], *rest;
    wcsncat(wcscat(wcscpy(text, L"ray"), L".é.€"), L"obj!", 3);
    SHOW(wcslen(text)), SHOW(wcsrchr(text, '.') - text), SHOW(wcschr(text, 0) - text), SHOW(!wcschr(text, 'z'));
    SHOW(wcsstr(text, L"€o") - text), SHOW(!wcsstr(text, L"objx")), SHOW(wcspbrk(text, L"€é") - text);
    SHOW(wcsspn(text, L"ar")), SHOW(wcscspn(text, L"j")), SHOW(wmemchr(text, 'y', 3) - text);
    SIGN(wcscmp(text, L"ray")), SIGN(wcsncmp(text, L"raz", 2)), SIGN(wmemcmp(L"a\0b", L"a\0c", 3));
    for (wchar_t *word = wcstok(text, L".", &rest); word; word = wcstok(NULL, L".", &rest))
        printf("<%ls>", word);
    wcsncpy(wmemset(text, '#', 8), L"ab", 4);
    SHOW(wmemmove(text + 1, text, 5)[3] + text[5]);

    const wchar_t *number = L" -0x1fé";
    SHOW(wcstol(number, &rest, 0)), SHOW(rest - number), SHOW(wcstod(L"2.5e2,1", &rest)), SHOW(*rest);
    SHOW(wcstoull(L"é", &rest, 10)), SHOW(*rest), SHOW(wcstof(L"+.5", NULL) * 8);
}

static void formats(void)
{
    wchar_t text[40], word[8];
    char narrow[12];
    int count, number;
    float real;
    SHOW(swprintf(text, 40, L"é%4d|%5ls|%-4.2s|%2lc|%c%n %.2f", 7, L"€é", "ñé€", L'é', 'x', &count, 0.125));
    printf("%ls %d\n", text, count);
    SHOW(swprintf(text, 3, L"%d", 123)), SHOW(swprintf(text, 4, L"%d", 123));
    SHOW(swscanf(L"é12 1.5 €€x ñ", L"é%d%f %l[€]x%s%n", &number, &real, word, narrow, &count));
    printf("%d %g %ls %s %d\n", number, real, word, narrow, count);
    SHOW(sscanf("é€ x", "%ls", word)), SHOW(word[1]), SHOW(word[2]);
    SHOW(wcsftime(text, 40, L"%Y€%b", gmtime(&(time_t){0}))), printf("%ls\n", text);
    SHOW(wcsftime(text, 8, L"%Y€%b", gmtime(&(time_t){0})));
}

static void encodings(void)
{
    for (int round = 0; round < 150; round++) {
        char32_t c = rand() % 0x110000 >> rand() % 15, back = 0;
        char bytes[8] = "";
        char16_t units[2] = {0};
        mbstate_t state = {0};
        int length = c32rtomb(bytes, c, &state), split = rand() % 4;
        if (length < 0 || c < ' ')
            continue;
        printf("%x %d %d", c, length, (int)mbrtoc32(&back, bytes, split, &state));
        if (!mbsinit(&state))
            printf(" %d", (int)mbrtoc32(&back, bytes + split, 4, &state));
        printf(" %x %d", back, (int)mbrtoc16(units, bytes, 4, &state));
        if (c > 0xffff) {
            printf(" %d", (int)mbrtoc16(units + 1, "", 1, &state));
            printf(" %d", (int)c16rtomb(bytes, units[0], &state));
            printf(" %d", (int)c16rtomb(bytes, units[1], &state));
        }
        printf(" %x %x %s\n", units[0], units[1], bytes);
    }
    static const char *const wrong[] = {"\x80", "\xc0\x80", "\xc3x", "\xe0\x80\x80", "\xed\xa0\x80", "\xff"};
    for (int i = 0; i < 6; i++)
        errno = 0, SHOW(mbstowcs(NULL, wrong[i], 0)), SHOW(errno);

    wchar_t wide[8];
    char narrow[8];
    const char *from = "aé€";
    const wchar_t *wide_from = L"aé€";
    SHOW(mbsrtowcs(wide, &from, 2, NULL)), SHOW(strlen(from)), SHOW(mbsrtowcs(wide, &from, 8, NULL)), SHOW(!from);
    SHOW(wcsrtombs(narrow, &wide_from, 5, NULL)), SHOW(*wide_from), SHOW(wcstombs(NULL, L"aé€", 0));
    SHOW(mblen("€", 3)), SHOW(mbtowc(wide, "", 1)), SHOW(wctomb(narrow, 0xe9)), SHOW(wctomb(narrow, 0xd800));
    SHOW(btowc('a')), SHOW(btowc(0xe9)), SHOW(wctob(0xe9)), SHOW(mblen(NULL, 0));
}

int main(void)
{
    static const char *const classes[] = {"alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower",
                                          "print", "punct", "space", "upper", "xdigit", "other"};
    for (int i = 0; i < 13; i++) {
        unsigned hash = 0;
        wctype_t class = wctype(classes[i]);
        for (int c = 0; c < 300; c++)
            hash = hash * 3 + !!iswctype(c, class) + towlower(c);
        printf("%x\n", hash);
    }
    SHOW(towctrans('q', wctrans("toupper"))), SHOW(iswalpha(WEOF)), SHOW(!setlocale(LC_ALL, "xx_YY"));
    printf("%s %s %d\n", setlocale(LC_ALL, NULL), localeconv()->decimal_point, localeconv()->n_sign_posn);
    setlocale(LC_CTYPE, "C.UTF-8");
    strings(), formats(), encodings();
}
