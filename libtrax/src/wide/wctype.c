#include "../library.h"
#include <ctype.h>
#include <string.h>
#include <wctype.h>

/* Our narrow functions take any number. */
PUBLIC int iswalnum(wint_t c) { return isalnum(c); }
PUBLIC int iswalpha(wint_t c) { return isalpha(c); }
PUBLIC int iswblank(wint_t c) { return isblank(c); }
PUBLIC int iswcntrl(wint_t c) { return iscntrl(c); }
PUBLIC int iswdigit(wint_t c) { return isdigit(c); }
PUBLIC int iswgraph(wint_t c) { return isgraph(c); }
PUBLIC int iswlower(wint_t c) { return islower(c); }
PUBLIC int iswprint(wint_t c) { return isprint(c); }
PUBLIC int iswpunct(wint_t c) { return ispunct(c); }
PUBLIC int iswspace(wint_t c) { return isspace(c); }
PUBLIC int iswupper(wint_t c) { return isupper(c); }
PUBLIC int iswxdigit(wint_t c) { return isxdigit(c); }
PUBLIC wint_t towlower(wint_t c) { return tolower(c); }
PUBLIC wint_t towupper(wint_t c) { return toupper(c); }

PUBLIC int iswctype(wint_t c, wctype_t test) { return test && test(c); }
PUBLIC wint_t towctrans(wint_t c, wctrans_t mapping) { return mapping ? mapping(c) : c; }

PUBLIC wctype_t wctype(const char *name)
{
    static const struct {
        char name[8];
        wctype_t test;
    } classes[] = {
        {"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank}, {"cntrl", iswcntrl},
        {"digit", iswdigit}, {"graph", iswgraph}, {"lower", iswlower}, {"print", iswprint},
        {"punct", iswpunct}, {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit},
    };
    for (int i = 0; i < COUNT_OF(classes); i++)
        if (!strcmp(name, classes[i].name))
            return classes[i].test;
    return NULL;
}

PUBLIC wctrans_t wctrans(const char *name)
{
    return !strcmp(name, "tolower") ? towlower : !strcmp(name, "toupper") ? towupper : NULL;
}
