/* Sine, cosine and tangent. Large angles have functions of their own, to keep the usual path short. */
#include "angle.h"

/* Grouped so that the sign of a zero is kept. */
INLINE float sine_near_zero(struct angle x)
{
    float r = x.high, z = r * r;
    return r + (x.low + r * (z * -0x1.555552p-3f + z * z * (0x1.110c1cp-7f + z * -0x1.9ac2cap-13f)));
}

INLINE float cosine_near_zero(struct angle x)
{
    float z = x.high * x.high;
    return 1 - 0.5f * z + z * z * polynomial3(z, 0x1.555554p-5f, -0x1.6c12c8p-10f, 0x1.9bd314p-16f);
}

/* Negated for each half turn in an even number of quarters. */
INLINE float turned(float value, u32 quarters) { return flipped(value, quarters << 30); }

INLINE float sine(struct angle x)
{
    return x.quadrant & 1 ? turned(cosine_near_zero(x), x.quadrant - 1)
                          : turned(sine_near_zero(x), x.quadrant);
}

INLINE float cosine(struct angle x)
{
    return x.quadrant & 1 ? turned(sine_near_zero(x), x.quadrant + 1)
                          : turned(cosine_near_zero(x), x.quadrant);
}

INLINE u64 pair(float first, float second) { return join_words(to_bits(first), to_bits(second)); }

INLINE u64 both(struct angle x)
{
    float s = sine_near_zero(x), c = cosine_near_zero(x);
    return x.quadrant & 1 ? pair(turned(c, x.quadrant - 1), turned(s, x.quadrant + 1))
                          : pair(turned(s, x.quadrant), turned(c, x.quadrant));
}

INLINE float tangent(struct angle x)
{
    float r = x.high + (x.low + x.lost), low = x.high - r + (x.low + x.lost), z = r * r;
    if (x.quadrant & 1) {
        float inverse = 1 / r;
        float tail =
            polynomial5(z, 0x1.555556p-2f, 0x1.6c169ap-6f, 0x1.15766ep-9f, 0x1.b77566p-13f, 0x1.a536fep-16f);
        return r * tail + low * inverse * inverse - inverse;
    }
    float tail = polynomial7(z, 0x1.555556p-2f, 0x1.111082p-3f, 0x1.ba5454p-5f, 0x1.622278p-6f,
                             0x1.472e32p-7f, 0x1.2d47f6p-10f, 0x1.fa85d8p-9f);
    return r + (low + low * z + r * z * tail);
}

APART float __trax_large_sine(float x) { return sine(reduce_large(x)); }
APART float __trax_large_cosine(float x) { return cosine(reduce_large(x)); }
APART float __trax_large_tangent(float x) { return tangent(reduce_large(x)); }
APART u64 __trax_large_both(float x) { return both(reduce_large(x)); }

PUBLIC float sinf(float x)
{
    return RARELY(!is_moderate(x)) ? __trax_large_sine(x) : sine(reduce_moderate(x));
}

PUBLIC float cosf(float x)
{
    return RARELY(!is_moderate(x)) ? __trax_large_cosine(x) : cosine(reduce_moderate(x));
}

PUBLIC float tanf(float x)
{
    if (RARELY(!is_moderate(x)))
        return __trax_large_tangent(x);
    return x == 0 ? x : tangent(reduce_moderate(x));
}

/* The compiler calls this for the sine, in the high word, and the cosine of one angle. */
u64 __trax_sincosf(float x)
{
    return RARELY(!is_moderate(x)) ? __trax_large_both(x) : both(reduce_moderate(x));
}

PUBLIC void sincosf(float x, float *sine, float *cosine)
{
    u64 values = __trax_sincosf(x);
    *sine = from_bits(high_word(values)), *cosine = from_bits(values);
}
