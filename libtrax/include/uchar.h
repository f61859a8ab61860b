/* The types of Unicode literals. */
#ifndef _UCHAR_H
#define _UCHAR_H

#include <bits/common.h>

#ifndef __cplusplus
typedef unsigned short char16_t;
typedef unsigned char32_t;
#endif

#endif
