/* As in the "C" locale, only ASCII's characters have a class. */
#ifndef _WCTYPE_H
#define _WCTYPE_H

#include <bits/common.h>
#include <bits/wint.h>

typedef int (*wctype_t)(wint_t);
typedef wint_t (*wctrans_t)(wint_t);

__TRAX_BEGIN_C
int iswalnum(wint_t), iswalpha(wint_t), iswblank(wint_t), iswcntrl(wint_t), iswdigit(wint_t), iswgraph(wint_t);
int iswlower(wint_t), iswprint(wint_t), iswpunct(wint_t), iswspace(wint_t), iswupper(wint_t), iswxdigit(wint_t);
int iswctype(wint_t, wctype_t);
wint_t towlower(wint_t), towupper(wint_t), towctrans(wint_t, wctrans_t);
wctype_t wctype(const char *);
wctrans_t wctrans(const char *);
__TRAX_END_C

#endif
