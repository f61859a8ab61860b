/* No include guard: each inclusion looks at NDEBUG again. */
#include <bits/common.h>

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif

#ifndef __cplusplus
#define static_assert _Static_assert
#endif

__TRAX_BEGIN_C
void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((__noreturn__));
__TRAX_END_C
