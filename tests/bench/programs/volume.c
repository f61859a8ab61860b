/* A glowing cloud, by ray marching: a table of bytes read with trilinear
 * filtering, a matrix applied in loops, and a polynomial for the fading. */
#include <trax.h>

#define STEPS 14

typedef struct { float m[3][3]; } matrix;

static const unsigned char density[4][4][4] = {
    { { 0, 20, 10, 0 }, { 30, 90, 60, 0 }, { 10, 70, 120, 20 }, { 0, 0, 30, 0 } },
    { { 10, 80, 40, 0 }, { 90, 255, 30, 60 }, { 0, 40, 230, 110 }, { 0, 60, 90, 10 } },
    { { 0, 30, 100, 20 }, { 40, 10, 250, 70 }, { 120, 240, 20, 0 }, { 20, 80, 10, 0 } },
    { { 0, 0, 20, 0 }, { 0, 70, 90, 10 }, { 30, 110, 50, 0 }, { 0, 10, 0, 0 } },
};

static const matrix turn = { { { 0.8f, 0.0f, 0.6f }, { 0.168f, 0.96f, -0.224f }, { -0.576f, 0.28f, 0.768f } } };

static void transform(const matrix *a, const float in[3], float out[3])
{
    for (int row = 0; row < 3; row++) {
        out[row] = 0.0f;
        for (int col = 0; col < 3; col++)
            out[row] += a->m[row][col] * in[col];
    }
}

static float mix(float a, float b, float t) { return a + (b - a) * t; }

static float lookup(const float at[3])
{
    int i[3];
    float f[3], plane[2];

    for (int k = 0; k < 3; k++) {
        float scaled = (at[k] + 1.0f) * 1.5f;
        if (scaled < 0.0f || scaled >= 3.0f)
            return 0.0f;
        i[k] = (int)scaled;
        f[k] = scaled - i[k];
    }
    for (int d = 0; d < 2; d++) {
        const unsigned char *near = density[i[2] + d][i[1]] + i[0], *far = near + 4;
        plane[d] = mix(mix(near[0], near[1], f[0]), mix(far[0], far[1], f[0]), f[1]);
    }
    return mix(plane[0], plane[1], f[2]) / 255.0f;
}

/* exp(-x) for a small x. */
static float fade(float x)
{
    static const float terms[] = { 1.0f / 24, -1.0f / 6, 0.5f, -1.0f, 1.0f };
    float sum = 0.0f;
    for (unsigned k = 0; k < sizeof terms / sizeof *terms; k++)
        sum = sum * x + terms[k];
    return sum;
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), framebuffer = GetFrameBuffer();
    int p;

    while ((p = atomicinc(0)) < w * h) {
        float view[3] = { 2.4f * (p % w) / w - 1.2f, 2.4f * (p / w) / h - 1.2f, -1.3f };
        float red = 0, green = 0, blue = 0, clear = 1;

        for (int s = 0; s < STEPS && clear > 0.05f; s++) {
            float at[3];
            transform(&turn, view, at);
            view[2] += 2.6f / STEPS;
            float d = lookup(at);
            if (d == 0.0f)
                continue;
            float absorbed = clear * (1.0f - fade(0.9f * d));
            red += absorbed * min(2.0f * d, 1.0f);
            green += absorbed * d * d;
            blue += absorbed * (1.0f - d) * 0.6f;
            clear -= absorbed;
        }
        storef(red, framebuffer + 3 * p, 0);
        storef(green, framebuffer + 3 * p, 1);
        storef(blue + 0.15f * clear, framebuffer + 3 * p, 2);
    }
    return 0;
}
