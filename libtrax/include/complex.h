#ifndef __TRAX_COMPLEX_H
#define __TRAX_COMPLEX_H

#include <bits/common.h>

#ifndef __cplusplus
#define complex _Complex
#endif
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I

#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

typedef float _Complex __cfloat;
typedef double _Complex __cdouble;
typedef long double _Complex __clong;

__TRAX_BEGIN_C
float crealf(__cfloat), cimagf(__cfloat), cabsf(__cfloat), cargf(__cfloat);
__cfloat conjf(__cfloat), cprojf(__cfloat), csqrtf(__cfloat), cexpf(__cfloat), clogf(__cfloat),
    ccoshf(__cfloat), csinhf(__cfloat), ctanhf(__cfloat), ccosf(__cfloat), csinf(__cfloat), ctanf(__cfloat),
    cacosf(__cfloat), casinf(__cfloat), catanf(__cfloat), cacoshf(__cfloat), casinhf(__cfloat),
    catanhf(__cfloat), cpowf(__cfloat, __cfloat);

double creal(__cdouble), cimag(__cdouble), cabs(__cdouble), carg(__cdouble);
__cdouble conj(__cdouble), cproj(__cdouble), csqrt(__cdouble), cexp(__cdouble), clog(__cdouble),
    ccosh(__cdouble), csinh(__cdouble), ctanh(__cdouble), ccos(__cdouble), csin(__cdouble), ctan(__cdouble),
    cacos(__cdouble), casin(__cdouble), catan(__cdouble), cacosh(__cdouble), casinh(__cdouble),
    catanh(__cdouble), cpow(__cdouble, __cdouble);

long double creall(__clong), cimagl(__clong), cabsl(__clong), cargl(__clong);
__clong conjl(__clong), cprojl(__clong), csqrtl(__clong), cexpl(__clong), clogl(__clong), ccoshl(__clong),
    csinhl(__clong), ctanhl(__clong), ccosl(__clong), csinl(__clong), ctanl(__clong), cacosl(__clong),
    casinl(__clong), catanl(__clong), cacoshl(__clong), casinhl(__clong), catanhl(__clong), cpowl(__clong,
    __clong);
__TRAX_END_C

#endif
