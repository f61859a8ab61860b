/* Complex products and quotients, which keep an infinity from turning into NaNs (C11 Annex G.5.1).
   The includer defines `real`. */
#define IS_NAN __builtin_isnan
#define IS_INFINITE __builtin_isinf
#define IS_FINITE __builtin_isfinite

typedef __typeof__(__builtin_complex((real)0, (real)0)) complex;

static const real infinity = __builtin_inff();

static inline real signed_as(real size, real sign) { return __builtin_signbit(sign) ? -size : size; }

/* Of a number that has an infinite part, the same direction at a finite size. */
static inline void shrink(real *x, real *y)
{
    *x = signed_as(IS_INFINITE(*x), *x);
    *y = signed_as(IS_INFINITE(*y), *y);
}

static inline real without_nan(real x) { return IS_NAN(x) ? signed_as(0, x) : x; }

static inline complex product(real a, real b, real c, real d)
{
    real ac = a * c, bd = b * d, ad = a * d, bc = b * c;
    real x = ac - bd, y = ad + bc;
    if (!IS_NAN(x) || !IS_NAN(y))
        return __builtin_complex(x, y);

    int left_is_infinite = IS_INFINITE(a) || IS_INFINITE(b), right_is_infinite = IS_INFINITE(c) || IS_INFINITE(d);
    int has_overflowed = IS_INFINITE(ac) || IS_INFINITE(bd) || IS_INFINITE(ad) || IS_INFINITE(bc);
    if (!left_is_infinite && !right_is_infinite && !has_overflowed)
        return __builtin_complex(x, y);
    if (left_is_infinite)
        shrink(&a, &b);
    if (right_is_infinite)
        shrink(&c, &d);
    a = without_nan(a), b = without_nan(b), c = without_nan(c), d = without_nan(d);
    return __builtin_complex(infinity * (a * c - b * d), infinity * (a * d + b * c));
}

/* The quotient of a + bi and c + di, given what a formula for finite numbers made of it. */
static inline complex mended_quotient(real x, real y, real a, real b, real c, real d)
{
    if (!IS_NAN(x) || !IS_NAN(y))
        return __builtin_complex(x, y);
    if (c == 0 && d == 0)
        return __builtin_complex(signed_as(infinity, c) * a, signed_as(infinity, c) * b);

    real size;
    if ((IS_INFINITE(a) || IS_INFINITE(b)) && IS_FINITE(c) && IS_FINITE(d))
        shrink(&a, &b), size = infinity;
    else if ((IS_INFINITE(c) || IS_INFINITE(d)) && IS_FINITE(a) && IS_FINITE(b))
        shrink(&c, &d), size = 0;
    else
        return __builtin_complex(x, y);
    return __builtin_complex(size * (a * c + b * d), size * (b * c - a * d));
}
