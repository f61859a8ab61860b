/* UTF-16 and UTF-32, to and from UTF-8. */
#ifndef _UCHAR_H
#define _UCHAR_H

#include <bits/common.h>
#include <bits/mbstate.h>

#ifndef __cplusplus
typedef unsigned short char16_t;
typedef unsigned char32_t;
#endif

__TRAX_BEGIN_C
size_t mbrtoc16(char16_t *, const char *, size_t, mbstate_t *), c16rtomb(char *, char16_t, mbstate_t *);
size_t mbrtoc32(char32_t *, const char *, size_t, mbstate_t *), c32rtomb(char *, char32_t, mbstate_t *);
__TRAX_END_C

#endif
