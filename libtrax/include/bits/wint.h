/* What wchar.h and wctype.h share. Not for programs to include. */
#ifndef __TRAX_WINT_H
#define __TRAX_WINT_H

typedef unsigned wint_t;

#define WEOF 0xffffffffU

#endif
