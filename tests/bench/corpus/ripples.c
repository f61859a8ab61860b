/* The wave equation on a grid, lit by its slope. */
#include <trax.h>

static float first[40 * 30], second[40 * 30];

static void step(float *next, const float *now, int w, int h, float damping)
{
    for (int y = 1; y < h - 1; y++)
        for (int x = 1; x < w - 1; x++) {
            int i = y * w + x;
            next[i] = ((now[i - 1] + now[i + 1] + now[i - w] + now[i + w]) * 0.5f - next[i]) * damping;
        }
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), fb = GetFrameBuffer();
    float *now = first, *before = second;
    for (int t = 0; t < 14; t++) {
        if (t % 5 == 0)
            now[(3 + t) * w + 5 + t] = 2.0f;
        step(before, now, w, h, 0.97f);
        float *swap = now;
        now = before;
        before = swap;
    }
    for (int p = atomicinc(0); p < w * h; p = atomicinc(0)) {
        int x = p % w, y = p / w;
        float sx = x > 0 && x < w - 1 ? now[p + 1] - now[p - 1] : 0.0f;
        float sy = y > 0 && y < h - 1 ? now[p + w] - now[p - w] : 0.0f;
        float light = max(0.0f, (0.5f * sx + 0.5f * sy + 0.7f) * invsqrt(sx * sx + sy * sy + 1.0f));
        storef(0.2f * light, fb + 3 * p, 0);
        storef(0.6f * light, fb + 3 * p, 1);
        storef(light, fb + 3 * p, 2);
    }
    return 0;
}
