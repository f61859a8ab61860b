/* The error function near zero, and its complement further out. */
#include "exponential.h"

/* ln erfc(x) + x^2 on each half of a binade, from 1/2 to 12: a short number, and a polynomial in the distance
   from that half's middle. */
static const float exponents[][8] = {
    {-0x1.2bcp-1f, -0x1.3aaa0ap-14f, -0x1.8d906ep-1f, 0x1.b4ada8p-3f, -0x1.e856b4p-5f, 0x1.cf902ep-7f,
     -0x1.305662p-9f, 0x1.291912p-17f},
    {-0x1.88cp-1f, -0x1.cbaa6cp-14f, -0x1.5c45c2p-1f, 0x1.633e1cp-3f, -0x1.802c2ep-5f, 0x1.730b2p-7f,
     -0x1.18ce06p-9f, 0x1.a2d312p-13f},
    {-0x1p0f, -0x1.42409ep-13f, -0x1.22acb6p-1f, 0x1.0894aep-3f, -0x1.0bc58ep-5f, 0x1.fea80ep-8f,
     -0x1.a58764p-10f, 0x1.018444p-12f},
    {-0x1.416p0f, 0x1.fbe6b2p-18f, -0x1.d6a43ep-2f, 0x1.70e294p-4f, -0x1.5081cep-6f, 0x1.2f196ap-8f,
     -0x1.fad2ap-11f, 0x1.6e2f1cp-13f},
    {-0x1.8e8p0f, -0x1.6e4348p-13f, -0x1.692526p-2f, 0x1.cb9f6p-5f, -0x1.63c63cp-7f, 0x1.1bd21cp-9f,
     -0x1.bf40e4p-12f, 0x1.465434p-14f},
    {-0x1.dccp0f, -0x1.1652a2p-13f, -0x1.107c6ap-2f, 0x1.105be6p-5f, -0x1.567466p-8f, 0x1.ca0cp-11f,
     -0x1.387f6ap-13f, 0x1.9d74acp-16f},
    {-0x1.19bp1f, -0x1.afe986p-13f, -0x1.8aa65ep-3f, 0x1.25d0cap-6f, -0x1.1a11cp-9f, 0x1.270bcep-12f,
     -0x1.496536p-15f, 0x1.668d28p-18f},
    {-0x1.43ap1f, 0x1.7635f2p-14f, -0x1.1ee25ep-3f, 0x1.3b790cp-7f, -0x1.c60f9ap-11f, 0x1.690bc8p-14f,
     -0x1.32e986p-17f, 0x1.0597e2p-20f},
    {-0x1.70ap1f, -0x1.a0e746p-18f, -0x1.959a66p-4f, 0x1.3e3d58p-8f, -0x1.499ce2p-12f, 0x1.7ca44ap-16f,
     -0x1.e6091ap-20f, 0x1.3274fep-23f},
};

/* erf(x) - x, where |x| is under a half. */
INLINE float inner_excess(float x)
{
    float z = x * x;
    return x * polynomial5(z, 0x1.06eba8p-3f, -0x1.812732p-2f, 0x1.ce251p-4f, -0x1.b6661p-6f, 0x1.354512p-8f);
}

/* x is at least a half, or NaN. */
static float outer_erfc(float x)
{
    if (!is_below(x, 11))
        return x == x ? 0 : x;
    const u32 half = HIDDEN_BIT / 2;
    const float *c = exponents[(to_bits(x) - to_bits(0.5f)) / half];
    float distance = x - from_bits((to_bits(x) & -half) + half / 2);
    float top = from_bits(to_bits(x) & -0x2000); /* so short that its square less c[0] is exact */
    float low = (top - x) * (top + x) + polynomial7(distance, c[1], c[2], c[3], c[4], c[5], c[6], c[7]);
    return any_value(of_e(c[0] - top * top, low), 1);
}

PUBLIC float erff(float x)
{
    if (is_below(x, 0.5f))
        return x + inner_excess(x);
    return flipped(1 - outer_erfc(absolute(x)), sign_of(to_bits(x)));
}

PUBLIC float erfcf(float x)
{
    if (is_below(x, 0.5f))
        return 0.5f - (x - 0.5f + inner_excess(x));
    return x < 0 ? 2 - outer_erfc(-x) : checked(outer_erfc(x), x, x);
}
